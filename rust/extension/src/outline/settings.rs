//! What the two nodes' properties come to, as plain values that a frame can read.

use std::collections::BTreeSet;
use std::sync::Arc;

use godot::prelude::*;
use keyline_core::outline::pen::Pen;
use keyline_core::style::Style;

use crate::engine::exclusion::Exclusion;
use crate::style::{LookSource, StyleSlot};

/// A compositor's properties.
#[derive(Clone)]
pub struct Settings {
    /// The size of an art pixel in two-viewport mode.
    pub two_viewports: Option<i32>,
    pub pixel_snap: bool,
    pub color_layers: u32,
    pub outline_layers: u32,
    pub occluder_layers: u32,
    /// The outline of the geometry on `outline_layers`.
    pub outline: Arc<Outline>,
    /// Targets with no style take their placement, corners and smoothing from this.
    pub style: Style,
    pub view_mask: u32,
    pub in_scene: bool,
    pub high_quality: bool,
    pub alpha_threshold: f32,
    pub debug_view: bool,
    /// The game has asked for the ID texture.
    pub shares_ids: bool,
}

/// What gets a silhouette of its own.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Split {
    #[default]
    None,
    Meshes,
    Surfaces,
    Children,
}

/// How a line is drawn.
pub struct Ink {
    /// Equal for inks that draw alike.
    pub key: u64,
    /// The pen, with the node's own style.
    pub pen: Box<Pen>,
    pub look: Box<LookSource>,
}

impl Ink {
    pub fn new(pen: Pen, slot: &StyleSlot) -> Self {
        let look = slot.source(pen.style);
        Self {
            key: pen.fingerprint() ^ look.resource().map_or(0, |it| it.to_i64() as u64),
            pen: pen.into(),
            look: look.into(),
        }
    }
}

impl Default for Ink {
    fn default() -> Self {
        Self::new(Pen::default(), &StyleSlot::default())
    }
}

/// How a piece of geometry is outlined.
#[derive(Default)]
pub struct Outline {
    pub is_enabled: bool,
    pub ink: Ink,
    pub view_mask: u32,
    pub excluded: Exclusion,
    pub silhouettes: Silhouettes,
}

/// Which parts of the geometry are outlined, and which of those share a silhouette.
#[derive(Clone, Default)]
pub struct Silhouettes {
    /// `None` where a render layer outlines it.
    pub target: Option<InstanceId>,
    pub split: Split,
    pub skips_additive: bool,
    pub group: Option<u64>,
    /// A texture, which the target keeps alive.
    pub mask: Option<InstanceId>,
    /// The MultiMesh instances to outline, if not all.
    pub instances: Option<Arc<BTreeSet<i64>>>,
    /// Likewise for the cells of GridMaps.
    pub cells: Option<Arc<BTreeSet<[i32; 3]>>>,
}

impl Silhouettes {
    /// Whether the target names cells or instances. Then it claims nothing else.
    pub fn picks(&self) -> bool {
        self.instances.is_some() || self.cells.is_some()
    }
}
