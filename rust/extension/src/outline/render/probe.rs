//! A test of whether this device's ID view keeps every level. Some phones have no half-float
//! viewports, and Godot does not say so.

use glam::IVec2;
use godot::classes::rendering_server::ViewportUpdateMode;
use godot::classes::{QuadMesh, RenderingServer, ShaderMaterial};
use godot::prelude::*;
use keyline_core::outline::ids::levels_survive;

use super::id_views::IdCamera;
use super::{Layers, View, sheet};
use crate::engine::rid::OwnedRid;

pub struct Probe {
    id_camera: IdCamera,
    _instance: OwnedRid,
    _scenario: OwnedRid,
    _resources: (Gd<QuadMesh>, Gd<ShaderMaterial>),
}

impl Probe {
    /// Draws the test pattern with the coming frame, in the format that the ID view has.
    pub fn start(half_float: bool) -> Self {
        let mut server = RenderingServer::singleton();
        let (quad, material) = (QuadMesh::new_gd(), sheet::material("proxy/probe"));
        let scenario = OwnedRid::new(server.scenario_create());
        let instance = OwnedRid::new(server.instance_create2(quad.get_rid(), scenario.rid()));
        server.instance_geometry_set_material_override(instance.rid(), material.get_rid());
        server.instance_set_layer_mask(instance.rid(), Layers::VISIBLE.bits());
        server.instance_set_extra_visibility_margin(instance.rid(), 10.0);
        let mut view = View::new(Rid::Invalid, None);
        server.viewport_set_use_hdr_2d(view.rid, half_float);
        view.run(Some(IVec2::new(1024, 32)));
        server.viewport_set_update_mode(view.rid, ViewportUpdateMode::ONCE);
        Self {
            id_camera: IdCamera::new(view, scenario.rid(), Layers::VISIBLE),
            _instance: instance,
            _scenario: scenario,
            _resources: (quad, material),
        }
    }

    /// Reads the pattern back, a frame or more after [`Probe::start`].
    pub fn is_exact(&self) -> bool {
        let server = RenderingServer::singleton();
        // Without a display there is no picture to get wrong.
        if godot::classes::DisplayServer::singleton().get_name() == "headless" {
            return true;
        }
        let mobile = server.get_current_rendering_method() == "mobile";
        server
            .texture_2d_get(self.id_camera.view.texture)
            .is_some_and(|image| {
                levels_survive(
                    (0..image.get_width()).map(|x| image.get_pixel(x, 0).g),
                    mobile,
                )
            })
    }
}
