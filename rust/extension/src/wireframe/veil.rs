//! Keeps a node from being drawn without changing any of its properties.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::classes::{RenderingServer, VisualInstance3D};
use godot::prelude::*;

/// How many veils each node is under: overlays can share a node, or pass it on within a frame.
static COUNTS: Mutex<BTreeMap<InstanceId, usize>> = Mutex::new(BTreeMap::new());

fn counts() -> MutexGuard<'static, BTreeMap<InstanceId, usize>> {
    COUNTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Takes a node's server instance off every render layer until it is dropped.
pub struct Veil {
    node: InstanceId,
    instance: Rid,
}

impl Veil {
    pub fn new(node: &Gd<VisualInstance3D>) -> Self {
        *counts().entry(node.instance_id()).or_default() += 1;
        Self {
            node: node.instance_id(),
            instance: node.get_instance(),
        }
    }

    /// Call this before each frame: setting the node's `layers`, even to the same value, undoes it.
    pub fn draw(&self) {
        RenderingServer::singleton().instance_set_layer_mask(self.instance, 0);
    }
}

impl Drop for Veil {
    fn drop(&mut self) {
        let mut counts = counts();
        if let Some(count @ 2..) = counts.remove(&self.node) {
            counts.insert(self.node, count - 1);
        } else if let Ok(node) = Gd::<VisualInstance3D>::try_from_instance_id(self.node) {
            RenderingServer::singleton()
                .instance_set_layer_mask(self.instance, node.get_layer_mask());
        }
    }
}
