//! The passes that carry the edges of wide lines to the pixels around them.
//!
//! All steps share one view. Godot draws the children of a canvas group into a viewport's back buffer,
//! and lets the group read that, so the steps take turns at being a child and a group.

use glam::IVec2;
use godot::prelude::*;
use keyline_core::outline::patches::{Room, grid};
use keyline_core::outline::search::steps;

use super::pass::{Inputs, per_texel};
use crate::engine::frame;
use crate::engine::offscreen::{CanvasPass, Offscreen, largest_view};
use crate::scene3d::math::vector2i;

/// All searches of a patch lie side by side in its view: a canvas shader can count on only eight textures.
pub struct Search {
    /// The seeds, and then each step.
    passes: Vec<CanvasPass>,
    pub view: Offscreen,
    room: Room,
    is_styled: bool,
}

/// The results of a patch's searches.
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
    pub fn new(host: Rid) -> Self {
        Self {
            passes: Vec::new(),
            view: Offscreen::flat(host),
            room: Room::default(),
            is_styled: false,
        }
    }

    /// `reaches` holds the reach of each search of search.gdshaderinc, or 0.
    pub fn run(&mut self, inputs: &Inputs, reaches: [i32; 5]) -> Found {
        let searches: Vec<i32> = (0..5).filter(|&it| reaches[it as usize] > 0).collect();
        let (cell, limit) = (inputs.area.1, largest_view(inputs.size));
        let grid = grid(searches.len() as i32, cell, limit).unwrap_or(IVec2::ONE);
        let most = (inputs.size * grid).min(IVec2::splat(limit));
        let size = self.room.fit(cell * grid, most, frame::now());
        self.view.run(Some(size));
        let mut corners = [IVec2::NEG_ONE; 5];
        for (place, &search) in (0..).zip(&searches) {
            corners[search as usize] = IVec2::new(place % grid.x, place / grid.x) * cell;
        }

        let mut steps = steps(reaches.into_iter().fold(1, i32::max));
        if inputs.needs.is_styled {
            steps.reverse();
        }
        self.make_passes(1 + 2 * steps.len(), inputs.needs.is_styled);
        // How far from their shapes the edges have been carried. An inside line's start one pixel off.
        let mut carried = IVec2::ONE;
        for (index, canvas) in self.passes.iter_mut().enumerate() {
            if index == 0 {
                inputs.feed(canvas);
                let padded = searches.iter().copied().chain([0; 6]).take(6);
                canvas.set("searches", padded.collect::<PackedInt32Array>());
                canvas.set("columns", grid.x);
            } else {
                let (step, is_child) = (steps[(index - 1) % steps.len()], index % 2 == 1);
                carried[usize::from(index > steps.len())] += step.stride * step.taps;
                canvas.set("is_child", is_child);
                canvas.set(
                    "own_view",
                    inputs.or_like(is_child.then_some(self.view.texture)),
                );
                canvas.set("per_found", per_texel(size));
                canvas.set("area_size", vector2i(cell));
                canvas.set("corners", inputs.corners() as i32);
                canvas.set("is_even", inputs.needs.is_even);
                canvas.set("rows", index <= steps.len());
                canvas.set("last_along_rows", index == steps.len());
                canvas.set("taps", Vector2i::new(step.stride, step.taps));
            }
            let own = inputs.searched_in_area(carried);
            let placed = |&search: &i32| {
                let corner = corners[search as usize];
                own.iter().map(move |&(at, size)| (at + corner, size))
            };
            canvas.draw(&Vec::from_iter(searches.iter().flat_map(placed)), None);
        }
        Found {
            texture: self.view.texture,
            size,
            corners,
        }
    }

    /// `count` is odd, so the last draws into the view itself.
    fn make_passes(&mut self, count: usize, is_styled: bool) {
        if std::mem::replace(&mut self.is_styled, is_styled) != is_styled {
            self.passes.clear();
        }
        self.passes.truncate(count);
        for index in self.passes.len()..count {
            let pass = CanvasPass::new(self.view.rid, shader(index, is_styled));
            pass.place(Transform2D::IDENTITY, (index as i32, 0));
            if let Some(child) = self.passes.last_mut().filter(|_| index % 2 == 0) {
                pass.group(child);
            }
            self.passes.push(pass);
        }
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
