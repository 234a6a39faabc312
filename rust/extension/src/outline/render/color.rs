//! The colour view of two-viewport mode, which draws the game's world in place of its viewport.

use godot::classes::{Camera3D, RenderingServer, SubViewport, Viewport, World3D};
use godot::prelude::*;

use super::placement::{Placement, canvas_background};
use crate::engine::offscreen::CanvasPass;
use crate::engine::offscreen::{Offscreen, Rectangle, ViewNode};
use crate::engine::rid::OwnedRid;
use crate::scene3d::camera::{CameraState, pixel_scales};

/// The properties of a viewport that shape its 3D picture.
const PICTURE_PROPERTIES: [&str; 21] = [
    "msaa_3d",
    "screen_space_aa",
    "use_taa",
    "use_debanding",
    "use_occlusion_culling",
    "mesh_lod_threshold",
    "debug_draw",
    "scaling_3d_mode",
    "scaling_3d_scale",
    "texture_mipmap_bias",
    "anisotropic_filtering_level",
    "fsr_sharpness",
    "vrs_mode",
    "vrs_update_mode",
    "vrs_texture",
    "positional_shadow_atlas_size",
    "positional_shadow_atlas_16_bits",
    "positional_shadow_atlas_quad_0",
    "positional_shadow_atlas_quad_1",
    "positional_shadow_atlas_quad_2",
    "positional_shadow_atlas_quad_3",
];

pub struct ColorView {
    pub view: Offscreen,
    pub world: Gd<World3D>,
    /// The placement of the lines within it.
    pub placement: Placement,
    node: Gd<SubViewport>,
    host: Gd<Viewport>,
    camera: OwnedRid,
    picture: CanvasPass,
    properties: [StringName; PICTURE_PROPERTIES.len()],
}

impl ColorView {
    pub fn new(host: Gd<Viewport>, node: ViewNode, world: Gd<World3D>) -> Self {
        let mut server = RenderingServer::singleton();
        let view = Offscreen::new(host.get_viewport_rid(), Some(node.clone()));
        let camera = OwnedRid::new(server.camera_create());
        server.viewport_attach_camera(view.rid, camera.rid());
        server.viewport_set_scenario(view.rid, world.get_scenario());
        Self {
            view,
            world,
            placement: Placement::new(node.node.clone().upcast()),
            node: node.node,
            picture: CanvasPass::new(host.get_viewport_rid(), "outline/internal/lines/copy"),
            host,
            camera,
            properties: PICTURE_PROPERTIES.map(StringName::from),
        }
    }

    /// `layers` are those to draw. Returns the pass that shows the picture on the host's pixels `shown`.
    pub fn update(
        &mut self,
        camera: &Gd<Camera3D>,
        state: &CameraState,
        shown: Rectangle,
        layers: u32,
        is_hdr: bool,
    ) -> &CanvasPass {
        // The host's canvases are not drawn here, so a Canvas background must show through.
        let is_clear =
            self.host.has_transparent_background() || canvas_background(&self.world).is_some();
        if self.node.has_transparent_background() != is_clear {
            self.node.set_transparent_background(is_clear);
        }
        if self.node.is_using_hdr_2d() != is_hdr {
            self.node.set_use_hdr_2d(is_hdr);
        }
        self.picture.set("is_clear", is_clear);
        self.placement
            .update(&self.world, &self.node.clone().upcast());
        for name in &self.properties {
            let value = self.host.get(name);
            if self.node.get(name) != value {
                self.node.set(name, &value);
            }
        }
        let (mut server, rid) = (RenderingServer::singleton(), self.camera.rid());
        state.apply_to(rid);
        server.camera_set_cull_mask(rid, layers);
        server.camera_set_environment(rid, rid_of(camera.get_environment()));
        server.camera_set_camera_attributes(rid, rid_of(camera.get_attributes()));
        server.camera_set_compositor(
            rid,
            rid_of::<Resource>(camera.get("compositor").try_to().ok()),
        );
        // Only the server is told, so picking and the viewport's own property stay as they are.
        server.viewport_set_disable_3d(self.host.get_viewport_rid(), true);

        pixel_scales().insert(self.host.instance_id(), shown.1.x / state.size.x);
        self.view.run(Some(state.size));
        self.picture.draw(&[shown], Some(self.view.texture));
        &self.picture
    }
}

impl Drop for ColorView {
    fn drop(&mut self) {
        pixel_scales().remove(&self.host.instance_id_unchecked());
        if self.host.is_instance_valid() {
            let (host, disabled) = (self.host.get_viewport_rid(), self.host.is_3d_disabled());
            RenderingServer::singleton().viewport_set_disable_3d(host, disabled);
        }
    }
}

fn rid_of<T: Inherits<Resource>>(resource: Option<Gd<T>>) -> Rid {
    resource.map_or(Rid::Invalid, |resource| resource.upcast().get_rid())
}
