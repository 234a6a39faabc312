//! A layer's look, with the settings that only tiles have.

use godot::prelude::*;
use keyline_core::tiles::Effects;

use crate::style::Look;

#[derive(Clone)]
pub struct Appearance {
    pub look: Look,
    /// The `OutlineStyle` that the look was read from.
    pub resource: Option<InstanceId>,
    pub alpha_threshold: f32,
    pub unshaded: bool,
    pub min_hole_size: u16,
}

impl Appearance {
    pub(super) fn effects(&self) -> Effects {
        Effects::of(&self.look.style, self.look.painter.is_some())
    }
}
