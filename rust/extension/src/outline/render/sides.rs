//! The pass that lets the ink of narrow styled lines scan for their edges, in place of a search.

use glam::IVec2;
use godot::prelude::*;
use keyline_core::outline::patches::{Room, in_blocks};

use super::pass::Inputs;
use super::search::Found;
use crate::engine::frame;
use crate::engine::offscreen::Pass;

/// The pixels that a texel holds.
const BLOCK: IVec2 = IVec2::new(4, 2);

pub const SHADER: &str = "outline/internal/lines/sides";

pub struct Sides {
    pub pass: Pass,
    room: Room,
}

impl Sides {
    pub fn new(host: Rid) -> Self {
        let pass = Pass::new(host, SHADER);
        pass.view.use_eight_bits();
        Self {
            pass,
            room: Room::default(),
        }
    }

    /// `scans` holds how far each layer is scanned, or 0.
    pub fn run(&mut self, inputs: &Inputs, scans: [i32; 2]) -> Found {
        let Pass { canvas, view } = &mut self.pass;
        let blocks = |size| in_blocks((IVec2::ZERO, size), BLOCK).1;
        let (cell, [visible, xray]) = (blocks(inputs.area.1), scans.map(i32::signum));
        let grid = IVec2::new(visible + xray, 1);
        let size = (self.room).fit(cell * grid, blocks(inputs.size) * grid, frame::now());
        view.run(Some(size));
        let (searched, xray_start) = (inputs.searched_in_area(IVec2::ONE), cell.x * visible);
        let (mut corners, mut rectangles) = ([IVec2::NEG_ONE; 5], Vec::new());
        for layer in (0..2).filter(|&layer| scans[layer] > 0) {
            let corner = IVec2::new(xray_start * layer as i32, 0);
            let own = searched.iter().map(|&it| in_blocks(it, BLOCK));
            rectangles.extend(own.map(|(at, size)| (at + corner, size)));
            corners[2 * layer] = corner;
        }
        inputs.feed(canvas);
        canvas.set("xray_start", xray_start);
        canvas.draw(&rectangles, None);
        Found {
            texture: view.texture,
            size,
            corners,
        }
    }
}
