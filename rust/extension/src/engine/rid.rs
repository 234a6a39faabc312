//! Ownership of RenderingServer objects.

use godot::classes::RenderingServer;
use godot::prelude::*;

/// A RenderingServer object that is freed with this handle. A bare [`Rid`] never frees itself.
#[derive(Debug)]
pub struct OwnedRid(Rid);

impl OwnedRid {
    /// Takes over an object that a `RenderingServer::*_create` call returned.
    pub fn new(rid: Rid) -> Self {
        Self(rid)
    }

    pub fn rid(&self) -> Rid {
        self.0
    }
}

impl Drop for OwnedRid {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.0);
    }
}
