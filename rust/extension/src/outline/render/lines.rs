//! The lines of one layer of shapes: their table, and the patches of the screen that they lie in.

use glam::IVec2;
use godot::prelude::*;
use keyline_core::outline::patches::{bounds, clipped, grid, grown, split};
use keyline_core::outline::table::StyleTable;

use super::data_texture::DataTexture;
use super::pass::{Inputs, Picture};
use super::patch::Patch;
use crate::engine::offscreen::{CanvasPass, largest_view};

/// How far along an edge edges.gdshader may follow its stairs.
const LONGEST_TREAD: i32 = 136;

pub struct Lines {
    host: Rid,
    patches: Vec<Patch>,
    debug: Option<CanvasPass>,
    table: StyleTable,
    styles: DataTexture,
    /// The table's texture and the size of that.
    held: (Rid, IVec2),
}

impl Lines {
    pub fn new(host: Rid) -> Self {
        Self {
            host,
            patches: Vec::new(),
            debug: None,
            table: StyleTable::default(),
            styles: DataTexture::default(),
            held: (Rid::Invalid, IVec2::ONE),
        }
    }

    /// Returns the passes that draw on screen.
    pub fn update(
        &mut self,
        picture: &Picture,
        table: StyleTable,
        debug: bool,
    ) -> Vec<&CanvasPass> {
        if table != self.table {
            self.held = self.styles.hold(&table);
            self.table = table;
        }
        let needs = self.table.needs.clone();
        let inputs = Inputs::new(picture, &needs, self.held);
        (self.debug).take_if(|canvas| !debug || canvas.viewport != picture.viewport);
        if debug {
            self.patches.iter_mut().for_each(Patch::rest);
            let make = || CanvasPass::new(picture.viewport, "outline/internal/lines/debug");
            let canvas = self.debug.get_or_insert_with(make);
            inputs.feed(canvas);
            canvas.draw(&[(IVec2::ZERO, picture.size)], None);
            return vec![canvas];
        }
        let count = self.draw_patches(picture, inputs);
        self.patches[count..].iter_mut().for_each(Patch::rest);
        self.patches[..count]
            .iter()
            .flat_map(Patch::on_screen)
            .collect()
    }

    /// Returns how many there are.
    fn draw_patches(&mut self, picture: &Picture, inputs: Inputs) -> usize {
        let needs = inputs.needs;
        let (inked, searched) = (inputs.inked(), inputs.searched(IVec2::MAX));
        let margin = 2 * inputs.farthest().x + LONGEST_TREAD * i32::from(needs.is_styled);
        let area_of = |patch| bounds(&clipped(&searched, grown(patch, margin)));
        let searches = needs.reaches().iter().filter(|reach| **reach > 0).count() as i32;
        let limit = largest_view(picture.size);
        let patches = match needs.is_styled || searches > 0 {
            true => split(&inked, &|patch| {
                grid(searches, area_of(patch).1, limit).is_some()
            }),
            false => vec![inputs.area],
        };
        let count = patches.len().max(self.patches.len());
        self.patches.resize_with(count, || Patch::new(self.host));
        for (passes, &patch) in self.patches.iter_mut().zip(&patches) {
            let area = area_of(patch);
            passes.draw(picture, Inputs { area, ..inputs }, &clipped(&inked, patch));
        }
        patches.len()
    }

    /// Draws nothing in this frame.
    pub fn rest(&mut self) {
        self.patches.iter_mut().for_each(Patch::rest);
        self.debug = None;
    }

    /// The viewports, in the order that they must draw in.
    pub fn viewports(&self) -> impl Iterator<Item = Rid> {
        self.patches.iter().flat_map(Patch::viewports)
    }
}
