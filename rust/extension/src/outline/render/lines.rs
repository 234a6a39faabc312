//! The passes that find edges in the ID views and ink them.

use glam::IVec2;
use godot::classes::RenderingServer;
use godot::classes::image::Format;
use godot::prelude::*;
use keyline_core::outline::coverage::Coverage;
use keyline_core::outline::search::{NEAR_REACH, neighbors, steps};
use keyline_core::outline::styles::{Needs, StyleTable};

use super::canvas::{CanvasPass, DataTexture, Rectangle};
use super::view::View;
use crate::outline::settings::Settings;
use crate::scene3d::math::vector2i;

/// The length of `neighbors` in ink.gdshader.
const MAX_NEIGHBORS: usize = 48;

/// The uniforms of ink.gdshader that take each search's result.
const RESULTS: [&str; 4] = [
    "found_outside",
    "found_inside",
    "found_xray_outside",
    "found_xray_inside",
];

/// The uniforms that take the ID views of each kind.
const VIEWS: [&str; 4] = ["ids", "xray_ids", "regions", "normals"];

/// What a layer's lines are made from, and where they go.
pub struct Picture<'a> {
    pub viewport: Rid,
    pub size: IVec2,
    /// The ID views of each kind.
    pub textures: [Option<Rid>; 4],
    pub coverage: &'a Coverage,
    pub has_text: bool,
}

/// What all passes of a frame share.
struct Inputs<'a> {
    textures: [Option<Rid>; 4],
    styles: Rid,
    needs: Needs,
    size: IVec2,
    corners: i32,
    rectangles: &'a [Rectangle],
}

impl Inputs<'_> {
    /// Sets the uniforms of shapes.gdshaderinc.
    fn feed(&self, canvas: &mut CanvasPass) {
        for (name, texture) in VIEWS.into_iter().zip(self.textures) {
            canvas.set(name, texture.unwrap_or(Rid::Invalid));
        }
        canvas.set("styles", self.styles);
        canvas.set("size", vector2i(self.size));
        canvas.set("corners", self.corners);
        canvas.set("has_xray", self.needs.has_xray);
        canvas.set("has_unlined", self.needs.has_unlined);
        canvas.set("has_order", self.needs.has_order);
        canvas.set("has_groups", self.needs.has_groups);
        canvas.set("has_regions", self.needs.has_regions);
        canvas.draw(self.rectangles, None);
    }
}

struct Pass {
    canvas: CanvasPass,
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
            let canvas = CanvasPass::new(view.rid, shader);
            self.passes.push(Pass { canvas, view });
        }
        for (index, pass) in self.passes.iter_mut().enumerate() {
            pass.view.run((index < count).then_some(inputs.size));
        }
        let seed = &mut self.passes[0];
        inputs.feed(&mut seed.canvas);
        seed.canvas.set("in_xray", xray);
        seed.canvas.set("for_inside", inside);
        let mut previous = seed.view.texture;
        for (index, Pass { canvas, view }) in self.passes[1..count].iter_mut().enumerate() {
            let step = steps[index % steps.len()];
            canvas.set("previous", std::mem::replace(&mut previous, view.texture));
            canvas.set("size", vector2i(inputs.size));
            canvas.set("corners", inputs.corners);
            canvas.set("rows", index < steps.len());
            canvas.set("last_along_rows", index + 1 == steps.len());
            canvas.set("taps", Vector2i::new(step.stride, step.taps));
            canvas.draw(inputs.rectangles, None);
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
    ink: Option<(CanvasPass, bool)>,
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

    /// Returns the pass that draws the lines.
    pub fn update(
        &mut self,
        picture: &Picture,
        table: StyleTable,
        settings: &Settings,
    ) -> &CanvasPass {
        let &Picture {
            viewport,
            size,
            textures,
            coverage,
            has_text,
        } = picture;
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
            textures,
            styles: self.styles.1,
            needs,
            size,
            corners: settings.corners as i32,
            rectangles: &rectangles,
        };
        self.ink
            .take_if(|(canvas, was_debug)| canvas.viewport != viewport || *was_debug != debug);
        let shader = if debug { "lines/debug" } else { "lines/ink" };
        let (ink, _) = self
            .ink
            .get_or_insert_with(|| (CanvasPass::new(viewport, shader), debug));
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
        ink.set("has_text", has_text);
        ink.set("smoothed", settings.smooth);
        ink
    }

    pub fn stop(&mut self) {
        self.searches.iter_mut().for_each(Search::stop);
        if let Some((canvas, _)) = &mut self.ink {
            canvas.draw(&[], None);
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
