//! The passes of one layer of shapes, from its ID views to its ink.

use glam::{IVec2, Vec3};
use godot::classes::image::Format;
use godot::prelude::*;
use keyline_core::outline::coverage::Coverage;
use keyline_core::outline::search::{NEAR_REACH, neighbor_count, neighbors};
use keyline_core::outline::table::{Needs, StyleTable};
use keyline_core::style::{Corners, Features};

use super::data_texture::DataTexture;
use super::ink::{self, InkPass};
use super::pass::Inputs;
use super::search::{self, Found, Search};
use crate::engine::offscreen::CanvasPass;
use crate::engine::offscreen::Offscreen;
use crate::engine::offscreen::Pass;
use crate::style::Painter;

/// What a layer's lines are made from, and where they go.
pub struct Picture<'a> {
    pub viewport: Rid,
    /// The view that ink for the scene goes to, if that is the stage.
    pub scene: Option<Rid>,
    pub is_opaque: bool,
    /// Its edges are anti-aliased.
    pub is_blended: bool,
    pub size: IVec2,
    pub lens: Vec3,
    /// The ID views of each kind.
    pub textures: [Option<Rid>; 5],
    pub coverage: &'a Coverage,
    pub painters: &'a [Painter],
    pub has_text: bool,
}

pub struct Lines {
    host: Rid,
    inks: Vec<InkPass>,
    debug: Option<CanvasPass>,
    /// Those that find the cracks between pixels, and then the true edges.
    edges: Option<[Pass; 2]>,
    search: Search,
    neighbors: (Vec<IVec2>, PackedInt32Array),
    table: StyleTable,
    styles: (DataTexture, Rid),
    /// Passes that were drawn once, to compile their shaders and keep them.
    warmed_up: (Vec<InkPass>, Vec<CanvasPass>, Vec<Offscreen>),
}

impl Lines {
    pub fn new(host: Rid) -> Self {
        let offsets = neighbors();
        let flat = offsets.iter().flat_map(IVec2::to_array).collect();
        Self {
            host,
            inks: Vec::new(),
            debug: None,
            edges: None,
            search: Search::default(),
            neighbors: (offsets, flat),
            table: StyleTable::default(),
            styles: (DataTexture::default(), Rid::Invalid),
            warmed_up: Default::default(),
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
            self.styles.1 =
                (self.styles.0).update(table.bytes(), StyleTable::WIDTH, Format::RGBAF, 16);
            self.table = table;
        }
        let needs = self.table.needs.clone();
        let mut inputs = self.inputs(picture, &needs);
        self.debug
            .take_if(|canvas| !debug || canvas.viewport != picture.viewport);
        if debug {
            self.stop();
            let canvas = (self.debug).get_or_insert_with(|| {
                CanvasPass::new(picture.viewport, "outline/internal/lines/debug")
            });
            inputs.feed(canvas);
            canvas.draw(&[(IVec2::ZERO, picture.size)], None);
            return vec![canvas];
        }
        inputs.edgels = self.find_edges(&inputs);
        self.choose_inks(picture, &inputs);
        self.feed_inks(picture, &inputs);
        let is_on_screen = |ink: &&InkPass| !ink.variant.features.contains(Features::IN_SCENE);
        let on_screen = self.inks.iter().filter(is_on_screen);
        on_screen.map(|ink| &ink.canvas).collect()
    }

    fn inputs<'a>(&self, picture: &Picture<'a>, needs: &'a Needs) -> Inputs<'a> {
        Inputs {
            textures: picture.textures,
            styles: (self.styles.1, self.table.size()),
            edgels: None,
            needs,
            has_text: picture.has_text,
            size: picture.size,
            lens: picture.lens,
            coverage: picture.coverage,
        }
    }

    /// Returns the texture of the edgels.
    fn find_edges(&mut self, inputs: &Inputs) -> Option<Rid> {
        if !inputs.needs.is_styled {
            self.edges
                .iter_mut()
                .flatten()
                .for_each(|pass| pass.view.run(None));
            return None;
        }
        let make = || {
            [
                "outline/internal/lines/cracks",
                "outline/internal/lines/edges",
            ]
            .map(|shader| Pass::new(self.host, shader))
        };
        let passes = self.edges.get_or_insert_with(make);
        let rectangles = inputs.searched(IVec2::ONE);
        for Pass { canvas, view } in passes.iter_mut() {
            view.run(Some(inputs.size));
            inputs.feed(canvas);
            canvas.draw(&rectangles, None);
        }
        let [cracks, edges] = passes;
        cracks.canvas.set("has_jumps", inputs.needs.has_jumps);
        edges.canvas.set("cracks", cracks.view.texture);
        edges.canvas.set("has_fine", inputs.textures[4].is_some());
        edges
            .canvas
            .set("wants_direction", inputs.needs.wants_direction);
        Some(edges.view.texture)
    }

