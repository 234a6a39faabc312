//! The material that inks a layer's quads.

use keyline_core::style::{Features, Style, Unit};
use keyline_core::tiles::{BakeStyle, Effects};

use crate::style::{LineMaterial, ShaderVariant, Uniform};
use crate::tiles::appearance::Appearance;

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

/// `style` is the look's, as it is on this layer. Returns whether `material` now has another RID.
pub fn apply(
    material: &mut LineMaterial,
    appearance: &Appearance,
    style: &Style,
    setting: Setting,
) -> bool {
    let variant = ShaderVariant {
        host: "tiles/internal/outline.gdshaderinc",
        features: features(appearance, setting),
        painter: appearance.look.painter.clone(),
    };
    let uniforms = [
        ("screen_unit", Uniform::float(setting.screen_unit)),
        ("filtered", Uniform::Flag(setting.filtered)),
        ("snapped", Uniform::Flag(setting.bake.snapped)),
    ];
    material.set(variant, style, &uniforms)
}

fn features(appearance: &Appearance, setting: Setting) -> Features {
    let (style, effects) = (&appearance.look.style, setting.bake.effects);
    let is_bounded = style.min_width > 0.0 || style.max_width < WIDE;
    appearance.look.features()
        | Features::MAY_BE_FINE.when(
            !setting.bake.smooth && (style.any_line(|it| it.unit != Unit::Pixels) || is_bounded),
        )
        | Features::UNSHADED.when(appearance.unshaded)
        | Features::SEAMS.when(setting.has_seams && (setting.bake.smooth || !effects.is_empty()))
        | Features::UNDER_ART.when(setting.contact == Contact::UnderArt)
        | Features::ONTO_ART.when(setting.contact == Contact::OntoArt)
        | Features::EFFECTS.when(!effects.is_empty())
        | Features::FILL.when(effects.contains(Effects::FILL))
        | Features::GLOW.when(effects.intersects(Effects::GLOW))
        | Features::WOBBLE.when(effects.contains(Effects::WOBBLE))
        | Features::DIRECTION.when(effects.contains(Effects::DIRECTION))
        | Features::ART.when(effects.contains(Effects::ART))
}
