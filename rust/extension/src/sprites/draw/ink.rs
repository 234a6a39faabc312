//! One rectangle under a figure's root, which draws its line from the distances in its slot.

use glam::{Affine2, IVec2, Vec2};
use godot::classes::RenderingServer;
use godot::prelude::*;
use keyline_core::sprites::{Framing, Lighting};
use keyline_core::style::{Corners, Features, Style};

use super::item::Item;
use crate::style::{LineMaterial, Look, ShaderVariant, Uniform};

/// Where a figure's distances are.
#[derive(Clone, Copy, PartialEq)]
pub struct Field {
    pub framing: Framing,
    pub corners: Corners,
    pub textures: [Rid; 2],
    pub corner: IVec2,
    /// From the canvas to the slot's texels, where the root's own place there is not known exactly.
    pub from_canvas: Option<Affine2>,
}

/// How a line meets the soft edge of its art, so that no background shows between them.
#[derive(Clone, Copy, PartialEq)]
pub enum Rim {
    None,
    /// It is drawn first, and goes this many texels under the art.
    Under(f32),
    /// The same, and the rest of the line is left to another ink.
    Only(f32),
    /// It is drawn last, and goes half a pixel onto the art.
    Onto,
    /// It is a shadow that is drawn last, and leaves out the art. That lies this many texels on.
    Beneath(Vec2),
}

pub struct Ink {
    pub item: Item,
    material: LineMaterial,
}

impl Ink {
    pub fn new() -> Self {
        Self {
            item: Item::under(Rid::Invalid),
            material: LineMaterial::default(),
        }
    }

    /// `style` is its share of the look's. A hidden line shows through `cover`.
    pub fn paint(
        &mut self,
        (style, look): (&Style, &Look),
        field: &Field,
        rim: Rim,
        lighting: Lighting,
        cover: Option<(Rid, Affine2)>,
    ) {
        let variant = ShaderVariant {
            host: "sprites/internal/ink.gdshaderinc",
            features: Features::on_search(style, look.painter.is_some(), field.framing.samples > 1)
                | Features::HIDDEN.when(cover.is_some())
                | Features::DASHES.when(style.has_dashes())
                | Features::ONTO_ART.when(rim == Rim::Onto)
                | Features::UNSHADED.when(lighting == Lighting::Unshaded)
                | Features::LIGHT_ONLY.when(lighting == Lighting::LightOnly),
            painter: look.painter.clone(),
        };
        let to_art_above = match rim {
            Rim::Beneath(way) => [way.x, way.y, 1.0, 0.0],
            _ => [0.0; 4],
        };
        let (is_rim_only, rim) = match rim {
            Rim::Under(texels) => (0.0, texels),
            Rim::Only(texels) => (1.0, texels),
            _ => (0.0, 0.0),
        };
        let Field {
            framing,
            textures,
            corner,
            from_canvas,
            ..
        } = *field;
        let (first, last) = (corner.as_vec2(), (corner + framing.size - 1).as_vec2());
        let to_texels = Affine2::from_translation(first) * from_canvas.unwrap_or(framing.to_texels);
        let axes = |it: Affine2| Uniform::vector(it.matrix2.to_cols_array());
        let origin = |it: Affine2| Uniform::vector([it.translation.x, it.translation.y, 0.0, 0.0]);
        let mut uniforms = vec![
            ("art", Uniform::Texture(textures[0])),
            ("field", Uniform::Texture(textures[1])),
            ("slot", Uniform::vector([first.x, first.y, last.x, last.y])),
            ("texel_axes", axes(to_texels)),
            ("texel_origin", origin(to_texels)),
            ("from_world", Uniform::Flag(from_canvas.is_some())),
            (
                "framing",
                Uniform::vector([framing.unit, is_rim_only, framing.samples as f32, rim]),
            ),
        ];
        uniforms.extend(
            style
                .is_shadow
                .then_some(("to_art_above", Uniform::vector(to_art_above))),
        );
        if let Some((texture, to_uv)) = cover {
            uniforms.extend([
                ("cover", Uniform::Texture(texture)),
                ("cover_axes", axes(to_uv)),
                ("cover_origin", origin(to_uv)),
            ]);
        }
        if self.material.set(variant, style, &uniforms) {
            RenderingServer::singleton()
                .canvas_item_set_material(self.item.rid(), self.material.rid());
        }
    }
}
