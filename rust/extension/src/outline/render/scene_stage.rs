//! The quad that lays ink into the game's own 3D scene, for one camera.

use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{IVec2, Vec2};
use godot::classes::rendering_server::{InstanceFlags, ShadowCastingSetting};
use godot::classes::{Camera3D, Material, QuadMesh, RenderingServer, ShaderMaterial};
use godot::prelude::*;

use crate::engine::offscreen::Offscreen;
use crate::engine::offscreen::Rectangle;
use crate::engine::rid::OwnedRid;
use crate::engine::shaders;
use crate::scene3d::camera::CameraState;

/// The first of three render layers that neither the inspector nor the editor's own gizmos use.
const FIRST_LAYER: usize = 21;
/// How many stages use each.
static USERS: [AtomicUsize; 3] = [const { AtomicUsize::new(0) }; 3];

pub struct SceneStage {
    /// The ink is drawn here first.
    pub view: Offscreen,
    instance: OwnedRid,
    materials: [Gd<ShaderMaterial>; 3],
    _mesh: Gd<QuadMesh>,
    layer: usize,
    /// Whether the passes begin with the one for ink that adds.
    adds: Option<bool>,
    /// The game's camera, while the server has our layer in its mask.
    camera: Option<InstanceId>,
}

/// How the picture that takes the ink is drawn.
pub struct Scene<'a> {
    pub scenario: Rid,
    pub state: &'a CameraState,
    pub near: f32,
    /// That of 3D scaling.
    pub scale: f32,
    pub is_linear: bool,
    pub adds: bool,
}

impl SceneStage {
    pub fn new(host: Rid) -> Self {
        let layer = (0..USERS.len())
            .min_by_key(|&layer| USERS[layer].load(Ordering::Relaxed))
            .unwrap_or(0);
        USERS[layer].fetch_add(1, Ordering::Relaxed);
        let (mut server, view, mesh) = (
            RenderingServer::singleton(),
            Offscreen::flat(host),
            QuadMesh::new_gd(),
        );
        let mut materials = [
            "outline/internal/lines/scene_add",
            "outline/internal/lines/scene_color",
            "outline/internal/lines/scene_depth",
        ]
        .map(shaders::material);
        for (material, priority) in materials.iter_mut().zip(Material::RENDER_PRIORITY_MIN..) {
            material.set_render_priority(priority);
            material.set_shader_parameter("ink", &view.texture.to_variant());
        }
        let [add, color, depth] = &mut materials;
        add.set_next_pass(&*color);
        color.set_next_pass(&*depth);
        let instance = OwnedRid::new(server.instance_create());
        let rid = instance.rid();
        server.instance_set_base(rid, mesh.get_rid());
        server.instance_geometry_set_cast_shadows_setting(rid, ShadowCastingSetting::OFF);
        server.instance_geometry_set_flag(rid, InstanceFlags::USE_BAKED_LIGHT, false);
        server.instance_geometry_set_flag(rid, InstanceFlags::IGNORE_OCCLUSION_CULLING, true);
        server.instance_set_layer_mask(rid, 1 << (FIRST_LAYER + layer));
        Self {
            view,
            instance,
            materials,
            _mesh: mesh,
            layer,
            adds: None,
            camera: None,
        }
    }

    /// The render layer that a camera must have in order to see the ink.
    pub fn layers(&self) -> u32 {
        1 << (FIRST_LAYER + self.layer)
    }

    /// Adds that layer to a camera of the game's, on the server alone.
    pub fn show_to(&mut self, camera: Option<&Gd<Camera3D>>) {
        let mut server = RenderingServer::singleton();
        let new = camera.map(Gd::instance_id);
        if let Some(old) = std::mem::replace(&mut self.camera, new).filter(|old| Some(*old) != new)
            && let Ok(old) = Gd::<Camera3D>::try_from_instance_id(old)
        {
            server.camera_set_cull_mask(old.get_camera_rid(), old.get_cull_mask());
        }
        if let Some(camera) = camera {
            server.camera_set_cull_mask(
                camera.get_camera_rid(),
                camera.get_cull_mask() | self.layers(),
            );
        }
    }

    /// Shows the ink that lies within `inked`.
    pub fn update(&mut self, scene: &Scene, inked: Rectangle) {
        let (mut server, rid, state) = (
            RenderingServer::singleton(),
            self.instance.rid(),
            scene.state,
        );
        self.view.run(Some(state.size));
        server.instance_set_scenario(rid, scene.scenario);
        server.instance_set_visible(rid, true);
        if self.adds.replace(scene.adds) != Some(scene.adds) {
            let first = &self.materials[usize::from(!scene.adds)];
            server.instance_geometry_set_material_override(rid, first.get_rid());
        }
        server.instance_set_transform(rid, state.transform);
        // Just large enough to reach through the near plane, so that it meets few lights.
        let reach = 2.0 * scene.near.abs() + state.offset.length() + 0.1;
        server.instance_set_custom_aabb(rid, Aabb::default().grow(reach));
        let share =
            |pixel: IVec2| (pixel.as_vec2() / state.size.as_vec2()).clamp(Vec2::ZERO, Vec2::ONE);
        let (min, max) = (share(inked.0 - 4), share(inked.0 + inked.1 + 4));
        let taps = (1.0 / scene.scale).ceil().clamp(1.0, 4.0) as i32;
        for material in &mut self.materials {
            material.set_shader_parameter("eye", &Projection::from(state.transform).to_variant());
            material.set_shader_parameter(
                "bounds",
                &Vector4::new(min.x, min.y, max.x, max.y).to_variant(),
            );
            material.set_shader_parameter("taps", &taps.to_variant());
            material.set_shader_parameter("is_linear", &scene.is_linear.to_variant());
        }
    }

    pub fn stop(&mut self) {
        self.view.run(None);
        RenderingServer::singleton().instance_set_visible(self.instance.rid(), false);
    }
}

impl Drop for SceneStage {
    fn drop(&mut self) {
        self.show_to(None);
        USERS[self.layer].fetch_sub(1, Ordering::Relaxed);
    }
}
