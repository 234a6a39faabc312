//! RenderingServer objects that are told only what has changed.

use std::rc::Rc;

use godot::classes::RenderingServer;
use godot::classes::rendering_server::VisibilityRangeFadeMode;
use godot::prelude::*;
use smallvec::SmallVec;

use crate::engine::rid::OwnedRid;
use crate::outline::render::Layers;
use crate::outline::scene::{Copies, Extras, Layout, MeshFacts};

pub struct InstanceState {
    pub base: Rid,
    /// One for all surfaces, or one for each.
    pub materials: SmallVec<[Rid; 2]>,
    pub layers: Layers,
    pub transform: Transform3D,
    pub extras: Extras,
}

pub struct Instance {
    rid: OwnedRid,
    state: InstanceState,
}

impl Instance {
    pub fn new(scenario: Rid) -> Self {
        let mut server = RenderingServer::singleton();
        let rid = OwnedRid::new(server.instance_create());
        server.instance_set_scenario(rid.rid(), scenario);
        let state = InstanceState {
            base: Rid::Invalid,
            materials: SmallVec::new(),
            layers: Layers::empty(),
            transform: Transform3D::IDENTITY,
            extras: Extras::default(),
        };
        Self { rid, state }
    }

    pub fn update(&mut self, new: InstanceState) {
        let (mut server, rid, old) = (RenderingServer::singleton(), self.rid.rid(), &self.state);
        let rebased = new.base != old.base;
        if rebased {
            server.instance_set_base(rid, new.base);
        }
        if rebased || new.materials != old.materials {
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
            server.instance_set_layer_mask(rid, new.layers.bits());
        }
        if new.transform != old.transform && new.transform.is_finite() {
            server.instance_set_transform(rid, new.transform);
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
            let ([begin, end, before, after], fade) =
                (extras.range, VisibilityRangeFadeMode::DISABLED);
            server.instance_geometry_set_visibility_range(rid, begin, end, before, after, fade);
        }
        // The server forgets the weights whenever the mesh is edited.
        for (shape, weight) in (0..).zip(&extras.blend_weights) {
            server.instance_set_blend_shape_weight(rid, shape, *weight);
        }
        if extras.sorting != was.sorting {
            server.instance_set_pivot_data(rid, extras.sorting.0, extras.sorting.1);
        }
        self.state = new;
    }
}

pub struct PrivateMultiMesh {
    rid: OwnedRid,
    part: Rid,
    copies: Option<Rc<Copies>>,
    /// Keeps `part` alive.
    mesh: Option<Rc<MeshFacts>>,
}

impl PrivateMultiMesh {
    pub fn new() -> Self {
        Self {
            rid: OwnedRid::new(RenderingServer::singleton().multimesh_create()),
            part: Rid::Invalid,
            copies: None,
            mesh: None,
        }
    }

    /// `part` is `mesh`, or a mesh that it made and owns.
    pub fn update(&mut self, mesh: &Rc<MeshFacts>, part: Rid, copies: &Rc<Copies>) -> Rid {
        let (mut server, rid) = (RenderingServer::singleton(), self.rid.rid());
        if part != self.part {
            server.multimesh_set_mesh(rid, part);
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
            server.multimesh_set_visible_instances(rid, copies.visible);
        }
        (self.part, self.copies, self.mesh) = (part, Some(copies.clone()), Some(mesh.clone()));
        rid
    }
}
