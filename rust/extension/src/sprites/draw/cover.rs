//! What is drawn over a figure: a small view of the game's canvas, wiped just after the figure.

use std::rc::Rc;

use glam::{Affine2, IVec2, Vec2};
use godot::prelude::*;
use keyline_core::sprites::Bounds;

use super::eraser::Eraser;
use super::item::Order;
use super::layers::PUBLIC;
use super::offscreen::{LEAST_SIZE, Offscreen, Step};
use crate::scene2d::convert::vector;
use crate::sprites::look::set_uniform;
use crate::sprites::stage::Stage;

const SIZE_STEP: i32 = 32;
const MAX_SIDE: f32 = 4000.0;

pub struct Cover {
    view: Rc<Offscreen>,
    eraser: Eraser,
}

impl Cover {
    /// It is wiped just after `line`.
    pub fn new(line: Rid, stage: &mut Stage) -> Self {
        let eraser = Eraser::under(line);
        set_uniform(&eraser.material, "only_in", Vector2::ONE);
        Self {
            view: stage.offscreens.add(Step::Cover, stage.canvas, false),
            eraser,
        }
    }

    /// Has `area` of the canvas drawn in this frame. `own_area` is the same from the line's item.
    /// Returns the texture, and the way from the canvas to its UV.
    pub fn draw(
        &mut self,
        area: Bounds,
        own_area: Bounds,
        stage: &mut Stage,
    ) -> Option<(Rid, Affine2)> {
        let like = stage.views.first()?;
        let seen = stage.views.iter().fold(Bounds::EMPTY, |all, it| {
            all.union(it.area.intersection(area))
        });
        let pixels = seen.through(like.to_screen);
        if pixels.is_empty() {
            return None;
        }
        let scale = (MAX_SIDE / pixels.size().max_element()).min(1.0);
        let corner = (pixels.min * scale).floor();
        let needed = ((pixels.max * scale).ceil() - corner).as_ivec2();
        // The eraser knows its view by the size, so no other may have that.
        let is_theirs = |size: IVec2| stage.views.iter().any(|it| it.size == size.as_vec2());
        let own = self.view.size();
        if own.cmplt(needed).any() || own.cmpgt(needed * 2 + 3 * SIZE_STEP).any() || is_theirs(own)
        {
            let least = LEAST_SIZE.max((needed + SIZE_STEP - 1) / SIZE_STEP * SIZE_STEP + 1);
            let mut sizes = (0..).map(|it| least + IVec2::new(it % 16, it / 16));
            let size =
                sizes.find(|&it| !is_theirs(it) && !stage.offscreens.has_size(&self.view, it))?;
            self.view.resize(size);
            set_uniform(&self.eraser.material, "only_in", vector(size.as_vec2()));
        }
        let to_pixels = Affine2::from_scale_angle_translation(Vec2::splat(scale), 0.0, -corner)
            * like.to_screen;
        self.view
            .draw_game(to_pixels, like.cull_mask & PUBLIC, like);
        self.eraser.draw(
            own_area,
            Order {
                z: Some(0),
                ..Order::default()
            },
        );
        stage.uses_layers = true;
        Some((
            self.view.texture,
            Affine2::from_scale(self.view.size().as_vec2().recip()) * to_pixels,
        ))
    }
}
