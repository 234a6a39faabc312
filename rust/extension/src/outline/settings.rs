//! What the two nodes' properties come to, as plain values that a frame can read.

use std::collections::BTreeSet;
use std::sync::Arc;

use godot::prelude::*;
use keyline_core::outline::styles::Style;
use keyline_core::style::{Corners, Placement};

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
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Split {
    #[default]
    None,
    Meshes,
    Surfaces,
}

/// How a piece of geometry is outlined.
#[derive(Default)]
pub struct Outline {
    /// `None` where a render layer outlines it.
    pub target: Option<InstanceId>,
    pub style: Style,
    pub split: Split,
    pub group: Option<u64>,
    /// A texture, which the target keeps alive.
    pub mask: Option<InstanceId>,
    /// The MultiMesh instances to outline, if not all.
    pub instances: Option<Arc<BTreeSet<i64>>>,
}
