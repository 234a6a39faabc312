//! What is known of each mesh, until it changes.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use godot::classes::mesh::ArrayFormat;
use godot::classes::{ArrayMesh, Mesh, PrimitiveMesh, RenderingServer};
use godot::prelude::*;
use keyline_core::scene3d::cache::FrameCache;
use keyline_core::scene3d::lens::Lens;
use keyline_core::scene3d::lod::Levels;
use rustc_hash::{FxHashMap, FxHashSet};

use super::math::{affine, merged, vec3};
use crate::engine::rid::OwnedRid;
use crate::engine::watch::Watch;

/// How many frames the facts of an unused mesh are kept. Some take a read from the GPU to learn.
const GRACE: u64 = 1200;

/// A larger mesh costs so much more than its draw call that batching is not worth a copy of it.
const MOST_COPIED_VERTICES: i32 = 20_000;

/// What is known of a mesh, which this does not keep alive.
pub struct MeshFacts {
    pub id: InstanceId,
    pub rid: Rid,
    /// No other facts have the same, not even the facts of this mesh before an edit.
    pub edition: u64,
    pub surfaces: i32,
    pub blend_shapes: i32,
    /// Its vertices' bounds and its custom bounds together. `None` if its vertices are rewritten in
    /// place, which leaves the bounds as they were.
    pub bounds: Option<Aabb>,
    pub aabb: Aabb,
    pub is_text: bool,
    /// The mesh is of one of Godot's own classes, which hold the materials that they give.
    pub is_built_in: bool,
    custom_aabb: Option<Aabb>,
    pub materials: Vec<Option<InstanceId>>,
    /// The error of each LOD of each surface. `None` if the mesh is too large to look into.
    lods: OnceCell<Option<Vec<Vec<f32>>>>,
    at_levels: RefCell<FxHashMap<Levels, OwnedRid>>,
    parts: OnceCell<Vec<OwnedRid>>,
    watch: Option<Watch>,
}

impl MeshFacts {
    /// A script that ran since the mesh was read may have freed its last owner.
    pub fn is_freed(&self) -> bool {
        !self.id.lookup_validity()
    }

    pub(super) fn new(mesh: &Gd<Mesh>, watched: bool, edited: bool) -> Self {
        static EDITIONS: AtomicU64 = AtomicU64::new(1);
        let (rid, aabb, surfaces) = (mesh.get_rid(), mesh.get_aabb(), mesh.get_surface_count());
        let array = mesh.clone().try_cast::<ArrayMesh>().ok();
        let primitive = mesh.clone().try_cast::<PrimitiveMesh>().ok();
        let custom_aabb = (array.as_ref().map(|mesh| mesh.get_custom_aabb()))
            .or(primitive.map(|mesh| mesh.get_custom_aabb()))
            .filter(|custom| *custom != Aabb::default());
        let is_rewritten = array.as_ref().is_some_and(|mesh| {
            let formats = (0..surfaces).map(|surface| mesh.surface_get_format(surface));
            edited || { formats }.any(|format| format.is_set(ArrayFormat::FLAG_USE_DYNAMIC_UPDATE))
        });
        Self {
            is_built_in: array.is_some() || mesh.is_class("PrimitiveMesh"),
            id: mesh.instance_id(),
            rid,
            edition: EDITIONS.fetch_add(1, Ordering::Relaxed),
            surfaces,
            blend_shapes: blend_shapes_of(mesh),
            bounds: (custom_aabb.map(|custom| merged(aabb, custom)))
                .or((!is_rewritten).then_some(aabb)),
            aabb,
            is_text: mesh.is_class("TextMesh"),
            custom_aabb,
            materials: materials_of(mesh),
            lods: OnceCell::new(),
            at_levels: RefCell::default(),
            parts: OnceCell::new(),
            watch: watched.then(|| Watch::new(mesh)),
        }
    }

    pub fn mesh(&self) -> Option<Gd<Mesh>> {
        Gd::try_from_instance_id(self.id).ok()
    }

