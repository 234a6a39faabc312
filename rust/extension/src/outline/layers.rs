//! The views and passes of each layer of outlined things, and the stage that they draw on.

use glam::IVec2;
use godot::classes::viewport::{Msaa, ScreenSpaceAa};
use godot::classes::{RenderingServer, Viewport};
use godot::prelude::*;
use keyline_core::outline::table::StyleTable;
use keyline_core::scene3d::lens::Lens;

use super::render::{IdViews, Lines, Picture, Placement, Sampling, Scene, SceneStage, Wanted};
use super::select::Selection;
use super::settings::Settings;
use crate::engine::offscreen::ViewNode;
use crate::scene3d::camera::CameraState;

/// The lines use the views, so they are freed first.
struct Layer {
    lines: Lines,
    views: IdViews,
}

/// What one frame is drawn with.
pub struct Frame<'a> {
    pub host: &'a Gd<Viewport>,
    pub placement: &'a Placement,
    pub scenario: Rid,
    pub state: &'a CameraState,
    pub lens: &'a Lens,
    pub settings: &'a Settings,
    pub warms_up: bool,
}

pub struct Layers {
    host: Rid,
    /// That of the stand-ins.
    scenario: Rid,
    all: Vec<Layer>,
    pub stage: Option<SceneStage>,
    /// The ID view still shows something, and must be drawn once more to be empty.
    stale: bool,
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
            all: vec![first],
            stage: None,
            stale: true,
        }
    }

    pub fn set_stage(&mut self, in_scene: bool) {
        if in_scene != self.stage.is_some() {
            self.stage = in_scene.then(|| SceneStage::new(self.host));
        }
    }

    pub fn draw(&mut self, selection: &Selection, frame: &Frame) {
        let Frame {
            host,
            state,
            settings,
            ..
        } = *frame;
        let sampling = Sampling::of(host);
        let is_wanted = !selection.shapes.is_empty() || settings.debug_view;
        let was_wanted = std::mem::replace(&mut self.stale, is_wanted);
        if !is_wanted {
            self.stop();
            let wanted = Wanted {
                kinds: [was_wanted, false, false, false, false],
                occluder_depth: false,
            };
            self.all[0].views.update(state, sampling, wanted);
            return;
        }
        // Compatibility keeps an HDR canvas in sRGB.
        let is_linear = host.is_using_hdr_2d()
            && RenderingServer::singleton().get_current_rendering_method() != "gl_compatibility";
        let count = if settings.debug_view {
            1
        } else {
            selection.layers.len()
        };
        let tables = (0..count).map(|index| {
            StyleTable::new(&selection.shapes, &selection.pens.list, index, is_linear)
        });
        let tables: Vec<_> = tables.collect();
        let occluder_depth = tables.iter().any(|table| table.needs.has_uncut);
        let (mut first_view, mut inked) = (None, (IVec2::MAX, IVec2::MIN));
        for (index, (chosen, table)) in selection.layers.iter().zip(tables).enumerate() {
            if index == self.all.len() {
                let views = IdViews::new(self.host, self.scenario, index, None);
                self.all.push(Layer {
                    lines: Lines::new(self.host),
                    views,
                });
            }
            let (Layer { lines, views }, needs) = (&mut self.all[index], &table.needs);
            let has_view = index == 0 || chosen.has_own_view;
            let kinds = [
                has_view,
                needs.has_xray,
                needs.has_regions,
                needs.has_creases || selection.has_text,
                has_view && needs.is_smooth && settings.high_quality,
            ];
            let mut textures = views.update(
                state,
                sampling,
                Wanted {
                    kinds,
                    occluder_depth,
                },
            );
            first_view = first_view.or(textures[0]);
            textures[0] = textures[0].or(first_view);
            let picture = Picture {
                viewport: frame.placement.viewport(),
                scene: self.stage.as_ref().map(|stage| stage.view.rid),
                is_opaque: !host.has_transparent_background(),
                is_blended: host.get_msaa_3d() != Msaa::DISABLED
                    || host.get_screen_space_aa() != ScreenSpaceAa::DISABLED
                    || host.is_using_taa()
                    || host.get_scaling_3d_scale() != 1.0,
                size: state.size,
                lens: frame.lens.scales(),
                textures,
                coverage: &chosen.coverage,
                painters: &selection.pens.painters,
                has_text: selection.has_text,
            };
            if self.stage.is_some() {
                for (corner, size) in chosen
                    .coverage
                    .rectangles(IVec2::splat(needs.limit() as i32))
                {
                    inked = (inked.0.min(corner), inked.1.max(corner + size));
                }
            }
            for pass in lines.update(&picture, table, settings.debug_view) {
                frame.placement.place(pass, index);
            }
            if frame.warms_up && index == 0 {
                lines.warm_up(&picture, host.is_using_hdr_2d());
            }
        }
        self.stop_from(count);
        match &mut self.stage {
            Some(stage) if !settings.debug_view && inked.0.x < inked.1.x => {
                let scale = host.get_scaling_3d_scale();
                let scene = Scene {
                    scenario: frame.scenario,
                    state,
                    near: frame.lens.scales().x,
                    scale,
                    is_linear,
                    adds: selection.pens.list.iter().any(|pen| pen.style.adds),
                };
                stage.update(&scene, (inked.0, inked.1 - inked.0));
            }
            Some(stage) => stage.stop(),
            None => {}
        }
    }

    pub fn stop(&mut self) {
        self.stop_from(0);
        self.stage.iter_mut().for_each(SceneStage::stop);
    }

    fn stop_from(&mut self, layer: usize) {
        for Layer { lines, views } in self.all.iter_mut().skip(layer) {
            lines.stop();
            views.stop();
        }
    }

    /// In the order that they must draw in.
    pub fn viewports(&self) -> impl Iterator<Item = Rid> {
        let views = self.all.iter().flat_map(|layer| layer.views.viewports());
        let passes = self.all.iter().flat_map(|layer| layer.lines.viewports());
        views
            .chain(passes)
            .chain(self.stage.iter().map(|stage| stage.view.rid))
    }
}
