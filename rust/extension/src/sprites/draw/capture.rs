//! A small view of the game's own canvas that sees only one figure. Godot draws its nodes there as
//! it does anywhere, whatever they are.
//!
//! The nodes join a private visibility layer, and so must all above them. If any of those draws, a
//! fence keeps it out.

use std::rc::Rc;

use glam::{Affine2, IVec2};
use godot::classes::CanvasItem;
use godot::prelude::*;
use keyline_core::sprites::Bounds;

use super::fence::{Fence, host_of};
use super::item::Order;
use super::layers::{PrivateLayers, capture_bit};
use super::offscreen::{LEAST_SIZE, Offscreen, Step};
use crate::sprites::read::parts::Parts;
use crate::sprites::stage::Stage;

/// A view's size is a multiple of this, so that a moving figure seldom changes it.
const SIZE_STEP: i32 = 32;

pub struct Capture {
    view: Rc<Offscreen>,
    fence: Option<Fence>,
}

impl Capture {
    pub fn new(parts: &Parts, stage: &mut Stage) -> Self {
        let fence = host_of(parts).map(|(host, _)| Fence::new(host));
        let is_fenced = fence.is_some();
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
        self.fence.as_ref().map(|it| it.host) == host_of(parts).map(|(it, _)| it.instance_id())
    }

    /// The size that it would have in order to hold this much.
    pub fn size_for(&self, size: IVec2) -> IVec2 {
        let own = self.view.size();
        match own.cmpge(size).all() && own.cmple(size * 2 + SIZE_STEP).all() {
            true => own,
            false => LEAST_SIZE.max((size + SIZE_STEP - 1) / SIZE_STEP * SIZE_STEP),
        }
    }

    /// For a frame in which it does not draw.
    pub fn rest(&mut self) {
        self.fence.iter_mut().for_each(|it| it.set_layers(0));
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
        if let Some(fence) = &mut self.fence {
            fence.draw(parts, shot.area, shot.orders);
            fence.set_layers(bit);
        }
        self.view.texture
    }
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
    let all = above.fold(own * root.get_modulate(), |all, it| all * it);
    // The capture holds no alpha above 1.
    all.with_alpha(all.a.min(1.0))
}
