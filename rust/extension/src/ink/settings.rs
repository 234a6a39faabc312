//! What an ink node asks for, as plain values.

use godot::prelude::*;
use keyline_core::ink::{Recipe, Treatment};
use keyline_core::style::{Corners, Style, bounded};
use smallvec::SmallVec;

use crate::engine::exclusion::Exclusion;
use crate::style::{Look, LookSource};

/// Which edges get strokes.
#[derive(Clone, Copy, PartialEq)]
pub struct Edges {
    pub crease_angle: f32,
    pub creases_follow_normals: bool,
    pub contact_lines: bool,
}

impl Edges {
    /// For a mesh that is only there to be met.
    pub const NONE: Self = Self {
        crease_angle: 0.0,
        creases_follow_normals: false,
        contact_lines: false,
    };

    /// `scale` is that of the mesh in the world. Only its order of magnitude counts, so that copies of
    /// a mesh share their strokes.
    pub fn recipe(
        self,
        surfaces: SmallVec<[Treatment; 4]>,
        is_painted: bool,
        scale: f32,
    ) -> Recipe {
        Recipe {
            is_painted: is_painted || surfaces.iter().any(|it| it.is_cut() || it.moves()),
            surfaces,
            crease_angle: self.crease_angle,
            creases_follow_normals: self.creases_follow_normals,
            contact_lines: self.contact_lines,
            metre: 10f32.powf(-bounded(scale, 0.01, 100.0).log10().round()),
        }
    }
}

/// How strokes are drawn, besides their look.
#[derive(Clone, Copy, PartialEq)]
pub struct Hand {
    pub crease_width: f32,
    pub taper: f32,
    /// 0 for none, or 1 to 4 for red to alpha.
    pub width_channel: usize,
    /// The node keeps it alive.
    pub width_mask: Option<InstanceId>,
    pub render_priority: i32,
}

/// Any thread can make these.
#[derive(Clone)]
pub struct Settings {
    pub look: LookSource,
    pub hand: Hand,
    pub edges: Edges,
    pub excluded: Exclusion,
}

/// What picks the strokes of a mesh and their shader. A change of anything else only sets uniforms.
#[derive(Clone, Copy, PartialEq)]
pub struct Plan {
    pub edges: Edges,
    pub is_painted: bool,
    pub has_weight: bool,
    pub wobbles: bool,
    pub is_animated: bool,
}

/// An ink node that is on, as it is in this frame.
#[derive(Clone, PartialEq)]
pub struct Ink {
    pub id: InstanceId,
    pub style: Style,
    pub hand: Hand,
    pub plan: Plan,
}

impl Ink {
    pub fn new(id: InstanceId, settings: &Settings) -> Self {
        let (Look { style, .. }, hand) = (settings.look.resolve(), settings.hand);
        let style = style.first();
        let plan = Plan {
            edges: settings.edges,
            is_painted: style.art_tint > 0.0 || hand.width_channel > 0 || hand.width_mask.is_some(),
            has_weight: style.has_weight(),
            wobbles: style.wobble > 0.0,
            is_animated: style.moves(),
        };
        Self {
            id,
            style,
            hand,
            plan,
        }
    }

    /// Whether it leaves any mark.
    pub fn shows(&self) -> bool {
        self.style.width > 0.0 && self.style.modulated(self.style.color)[3] > 0.0
    }
}

/// The members of a style that are in use, and that strokes cannot draw.
pub fn undrawn_members(look: &Look) -> Vec<&'static str> {
    let style = &look.style;
    let members = [
        ("corners", style.corners != Corners::Round),
        ("gap", style.gap > 0.0),
        ("next_style", style.next[0].is_some()),
        ("fill_pattern", style.has_pattern()),
        ("shadow_color", style.has_shadow()),
        ("fill_color", style.fill_color[3] > 0.0),
        ("hidden_fill_color", style.hidden_fill_color[3] > 0.0),
        ("glow_width", style.glow_width > 0.0),
        ("inner_glow_width", style.inner_glow_width > 0.0),
        ("blend_mode", style.adds),
        ("material", look.painter.is_some() && style.takes_material),
    ];
    let in_use = members.into_iter().filter(|(_, is_used)| *is_used);
    in_use.map(|(name, _)| name).collect()
}
