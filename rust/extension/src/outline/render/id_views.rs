//! The cameras that look at the stand-ins.

use godot::classes::rendering_server::{
    EnvironmentBg, ViewportAnisotropicFiltering, ViewportScaling3DMode,
};
use godot::classes::{RenderingServer, Viewport};
use godot::prelude::*;
use keyline_core::outline::snap::Setback;

use super::cameras::{Cameras, ViewKind};
use crate::engine::offscreen::{Offscreen, Rectangle, ViewNode};
use crate::engine::rid::OwnedRid;
use crate::scene3d::camera::{CameraState, SCALING_NEAREST, nearest_scale};

/// How a viewport filters textures, which shapes its cut-outs, and its picture.
#[derive(Clone, Copy, PartialEq)]
pub struct Sampling {
    mipmap_bias: f32,
    anisotropy: i32,
    /// Ids are scaled up as the picture is, so that lines follow its blocks.
    nearest_scale: Option<f32>,
}

impl Sampling {
    pub fn of(viewport: &Gd<Viewport>) -> Self {
        Self {
            mipmap_bias: viewport.get_texture_mipmap_bias(),
            anisotropy: viewport.get_anisotropic_filtering_level().ord(),
            nearest_scale: nearest_scale(viewport),
        }
    }
}

/// A viewport and a camera that keep what is drawn as it is: no sky, glow, fog or tonemapping.
pub struct IdCamera {
    pub view: Offscreen,
    pub camera: OwnedRid,
    sampling: Option<Sampling>,
    _environment: OwnedRid,
}

impl IdCamera {
    pub fn new(view: Offscreen, scenario: Rid, layer: Cameras) -> Self {
        let mut server = RenderingServer::singleton();
        let environment = OwnedRid::new(server.environment_create());
        server.environment_set_background(environment.rid(), EnvironmentBg::COLOR);
        server.environment_set_bg_color(environment.rid(), Color::BLACK);
        let camera = OwnedRid::new(server.camera_create());
        server.camera_set_environment(camera.rid(), environment.rid());
        server.camera_set_cull_mask(camera.rid(), layer.bits());
        server.viewport_attach_camera(view.rid, camera.rid());
        server.viewport_set_scenario(view.rid, scenario);
        server.viewport_set_disable_2d(view.rid, true);
        server.viewport_set_positional_shadow_atlas_size(view.rid, 0);
        Self {
            view,
            camera,
            sampling: None,
            _environment: environment,
        }
    }

    fn run(&mut self, state: &CameraState, scale: i32, sampling: Sampling) {
        state.apply_to(self.camera.rid());
        self.view.run(Some(state.size * scale));
        if self.sampling.replace(sampling) != Some(sampling) {
            let (mut server, rid) = (RenderingServer::singleton(), self.view.rid);
            let anisotropy = ViewportAnisotropicFiltering::from_ord(sampling.anisotropy);
            server.viewport_set_texture_mipmap_bias(
                rid,
                sampling.mipmap_bias + (scale as f32).log2(),
            );
            server.viewport_set_anisotropic_filtering_level(rid, anisotropy);
            let mode = (sampling.nearest_scale).map_or(ViewportScaling3DMode::BILINEAR, |_| {
                ViewportScaling3DMode::from_ord(SCALING_NEAREST)
            });
            server.viewport_set_scaling_3d_mode(rid, mode);
            server.viewport_set_scaling_3d_scale(rid, sampling.nearest_scale.unwrap_or(1.0));
        }
    }
}

/// What each of a layer's views holds. The last is twice the size.
const KINDS: [ViewKind; 5] = [
    ViewKind::Visible,
    ViewKind::Xray,
    ViewKind::Regions,
    ViewKind::Normals,
    ViewKind::Visible,
];

#[derive(Clone, Copy)]
pub struct Wanted {
    /// Which of [`KINDS`] run.
    pub kinds: [bool; 5],
    pub occluder_depth: bool,
    /// The normal view is for text alone, so it needs only eight bits, and this strip of the screen.
    pub only_text: Option<Rectangle>,
    /// The visible view keeps its picture while it does not run, since the game reads it.
    pub keeps_ids: bool,
    pub setback: Setback,
}

/// A layer's camera of each kind. They are made when first needed.
pub struct IdViews {
    host: Rid,
    scenario: Rid,
    layer: usize,
    cameras: [Option<IdCamera>; 5],
}

impl IdViews {
    /// The visible view draws into `node`, if there is one.
    pub fn new(host: Rid, scenario: Rid, layer: usize, node: Option<ViewNode>) -> Self {
        let borrow = |node| {
            IdCamera::new(
                Offscreen::new(host, Some(node)),
                scenario,
                Cameras::of(layer, ViewKind::Visible),
            )
        };
        Self {
            host,
            scenario,
            layer,
            cameras: [node.map(borrow), None, None, None, None],
        }
    }

    /// Runs the views that are wanted and returns their textures. The others rest.
    pub fn update(
        &mut self,
        state: &CameraState,
        sampling: Sampling,
        wanted: Wanted,
    ) -> [Option<Rid>; 5] {
        std::array::from_fn(|index| {
            let (slot, layers) = (
                &mut self.cameras[index],
                Cameras::of(self.layer, KINDS[index]),
            );
            if !wanted.kinds[index] {
                match slot {
                    Some(id_camera) if index == 0 && wanted.keeps_ids => id_camera.view.run(None),
                    Some(id_camera) => id_camera.view.rest(),
                    None => {}
                }
                return None;
            }
            let make = || IdCamera::new(Offscreen::new(self.host, None), self.scenario, layers);
            let id_camera = slot.get_or_insert_with(make);
            let mut state = *state;
            if KINDS[index] == ViewKind::Normals {
                id_camera.view.set_half_float(wanted.only_text.is_none());
                state = wanted.only_text.map_or(state, |strip| state.strip(strip));
            }
            id_camera.run(&state, if index == 4 { 2 } else { 1 }, sampling);
            let contents = match KINDS[index] {
                ViewKind::Visible if index == 0 && wanted.occluder_depth => Cameras::WANTS_DEPTH,
                ViewKind::Normals if wanted.only_text.is_some() => Cameras::ONLY_TEXT,
                _ => Cameras::NONE,
            };
            let mask = layers | contents | Cameras::set_back(wanted.setback.steps);
            RenderingServer::singleton().camera_set_cull_mask(id_camera.camera.rid(), mask.bits());
            Some(id_camera.view.texture)
        })
    }

    pub fn rest(&mut self) {
        (self.cameras.iter_mut().flatten()).for_each(|id_camera| id_camera.view.rest());
    }

    pub fn viewports(&self) -> impl Iterator<Item = Rid> {
        self.cameras
            .iter()
            .flatten()
            .map(|id_camera| id_camera.view.rid)
    }
}