    /// The format of each surface, unless it is one that Godot makes for all its own meshes.
    pub fn vertex_formats(&self) -> Option<Vec<u64>> {
        let mesh = self.array_mesh()?;
        let surfaces = 0..mesh.get_surface_count();
        Some(
            surfaces
                .map(|it| mesh.surface_get_format(it).ord())
                .collect(),
        )
    }

    /// The first call reads a small mesh back from the GPU, since nothing else tells of its LODs.
    fn lods(&self) -> Option<&[Vec<f32>]> {
        let read = || {
            let Some(mesh) = self.array_mesh() else {
                return Some(Vec::new());
            };
            let vertices = (0..self.surfaces).map(|surface| mesh.surface_get_array_len(surface));
            let errors = |surface| lods_of(&surface).map(|(error, _)| error).collect();
            (vertices.fold(0, i32::saturating_add) <= MOST_COPIED_VERTICES)
                .then(|| self.read_surfaces().into_iter().map(errors).collect())
        };
        self.lods.get_or_init(read).as_deref()
    }

    pub fn may_have_lods(&self) -> bool {
        (self.lods()).is_none_or(|lods| lods.iter().any(|errors| !errors.is_empty()))
    }

    /// The levels that Godot draws where `pixels` of error are allowed, if they can be foretold and
    /// the mesh is small enough to copy.
    pub fn levels(&self, lens: &Lens, transform: Transform3D, pixels: f32) -> Option<Levels> {
        let errors = self.lods().filter(|_| self.custom_aabb.is_none())?;
        let (centre, half) = (vec3(self.aabb.center()), vec3(self.aabb.size) / 2.0);
        Levels::choose(
            errors,
            pixels * lens.pixel_size(affine(transform), centre, half),
        )
    }

