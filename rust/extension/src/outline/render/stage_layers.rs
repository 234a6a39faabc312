//! The render layers by which each camera of a world sees its own ink, and no other's.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::classes::{Camera3D, RenderingServer};
use godot::prelude::*;

/// The first of three render layers that neither the inspector nor the editor's own gizmos use. They
/// tell seven cameras apart, and further ones take the layers above too.
const FIRST_LAYER: u32 = 21;
const OWN_LAYERS: u32 = 7 << FIRST_LAYER;

/// The scenario and the number of each stage.
fn taken() -> MutexGuard<'static, BTreeSet<(u64, u32)>> {
    static TAKEN: Mutex<BTreeSet<(u64, u32)>> = Mutex::new(BTreeSet::new());
    TAKEN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A set of layers that no other stage of the world has. Sets overlap, so the ink's shader compares
/// its camera's whole mask.
pub struct StageLayers {
    pub scenario: Rid,
    number: u32,
    /// The game's camera, while the server has these layers in its mask.
    camera: Option<InstanceId>,
    /// The whole mask of the camera that sees the ink.
    pub camera_mask: u32,
}

impl StageLayers {
    pub fn new(scenario: Rid) -> Self {
        let mut taken = taken();
        let number = (1..).find(|&it| taken.insert((scenario.to_u64(), it)));
        Self {
            scenario,
            number: number.unwrap_or(1),
            camera: None,
            camera_mask: 0,
        }
    }

    pub fn bits(&self) -> u32 {
        self.number << FIRST_LAYER
    }

    /// Returns `mask` with these layers. If `camera` is the game's own, it gets that on the server alone.
    pub fn show_to(&mut self, camera: Option<&Gd<Camera3D>>, mask: u32) -> u32 {
        let mut server = RenderingServer::singleton();
        let new = camera.map(Gd::instance_id);
        if let Some(old) = std::mem::replace(&mut self.camera, new).filter(|old| Some(*old) != new)
            && let Ok(old) = Gd::<Camera3D>::try_from_instance_id(old)
        {
            server.camera_set_cull_mask(old.get_camera_rid(), old.get_cull_mask());
        }
        self.camera_mask = mask & !OWN_LAYERS | self.bits();
        if let Some(camera) = camera {
            server.camera_set_cull_mask(camera.get_camera_rid(), self.camera_mask);
        }
        self.camera_mask
    }
}

impl Drop for StageLayers {
    fn drop(&mut self) {
        self.show_to(None, 0);
        taken().remove(&(self.scenario.to_u64(), self.number));
    }
}
