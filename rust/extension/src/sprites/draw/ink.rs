//! One rectangle under a figure's root, which draws its line from the distances in its slot.

use glam::{Affine2, IVec2};
use godot::classes::RenderingServer;
use godot::prelude::*;
use keyline_core::sprites::Framing;
use keyline_core::style::{Features, Style};

use super::item::Item;
use crate::sprites::look::Look;
use crate::style::{LineMaterial, ShaderVariant, Uniform};

/// Where a figure's distances are.
#[derive(Clone, Copy, PartialEq)]
pub struct Field {
    pub framing: Framing,
    pub textures: [Rid; 2],
    pub corner: IVec2,
    /// From the canvas to the slot's texels, where the root's own place there is not known exactly.
    pub from_canvas: Option<Affine2>,
}

pub struct Ink {
    pub item: Item,
    material: LineMaterial,
    lighting: Option<(i32, Color)>,
}

impl Ink {
    pub fn new(root: Rid) -> Self {
        Self {
            item: Item::under(root),
            material: LineMaterial::default(),
            lighting: None,
        }
    }

    /// `style` is its share of the look's. It goes `rim` texels under the art. A hidden line shows
    /// through `cover`.
    pub fn paint(
        &mut self,
        style: Style,
        look: &Look,
        field: &Field,
        rim: f32,
        cover: Option<(Rid, Affine2)>,
    ) {
        let variant = ShaderVariant {
            host: "sprites/internal/ink.gdshaderinc",
            features: Features::of(&style, look.painter.is_some())
                | Features::HIDDEN.when(cover.is_some()),
            painter: look.painter.clone(),
        };
        let Field {
            framing,
            textures,
            corner,
            from_canvas,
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
                Uniform::vector([framing.unit, 0.0, framing.samples as f32, rim]),
            ),
        ];
        if let Some((texture, to_uv)) = cover {
            uniforms.extend([
                ("cover", Uniform::Texture(texture)),
                ("cover_axes", axes(to_uv)),
                ("cover_origin", origin(to_uv)),
            ]);
        }
        if self.material.set(variant, &style, &uniforms) {
            RenderingServer::singleton()
                .canvas_item_set_material(self.item.rid(), self.material.rid());
        }
    }

    pub fn light(&mut self, light_mask: i32, self_modulate: Color) {
        if self.lighting.replace((light_mask, self_modulate)) != self.lighting {
            let mut server = RenderingServer::singleton();
            server.canvas_item_set_light_mask(self.item.rid(), light_mask);
            server.canvas_item_set_self_modulate(self.item.rid(), self_modulate);
        }
    }
}