    /// A mesh that is always drawn at these levels.
    pub fn at_levels(&self, levels: Levels) -> Rid {
        if !self.may_have_lods() {
            return self.rid;
        }
        let fixed = |(index, mut surface): (usize, VarDictionary)| {
            let level = levels.of(index).checked_sub(1);
            if let Some((_, indices)) = level.and_then(|level| lods_of(&surface).nth(level)) {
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
        let make = || self.mesh_of(self.read_surfaces().into_iter().enumerate().map(fixed));
        made.entry(levels).or_insert_with(make).rid()
    }

    /// Each surface as a mesh of its own. A MultiMesh takes one material for all its surfaces, so
    /// this is the only way to draw a tree's trunk and its cut-out leaves differently.
    pub fn parts(&self) -> &[OwnedRid] {
        let part = |surface| self.mesh_of([surface]);
        (self.parts).get_or_init(|| self.read_surfaces().into_iter().map(part).collect())
    }

    /// This reads the mesh back from the GPU.
    fn has_outgrown_bounds(&self) -> bool {
        let (Some(mesh), None) = (self.array_mesh(), self.custom_aabb) else {
            return false;
        };
        let bounds = self.aabb.grow(1e-3 * self.aabb.longest_axis_size());
        (0..mesh.get_surface_count()).any(|surface| {
            let vertices = mesh.surface_get_arrays(surface).get(0).unwrap_or_default();
            let vertices: PackedVector3Array = vertices.try_to().unwrap_or_default();
            !vertices
                .as_slice()
                .iter()
                .all(|vertex| bounds.contains_point(*vertex))
        })
    }

    fn array_mesh(&self) -> Option<Gd<ArrayMesh>> {
        Gd::try_from_instance_id(self.id).ok()
    }

    /// The surfaces in the form that an ArrayMesh saves, which is the form that [`lods_of`] reads. No other
    /// mesh has LODs.
    fn read_surfaces(&self) -> Vec<VarDictionary> {
        let mut server = RenderingServer::singleton();
        match self.array_mesh() {
            Some(mesh) => (mesh.get("_surfaces").to::<VarArray>().iter_shared())
                .map(|surface| surface.to())
                .collect(),
            None => (0..self.surfaces)
                .map(|index| server.mesh_get_surface(self.rid, index))
                .collect(),
        }
    }

    fn mesh_of(&self, surfaces: impl IntoIterator<Item = VarDictionary>) -> OwnedRid {
        let mut server = RenderingServer::singleton();
        let mesh = OwnedRid::new(server.mesh_create());
        for mut surface in surfaces {
            let lods = lods_of(&surface).map(|(error, indices)| {
                vdict! { "edge_length" => error, "index_data" => &indices }.to_variant()
            });
            surface.set("lods", &lods.collect::<VarArray>());
            surface.remove("material");
            server.mesh_add_surface(mesh.rid(), &surface);
        }
        server.mesh_set_custom_aabb(mesh.rid(), self.custom_aabb.unwrap_or(self.aabb));
        mesh
    }
}

pub fn blend_shapes_of(mesh: &Gd<Mesh>) -> i32 {
    (mesh.clone().try_cast::<ArrayMesh>()).map_or(0, |mesh| mesh.get_blend_shape_count())
}

fn materials_of(mesh: &Gd<Mesh>) -> Vec<Option<InstanceId>> {
    let material = |surface| {
        mesh.surface_get_material(surface)
            .map(|it| it.instance_id())
    };
    (0..mesh.get_surface_count()).map(material).collect()
}

/// The error and the indices of each.
fn lods_of(surface: &VarDictionary) -> impl Iterator<Item = (f32, Variant)> + use<> {
    let lods: VarArray = surface.get_or_nil("lods").try_to().unwrap_or_default();
    (0..lods.len() / 2).map(move |index| (lods.at(2 * index).to(), lods.at(2 * index + 1)))
}

pub struct Meshes {
    facts: FrameCache<u64, Rc<MeshFacts>>,
    watched: bool,
    /// The meshes that have changed, and kept their bounds and materials.
    edited: FxHashSet<InstanceId>,
}

impl Meshes {
    /// Unless they are `watched`, only the counts, bounds and materials of meshes are kept current.
    pub fn new(watched: bool) -> Self {
        Self {
            facts: FrameCache::default(),
            watched,
            edited: FxHashSet::default(),
        }
    }

    /// The facts of the mesh with this RID, where they have been asked for already in this frame.
    pub fn known(&self, mesh: Rid) -> Option<Rc<MeshFacts>> {
        self.facts.of_this_frame(&mesh.to_u64()).cloned()
    }

    /// Whether these are still the facts of their mesh.
    pub fn are_current(&mut self, facts: &Rc<MeshFacts>) -> bool {
        match self.facts.of_this_frame(&facts.rid.to_u64()) {
            Some(known) => Rc::ptr_eq(known, facts),
            None => facts
                .mesh()
                .is_some_and(|mesh| Rc::ptr_eq(&self.facts(&mesh), facts)),
        }
    }

    pub fn facts(&mut self, mesh: &Gd<Mesh>) -> Rc<MeshFacts> {
        let facts = self.facts.refresh(mesh.get_rid().to_u64(), |last| {
            // Not every edit emits `changed`: clearing the surfaces does not.
            let alike = last.filter(|facts| {
                facts.id == mesh.instance_id()
                    && facts.surfaces == mesh.get_surface_count()
                    && facts.aabb == mesh.get_aabb()
                    && (self.watched
                        || (facts.blend_shapes == blend_shapes_of(mesh)
                            && facts.materials == materials_of(mesh)))
            });
            match alike {
                Some(facts) if !facts.watch.as_ref().is_some_and(Watch::has_changed) => {
                    return facts.clone();
                }
                Some(facts)
                    if facts.materials == materials_of(mesh) && self.edited.insert(facts.id) =>
                {
                    self.edited.retain(|id| id.lookup_validity())
                }
                _ => {}
            }
            let edited = self.edited.contains(&mesh.instance_id());
            MeshFacts::new(mesh, self.watched, edited).into()
        });
        facts.clone()
    }

    /// Forgets every mesh, and checks whether its vertices have left its bounds.
    pub fn forget(&mut self) {
        let known = std::mem::take(&mut self.facts);
        self.edited.extend(
            known
                .values()
                .filter(|facts| facts.has_outgrown_bounds())
                .map(|facts| facts.id),
        );
    }

    pub fn end_frame(&mut self) {
        self.facts.end_frame(GRACE);
    }
}
