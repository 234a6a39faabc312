//! The material that inks a layer's quads.

use std::sync::Arc;

use godot::prelude::*;
use keyline_core::style::{Style, Unit};
use keyline_core::tiles::{BakeStyle, Effects};

use crate::style::{LineMaterial, set_style};
use crate::tiles::look::Look;

/// A hard line that is held to this many screen pixels or more is rounded down to the art's pixels.
/// That spares a style with the default bound the costlier shader.
const WIDE: f32 = 64.0;

/// How a smooth outside line meets the art, so that no background shows between the two.
#[derive(Clone, Copy, PartialEq)]
pub enum Contact {
    /// It ends at the edge, where there may be no art.
    AtEdge,
    /// It is drawn before the tiles, and goes on under their edges.
    UnderArt,
    /// It is drawn after them, and covers some of their edges.
    OntoArt,
}

/// What the shader must know beside the look.
#[derive(Clone, Copy, PartialEq)]
pub struct Setting {
    pub bake: BakeStyle,
    pub contact: Contact,
    pub has_seams: bool,
    /// Whether the art is filtered linearly.
    pub filtered: bool,
    pub screen_unit: f32,
}

/// A shader's defines, and the address of the style whose material it draws.
type Kind = (Vec<&'static str>, Option<usize>);

#[derive(Default)]
pub struct TileMaterial {
    line: Option<(Kind, LineMaterial)>,
    /// What its uniforms hold.
    state: Option<(Style, Setting)>,
}

impl TileMaterial {
    /// Sets the material up, and returns it.
    pub fn apply(&mut self, look: &Look, setting: Setting) -> Rid {
        let painter = look.source.as_ref().filter(|_| look.is_painted);
        let kind = (
            defines(look, setting),
            painter.map(|it| Arc::as_ptr(it).addr()),
        );
        self.line.take_if(|(old, _)| *old != kind);
        let (_, line) = self.line.get_or_insert_with(|| {
            self.state = None;
            let host = "tiles/internal/outline.gdshaderinc";
            let line = LineMaterial::new(host, &kind.0, painter.cloned());
            (kind, line)
        });
        if self.state.replace((look.style, setting)) != self.state {
            set_style(&mut line.material, &look.style);
            for (name, value) in [
                ("width_unit", (look.style.unit as i32).to_variant()),
                ("corners", (look.style.corners as i32).to_variant()),
                ("screen_unit", setting.screen_unit.to_variant()),
                ("filtered", setting.filtered.to_variant()),
                ("snapped", setting.bake.snapped.to_variant()),
            ] {
                line.material.set_shader_parameter(name, &value);
            }
        }
        line.material.get_rid()
    }
}

fn defines(look: &Look, setting: Setting) -> Vec<&'static str> {
    let (style, effects) = (&look.style, setting.bake.effects);
    let is_bounded = style.min_width > 0.0 || style.max_width < WIDE;
    let all = [
        ("SMOOTH", style.smooth),
        (
            "MAY_BE_FINE",
            !style.smooth && (style.unit != Unit::Pixels || is_bounded),
        ),
        ("UNSHADED", look.unshaded),
        ("ADDS", style.adds),
        (
            "SEAMS",
            setting.has_seams && (style.smooth || !effects.is_empty()),
        ),
        ("UNDER_ART", setting.contact == Contact::UnderArt),
        ("ONTO_ART", setting.contact == Contact::OntoArt),
        ("EFFECTS", !effects.is_empty()),
        ("FILL", effects.contains(Effects::FILL)),
        ("GLOW", effects.intersects(Effects::GLOW)),
        ("WOBBLE", effects.contains(Effects::WOBBLE)),
        ("DIRECTION", effects.contains(Effects::DIRECTION)),
        ("ART", effects.contains(Effects::ART)),
        ("PAINTED", look.is_painted),
        // A shader that reads the time keeps the editor drawing.
        ("MOVES", style.moves()),
    ];
    all.into_iter()
        .filter_map(|(name, on)| on.then_some(name))
        .collect()
}
