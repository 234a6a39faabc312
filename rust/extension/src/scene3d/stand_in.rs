//! RenderingServer objects that draw a piece again, and are told only what has changed.

use std::rc::Rc;

use godot::classes::RenderingServer;
use godot::classes::rendering_server::VisibilityRangeFadeMode;
use godot::prelude::*;
use smallvec::SmallVec;

use super::piece::{Copies, Extras, Layout};
use crate::engine::rid::OwnedRid;

#[derive(PartialEq)]
pub struct State {
    pub base: Rid,
    /// The edition of a user's mesh. The server may drop the materials of surfaces that are made anew.
    pub edition: u64,
    /// One for all surfaces, or one for each.
    pub materials: SmallVec<[Rid; 2]>,
    pub layers: u32,
    pub transform: Transform3D,
    pub extras: Extras,
}

pub struct StandIn {
    rid: OwnedRid,
    state: State,
}

impl StandIn {
    pub fn new(scenario: Rid) -> Self {
        let mut server = RenderingServer::singleton();
        let rid = OwnedRid::new(server.instance_create());
        server.instance_set_scenario(rid.rid(), scenario);
        let state = State {
            base: Rid::Invalid,
            edition: 0,
            materials: SmallVec::new(),
            layers: 1,
            transform: Transform3D::IDENTITY,
            extras: Extras::default(),
        };
        Self { rid, state }
    }

    pub fn rid(&self) -> Rid {
        self.rid.rid()
    }

    pub fn move_to(&mut self, transform: Transform3D) {
        let has_moved = std::mem::replace(&mut self.state.transform, transform) != transform;
        if has_moved && transform.is_finite() {
            RenderingServer::singleton().instance_set_transform(self.rid.rid(), transform);
        }
    }

    pub fn update(&mut self, new: State) {
        if new == self.state && new.extras.blend_weights.is_empty() {
            return;
        }
        self.move_to(new.transform);
        let (mut server, rid, old) = (RenderingServer::singleton(), self.rid.rid(), &self.state);
        let rebased = new.base != old.base;
        if rebased {
            server.instance_set_base(rid, new.base);
        }
        if rebased || new.edition != old.edition || new.materials != old.materials {
            if let [only] = new.materials[..] {
                server.instance_geometry_set_material_override(rid, only);
            } else {
                server.instance_geometry_set_material_override(rid, Rid::Invalid);
                for (surface, material) in (0..).zip(&new.materials) {
                    server.instance_set_surface_override_material(rid, surface, *material);
                }
            }
        }
        if new.layers != old.layers {
            server.instance_set_layer_mask(rid, new.layers);
        }
        let (extras, was) = (&new.extras, &old.extras);
        if rebased || extras.skeleton != was.skeleton {
            server.instance_attach_skeleton(rid, extras.skeleton);
        }
        if rebased || extras.lod_bias != was.lod_bias {
            server.instance_geometry_set_lod_bias(rid, extras.lod_bias);
        }
        if extras.custom_aabb != was.custom_aabb {
            server.instance_set_custom_aabb(rid, extras.custom_aabb);
        }
        if extras.cull_margin != was.cull_margin {
            server.instance_set_extra_visibility_margin(rid, extras.cull_margin);
        }
        if extras.range != was.range {
            let it = extras.range;
            let (margins, fade) = ([it.begin_margin, it.end_margin], it.fade as i32);
            let fade = VisibilityRangeFadeMode::from_ord(fade);
            server.instance_geometry_set_visibility_range(
                rid, it.begin, it.end, margins[0], margins[1], fade,
            );
        }
        if extras.visibility_parent != was.visibility_parent {
            server.instance_set_visibility_parent(rid, extras.visibility_parent);
        }
        // The server forgets the weights whenever the mesh is edited.
        for (shape, weight) in (0..).zip(&extras.blend_weights) {
            server.instance_set_blend_shape_weight(rid, shape, *weight);
        }
        if extras.sorting != was.sorting {
            server.instance_set_pivot_data(rid, extras.sorting.0, extras.sorting.1);
        }
        if extras.shadows != was.shadows {
            server.instance_geometry_set_cast_shadows_setting(rid, extras.shadows);
        }
        if extras.transparency != was.transparency {
            server.instance_geometry_set_transparency(rid, extras.transparency);
        }
        self.state = new;
    }
}

/// Draws a piece's copies with a mesh of our own. Drop it before that mesh.
pub struct PrivateMultiMesh {
    rid: OwnedRid,
    mesh: Rid,
    copies: Option<Rc<Copies>>,
}

impl PrivateMultiMesh {
    pub fn new() -> Self {
        Self {
            rid: OwnedRid::new(RenderingServer::singleton().multimesh_create()),
            mesh: Rid::Invalid,
            copies: None,
        }
    }

    pub fn update(&mut self, mesh: Rid, copies: &Rc<Copies>) -> Rid {
        let (mut server, rid) = (RenderingServer::singleton(), self.rid.rid());
        if mesh != self.mesh {
            server.multimesh_set_mesh(rid, mesh);
        }
        let old = self.copies.as_ref();
        if !old.is_some_and(|old| Rc::ptr_eq(old, copies) || old == copies) {
            if old.map(|old| old.layout) != Some(copies.layout) {
                let Layout {
                    count,
                    format,
                    colors,
                    custom_data,
                } = copies.layout;
                let allocation = server.multimesh_allocate_data_ex(rid, count, format);
                allocation
                    .color_format(colors)
                    .custom_data_format(custom_data)
                    .done();
            }
            if !copies.buffer.is_empty() {
                server.multimesh_set_buffer(rid, &copies.buffer);
            }
            server.multimesh_set_visible_instances(rid, copies.visible as i32);
        }
        (self.mesh, self.copies) = (mesh, Some(copies.clone()));
        rid
    }
}
