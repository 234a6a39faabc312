//! A small view of the game's own canvas that sees only one figure. Godot draws its nodes there as
//! it does anywhere, whatever they are.
//!
//! The nodes join a private visibility layer, and so must all above them. If any of those draws, the
//! view is wiped just before the figure, copied just after it, and put back at the end.

use std::rc::Rc;

use glam::{Affine2, IVec2};
use godot::classes::{CanvasItem, Engine, RenderingServer, ShaderMaterial};
use godot::prelude::*;
use keyline_core::sprites::Bounds;

use super::item::{Item, Order, material};
use super::layers::{PrivateLayers, capture_bit};
use super::offscreen::{Offscreen, Step};
use crate::sprites::convert::rect;
use crate::sprites::read::parts::Parts;
use crate::sprites::stage::Stage;

/// A view's size is a multiple of this, so that a moving figure seldom changes it.
const SIZE_STEP: i32 = 32;

pub struct Capture {
    view: Rc<Offscreen>,
    fence: Option<Fence>,
}

struct Fence {
    /// They wipe, copy and put back.
    items: [Item; 3],
    _materials: [Gd<ShaderMaterial>; 2],
}

impl Capture {
    pub fn new(parts: &Parts, stage: &mut Stage) -> Self {
        let is_fenced = needs_fence(parts);
        let fence = is_fenced.then(|| {
            let root = parts.root().node.get_canvas_item();
            let materials = ["erase", "restore"].map(material);
            let [erase, restore] = materials.each_ref().map(|it| Item::with_material(root, it));
            Fence {
                items: [erase, Item::under(root), restore],
                _materials: materials,
            }
        });
        let mut capture = Self {
            view: stage.offscreens.add(Step::Capture, stage.canvas, is_fenced),
            fence,
        };
        capture.rest();
        capture
    }

    pub fn is_fenced(&self) -> bool {
        self.fence.is_some()
    }

    /// A figure may have moved to another parent.
    pub fn suits(&self, parts: &Parts) -> bool {
        self.is_fenced() == needs_fence(parts)
    }

    /// The size that it would have in order to hold this much.
    pub fn size_for(&self, size: IVec2) -> IVec2 {
        let own = self.view.size();
        match own.cmpge(size).all() && own.cmple(size * 2 + SIZE_STEP).all() {
            true => own,
            false => (size + SIZE_STEP - 1) / SIZE_STEP * SIZE_STEP,
        }
    }

    /// For a frame in which it does not draw.
    pub fn rest(&mut self) {
        self.fence
            .iter_mut()
            .flat_map(|it| &mut it.items)
            .for_each(|it| it.set_layers(0));
    }

    /// Has it drawn in this frame, and returns its texture.
    pub fn draw(
        &mut self,
        shot: &Shot,
        layer: u32,
        parts: &Parts,
        stage: &mut Stage,
        layers: &mut PrivateLayers,
    ) -> Rid {
        let bit = capture_bit(layer);
        let nodes = parts.shown().map(|(part, _)| &part.node);
        nodes
            .chain(&parts.ancestors)
            .for_each(|node| layers.add(node, bit));
        stage.uses_layers = true;
        let size = self.size_for(shot.size);
        self.view.resize(size);
        self.view.draw_game(shot.from_canvas, bit, &stage.views[0]);
        if let Some(Fence { items, .. }) = &mut self.fence {
            // What is above the figure may draw outside a rectangle that clips it.
            let [first, last] = shot.orders.map(|order| Order {
                escapes: true,
                ..order
            });
            let top = Order {
                z: None,
                index: i32::MAX,
                ..last
            };
            items[0].draw(shot.area, first);
            items[1].draw(Bounds::EMPTY, last);
            items[2].draw(shot.area, top);
            items.iter_mut().for_each(|it| it.set_layers(bit));
            let (mut server, copy) = (RenderingServer::singleton(), items[1].rid());
            server.canvas_item_set_copy_to_backbuffer(copy, true, Rect2::default());
            // Godot copies even for an item that is out of view, unless that clips.
            let area = shot
                .area
                .through(Affine2::from_translation(glam::vec2(0.0, -last.y)));
            server
                .canvas_item_set_custom_rect_ex(copy, true)
                .rect(rect(area))
                .done();
            server.canvas_item_set_clip(copy, true);
        }
        self.view.texture
    }
}

fn needs_fence(parts: &Parts) -> bool {
    // In the editor, almost any node draws something.
    Engine::singleton().is_editor_hint() || parts.ancestors_draw()
}

/// What to capture.
pub struct Shot {
    pub from_canvas: Affine2,
    pub size: IVec2,
    /// The same, in the root's pixels.
    pub area: Bounds,
    /// Just before the figure, and just after it.
    pub orders: [Order; 2],
}

/// What Godot modulates all of a figure with, which is no part of its shape.
pub fn modulation(parts: &Parts) -> Color {
    let root = &parts.root().node;
    let of_group = |it: &Gd<CanvasItem>| {
        if it.is_class("CanvasGroup") {
            it.get_self_modulate()
        } else {
            Color::WHITE
        }
    };
    let own = if parts.is_single() {
        root.get_self_modulate()
    } else {
        of_group(root)
    };
    let above = parts
        .ancestors
        .iter()
        .map(|it| it.get_modulate() * of_group(it));
    above.fold(own * root.get_modulate(), |all, it| all * it)
}
