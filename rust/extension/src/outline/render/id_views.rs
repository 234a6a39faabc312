//! The cameras that look at the proxies.

use bitflags::bitflags;
use godot::classes::rendering_server::EnvironmentBg;
use godot::classes::{RenderingServer, SubViewport};
use godot::prelude::*;
use keyline_core::outline::styles::Needs;

use super::{Optics, View};
use crate::engine::rid::OwnedRid;

bitflags! {
    /// The render layers of the ID cameras, by which shaders know them. They lie above the twenty
    /// that games use and below the editor's. id_pass.gdshaderinc has the same numbers.
    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    pub struct Layers: u32 {
        const VISIBLE = 1 << 20;
        const XRAY = 1 << 21;
        const REGIONS = 1 << 22;
        const NORMALS = 1 << 23;
    }
}

/// A viewport and a camera that keep what is drawn as it is: no sky, glow, fog or tonemapping.
pub struct IdCamera {
    pub view: View,
    pub camera: OwnedRid,
    _environment: OwnedRid,
}

impl IdCamera {
    pub fn new(view: View, scenario: Rid, layers: Layers) -> Self {
        let mut server = RenderingServer::singleton();
        let environment = OwnedRid::new(server.environment_create());
        server.environment_set_background(environment.rid(), EnvironmentBg::COLOR);
        server.environment_set_bg_color(environment.rid(), Color::BLACK);
        let camera = OwnedRid::new(server.camera_create());
        server.camera_set_environment(camera.rid(), environment.rid());
        server.camera_set_cull_mask(camera.rid(), layers.bits());
        server.viewport_attach_camera(view.rid, camera.rid());
        server.viewport_set_scenario(view.rid, scenario);
        server.viewport_set_disable_2d(view.rid, true);
        server.viewport_set_positional_shadow_atlas_size(view.rid, 0);
        Self {
            view,
            camera,
            _environment: environment,
        }
    }
}

/// One camera for each of the [`Layers`]. All but the first are made when first needed.
pub struct IdViews {
    host: Rid,
    scenario: Rid,
    cameras: [Option<IdCamera>; 4],
    /// The ID view still shows something, and must be drawn once more to be empty.
    stale: bool,
}

impl IdViews {
    pub fn new(host: Rid, scenario: Rid, node: Option<Gd<SubViewport>>) -> Self {
        let ids = IdCamera::new(View::new(host, node), scenario, Layers::VISIBLE);
        Self {
            host,
            scenario,
            cameras: [Some(ids), None, None, None],
            stale: true,
        }
    }

    /// Runs the views that are needed; with no `needs`, nothing is outlined.
    pub fn update(&mut self, optics: &Optics, needs: Option<Needs>) {
        let Needs {
            has_xray,
            has_regions,
            has_creases,
            ..
        } = needs.unwrap_or_default();
        let wanted = [
            needs.is_some() || self.stale,
            has_xray,
            has_regions,
            has_creases,
        ];
        self.stale = needs.is_some();
        for ((slot, layers), wanted) in self.cameras.iter_mut().zip(Layers::all()).zip(wanted) {
            if wanted {
                let make = || IdCamera::new(View::new(self.host, None), self.scenario, layers);
                let id_camera = slot.get_or_insert_with(make);
                optics.apply_to(id_camera.camera.rid());
            }
            if let Some(id_camera) = slot {
                id_camera.view.run(wanted.then_some(optics.size));
            }
        }
    }

    pub fn stop(&mut self) {
        self.cameras
            .iter_mut()
            .flatten()
            .for_each(|id_camera| id_camera.view.run(None));
    }

    /// The textures, by the names that the line shaders know them by.
    pub fn textures(&self) -> impl Iterator<Item = (&'static str, Rid)> {
        let named = ["ids", "xray_ids", "regions", "normals"]
            .into_iter()
            .zip(&self.cameras);
        named.filter_map(|(name, id_camera)| Some((name, id_camera.as_ref()?.view.texture)))
    }

    pub fn viewports(&self) -> impl Iterator<Item = Rid> {
        self.cameras
            .iter()
            .flatten()
            .map(|id_camera| id_camera.view.rid)
    }
}
