//! Copies of a figure's sprites, which draw its art into its slot.

use glam::{Affine2, IVec2};
use godot::classes::{RenderingServer, Viewport};
use godot::prelude::*;

use super::item::Item;
use super::offscreen::sampling;
use super::pages::Slot;
use crate::scene2d::convert::{transform, vector};
use crate::sprites::read::parts::Parts;
use crate::sprites::read::pose::Pose;

pub struct StandIns {
    root: Item,
    canvas: Rid,
    is_shown: bool,
    copies: Vec<(Item, Option<Pose>)>,
}

impl StandIns {
    pub fn new(slot: &Slot) -> Self {
        Self {
            root: Item::under(slot.canvas()),
            canvas: slot.canvas(),
            is_shown: true,
            copies: Vec::new(),
        }
    }

    /// `to_art` leads from the root's pixels to the slot's, and `clip` is the size to keep within.
    pub fn draw(
        &mut self,
        parts: &Parts,
        slot: &Slot,
        to_art: Affine2,
        clip: Option<IVec2>,
        viewport: &Gd<Viewport>,
    ) {
        let (mut server, root) = (RenderingServer::singleton(), self.root.rid());
        if std::mem::replace(&mut self.canvas, slot.canvas()) != self.canvas {
            server.canvas_item_set_parent(root, self.canvas);
        }
        self.show(true);
        let corner = Affine2::from_translation(slot.corner().as_vec2());
        server.canvas_item_set_transform(root, transform(corner));
        // Clipping ends a batch.
        server.canvas_item_set_clip(root, clip.is_some());
        let size = vector(clip.unwrap_or_default().as_vec2());
        server
            .canvas_item_set_custom_rect_ex(root, clip.is_some())
            .rect(Rect2::new(Vector2::ZERO, size))
            .done();

        let mut count = 0;
        for (quad, pose) in parts
            .shown()
            .filter_map(|(part, pose)| Some((part.art.quad.as_ref()?, pose)))
        {
            if count == self.copies.len() {
                self.copies.push((Item::under(root), None));
                server.canvas_item_set_draw_index(self.copies[count].0.rid(), count as i32);
            }
            let (item, last) = &mut self.copies[count];
            let item = item.rid();
            count += 1;
            server.canvas_item_set_transform(item, transform(to_art * pose.transform));
            let style = |it: &Pose| {
                (
                    it.color,
                    it.z,
                    it.sampling,
                    it.traits,
                    it.material.as_ref().map(Gd::instance_id),
                )
            };
            if last.as_ref().is_none_or(|last| style(last) != style(pose)) {
                // A CanvasItemMaterial changes how art is blended and lit, and not where it is.
                let material = pose.material.as_ref().filter(|_| pose.traits.is_some());
                server.canvas_item_set_material(
                    item,
                    material.map_or(Rid::Invalid, |it| it.get_rid()),
                );
                server.canvas_item_set_self_modulate(item, pose.color);
                server.canvas_item_set_z_index(item, pose.z.clamp(-4095, 4095));
                let (filter, repeat) = sampling(pose.sampling, viewport);
                server.canvas_item_set_default_texture_filter(item, filter);
                server.canvas_item_set_default_texture_repeat(item, repeat);
            }
            // An AtlasTexture may have a new region.
            server.canvas_item_clear(item);
            quad.draw(item);
            *last = Some(pose.clone());
        }
        self.copies.truncate(count);
    }

    /// They must not draw again when only others in the page do.
    pub fn show(&mut self, shown: bool) {
        if std::mem::replace(&mut self.is_shown, shown) != shown {
            RenderingServer::singleton().canvas_item_set_visible(self.root.rid(), shown);
        }
    }
}
