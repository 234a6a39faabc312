//! The views and passes of each layer of outlined things, and the stage that they draw on.

use glam::IVec2;
use godot::classes::viewport::{Msaa, ScreenSpaceAa};
use godot::classes::{Camera3D, RenderingServer, Viewport, World3D};
use godot::prelude::*;
use keyline_core::outline::needs::SceneNeeds;
use keyline_core::outline::patches::{Room, bounds, strip};
use keyline_core::outline::snap::Setback;
use keyline_core::outline::table::{Shape, StyleTable};
use keyline_core::scene3d::lens::Lens;

use super::render::{
    BackBuffer, IdViews, Lines, Picture, Placement, Sampling, Scene, SceneStage, Wanted, WarmUp,
};
use super::select::Selection;
use super::settings::Settings;
use crate::engine::frame::now;
use crate::engine::offscreen::{Offscreen, Rectangle, ViewNode, largest_view};
use crate::scene3d::camera::{CameraState, nearest_scale};

/// The lines use the views, so they are freed first.
struct Layer {
    lines: Lines,
    views: IdViews,
}

/// What one frame is drawn with.
pub struct Frame<'a> {
    pub host: &'a Gd<Viewport>,
    pub placement: &'a Placement,
    pub state: &'a CameraState,
    pub lens: &'a Lens,
    pub setback: Setback,
    /// The host's picture holds floats.
    pub is_hdr: bool,
    pub camera: &'a Gd<Camera3D>,
    pub world: &'a Gd<World3D>,
    pub settings: &'a Settings,
}

impl Frame<'_> {
    /// Compatibility keeps an HDR canvas in sRGB.
    fn is_linear(&self) -> bool {
        self.is_hdr
            && RenderingServer::singleton().get_current_rendering_method() != "gl_compatibility"
    }

    fn table(&self, shapes: &[Shape], selection: &Selection, layer: usize) -> StyleTable {
        StyleTable::new(shapes, &selection.pens.list, layer, self.is_linear())
    }

    fn picture<'a>(
        &self,
        selection: &'a Selection,
        layer: usize,
        textures: [Option<Rid>; 5],
        stage: Option<&SceneStage>,
        has_tints: bool,
    ) -> Picture<'a> {
        let host = self.host;
        Picture {
            layer,
            viewport: self.placement.viewport(),
            scene: stage.map(|stage| stage.view.rid),
            tints: stage.filter(|_| has_tints).map(|stage| stage.tints.rid),
            is_opaque: !host.has_transparent_background(),
            is_blended: host.get_msaa_3d() != Msaa::DISABLED
                || host.get_screen_space_aa() != ScreenSpaceAa::DISABLED
                || host.is_using_taa()
                || (host.get_scaling_3d_scale() != 1.0 && nearest_scale(host).is_none()),
            size: self.state.size,
            lens: self.setback.scales(self.lens.scales()),
            lens_middle: self.lens.middle(),
            textures,
            coverage: &selection.layers[layer].coverage,
            painters: &selection.pens.painters,
            text: None,
        }
    }
}

/// What a frame's lines came to.
#[derive(Default)]
struct Drawn {
    ids: Option<Rid>,
    /// Where there may be ink in the scene, and of what kinds.
    inked: Vec<Rectangle>,
    scene: SceneNeeds,
    reads_screen: bool,
}

pub struct Layers {
    host: Rid,
    /// The scenario of the stand-ins.
    scenario: Rid,
    warm_up: Option<WarmUp>,
    all: Vec<Layer>,
    pub stage: Option<SceneStage>,
    back_buffer: BackBuffer,
    text_room: Room,
    /// The ID view is as large as the picture, and was last drawn with nothing in it.
    is_cleared: bool,
}

impl Layers {
    /// The first layer's visible view draws into `node`, if there is one.
    pub fn new(host: Rid, scenario: Rid, node: Option<ViewNode>) -> Self {
        let first = Layer {
            lines: Lines::new(host),
            views: IdViews::new(host, scenario, 0, node),
        };
        Self {
            host,
            scenario,
            warm_up: None,
            all: vec![first],
            stage: None,
            back_buffer: BackBuffer::default(),
            text_room: Room::default(),
            is_cleared: false,
        }
    }

    /// `scenario` is that of the game's world, if lines are drawn in the scene.
    pub fn set_stage(&mut self, scenario: Option<Rid>) {
        if scenario != self.stage.as_ref().map(|stage| stage.layers.scenario) {
            self.stage = None;
            self.stage = scenario.map(|scenario| SceneStage::new(self.host, scenario));
        }
    }

    pub fn draw(&mut self, selection: &Selection, frame: &Frame) {
        let mut drawn = match selection.shapes.is_empty() && !frame.settings.debug_view {
            true => self.draw_nothing(selection.warm_up.is_some(), frame),
            false => self.draw_lines(selection, frame),
        };
        if let Some(shapes) = &selection.warm_up {
            let (table, stage) = (frame.table(shapes, selection, 0), self.stage.as_ref());
            let textures = [drawn.ids, None, None, None, None];
            let picture = frame.picture(selection, 0, textures, stage, false);
            // The shaders of the last warm-up are let go only now, so that they are found again.
            self.warm_up = Some(WarmUp::new(self.host, &picture, &table, frame.is_hdr));
            drawn.scene |= table.needs.scene;
        }
        self.back_buffer.update(frame.host, drawn.reads_screen);
        match &mut self.stage {
            Some(stage) if !frame.settings.debug_view && !drawn.scene.is_empty() => {
                let scene = Scene {
                    state: frame.state,
                    near: frame.lens.scales().x,
                    setback: frame.setback,
                    scale: frame.host.get_scaling_3d_scale(),
                    is_linear: frame.is_linear(),
                    needs: drawn.scene,
                    camera: frame.camera,
                    world: frame.world,
                };
                stage.update(
                    &scene,
                    (!drawn.inked.is_empty()).then(|| bounds(&drawn.inked)),
                );
            }
            Some(stage) => stage.rest(),
            None => {}
        }
    }

