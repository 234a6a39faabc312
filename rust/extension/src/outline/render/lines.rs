//! The passes that find edges in the ID views and ink them.

use glam::IVec2;
use godot::classes::RenderingServer;
use godot::classes::image::Format;
use godot::prelude::*;
use keyline_core::outline::screen::Coverage;
use keyline_core::outline::search::{NEAR_REACH, neighbors, steps};
use keyline_core::outline::styles::{Needs, StyleTable};

use super::sheet::{Rectangle, Sheet};
use super::{DataTexture, IdViews, View};
use crate::outline::math::vector2i;
use crate::outline::settings::Settings;

/// The length of `neighbors` in ink.gdshader.
const MAX_NEIGHBORS: usize = 48;

/// The uniforms of ink.gdshader that take each search's result.
const RESULTS: [&str; 4] = [
    "found_outside",
    "found_inside",
    "found_xray_outside",
    "found_xray_inside",
];

/// What all passes of a frame share.
struct Inputs<'a> {
    views: &'a IdViews,
    styles: Rid,
    needs: Needs,
    size: IVec2,
    corners: i32,
    rectangles: &'a [Rectangle],
}

impl Inputs<'_> {
    /// Sets the uniforms of shapes.gdshaderinc.
    fn feed(&self, sheet: &mut Sheet) {
        for (name, texture) in self.views.textures() {
            sheet.set(name, texture);
        }
        sheet.set("styles", self.styles);
        sheet.set("size", vector2i(self.size));
        sheet.set("corners", self.corners);
        sheet.set("has_xray", self.needs.has_xray);
        sheet.set("has_groups", self.needs.has_groups);
        sheet.set("has_regions", self.needs.has_regions);
        sheet.draw(self.rectangles, None);
    }
}

struct Pass {
    sheet: Sheet,
    view: View,
}

/// The passes that serve the wide lines on one side of the edge, in one layer.
#[derive(Default)]
struct Search {
    passes: Vec<Pass>,
}

impl Search {
    /// Returns the texture of the result.
    fn run(&mut self, host: Rid, inputs: &Inputs, reach: i32, xray: bool, inside: bool) -> Rid {
        let steps = steps(reach.max(1));
        let count = 1 + 2 * steps.len();
        while self.passes.len() < count {
            let view = View::new(host, None);
            let mut server = RenderingServer::singleton();
            server.viewport_set_transparent_background(view.rid, true);
            server.viewport_set_disable_3d(view.rid, true);
            let shader = if self.passes.is_empty() {
                "lines/seed"
            } else {
                "lines/spread"
            };
            let sheet = Sheet::new(view.rid, shader);
            self.passes.push(Pass { sheet, view });
        }
        for (index, pass) in self.passes.iter_mut().enumerate() {
            pass.view.run((index < count).then_some(inputs.size));
        }
        let seed = &mut self.passes[0];
        inputs.feed(&mut seed.sheet);
        seed.sheet.set("in_xray", xray);
        seed.sheet.set("for_inside", inside);
        let mut previous = seed.view.texture;
        for (index, Pass { sheet, view }) in self.passes[1..count].iter_mut().enumerate() {
            let step = steps[index % steps.len()];
            sheet.set("previous", std::mem::replace(&mut previous, view.texture));
            sheet.set("size", vector2i(inputs.size));
            sheet.set("corners", inputs.corners);
            sheet.set("rows", index < steps.len());
            sheet.set("last_along_rows", index + 1 == steps.len());
            sheet.set("taps", Vector2i::new(step.stride, step.taps));
            sheet.draw(inputs.rectangles, None);
        }
        previous
    }

    fn stop(&mut self) {
        self.passes.iter_mut().for_each(|pass| pass.view.run(None));
    }
}

pub struct Lines {
    host: Rid,
    /// What draws on screen, and whether that is the debug view.
    ink: Option<(Sheet, bool)>,
    searches: [Search; 4],
    table: StyleTable,
    styles: (DataTexture, Rid),
}

impl Lines {
    pub fn new(host: Rid) -> Self {
        Self {
            host,
            ink: None,
            searches: Default::default(),
            table: StyleTable::default(),
            styles: (DataTexture::default(), Rid::Invalid),
        }
    }

    /// Draws the lines into `viewport`, which is `size` pixels large, and returns their sheet.
    pub fn update(
        &mut self,
        (viewport, size): (Rid, IVec2),
        views: &IdViews,
        table: StyleTable,
        coverage: &Coverage,
        settings: &Settings,
    ) -> &Sheet {
        if table != self.table {
            self.styles.1 =
                self.styles
                    .0
                    .update(table.bytes(), StyleTable::WIDTH, Format::RGBAF, 16);
            self.table = table;
        }
        let (needs, debug) = (self.table.needs, settings.debug_view);
        let reach = needs.limit() as i32;
        let rectangles = if debug {
            vec![(IVec2::ZERO, size)]
        } else {
            coverage.rectangles(reach)
        };
        let inputs = Inputs {
            views,
            styles: self.styles.1,
            needs,
            size,
            corners: settings.corners as i32,
            rectangles: &rectangles,
        };
        self.ink
            .take_if(|(sheet, was_debug)| sheet.viewport != viewport || *was_debug != debug);
        let shader = if debug { "lines/debug" } else { "lines/ink" };
        let (ink, _) = self
            .ink
            .get_or_insert_with(|| (Sheet::new(viewport, shader), debug));
        inputs.feed(ink);

        let wide = reach > NEAR_REACH && !debug;
        let limits = [needs.visible, needs.xray];
        let sides = [0, 1].map(|side| limits.iter().any(|layer| layer[side] >= 1.0));
        for (index, search) in self.searches.iter_mut().enumerate() {
            let (xray, inside) = (index >= 2, index % 2 == 1);
            let reach = limits[index / 2][index % 2] as i32;
            if wide && reach > 0 {
                ink.set(
                    RESULTS[index],
                    search.run(self.host, &inputs, reach, xray, inside),
                );
            } else {
                search.stop();
                ink.set(RESULTS[index], Variant::nil());
            }
        }
        // Beside a search, the nearest neighbours make sure that no shared edge goes without a line.
        let mut offsets = neighbors(if wide { 1.0 } else { needs.limit() }, settings.corners);
        ink.set("neighbor_count", offsets.len() as i32);
        offsets.resize(MAX_NEIGHBORS, IVec2::ZERO);
        ink.set(
            "neighbors",
            offsets
                .iter()
                .flat_map(IVec2::to_array)
                .collect::<PackedInt32Array>(),
        );
        ink.set("has_searches", wide);
        ink.set("has_outside", sides[0]);
        ink.set("has_inside", sides[1]);
        ink.set("has_creases", needs.has_creases);
        ink.set("smoothed", settings.smooth);
        ink
    }

    pub fn stop(&mut self) {
        self.searches.iter_mut().for_each(Search::stop);
        if let Some((sheet, _)) = &mut self.ink {
            sheet.draw(&[], None);
        }
    }

    /// In the order that they must draw in.
    pub fn viewports(&self) -> impl Iterator<Item = Rid> {
        self.searches
            .iter()
            .flat_map(|search| &search.passes)
            .map(|pass| pass.view.rid)
    }
}
