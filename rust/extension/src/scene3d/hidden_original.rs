//! Keeps a node from being drawn without changing any of its properties.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::classes::{RenderingServer, VisualInstance3D};
use godot::prelude::*;

/// What is drawn in place of a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Replacement {
    /// Its mesh as it is, opaque and two-sided.
    Solid,
    /// Its mesh as its own materials move and cut it.
    Shaped,
    SeeThrough,
}

/// How many of each replacement a node has: overlays can share one, or pass it on within a frame.
static COUNTS: Mutex<BTreeMap<InstanceId, [usize; 3]>> = Mutex::new(BTreeMap::new());

fn counts() -> MutexGuard<'static, BTreeMap<InstanceId, [usize; 3]>> {
    COUNTS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn replacement_of(node: InstanceId) -> Option<Replacement> {
    let counts = *counts().get(&node)?;
    let all = [
        Replacement::Solid,
        Replacement::Shaped,
        Replacement::SeeThrough,
    ];
    all.into_iter().find(|&it| counts[it as usize] > 0)
}

/// Takes a node's server instance off every render layer until it is dropped.
pub struct HiddenOriginal {
    node: InstanceId,
    instance: Rid,
    pub replacement: Replacement,
}

impl HiddenOriginal {
    pub fn new(node: &Gd<VisualInstance3D>, replacement: Replacement) -> Self {
        counts().entry(node.instance_id()).or_default()[replacement as usize] += 1;
        Self {
            node: node.instance_id(),
            instance: node.get_instance(),
            replacement,
        }
    }

    /// Call this before each frame: setting the node's `layers`, even to the same value, undoes it.
    pub fn hide(&self) {
        RenderingServer::singleton().instance_set_layer_mask(self.instance, 0);
    }
}

impl Drop for HiddenOriginal {
    fn drop(&mut self) {
        let mut all = counts();
        let counts = all.entry(self.node).or_default();
        counts[self.replacement as usize] -= 1;
        if *counts == [0; 3] {
            all.remove(&self.node);
            if let Ok(node) = Gd::<VisualInstance3D>::try_from_instance_id(self.node) {
                RenderingServer::singleton()
                    .instance_set_layer_mask(self.instance, node.get_layer_mask());
            }
        }
    }
}
