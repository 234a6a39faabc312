//! The quads that lay ink into the game's own 3D scene, for one camera.

use glam::{IVec2, Vec2};
use godot::classes::rendering_server::{InstanceFlags, ShadowCastingSetting};
use godot::classes::{Camera3D, Material, QuadMesh, RenderingServer, ShaderMaterial, World3D};
use godot::prelude::*;
use keyline_core::outline::needs::SceneNeeds;
use keyline_core::outline::snap::Setback;
use keyline_core::shader::Assembly;

use super::fog;
use super::stage_layers::StageLayers;
use crate::engine::offscreen::{Offscreen, Rectangle};
use crate::engine::rid::OwnedRid;
use crate::engine::shaders;
use crate::scene3d::camera::CameraState;

/// A sorting offset that puts a quad after all else of its render priority.
const LAST: f32 = 1e5;

/// One quad's share of the ink.
#[derive(Clone, Copy, PartialEq)]
struct Share {
    /// The quad is drawn after the blended surfaces, and not before them.
    is_late: bool,
    /// What picks its variant of scene.gdshaderinc, or is empty.
    defines: [&'static str; 3],
}

impl Share {
    /// The shares that a frame needs, in the order that they are drawn in.
    fn all(needs: SceneNeeds) -> Vec<Self> {
        let has = |wanted: SceneNeeds| needs.intersects(wanted);
        let art = if has(SceneNeeds::TINTS) {
            "READS_ART"
        } else {
            ""
        };
        let blends = [has(SceneNeeds::ADDS).then_some("ADDS"), Some("")];
        let is_clear = has(SceneNeeds::UNFOGGED | SceneNeeds::TINTS);
        let fogs = [Some(""), is_clear.then_some("UNFOGGED")];
        let mut all = Vec::new();
        for (is_late, turn) in [(false, SceneNeeds::EARLY), (true, SceneNeeds::LATE)] {
            for blend in blends.into_iter().flatten().filter(|_| has(turn)) {
                let defines = fogs.into_iter().flatten().map(|fog| [blend, fog, art]);
                all.extend(defines.map(|defines| Self { is_late, defines }));
            }
            if has(turn) || (is_late && has(SceneNeeds::TRANSLUCENT)) {
                let defines = ["WRITES_DEPTH", "", ""];
                all.push(Self { is_late, defines });
            }
        }
        all
    }
}

struct Quad {
    share: Share,
    instance: OwnedRid,
    material: Gd<ShaderMaterial>,
}

pub struct SceneStage {
    quads: Vec<Quad>,
    mesh: Gd<QuadMesh>,
    /// The ink is drawn here first.
    pub view: Offscreen,
    /// The ink on white art, while some ink has a tint.
    pub tints: Offscreen,
    pub layers: StageLayers,
}

/// How the picture that takes the ink is drawn.
pub struct Scene<'a> {
    pub state: &'a CameraState,
    pub near: f32,
    pub setback: Setback,
    /// The factor of 3D scaling.
    pub scale: f32,
    pub is_linear: bool,
    pub needs: SceneNeeds,
    pub camera: &'a Gd<Camera3D>,
    pub world: &'a Gd<World3D>,
}

impl SceneStage {
    pub fn new(host: Rid, scenario: Rid) -> Self {
        Self {
            quads: Vec::new(),
            mesh: QuadMesh::new_gd(),
            view: Offscreen::flat(host),
            tints: Offscreen::flat(host),
            layers: StageLayers::new(scenario),
        }
    }

    fn quad(&self, share: Share) -> Quad {
        let code = (Assembly::spatial([]).define(share.defines.iter().filter(|it| !it.is_empty())))
            .include("outline/internal/lines/scene.gdshaderinc");
        let mut material = ShaderMaterial::new_gd();
        material.set_shader(&shaders::stock(code));
        material.set_render_priority(match share.is_late {
            true => Material::RENDER_PRIORITY_MAX,
            false => Material::RENDER_PRIORITY_MIN,
        });
        material.set_shader_parameter("is_late", &share.is_late.to_variant());
        material.set_shader_parameter("ink", &self.view.texture.to_variant());
        let mut server = RenderingServer::singleton();
        let rid = server.instance_create2(self.mesh.get_rid(), self.layers.scenario);
        server.instance_geometry_set_material_override(rid, material.get_rid());
        server.instance_geometry_set_cast_shadows_setting(rid, ShadowCastingSetting::OFF);
        server.instance_geometry_set_flag(rid, InstanceFlags::USE_BAKED_LIGHT, false);
        server.instance_geometry_set_flag(rid, InstanceFlags::IGNORE_OCCLUSION_CULLING, true);
        server.instance_set_layer_mask(rid, self.layers.bits());
        Quad {
            share,
            instance: OwnedRid::new(rid),
            material,
        }
    }

    /// Shows the ink that lies within `inked`. With none, it only has its shaders compiled.
    pub fn update(&mut self, scene: &Scene, inked: Option<Rectangle>) {
        let (mut server, state) = (RenderingServer::singleton(), scene.state);
        let size = inked.map_or(Offscreen::TINY, |_| state.size);
        self.view.run(Some(size));
        match scene.needs.contains(SceneNeeds::TINTS) {
            true => self.tints.run(Some(size)),
            false => self.tints.rest(),
        }
        let mut old = std::mem::take(&mut self.quads);
        for share in Share::all(scene.needs) {
            let known = old.iter().position(|it| it.share == share);
            let quad = known.map_or_else(|| self.quad(share), |it| old.swap_remove(it));
            self.quads.push(quad);
        }

        // Just large enough to reach through the near plane, so that it meets few lights.
        let reach = 2.0 * scene.near.abs() + state.offset.length() + 0.1;
        let part =
            |pixel: IVec2| (pixel.as_vec2() / state.size.as_vec2()).clamp(Vec2::ZERO, Vec2::ONE);
        let (corner, extent) = inked.unwrap_or_default();
        let (min, max) = (part(corner - 4), part(corner + extent + 4));
        let uniforms = [
            ("eye", Projection::from(state.transform).to_variant()),
            ("camera_mask", self.layers.camera_mask.to_variant()),
            (
                "bounds",
                Vector4::new(min.x, min.y, max.x, max.y).to_variant(),
            ),
            (
                "taps",
                ((1.0 / scene.scale).ceil().clamp(1.0, 4.0) as i32).to_variant(),
            ),
            (
                "setback",
                Vector2::new(scene.setback.metres, scene.setback.stretch()).to_variant(),
            ),
            ("is_linear", scene.is_linear.to_variant()),
        ];
        for (order, quad) in self.quads.iter_mut().enumerate() {
            let rid = quad.instance.rid();
            let first = if quad.share.is_late { LAST } else { -LAST };
            server.instance_set_visible(rid, true);
            server.instance_set_pivot_data(rid, first + order as f32, false);
            server.instance_set_transform(rid, state.transform);
            server.instance_set_custom_aabb(rid, Aabb::default().grow(reach));
            for (name, value) in &uniforms {
                quad.material.set_shader_parameter(*name, value);
            }
            if quad.share.defines.contains(&"READS_ART") {
                (quad.material).set_shader_parameter("tints", &self.tints.texture.to_variant());
                fog::feed(&mut quad.material, scene.camera, scene.world);
            }
        }
    }

    /// Draws nothing in this frame.
    pub fn rest(&mut self) {
        self.view.rest();
        self.tints.rest();
        for quad in &self.quads {
            RenderingServer::singleton().instance_set_visible(quad.instance.rid(), false);
        }
    }
}
