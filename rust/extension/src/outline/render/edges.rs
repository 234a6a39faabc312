//! The passes that find the cracks between pixels, and from those the true edges.

use glam::IVec2;
use godot::prelude::*;
use keyline_core::outline::patches::{Room, in_blocks};

use super::pass::{Inputs, per_texel};
use crate::engine::frame;
use crate::engine::offscreen::{Pass, Rectangle};

/// The pixels that a texel of cracks holds.
const PACKING: IVec2 = IVec2::new(4, 1);

pub const SHADERS: [&str; 2] = [
    "outline/internal/lines/cracks",
    "outline/internal/lines/edges",
];

pub struct Edges {
    passes: [Pass; 2],
    room: Room,
}

impl Edges {
    pub fn new(host: Rid) -> Self {
        let passes = SHADERS.map(|shader| Pass::new(host, shader));
        passes[0].view.use_eight_bits();
        Self {
            passes,
            room: Room::default(),
        }
    }

    /// Returns the texture of the edgels, and the size of its texels.
    pub fn run(&mut self, inputs: &Inputs) -> (Rid, Vector2) {
        let size = self.room.fit(inputs.area.1, inputs.size, frame::now());
        let rectangles = inputs.searched_in_area(IVec2::ONE);
        let packed = |&it: &Rectangle| in_blocks(it, PACKING);
        let packed_size = packed(&(IVec2::ZERO, size)).1.max(IVec2::splat(2));
        let [cracks, edges] = &mut self.passes;
        cracks.view.run(Some(packed_size));
        inputs.feed(&mut cracks.canvas);
        (cracks.canvas).draw(&Vec::from_iter(rectangles.iter().map(packed)), None);
        edges.view.set_half_float(inputs.needs.second_word() == 0);
        edges.view.run(Some(size));
        inputs.feed(&mut edges.canvas);
        edges.canvas.draw(&rectangles, None);
        cracks.canvas.set("has_jumps", inputs.needs.has_jumps);
        edges.canvas.set("cracks", cracks.view.texture);
        edges.canvas.set("per_crack", per_texel(packed_size));
        edges.canvas.set("has_fine", inputs.textures[4].is_some());
        (edges.canvas).set("wants_direction", inputs.needs.wants_direction);
        (edges.view.texture, per_texel(size))
    }

    pub fn rest(&mut self) {
        self.passes.iter_mut().for_each(|pass| pass.view.rest());
    }

    /// The viewports, in the order that they must draw in.
    pub fn viewports(&self) -> impl Iterator<Item = Rid> {
        self.passes.iter().map(|pass| pass.view.rid)
    }
}
