//! How a piece shows in the ID views.

use std::rc::Rc;

use godot::prelude::*;
use keyline_core::outline::ids::OutlineId;
use smallvec::SmallVec;

use crate::outline::render::Cameras;

/// The ids of one surface.
#[derive(Clone, PartialEq)]
pub enum Ids {
    One(OutlineId),
    /// One for each instance.
    Each(Rc<[OutlineId]>),
}

pub struct Role {
    /// One for each surface.
    pub ids: SmallVec<[Ids; 2]>,
    /// The cameras that see the stand-in.
    pub cameras: Cameras,
    /// The cameras that see its whole shape. The others see only where it is opaque.
    pub home: Cameras,
    pub mask: Option<InstanceId>,
}

impl Role {
    pub fn new(ids: SmallVec<[Ids; 2]>, cameras: Cameras) -> Self {
        Self {
            ids,
            cameras,
            home: cameras,
            mask: None,
        }
    }
}
