//! A test of whether this device's ID view keeps every level. Some phones have no half-float
//! viewports, and Godot does not say so.
//!
//! A shader does the comparing, as the line shaders do the reading. On OpenGL ES the CPU gets only
//! eight bits of a float texture, however many it holds.

use glam::IVec2;
use godot::classes::rendering_server::ViewportUpdateMode;
use godot::classes::{QuadMesh, RenderingServer, ShaderMaterial};
use godot::prelude::*;

use super::cameras::{Cameras, ViewKind};
use super::id_views::IdCamera;
use crate::engine::offscreen::CanvasPass;
use crate::engine::offscreen::Offscreen;
use crate::engine::rid::OwnedRid;
use crate::engine::shaders;

/// A column for each level.
const SIZE: IVec2 = IVec2::new(1024, 32);
const CURVES: i32 = 3;

pub struct Probe {
    _comparison: CanvasPass,
    _pattern: IdCamera,
    verdict: Offscreen,
    _instance: OwnedRid,
    _scenario: OwnedRid,
    _resources: (Gd<QuadMesh>, Gd<ShaderMaterial>),
}

impl Probe {
    /// Draws the test pattern with the coming frame, in the format that the ID view has.
    pub fn start(host: Rid, half_float: bool) -> Self {
        let mut server = RenderingServer::singleton();
        let (quad, material) = (
            QuadMesh::new_gd(),
            shaders::material("outline/internal/proxy/probe"),
        );
        let camera = Cameras::of(0, ViewKind::Visible);
        let scenario = OwnedRid::new(server.scenario_create());
        let instance = OwnedRid::new(server.instance_create2(quad.get_rid(), scenario.rid()));
        server.instance_geometry_set_material_override(instance.rid(), material.get_rid());
        server.instance_set_layer_mask(instance.rid(), camera.bits());
        server.instance_set_extra_visibility_margin(instance.rid(), 10.0);
        // A viewport is drawn before its parent.
        let mut verdict = Offscreen::new(host, None);
        let mut pattern = Offscreen::new(verdict.rid, None);
        for (view, half_float) in [(&mut pattern, half_float), (&mut verdict, false)] {
            server.viewport_set_use_hdr_2d(view.rid, half_float);
            view.run(Some(SIZE));
            server.viewport_set_update_mode(view.rid, ViewportUpdateMode::ONCE);
        }
        let mut comparison = CanvasPass::new(verdict.rid, "outline/internal/proxy/probe_verdict");
        comparison.set("pattern", pattern.texture);
        comparison.draw(&[(IVec2::ZERO, SIZE)], None);
        Self {
            _comparison: comparison,
            _pattern: IdCamera::new(pattern, scenario.rid(), camera),
            verdict,
            _instance: instance,
            _scenario: scenario,
            _resources: (quad, material),
        }
    }

    /// The `KEYLINE_CURVES` of codec.gdshaderinc with which every level is kept, if there is one. Ask a
    /// frame or more after [`Probe::start`].
    pub fn exact_curves(&self) -> Option<i32> {
        // Without a display there is no picture to get wrong.
        if godot::classes::DisplayServer::singleton().get_name() == "headless" {
            return Some(0);
        }
        let image = RenderingServer::singleton().texture_2d_get(self.verdict.texture)?;
        (0..CURVES).find(|&row| (0..SIZE.x).all(|x| image.get_pixel(x, row).g > 0.5))
    }
}