    fn choose_inks(&mut self, picture: &Picture, inputs: &Inputs) {
        let on_screen = picture.scene.is_none() || inputs.needs.has_overlay;
        let stages = [
            picture.scene.map(|view| (view, true)),
            on_screen.then_some((picture.viewport, false)),
        ];
        let mut old = std::mem::take(&mut self.inks);
        for (viewport, in_scene) in stages.into_iter().flatten() {
            for &number in &inputs.needs.painters {
                let painter = number.checked_sub(1).map(|index| &picture.painters[index]);
                let Some(variant) = ink::variants(inputs.needs, in_scene, painter).last() else {
                    continue;
                };
                let is_it = |it: &InkPass| it.canvas.viewport == viewport && it.variant == variant;
                let known = old.iter().position(is_it).map(|it| old.swap_remove(it));
                let mut ink = known.unwrap_or_else(|| InkPass::new(viewport, variant));
                ink.canvas.set("painter", number as i32);
                self.inks.push(ink);
            }
        }
    }

    fn feed_inks(&mut self, picture: &Picture, inputs: &Inputs) {
        let needs = inputs.needs;
        // Beside a search, the nearest neighbours make sure that no shared edge goes without a line.
        let nearest = if needs.is_styled { 1.01 } else { 1.0 };
        let has_wide_creases = needs.limits[4] as i32 > NEAR_REACH;
        let mut reaches = needs
            .limits
            .map(|limit| if limit >= nearest { limit as i32 } else { 0 });
        reaches[..4]
            .iter_mut()
            .for_each(|reach| *reach *= i32::from(needs.is_wide()));
        reaches[4] *= i32::from(has_wide_creases);
        let found = match reaches == [0; 5] {
            true => {
                self.search.stop();
                Found::nothing(inputs)
            }
            false => self.search.run(self.host, inputs, reaches),
        };
        let count_within = |is_wide, limit, corners| {
            neighbor_count(
                &self.neighbors.0,
                if is_wide { nearest } else { limit },
                corners,
            ) as i32
        };
        let has_side = |side: usize| needs.limits[side].max(needs.limits[side + 2]) >= 1.0;
        let rectangles = inputs.inked();
        for InkPass { canvas, .. } in &mut self.inks {
            inputs.feed(canvas);
            found.feed(canvas);
            canvas.set("has_searches", needs.is_wide());
            canvas.set("neighbors", self.neighbors.1.clone());
            canvas.set(
                "neighbor_count",
                count_within(needs.is_wide(), needs.limit(), inputs.corners()),
            );
            canvas.set("has_flashes", needs.has_flashes);
            canvas.set("leaves_scene", picture.scene.is_some());
            if needs.is_styled {
                canvas.set(
                    "crease_count",
                    count_within(has_wide_creases, needs.limits[4], Corners::Round),
                );
                canvas.set("has_inner_lines", needs.has_creases || needs.has_jumps);
                canvas.set("has_fills", needs.has_fills);
                canvas.set("is_opaque", picture.is_opaque);
                canvas.set("is_blended", picture.is_blended);
            } else {
                canvas.set("has_outside", has_side(0));
                canvas.set("has_inside", has_side(1));
                canvas.set("even_limit", needs.limits[0] * f32::from(needs.is_even));
            }
            canvas.draw(&rectangles, None);
        }
    }

    /// Draws a pixel, out of sight, with each shader that a frame with only some of this frame's
    /// lines may take. `is_hdr` is the format of the picture.
    pub fn warm_up(&mut self, picture: &Picture, is_hdr: bool) {
        let views = [is_hdr, true].map(|half_float| Offscreen::once(self.host, half_float));
        let needs = &self.table.needs;
        let mut inks = Vec::new();
        for in_scene in [Some(false), picture.scene.map(|_| true)]
            .into_iter()
            .flatten()
        {
            for painter in picture.painters.iter().map(Some).chain([None]) {
                let viewport = views[usize::from(in_scene)].rid;
                let variants = ink::variants(needs, in_scene, painter);
                inks.extend(variants.map(|variant| InkPass::new(viewport, variant)));
            }
        }
        let shaders = [0, 1]
            .into_iter()
            .flat_map(|pass| [false, needs.is_styled].map(|it| search::shader(pass, it)));
        let mut others: Vec<_> = shaders
            .map(|shader| CanvasPass::new(views[1].rid, shader))
            .collect();
        let inputs = self.inputs(picture, needs);
        for canvas in inks
            .iter_mut()
            .map(|ink| &mut ink.canvas)
            .chain(&mut others)
        {
            inputs.feed(canvas);
            canvas.set("size", Vector2i::ONE);
            for results in ["previous", "found"] {
                canvas.set(results, inputs.or_like(None));
            }
            canvas.draw(&[(IVec2::ZERO, IVec2::ONE)], None);
        }
        // The shaders of the last warm-up are let go only now, so that they are found again.
        self.warmed_up = (inks, others, views.into());
    }

    pub fn stop(&mut self) {
        self.search.stop();
        self.edges
            .iter_mut()
            .flatten()
            .for_each(|pass| pass.view.run(None));
        let inks = self.inks.iter_mut().map(|ink| &mut ink.canvas);
        inks.chain(&mut self.debug)
            .for_each(|canvas| canvas.draw(&[], None));
    }

    /// In the order that they must draw in.
    pub fn viewports(&self) -> impl Iterator<Item = Rid> {
        let edges = self.edges.iter().flatten().map(|pass| pass.view.rid);
        edges.chain(self.search.viewports())
    }
}
