//! The passes that carry the edges of wide lines to the pixels around them.
//!
//! All steps share one view. Godot draws the children of a canvas group into a viewport's back buffer,
//! and lets the group read that, so the steps take turns at being a child and a group.

use std::ops::Range;

use glam::IVec2;
use godot::prelude::*;
use keyline_core::outline::bands::{Band, bands, height};
use keyline_core::outline::patches::{Room, clipped, grid, in_blocks};
use keyline_core::outline::pen::MAX_WIDTH;
use keyline_core::outline::search::{self, Step, steps};

use super::pass::{Inputs, per_texel};
use crate::engine::frame;
use crate::engine::offscreen::{CanvasPass, Offscreen, Rectangle, largest_view};
use crate::scene3d::math::vector2i;

/// All searches of a patch lie side by side in its view: a canvas shader can count on only eight textures.
pub struct Search {
    /// For each band: the seeds, and then each step.
    passes: Vec<Vec<CanvasPass>>,
    pub view: Offscreen,
    room: Room,
    is_styled: bool,
}

/// The results of a patch's searches.
pub struct Found {
    pub texture: Rid,
    pub size: IVec2,
    /// Where each search lies, or -1 if it did not run.
    pub corners: [IVec2; 5],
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
        let is_styled = inputs.needs.is_styled;
        let mut steps = steps(reaches.into_iter().fold(1, i32::max));
        if is_styled {
            steps.reverse();
        }
        // The result for styled lines is as large as their work.
        let bands_of = |size: IVec2, carry| match is_styled {
            true => vec![Band::whole(size.y)],
            false => bands(size, carry),
        };
        let bands = bands_of(inputs.area.1, carry(&steps));
        let slot = inputs.area.1.with_y(height(&bands));
        // It allows for any width, so that a growing line keeps its view.
        let longest = carry(&search::steps(MAX_WIDTH as i32));
        let largest = inputs.size.with_y(height(&bands_of(inputs.size, longest)));

        let searches: Vec<i32> = (0..5).filter(|&it| reaches[it as usize] > 0).collect();
        let limit = largest_view(inputs.size);
        let grid = grid(searches.len() as i32, slot, limit).unwrap_or(IVec2::ONE);
        let most = (largest * grid).min(IVec2::splat(limit));
        let size = self.room.fit(slot * grid, most, frame::now());
        self.view.run(Some(size));
        let mut corners = [IVec2::NEG_ONE; 5];
        for (place, &search) in (0..).zip(&searches) {
            corners[search as usize] = IVec2::new(place % grid.x, place / grid.x) * slot;
        }

        self.make_passes(bands.len(), 1 + 2 * steps.len(), is_styled);
        for (band, passes) in bands.iter().zip(&mut self.passes) {
            // How far from their shapes the edges have been carried. An inside line's start one pixel off.
            let mut carried = IVec2::ONE;
            for (index, canvas) in passes.iter_mut().enumerate() {
                canvas.set("slot_size", vector2i(slot));
                canvas.set("shift", band.shift);
                let is_last = !is_styled && index == 2 * steps.len();
                if index == 0 {
                    inputs.feed(canvas);
                    let padded = searches.iter().copied().chain([0; 6]).take(6);
                    canvas.set("searches", padded.collect::<PackedInt32Array>());
                    canvas.set("columns", grid.x);
                } else {
                    let (step, is_child) = (steps[(index - 1) % steps.len()], index % 2 == 1);
                    carried[usize::from(index > steps.len())] += step.stride * step.taps;
                    let rows = [band.searched.start, band.searched.end];
                    canvas.set(
                        "band",
                        Vector2::from_array(rows.map(|it| (it + band.shift) as f32)),
                    );
                    canvas.set("is_child", is_child);
                    canvas.set(
                        "own_view",
                        inputs.or_like(is_child.then_some(self.view.texture)),
                    );
                    canvas.set("per_found", per_texel(size));
                    canvas.set("corners", inputs.corners() as i32);
                    canvas.set("is_even", inputs.needs.is_even);
                    canvas.set("rows", index <= steps.len());
                    canvas.set("last_along_rows", index == steps.len());
                    canvas.set("is_last", is_last);
                    canvas.set("taps", Vector2i::new(step.stride, step.taps));
                }
                let own = drawn(
                    &inputs.searched_in_area(carried),
                    slot.x,
                    band,
                    index,
                    is_last,
                );
                let placed = |&search: &i32| {
                    let corner = corners[search as usize];
                    own.iter().map(move |&(at, size)| (at + corner, size))
                };
                canvas.draw(&Vec::from_iter(searches.iter().flat_map(placed)), None);
            }
        }
        Found {
            texture: self.view.texture,
            size,
            corners,
        }
    }

    /// `count` is odd, so the last pass of each band draws into the view itself.
    fn make_passes(&mut self, bands: usize, count: usize, is_styled: bool) {
        if std::mem::replace(&mut self.is_styled, is_styled) != is_styled {
            self.passes.clear();
        }
        self.passes.resize_with(bands, Vec::new);
        for (band, passes) in (0..).zip(&mut self.passes) {
            passes.truncate(count);
            extend(passes, self.view.rid, band, count, is_styled);
        }
    }
}

/// Adds to the passes of a band until there are `count`: the seeds, and then the steps.
pub fn extend(passes: &mut Vec<CanvasPass>, view: Rid, band: i32, count: usize, is_styled: bool) {
    for index in passes.len()..count {
        let pass = CanvasPass::new(view, shader(index, is_styled));
        pass.place(Transform2D::IDENTITY, (band, index as i32));
        if let Some(child) = passes.last_mut().filter(|_| index % 2 == 0) {
            pass.group(child);
        }
        passes.push(pass);
    }
}

/// How far the steps carry an edge.
fn carry(steps: &[Step]) -> i32 {
    steps.iter().map(|step| step.stride * step.taps).sum()
}

/// The parts of its slot that a band's pass draws, if `searched` are the pixels that matter to it.
fn drawn(
    searched: &[Rectangle],
    width: i32,
    band: &Band,
    pass: usize,
    packs: bool,
) -> Vec<Rectangle> {
    let rows = |rows: &Range<i32>| {
        (
            IVec2::new(0, rows.start),
            IVec2::new(width, rows.len() as i32),
        )
    };
    if packs {
        let kept = clipped(searched, rows(&band.kept)).into_iter();
        return kept.map(|it| in_blocks(it, IVec2::new(1, 2))).collect();
    }
    let whole = rows(&band.searched);
    let mut own = clipped(searched, whole);
    if pass == 0 && band.kept.start > 0 {
        // The seeds wipe out the work of the band before.
        own = vec![whole];
    } else if own.is_empty() {
        // Godot clears the back buffer only for a group whose child draws.
        own.push((whole.0, IVec2::ONE));
    }
    let shifted = |(at, size): Rectangle| (at + IVec2::Y * band.shift, size);
    own.into_iter().map(shifted).collect()
}

fn shader(pass: usize, is_styled: bool) -> &'static str {
    match (pass, is_styled) {
        (0, false) => "outline/internal/lines/plain_seed",
        (0, true) => "outline/internal/lines/styled_seed",
        (_, false) => "outline/internal/lines/spread",
        (_, true) => "outline/internal/lines/flood",
    }
}
