//! What the two nodes' properties come to, as plain values that a frame can read.

use std::collections::BTreeSet;
use std::sync::Arc;

use godot::classes::{Engine, Os, RenderingServer, Texture2D};
use godot::prelude::*;
use keyline_core::outline::styles::Style;
use keyline_core::style::{Corners, Placement};

use crate::engine::property::choose;
use crate::engine::rid::OwnedRid;

/// A compositor's properties.
#[derive(Clone, Copy)]
pub struct Settings {
    /// The size of an art pixel in two-viewport mode.
    pub two_viewports: Option<i32>,
    pub color_layers: u32,
    pub outline_layers: u32,
    pub occluder_layers: u32,
    pub style: Style,
    pub placement: Placement,
    pub corners: Corners,
    pub smooth: bool,
    pub alpha_threshold: f32,
    pub debug_view: bool,
}

/// What gets a silhouette of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Split {
    None,
    Meshes,
    Surfaces,
}

/// How a piece of geometry is outlined.
#[derive(Clone)]
pub struct Outline {
    /// The target, or the geometry itself where a layer outlines it.
    pub owner: InstanceId,
    pub style: Style,
    pub split: Split,
    pub group: Option<u64>,
    pub mask: Option<Gd<Texture2D>>,
    /// The MultiMesh instances to outline, if not all.
    pub instances: Option<Arc<BTreeSet<usize>>>,
}

impl Outline {
    /// The outline of a node on one of the compositor's outline layers.
    pub fn of_layer(node: InstanceId, settings: &Settings) -> Self {
        Self {
            owner: node,
            style: settings.style,
            split: Split::None,
            group: None,
            mask: None,
            instances: None,
        }
    }
}

pub fn rgba(color: Color) -> [f32; 4] {
    [color.r, color.g, color.b, color.a]
}

/// Stores a property's value. Properties are read only when a frame is drawn, and the editor and
/// low-processor games draw only after a change on the RenderingServer, so this makes one.
pub fn assign<T>(property: &mut T, value: T) {
    *property = value;
    request_frame();
}

pub fn request_frame() {
    if Engine::singleton().is_editor_hint() || Os::singleton().is_in_low_processor_usage_mode() {
        let mut server = RenderingServer::singleton();
        let item = OwnedRid::new(server.canvas_item_create());
        server.canvas_item_set_visible(item.rid(), false);
    }
}

/// Stores one of the constants from 0 to `last`, or reports that `value` is none of them.
pub fn assign_constant(property: &mut i64, value: i64, last: i64, name: &str) {
    choose(property, value, last, name);
    request_frame();
}