    /// The ID view is still drawn for a warm-up, and once more to be empty if the game reads it.
    fn draw_nothing(&mut self, warms_up: bool, frame: &Frame) -> Drawn {
        self.rest_from(1);
        let Layer { lines, views } = &mut self.all[0];
        lines.rest();
        let is_read = frame.settings.shares_ids;
        let was_cleared = std::mem::replace(&mut self.is_cleared, is_read);
        let mut state = *frame.state;
        if !is_read {
            state.size = Offscreen::TINY;
        }
        let wanted = Wanted {
            kinds: [
                warms_up || (is_read && !was_cleared),
                false,
                false,
                false,
                false,
            ],
            occluder_depth: false,
            only_text: None,
            keeps_ids: is_read,
            setback: frame.setback,
        };
        Drawn {
            ids: views.update(&state, Sampling::of(frame.host), wanted)[0],
            ..Drawn::default()
        }
    }

    fn draw_lines(&mut self, selection: &Selection, frame: &Frame) -> Drawn {
        let (settings, size) = (frame.settings, frame.state.size);
        self.is_cleared = false;
        let count = if settings.debug_view {
            1
        } else {
            selection.layers.len()
        };
        let tables = (0..count).map(|index| frame.table(&selection.shapes, selection, index));
        let tables: Vec<_> = tables.collect();
        let occluder_depth = tables.iter().any(|table| table.needs.has_uncut);
        let has_tints = (tables.iter()).any(|it| it.needs.scene.contains(SceneNeeds::TINTS));
        let is_fine = settings.high_quality
            && 2 * size.max_element() <= largest_view(size)
            && nearest_scale(frame.host).is_none();
        let mut drawn = Drawn::default();
        // The layers with no creases share one view of the text.
        let (text_strip, mut text) = (self.text_strip(selection, frame), None);
        for (index, (chosen, table)) in selection.layers.iter().zip(tables).enumerate() {
            if index == self.all.len() {
                self.all.push(Layer {
                    lines: Lines::new(self.host),
                    views: IdViews::new(self.host, self.scenario, index, None),
                });
            }
            let (Layer { lines, views }, needs) = (&mut self.all[index], &table.needs);
            let has_view = index == 0 || chosen.has_own_view;
            let wanted = Wanted {
                kinds: [
                    has_view,
                    needs.has_xray,
                    needs.has_regions,
                    needs.has_creases || (text_strip.is_some() && text.is_none()),
                    has_view && needs.is_smooth && is_fine,
                ],
                occluder_depth,
                only_text: text_strip.filter(|_| !needs.has_creases),
                keeps_ids: false,
                setback: frame.setback,
            };
            let mut textures = views.update(frame.state, Sampling::of(frame.host), wanted);
            drawn.ids = drawn.ids.or(textures[0]);
            textures[0] = textures[0].or(drawn.ids);
            if wanted.only_text.is_some() {
                text = text.or(textures[3]);
                textures[3] = text;
            }
            drawn.reads_screen |= needs.is_styled && (self.stage.is_none() || needs.has_overlay);
            if self.stage.is_some() {
                drawn.scene |= needs.scene;
                (drawn.inked).extend(
                    chosen
                        .coverage
                        .rectangles(IVec2::splat(needs.limit() as i32)),
                );
            }
            let stage = self.stage.as_ref();
            let picture = Picture {
                text: wanted
                    .only_text
                    .or(text_strip.and(Some((IVec2::ZERO, size)))),
                ..frame.picture(selection, index, textures, stage, has_tints)
            };
            for pass in lines.update(&picture, table, settings.debug_view) {
                frame.placement.place(pass, index);
            }
        }
        self.rest_from(count);
        drawn
    }

    /// The columns that a view of the text alone must hold.
    fn text_strip(&mut self, selection: &Selection, frame: &Frame) -> Option<Rectangle> {
        let (need, size) = (selection.text?, frame.state.size);
        // The blocks of a picture that is scaled up would not line up with a strip's.
        let width = match nearest_scale(frame.host) {
            Some(_) => size.x,
            None => self.text_room.fit(size.with_x(need.1.x), size, now()).x,
        };
        Some(strip(need, width, size))
    }

    /// Draws nothing in this frame. Views that rest for long give their memory back.
    pub fn rest(&mut self) {
        self.is_cleared = false;
        self.rest_from(0);
        self.stage.iter_mut().for_each(SceneStage::rest);
    }

    fn rest_from(&mut self, layer: usize) {
        for Layer { lines, views } in self.all.iter_mut().skip(layer) {
            lines.rest();
            views.rest();
        }
    }

    /// The viewports, in the order that they must draw in.
    pub fn viewports(&self) -> impl Iterator<Item = Rid> {
        let views = self.all.iter().flat_map(|layer| layer.views.viewports());
        let passes = self.all.iter().flat_map(|layer| layer.lines.viewports());
        let stage = self.stage.iter().flat_map(|it| [it.view.rid, it.tints.rid]);
        views.chain(passes).chain(stage)
    }
}
