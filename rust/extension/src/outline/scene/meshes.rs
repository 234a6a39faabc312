//! What is known of each mesh, until it changes.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use godot::classes::{ArrayMesh, Mesh, PrimitiveMesh, RenderingServer};
use godot::prelude::*;
use keyline_core::outline::cache::FrameCache;
use keyline_core::outline::lod::Levels;
use keyline_core::outline::screen::Lens;
use rustc_hash::FxHashMap;

use crate::engine::rid::OwnedRid;
use crate::outline::math::{affine, merged, vec3};
use crate::outline::watch::Watch;

/// Long enough to outlast the gap between two readings of an occluder that hides nothing.
const GRACE: u64 = 64;

/// A larger mesh costs so much more than its draw call that batching is not worth a copy of it.
const MOST_COPIED_VERTICES: i64 = 20_000;

pub struct MeshFacts {
    pub rid: Rid,
    pub surfaces: i32,
    pub blend_shapes: i32,
    /// Its vertices' bounds and its custom bounds together.
    pub bounds: Aabb,
    aabb: Aabb,
    has_custom_bounds: bool,
    /// The error of each LOD of each surface, and how many vertices there are.
    lods: OnceCell<(Vec<Vec<f32>>, i64)>,
    at_levels: RefCell<FxHashMap<Levels, OwnedRid>>,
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
            has_custom_bounds: custom.is_some(),
            lods: if array.is_some() {
                OnceCell::new()
            } else {
                OnceCell::from((Vec::new(), 0))
            },
            at_levels: RefCell::default(),
            parts: OnceCell::new(),
            watch: Watch::new(mesh),
        }
    }

    /// The first call reads the mesh back from the GPU.
    fn lods(&self) -> &(Vec<Vec<f32>>, i64) {
        self.lods.get_or_init(|| {
            let read = |index| {
                let surface = self.surface(index);
                let errors = lods_of(&surface).map(|lod| lod.at("edge_length").to::<f32>());
                (errors.collect(), surface.at("vertex_count").to::<i64>())
            };
            let (errors, vertices): (_, Vec<_>) = (0..self.surfaces).map(read).unzip();
            (errors, vertices.iter().sum())
        })
    }

    pub fn has_lods(&self) -> bool {
        self.lods().0.iter().any(|errors| !errors.is_empty())
    }

    /// The levels that Godot draws where `pixels` of error are allowed, if they can be foretold and
    /// the mesh is small enough to copy.
    pub fn levels(&self, lens: &Lens, transform: Transform3D, pixels: f32) -> Option<Levels> {
        let (errors, vertices) = self.lods();
        if *vertices > MOST_COPIED_VERTICES || self.has_custom_bounds {
            return None;
        }
        let (centre, half) = (vec3(self.aabb.center()), vec3(self.aabb.size) / 2.0);
        Levels::choose(
            errors,
            pixels * lens.pixel_size(affine(transform), centre, half),
        )
    }

    /// A mesh that is always drawn at these levels.
    pub fn at_levels(&self, levels: Levels) -> Rid {
        if !self.has_lods() {
            return self.rid;
        }
        let fixed = |index| {
            let mut surface = self.surface(index);
            let level = levels.of(index as usize).checked_sub(1);
            if let Some(lod) = level.and_then(|level| lods_of(&surface).nth(level)) {
                let indices = lod.at("index_data");
                let bytes = |data: &Variant| data.to::<PackedByteArray>().len() as i64;
                let count = surface.at("index_count").to::<i64>() * bytes(&indices)
                    / bytes(&surface.at("index_data"));
                surface.set("index_count", count);
                surface.set("index_data", &indices);
            }
            surface.remove("lods");
            surface
        };
        let mut made = self.at_levels.borrow_mut();
        let make = || self.mesh_of((0..self.surfaces).map(fixed));
        made.entry(levels).or_insert_with(make).rid()
    }

    /// Each surface as a mesh of its own. A MultiMesh takes one material for all its surfaces, so
    /// this is the only way to draw a tree's trunk and its cut-out leaves differently.
    pub fn parts(&self) -> &[OwnedRid] {
        let part = |index| self.mesh_of([self.surface(index)]);
        self.parts
            .get_or_init(|| (0..self.surfaces).map(part).collect())
    }

    fn surface(&self, index: i32) -> VarDictionary {
        RenderingServer::singleton().mesh_get_surface(self.rid, index)
    }

    fn mesh_of(&self, surfaces: impl IntoIterator<Item = VarDictionary>) -> OwnedRid {
        let mut server = RenderingServer::singleton();
        let mesh = OwnedRid::new(server.mesh_create());
        for mut surface in surfaces {
            surface.remove("blend_shape_data");
            surface.remove("material");
            server.mesh_add_surface(mesh.rid(), &surface);
        }
        server.mesh_set_custom_aabb(mesh.rid(), self.bounds);
        mesh
    }
}

fn lods_of(surface: &VarDictionary) -> impl Iterator<Item = VarDictionary> + use<> {
    let lods: VarArray = surface.get_or_nil("lods").try_to().unwrap_or_default();
    (0..lods.len()).map(move |index| lods.at(index).to())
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
