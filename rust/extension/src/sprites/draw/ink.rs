//! One rectangle under a figure's root, which draws its line from the distances in its slot.

use std::sync::Arc;

use glam::{Affine2, IVec2};
use godot::classes::RenderingServer;
use godot::prelude::*;
use keyline_core::sprites::Framing;
use keyline_core::style::Style;

use super::item::Item;
use crate::sprites::convert::transform;
use crate::sprites::look::{Look, set_uniform};
use crate::style::{LineMaterial, SharedStyle, set_style};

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
    is_hidden_line: bool,
    /// With whether it has effects, whether it moves, whether it adds, and its painter.
    material: Option<(LineMaterial, [bool; 3], Option<Arc<SharedStyle>>)>,
    style: Option<Style>,
    field: Option<(Field, f32, f32)>,
    lighting: Option<(i32, Color)>,
}

impl Ink {
    pub fn new(root: Rid, is_hidden_line: bool) -> Self {
        Self {
            item: Item::under(root),
            is_hidden_line,
            material: None,
            style: None,
            field: None,
            lighting: None,
        }
    }

    /// `style` is its share of the look's. It goes `rim` texels under the art.
    pub fn paint(&mut self, style: Style, look: &Look, field: &Field, rim: f32) {
        let needs = [
            style.has_effects() || look.painter.is_some(),
            style.moves(),
            style.adds,
        ];
        let painter = |it: &Option<Arc<SharedStyle>>| it.as_ref().map(Arc::as_ptr);
        self.material
            .take_if(|(_, has, own)| *has != needs || painter(own) != painter(&look.painter));
        let (line, ..) = self.material.get_or_insert_with(|| {
            let flags = [
                (needs[0], "EFFECTS"),
                (needs[1], "MOVES"),
                (needs[2], "ADDS"),
                (self.is_hidden_line, "HIDDEN"),
            ];
            let defines: Vec<_> = flags
                .iter()
                .filter(|(on, _)| *on)
                .map(|(_, name)| *name)
                .collect();
            let line = LineMaterial::new(
                "sprites/internal/ink.gdshaderinc",
                &defines,
                look.painter.clone(),
            );
            RenderingServer::singleton()
                .canvas_item_set_material(self.item.rid(), line.material.get_rid());
            (self.style, self.field) = (None, None);
            (line, needs, look.painter.clone())
        });
        let mut material = line.material.clone();
        if self.style.replace(style) != self.style {
            set_style(&mut material, &style);
        }
        let material = &material;
        let corners = style.corners as i32 as f32;
        let old = self.field.replace((*field, rim, corners));
        if old == self.field {
            return;
        }
        let Field {
            framing,
            textures,
            corner,
            from_canvas,
        } = *field;
        // A new texture costs Forward+ a new set of uniforms.
        if old.is_none_or(|(old, ..)| old.textures != textures) {
            set_uniform(material, "art", textures[0]);
            set_uniform(material, "field", textures[1]);
        }
        let (first, last) = (corner.as_vec2(), (corner + framing.size - 1).as_vec2());
        let to_texels = Affine2::from_translation(first) * from_canvas.unwrap_or(framing.to_texels);
        set_uniform(
            material,
            "slot",
            Vector4::new(first.x, first.y, last.x, last.y),
        );
        set_uniform(material, "to_texels", basis(to_texels));
        set_uniform(material, "from_world", from_canvas.is_some());
        set_uniform(
            material,
            "framing",
            Vector4::new(framing.unit, corners, framing.samples as f32, rim),
        );
    }

    pub fn light(&mut self, light_mask: i32, self_modulate: Color) {
        if self.lighting.replace((light_mask, self_modulate)) != self.lighting {
            let mut server = RenderingServer::singleton();
            server.canvas_item_set_light_mask(self.item.rid(), light_mask);
            server.canvas_item_set_self_modulate(self.item.rid(), self_modulate);
        }
    }

    /// For the hidden line, after [`Self::paint`].
    pub fn show_through(&self, cover: Rid, to_uv: Affine2) {
        if let Some((line, ..)) = &self.material {
            set_uniform(&line.material, "cover", cover);
            set_uniform(&line.material, "to_cover", basis(to_uv));
        }
    }
}

/// As a `mat3` uniform takes it.
fn basis(it: Affine2) -> Basis {
    let Transform2D { a, b, origin } = transform(it);
    Basis::from_cols(
        Vector3::new(a.x, a.y, 0.0),
        Vector3::new(b.x, b.y, 0.0),
        Vector3::new(origin.x, origin.y, 1.0),
    )
}
