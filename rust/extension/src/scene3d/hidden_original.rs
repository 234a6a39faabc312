//! Keeps a node from being drawn without changing any of its properties.
//!
//! Its server instance is given a visibility range that holds no distance, and casts no shadow. It stays
//! in the engine's search tree and keeps its render layers. Forward+ ties an instance to the lights that
//! share a layer with it, unties it only while they still do, and crashes on a light that is freed
//! while tied. So the layers are the game's alone to change.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::classes::rendering_server::{ShadowCastingSetting, VisibilityRangeFadeMode};
use godot::classes::{GeometryInstance3D, RenderingServer};
use godot::prelude::*;

/// What is drawn in place of a node. Of several, the first counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Replacement {
    /// The node's mesh as it is, opaque and two-sided.
    Solid,
    /// The node's mesh as its own materials move and cut it.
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

/// Hides a node's server instance until it is dropped. A node has only one.
pub struct HiddenOriginal {
    node: Gd<GeometryInstance3D>,
    instance: Rid,
    /// Nearer than this, the nodes that have it as their visibility parent show.
    hand_over: f32,
    /// The node's render layers in the last frame.
    layers: u32,
}

impl HiddenOriginal {
    pub fn new(node: Gd<GeometryInstance3D>) -> Self {
        Self {
            instance: node.get_instance(),
            layers: node.get_layer_mask(),
            node,
            hand_over: 0.0,
        }
    }

    pub fn replace(&mut self, replacement: Replacement, built: Option<Built>) {
        records().insert(self.node.instance_id_unchecked(), (replacement, built));
        let begin = self.node.get_visibility_range_begin();
        let margin = self.node.get_visibility_range_begin_margin();
        self.hand_over = if begin > 0.0 {
            begin + margin.max(0.0)
        } else {
            1e-6
        };
        self.keep();
        self.untie_lights();
        // Omni and spot lights ignore the range.
        RenderingServer::singleton()
            .instance_geometry_set_cast_shadows_setting(self.instance, ShadowCastingSetting::OFF);
    }

    /// Once the game has taken a layer from the node, Godot would never untie it from that layer's lights.
    /// Hiding the instance while it has the layer again does.
    fn untie_lights(&mut self) {
        let layers = self.node.get_layer_mask();
        let both = layers | std::mem::replace(&mut self.layers, layers);
        if both != layers && self.node.is_inside_tree() && self.node.is_visible_in_tree() {
            let mut server = RenderingServer::singleton();
            server.instance_set_layer_mask(self.instance, both);
            server.instance_set_visible(self.instance, false);
            server.instance_set_layer_mask(self.instance, layers);
            server.instance_set_visible(self.instance, true);
        }
    }

    /// Setting the node's range, even to the same value, shows it again. So call this in each frame.
    pub fn keep(&self) {
        if self.node.is_instance_valid() {
            let (begin, end) = (self.hand_over, self.hand_over.next_down());
            let fade = VisibilityRangeFadeMode::DISABLED;
            RenderingServer::singleton().instance_geometry_set_visibility_range(
                self.instance,
                begin,
                end,
                0.0,
                0.0,
                fade,
            );
        }
    }
}

impl Drop for HiddenOriginal {
    fn drop(&mut self) {
        records().remove(&self.node.instance_id_unchecked());
        if !self.node.is_instance_valid() {
            return;
        }
        let (mut server, node) = (RenderingServer::singleton(), &self.node);
        server.instance_geometry_set_visibility_range(
            self.instance,
            node.get_visibility_range_begin(),
            node.get_visibility_range_end(),
            node.get_visibility_range_begin_margin(),
            node.get_visibility_range_end_margin(),
            VisibilityRangeFadeMode::from_ord(node.get_visibility_range_fade_mode().ord()),
        );
        let shadows = ShadowCastingSetting::from_ord(node.get_cast_shadows_setting().ord());
        server.instance_geometry_set_cast_shadows_setting(self.instance, shadows);
    }
}
