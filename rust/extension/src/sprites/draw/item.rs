//! Canvas items of our own under a user's node, and their place among its children.

use glam::{Affine2, vec2};
use godot::classes::{RenderingServer, ShaderMaterial};
use godot::prelude::*;
use keyline_core::sprites::Bounds;

use super::layers::PUBLIC;
use crate::engine::rid::OwnedRid;
use crate::engine::shaders;
use crate::scene2d::convert::rect;

/// A material with one of the shaders under `sprites/internal/`.
pub fn material(shader: &str) -> Gd<ShaderMaterial> {
    let path = format!("sprites/internal/{shader}.gdshader");
    let mut material = ShaderMaterial::new_gd();
    material.set_shader(shaders::shared(&path, || shaders::load(&path)).as_ref());
    material
}

/// When an item is drawn.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Order {
    /// Added to its parent's. `None` is over all else.
    pub z: Option<i32>,
    /// Among its parent's children. The lowest is before the parent itself.
    pub index: i32,
    /// Where it stands if its parent sorts by y.
    pub y: f32,
    /// It reaches beyond the rectangles that its parent and those above clip to.
    pub escapes: bool,
}

impl Order {
    /// From its parent's pixels to those of an item that stands here.
    pub fn to_own(self, area: Bounds) -> Bounds {
        area.through(Affine2::from_translation(vec2(0.0, -self.y)))
    }
}

pub struct Item {
    rid: OwnedRid,
    order: Option<Order>,
    area: Option<Bounds>,
    layers: u32,
}

impl Item {
    pub fn under(parent: Rid) -> Self {
        let mut server = RenderingServer::singleton();
        let rid = server.canvas_item_create();
        server.canvas_item_set_parent(rid, parent);
        server.canvas_item_set_interpolated(rid, false);
        server.canvas_item_set_visibility_layer(rid, PUBLIC);
        Self {
            rid: OwnedRid::new(rid),
            order: None,
            area: None,
            layers: PUBLIC,
        }
    }

    pub fn with_material(parent: Rid, material: &Gd<ShaderMaterial>) -> Self {
        let item = Self::under(parent);
        RenderingServer::singleton().canvas_item_set_material(item.rid(), material.get_rid());
        item
    }

    pub fn rid(&self) -> Rid {
        self.rid.rid()
    }

    pub fn set_layers(&mut self, layers: u32) {
        if std::mem::replace(&mut self.layers, layers) != layers {
            RenderingServer::singleton().canvas_item_set_visibility_layer(self.rid(), layers);
        }
    }

    /// Has it draw one rectangle, in its parent's pixels.
    pub fn draw(&mut self, area: Bounds, order: Order) {
        let (mut server, rid) = (RenderingServer::singleton(), self.rid());
        let shift = Transform2D::IDENTITY.translated(Vector2::new(0.0, order.y));
        let is_moved = self.order.replace(order) != Some(order);
        if is_moved {
            let top = RenderingServer::CANVAS_ITEM_Z_MAX;
            server.canvas_item_set_z_as_relative_to_parent(rid, order.z.is_some());
            server.canvas_item_set_z_index(rid, order.z.unwrap_or(top).clamp(-top, top));
            server.canvas_item_set_draw_index(rid, order.index);
            server.canvas_item_set_draw_behind_parent(rid, order.index == i32::MIN);
            server.canvas_item_set_transform(rid, shift);
        }
        if self.area.replace(area) != Some(area) || is_moved {
            server.canvas_item_clear(rid);
            if area.is_empty() {
                return;
            }
            if order.escapes {
                server.canvas_item_add_clip_ignore(rid, true);
            }
            if order.y != 0.0 {
                server.canvas_item_add_set_transform(rid, shift.affine_inverse());
            }
            server.canvas_item_add_rect(rid, rect(area), Color::WHITE);
            if order.escapes {
                server.canvas_item_add_clip_ignore(rid, false);
            }
        }
    }
}
