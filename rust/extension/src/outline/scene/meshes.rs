//! What is known of each mesh, until it changes.

use std::cell::OnceCell;
use std::rc::Rc;

use godot::classes::{ArrayMesh, Mesh, PrimitiveMesh, RenderingServer};
use godot::prelude::*;
use keyline_core::outline::cache::FrameCache;

use crate::outline::math::merged;
use crate::outline::watch::Watch;
use crate::rid::OwnedRid;

/// Long enough to outlast the gap between two readings of an occluder that hides nothing.
const GRACE: u64 = 64;

pub struct MeshFacts {
    pub rid: Rid,
    pub surfaces: i32,
    pub blend_shapes: i32,
    /// Its vertices' bounds and its custom bounds together.
    pub bounds: Aabb,
    aabb: Aabb,
    has_lods: OnceCell<bool>,
    parts: OnceCell<Vec<OwnedRid>>,
    watch: Watch,
}

impl MeshFacts {
    fn new(mesh: &Gd<Mesh>) -> Self {
        let (rid, aabb) = (mesh.get_rid(), mesh.get_aabb());
        let array = mesh.clone().try_cast::<ArrayMesh>().ok();
        let primitive = mesh.clone().try_cast::<PrimitiveMesh>().ok();
        let custom = (array.as_ref().map(|mesh| mesh.get_custom_aabb()))
            .or(primitive.map(|mesh| mesh.get_custom_aabb()))
            .filter(|custom| *custom != Aabb::default());
        Self {
            rid,
            surfaces: mesh.get_surface_count(),
            blend_shapes: array
                .as_ref()
                .map_or(0, |mesh| mesh.get_blend_shape_count()),
            bounds: merged(aabb, custom.unwrap_or(aabb)),
            aabb,
            has_lods: if array.is_some() {
                OnceCell::new()
            } else {
                false.into()
            },
            parts: OnceCell::new(),
            watch: Watch::new(mesh),
        }
    }

    /// The first call reads the mesh back from the GPU.
    pub fn has_lods(&self) -> bool {
        *self.has_lods.get_or_init(|| {
            let mut server = RenderingServer::singleton();
            (0..self.surfaces).any(|surface| {
                server
                    .mesh_get_surface(self.rid, surface)
                    .contains_key("lods")
            })
        })
    }

    /// Each surface as a mesh of its own. A MultiMesh takes one material for all its surfaces, so
    /// this is the only way to draw a tree's trunk and its cut-out leaves differently.
    pub fn parts(&self) -> &[OwnedRid] {
        self.parts.get_or_init(|| {
            let mut server = RenderingServer::singleton();
            let part = |index| {
                let mut surface = server.mesh_get_surface(self.rid, index);
                surface.remove("blend_shape_data");
                surface.remove("material");
                let part = OwnedRid::new(server.mesh_create());
                server.mesh_add_surface(part.rid(), &surface);
                server.mesh_set_custom_aabb(part.rid(), self.bounds);
                part
            };
            (0..self.surfaces).map(part).collect()
        })
    }
}

#[derive(Default)]
pub struct Meshes(FrameCache<InstanceId, Rc<MeshFacts>>);

impl Meshes {
    pub fn facts(&mut self, mesh: &Gd<Mesh>) -> Rc<MeshFacts> {
        // Not every edit emits `changed`: clearing the surfaces does not.
        let is_current = |facts: &&Rc<MeshFacts>| {
            facts.surfaces == mesh.get_surface_count()
                && facts.aabb == mesh.get_aabb()
                && !facts.watch.has_changed()
        };
        let facts = self.0.refresh(mesh.instance_id(), |last| {
            (last.filter(is_current).cloned()).unwrap_or_else(|| MeshFacts::new(mesh).into())
        });
        facts.clone()
    }

    pub fn end_frame(&mut self) {
        self.0.end_frame(GRACE);
    }
}
