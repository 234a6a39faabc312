//! Keeps a node from being drawn without changing any of its properties.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::classes::{RenderingServer, VisualInstance3D};
use godot::prelude::*;

/// What is drawn in place of a node. Of several, the first counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Replacement {
    /// Its mesh as it is, opaque and two-sided.
    Solid,
    /// Its mesh as its own materials move and cut it.
    Shaped,
    SeeThrough,
}

/// The part of a see-through node that is still drawn as it was.
#[derive(Clone)]
pub enum Built {
    /// A mesh, and the node's surface for each of its own.
    Mesh(InstanceId, Vec<i32>),
    /// The instances under these planes, in the node's space.
    Instances(Vec<Plane>),
}

type Records = BTreeMap<InstanceId, (Replacement, Option<Built>)>;

static RECORDS: Mutex<Records> = Mutex::new(BTreeMap::new());

fn records() -> MutexGuard<'static, Records> {
    RECORDS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn replacement_of(node: InstanceId) -> Option<Replacement> {
    Some(records().get(&node)?.0)
}

pub fn built_of(node: InstanceId) -> Option<Built> {
    records().get(&node)?.1.clone()
}

/// Takes a node's server instance off every render layer until it is dropped. A node has only one.
pub struct HiddenOriginal {
    node: Gd<VisualInstance3D>,
    instance: Rid,
    /// The node's own, while it is kept hidden in every frame.
    layers: Option<u32>,
}

impl HiddenOriginal {
    pub fn new(node: Gd<VisualInstance3D>) -> Self {
        Self {
            instance: node.get_instance(),
            node,
            layers: None,
        }
    }

    pub fn replace(&mut self, layers: u32, replacement: Replacement, built: Option<Built>) {
        records().insert(self.node.instance_id_unchecked(), (replacement, built));
        if self.layers.replace(layers) != Some(layers) {
            self.set_layers(0);
        }
    }

    /// For when [`Self::keep`] is no longer called.
    pub fn neglect(&mut self) {
        self.layers = None;
    }

    /// Setting the node's `layers`, even to the same value, shows it again. So call this in each frame,
    /// before a search of the world has Godot tie the node to new lights.
    pub fn keep(&self) {
        if self.layers.is_some() && self.node.is_instance_valid() {
            RenderingServer::singleton().instance_set_layer_mask(self.instance, 0);
        }
    }

    /// Godot parts an instance from a light only while they share a layer, and Forward+ crashes on a
    /// light that was freed without that. Hiding the instance parts them while they still do.
    fn set_layers(&self, layers: u32) {
        let mut server = RenderingServer::singleton();
        let shows = self.node.is_inside_tree() && self.node.is_visible_in_tree();
        if shows {
            server.instance_set_visible(self.instance, false);
        }
        server.instance_set_layer_mask(self.instance, layers);
        if shows {
            server.instance_set_visible(self.instance, true);
        }
    }
}

impl Drop for HiddenOriginal {
    fn drop(&mut self) {
        records().remove(&self.node.instance_id_unchecked());
        if self.node.is_instance_valid() {
            self.set_layers(self.node.get_layer_mask());
        }
    }
}
