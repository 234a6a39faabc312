//! The passes that carry the edges of wide lines to the pixels around them.

use glam::IVec2;
use godot::prelude::*;
use keyline_core::outline::search::steps;

use super::pass::{Inputs, per_texel};
use crate::engine::offscreen::CanvasPass;
use crate::engine::offscreen::Pass;
use crate::scene3d::math::vector2i;

/// How many frames the views keep room for searches that no longer run.
const GRACE: u32 = 600;

/// All searches of a frame lie side by side in one view, two to a row: a canvas shader can count on
/// only eight textures.
#[derive(Default)]
pub struct Search {
    passes: Vec<Pass>,
    is_styled: bool,
    /// How many searches there is room for, and for how long fewer have run.
    room: (usize, u32),
}

/// The results of a frame's searches.
pub struct Found {
    texture: Rid,
    size: IVec2,
    /// Where each search lies, or -1 if it did not run.
    corners: [IVec2; 5],
}

impl Found {
    pub fn nothing(inputs: &Inputs) -> Self {
        Self {
            texture: inputs.or_like(None),
            size: inputs.size,
            corners: [IVec2::NEG_ONE; 5],
        }
    }

    /// Sets its uniforms of stage.gdshaderinc.
    pub fn feed(&self, canvas: &mut CanvasPass) {
        let corners = self.corners.iter().flat_map(IVec2::to_array);
        canvas.set("found", self.texture);
        canvas.set("per_found", per_texel(self.size));
        canvas.set("found_corners", corners.collect::<PackedInt32Array>());
    }
}

impl Search {
    /// `reaches` holds that of each search of search.gdshaderinc, or 0.
    pub fn run(&mut self, host: Rid, inputs: &Inputs, reaches: [i32; 5]) -> Found {
        let is_styled = inputs.needs.is_styled;
        if std::mem::replace(&mut self.is_styled, is_styled) != is_styled {
            (self.passes.iter_mut().enumerate())
                .for_each(|(index, pass)| pass.set_shader(shader(index, is_styled)));
        }
        let searches: Vec<i32> = (0..5)
            .filter(|&search| reaches[search as usize] > 0)
            .collect();
        self.room = match self.room {
            (room, idle) if searches.len() < room && idle < GRACE => (room, idle + 1),
            _ => (searches.len(), 0),
        };
        let size =
            inputs.size * IVec2::new(self.room.0.min(2) as i32, self.room.0.div_ceil(2) as i32);
        let mut corners = [IVec2::NEG_ONE; 5];
        for (place, &search) in (0..).zip(&searches) {
            corners[search as usize] = IVec2::new(place % 2, place / 2) * inputs.size;
        }

        let mut steps = steps(reaches.into_iter().fold(1, i32::max));
        if is_styled {
            steps.reverse();
        }
        let count = 1 + 2 * steps.len();
        for index in self.passes.len()..count {
            self.passes.push(Pass::new(host, shader(index, is_styled)));
        }
        let mut previous = Rid::Invalid;
        // How far from their shapes the edges have been carried. An inside line's start one pixel off.
        let mut carried = IVec2::ONE;
        for (index, Pass { canvas, view, .. }) in self.passes.iter_mut().enumerate() {
            view.run((index < count).then_some(size));
            if index == 0 {
                inputs.feed(canvas);
                let padded = searches.iter().copied().chain([0; 6]).take(6);
                canvas.set("searches", padded.collect::<PackedInt32Array>());
            } else if index < count {
                let step = steps[(index - 1) % steps.len()];
                carried[usize::from(index > steps.len())] += step.stride * step.taps;
                canvas.set("previous", previous);
                canvas.set("per_found", per_texel(size));
                canvas.set("size", vector2i(inputs.size));
                canvas.set("corners", inputs.corners() as i32);
                canvas.set("is_even", inputs.needs.is_even);
                canvas.set("rows", index <= steps.len());
                canvas.set("last_along_rows", index == steps.len());
                canvas.set("taps", Vector2i::new(step.stride, step.taps));
            } else {
                continue;
            }
            let own = inputs.searched(carried);
            let placed = |&search: &i32| {
                let corner = corners[search as usize];
                own.iter().map(move |&(at, size)| (at + corner, size))
            };
            canvas.draw(&Vec::from_iter(searches.iter().flat_map(placed)), None);
            previous = view.texture;
        }
        Found {
            texture: previous,
            size,
            corners,
        }
    }

    pub fn stop(&mut self) {
        self.passes.iter_mut().for_each(|pass| pass.view.run(None));
    }

    /// In the order that they must draw in.
    pub fn viewports(&self) -> impl Iterator<Item = Rid> {
        self.passes.iter().map(|pass| pass.view.rid)
    }
}

pub fn shader(pass: usize, is_styled: bool) -> &'static str {
    match (pass, is_styled) {
        (0, false) => "outline/internal/lines/plain_seed",
        (0, true) => "outline/internal/lines/styled_seed",
        (_, false) => "outline/internal/lines/spread",
        (_, true) => "outline/internal/lines/flood",
    }
}
