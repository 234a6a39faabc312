//! Canvas items of our own, and their place among a user's.

use glam::{Affine2, Vec2};
use godot::classes::RenderingServer;
use godot::prelude::*;
use keyline_core::sprites::Bounds;

use crate::engine::rid::OwnedRid;
use crate::scene2d::convert::{rect, transform};

/// Where and when an item is drawn.
#[derive(Clone, Copy, PartialEq)]
pub struct Stand {
    pub parent: Rid,
    pub transform: Affine2,
    pub z: i32,
    pub is_z_relative: bool,
    /// Among its parent's children.
    pub index: i32,
    pub is_behind: bool,
    /// Where it stands if its parent sorts by y.
    pub y: f32,
    /// How far its picture is moved, which leaves its place in that order alone.
    pub shift: Vec2,
    /// It reaches beyond the rectangles that those above it clip to.
    pub escapes: bool,
    pub tint: Color,
    pub light_mask: i32,
    pub layers: u32,
}

impl Stand {
    pub fn under(parent: Rid) -> Self {
        Self {
            parent,
            transform: Affine2::IDENTITY,
            z: 0,
            is_z_relative: true,
            index: 0,
            is_behind: false,
            y: 0.0,
            shift: Vec2::ZERO,
            escapes: false,
            tint: Color::WHITE,
            light_mask: 1,
            layers: u32::MAX,
        }
    }
}

pub struct Item {
    rid: OwnedRid,
    stand: Stand,
    area: Bounds,
}

impl Item {
    pub fn under(parent: Rid) -> Self {
        let mut server = RenderingServer::singleton();
        let rid = server.canvas_item_create();
        server.canvas_item_set_parent(rid, parent);
        server.canvas_item_set_interpolated(rid, false);
        server.canvas_item_set_visibility_layer(rid, u32::MAX);
        Self {
            rid: OwnedRid::new(rid),
            stand: Stand::under(parent),
            area: Bounds::EMPTY,
        }
    }

    pub fn rid(&self) -> Rid {
        self.rid.rid()
    }

    pub fn stand(&self) -> &Stand {
        &self.stand
    }

    /// Has it draw one rectangle.
    pub fn draw(&mut self, area: Bounds, stand: Stand) {
        let (mut server, rid) = (RenderingServer::singleton(), self.rid());
        let commands = |it: &Stand| (it.shift - Vec2::Y * it.y, it.escapes);
        let is_same = (self.area, commands(&self.stand)) == (area, commands(&stand));
        let (shift, _) = commands(&stand);
        self.area = area;
        self.put(stand);
        if is_same {
            return;
        }
        server.canvas_item_clear(rid);
        if area.is_empty() {
            return;
        }
        if stand.escapes {
            server.canvas_item_add_clip_ignore(rid, true);
        }
        if shift != Vec2::ZERO {
            server.canvas_item_add_set_transform(rid, transform(Affine2::from_translation(shift)));
        }
        server.canvas_item_add_rect(rid, rect(area), Color::WHITE);
        if stand.escapes {
            server.canvas_item_add_clip_ignore(rid, false);
        }
    }

    fn put(&mut self, new: Stand) {
        let (mut server, rid) = (RenderingServer::singleton(), self.rid());
        let old = std::mem::replace(&mut self.stand, new);
        if old.parent != new.parent {
            server.canvas_item_set_parent(rid, new.parent);
        }
        if (old.transform, old.y) != (new.transform, new.y) {
            server.canvas_item_set_transform(
                rid,
                transform(new.transform).translated_local(Vector2::new(0.0, new.y)),
            );
        }
        if (old.z, old.is_z_relative) != (new.z, new.is_z_relative) {
            let top = RenderingServer::CANVAS_ITEM_Z_MAX;
            server.canvas_item_set_z_as_relative_to_parent(rid, new.is_z_relative);
            server.canvas_item_set_z_index(rid, new.z.clamp(-top, top));
        }
        if (old.index, old.is_behind) != (new.index, new.is_behind) {
            server.canvas_item_set_draw_index(rid, new.index);
            server.canvas_item_set_draw_behind_parent(rid, new.is_behind);
        }
        if (old.tint, old.light_mask, old.layers) != (new.tint, new.light_mask, new.layers) {
            server.canvas_item_set_self_modulate(rid, new.tint);
            server.canvas_item_set_light_mask(rid, new.light_mask);
            server.canvas_item_set_visibility_layer(rid, new.layers);
        }
    }
}

/// Items that serve for one frame. Each holder sets the same things on all that it takes.
#[derive(Default)]
pub struct Pool {
    items: Vec<Item>,
    taken: usize,
}

impl Pool {
    /// Takes them all back, and frees those that were not taken since the last time.
    pub fn reset(&mut self) {
        self.items.truncate(std::mem::take(&mut self.taken));
    }

    pub fn take(&mut self, parent: Rid, transform: Affine2) -> Rid {
        if self.taken == self.items.len() {
            self.items.push(Item::under(parent));
        }
        let item = &mut self.items[self.taken];
        item.put(Stand {
            transform,
            index: self.taken as i32,
            ..Stand::under(parent)
        });
        self.taken += 1;
        item.rid()
    }
}
