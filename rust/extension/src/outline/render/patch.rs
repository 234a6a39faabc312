//! The passes for one patch of the screen, from the ID views to the ink.

use glam::IVec2;
use godot::prelude::*;
use keyline_core::outline::patches::grown;
use keyline_core::outline::search::{neighbor_count, neighbors};
use keyline_core::style::{Corners, Features};

use super::edges::Edges;
use super::ink::{self, InkPass};
use super::pass::{Inputs, Picture};
use super::search::{Found, Search};
use super::sides::Sides;
use crate::engine::offscreen::{CanvasPass, Rectangle};

pub struct Patch {
    host: Rid,
    inks: Vec<InkPass>,
    edges: Option<Edges>,
    sides: Option<Sides>,
    search: Option<Search>,
    neighbors: (Vec<IVec2>, PackedInt32Array),
}

impl Patch {
    pub fn new(host: Rid) -> Self {
        let offsets = neighbors();
        let flat = offsets.iter().flat_map(IVec2::to_array).collect();
        Self {
            host,
            inks: Vec::new(),
            edges: None,
            sides: None,
            search: None,
            neighbors: (offsets, flat),
        }
    }

    /// Inks `rectangles`, which lie in the area of `inputs`.
    pub fn draw(&mut self, picture: &Picture, mut inputs: Inputs, rectangles: &[Rectangle]) {
        let host = self.host;
        match inputs.needs.is_styled {
            true => {
                let edges = self.edges.get_or_insert_with(|| Edges::new(host));
                inputs.edgels = Some(edges.run(&inputs));
            }
            false => self.edges.iter_mut().for_each(Edges::rest),
        }
        let mut found = Found::nothing(&inputs);
        match inputs.needs.scans() {
            [0, 0] => self.sides.iter_mut().for_each(|it| it.pass.view.rest()),
            scans => {
                found = (self.sides.get_or_insert_with(|| Sides::new(host))).run(&inputs, scans)
            }
        }
        match inputs.needs.reaches() {
            [0, 0, 0, 0, 0] => self.search.iter_mut().for_each(|it| it.view.rest()),
            reaches => {
                found = (self.search.get_or_insert_with(|| Search::new(host))).run(&inputs, reaches)
            }
        }
        self.choose_inks(picture, &inputs);
        self.feed_inks(picture, &inputs);
        for ink in &mut self.inks {
            found.feed(&mut ink.canvas);
            // An edge's two sides take their colours from the pixels beyond it.
            ink.read_within(grown(inputs.area, 2));
            ink.canvas.draw(rectangles, None);
        }
    }

    pub fn on_screen(&self) -> impl Iterator<Item = &CanvasPass> {
        let is_on_screen = |ink: &&InkPass| !ink.variant.features.contains(Features::IN_SCENE);
        self.inks.iter().filter(is_on_screen).map(|ink| &ink.canvas)
    }

    /// A tint is ink on black art in the scene's view, and ink on white art in a second view.
    fn choose_inks(&mut self, picture: &Picture, inputs: &Inputs) {
        let needs = inputs.needs;
        let on_screen = picture.scene.is_none() || needs.has_overlay;
        let stages = [
            picture.scene,
            picture.tints,
            on_screen.then_some(picture.viewport),
        ];
        let mut old = std::mem::take(&mut self.inks);
        for viewport in stages.into_iter().flatten() {
            let (in_scene, is_tint) = (
                viewport != picture.viewport,
                picture.tints == Some(viewport),
            );
            for &number in &needs.painters {
                let painter = number.checked_sub(1).map(|index| &picture.painters[index]);
                let Some(variant) = ink::variants(needs, in_scene, painter).last() else {
                    continue;
                };
                let is_it = |it: &InkPass| it.canvas.viewport == viewport && it.variant == variant;
                let known = old.iter().position(is_it).map(|it| old.swap_remove(it));
                let mut ink = known.unwrap_or_else(|| InkPass::new(viewport, variant));
                // Godot draws canvases of one place in the order of their RIDs, which it reuses.
                if in_scene {
                    let place = (picture.layer as i32, number as i32);
                    ink.canvas.place(Transform2D::IDENTITY, place);
                }
                ink.canvas.set("painter", number as i32);
                ink.canvas.set("is_tint_view", is_tint);
                self.inks.push(ink);
            }
        }
    }

    fn feed_inks(&mut self, picture: &Picture, inputs: &Inputs) {
        let needs = inputs.needs;
        let count_within =
            |limit, corners| neighbor_count(&self.neighbors.0, limit, corners) as i32;
        let count = count_within(needs.tested(), inputs.corners());
        let crease_limit = match needs.has_wide_creases() {
            true => needs.nearest(),
            false => needs.limits[4],
        };
        let crease_count = count_within(crease_limit, Corners::Round);
        let has_side = |side: usize| needs.limits[side].max(needs.limits[side + 2]) >= 1.0;
        for InkPass { canvas, .. } in &mut self.inks {
            inputs.feed(canvas);
            canvas.set("has_searches", needs.is_wide() && needs.scans() == [0, 0]);
            canvas.set("neighbors", self.neighbors.1.clone());
            canvas.set("neighbor_count", count);
            canvas.set("has_flashes", needs.has_flashes);
            canvas.set("leaves_scene", picture.scene.is_some());
            if needs.is_styled {
                canvas.set("scans", Vector2i::from_array(needs.scans()));
                canvas.set("scan_limit", needs.limit());
                canvas.set("has_bare", needs.has_bare);
                canvas.set("crease_count", crease_count);
                canvas.set("has_inner_lines", needs.has_creases || needs.has_jumps);
                canvas.set("has_fills", needs.has_fills);
                canvas.set("has_uncut", needs.has_uncut);
                canvas.set("is_opaque", picture.is_opaque);
                canvas.set("is_blended", picture.is_blended);
            } else {
                canvas.set("has_outside", has_side(0));
                canvas.set("has_inside", has_side(1));
                canvas.set("even_limit", needs.limits[0] * f32::from(needs.is_even));
            }
        }
    }

    /// Draws nothing in this frame.
    pub fn rest(&mut self) {
        self.edges.iter_mut().for_each(Edges::rest);
        self.sides.iter_mut().for_each(|it| it.pass.view.rest());
        self.search.iter_mut().for_each(|it| it.view.rest());
        (self.inks.iter_mut()).for_each(|ink| ink.canvas.draw(&[], None));
    }

    /// The viewports, in the order that they must draw in.
    pub fn viewports(&self) -> impl Iterator<Item = Rid> {
        let edges = self.edges.iter().flat_map(Edges::viewports);
        let sides = self.sides.iter().map(|it| it.pass.view.rid);
        edges
            .chain(sides)
            .chain(self.search.iter().map(|it| it.view.rid))
    }
}
