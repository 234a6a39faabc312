//! What the readings of a frame share.

use glam::Affine3A;
use godot::classes::{Material, Mesh, RenderingServer};
use godot::prelude::*;
use keyline_core::scene3d::skin::posed_bounds;
use rustc_hash::FxHashMap;

use super::getters::Getters;
use crate::engine::render_thread::ask;
use crate::scene3d::materials::Materials;
use crate::scene3d::math::{affine, vec3};
use crate::scene3d::meshes::Meshes;
use crate::scene3d::piece::SurfaceShapes;

/// A node in view is reviewed at least once in this many frames.
const REVIEW_PERIOD: u64 = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// To draw pieces again in their own world, where the engine culls and fades them.
    Copy,
    /// To know what the screen shows of them. This takes their bounds and bones too.
    Measure,
}

pub struct Reader {
    pub materials: Materials,
    pub(super) getters: Getters,
    pub(super) meshes: Meshes,
    pub(super) purpose: Purpose,
    /// Only Forward+ draws a node's `transparency`, and the fades of visibility ranges.
    pub nodes_fade: bool,
    bones: FxHashMap<u64, Vec<Affine3A>>,
    frame: u64,
}

impl Reader {
    pub fn new(purpose: Purpose) -> Self {
        Self {
            materials: Materials::default(),
            getters: Getters::new(),
            meshes: Meshes::new(purpose == Purpose::Measure),
            purpose,
            nodes_fade: RenderingServer::singleton().get_current_rendering_method()
                == "forward_plus",
            bones: FxHashMap::default(),
            frame: 1,
        }
    }

    /// Whether this is a node's frame for a [review](super::Instance::review). Ids differ in their
    /// low bits, which spreads the reviews over the frames.
    pub fn is_due(&self, node: InstanceId) -> bool {
        ((node.to_i64() as u64).wrapping_add(self.frame)).is_multiple_of(REVIEW_PERIOD)
    }

    pub(super) fn shapes_of(
        &mut self,
        mesh: &Gd<Mesh>,
        over: Option<&Gd<Material>>,
    ) -> SurfaceShapes {
        let material = |surface| over.cloned().or_else(|| mesh.surface_get_material(surface));
        (0..mesh.get_surface_count())
            .map(|surface| self.materials.shape(material(surface).as_ref()))
            .collect()
    }

    /// What each bone of a skeleton on the server does to a mesh in this frame.
    pub fn bones(&mut self, skeleton: Rid) -> &[Affine3A] {
        if skeleton.is_invalid() {
            return &[];
        }
        self.bones.entry(skeleton.to_u64()).or_insert_with(|| {
            let floats: PackedFloat32Array = ask(move |server| {
                let bone = |bone| affine(server.skeleton_bone_get_transform(skeleton, bone));
                let bones = (0..server.skeleton_get_bone_count(skeleton)).map(bone);
                let bones: Vec<_> = bones.map(|bone| bone.to_cols_array()).collect();
                bones.as_flattened().into()
            });
            let bones = floats.as_slice().as_chunks().0.iter();
            bones.map(Affine3A::from_cols_array).collect()
        })
    }

    /// The bounds of a mesh as its skeleton poses it.
    pub(super) fn posed(&mut self, rest: Aabb, skeleton: Rid) -> Option<Aabb> {
        let bones = self.bones(skeleton);
        let corners = posed_bounds(bones, vec3(rest.center()), vec3(rest.size) / 2.0)?;
        let [min, max] = corners.map(|corner| Vector3::from_array(corner.into()));
        Some(Aabb::new(min, max - min))
    }

    /// Forgets what it knows of meshes, which may have been edited on the server.
    pub fn forget_meshes(&mut self) {
        self.meshes.forget();
    }

    pub fn end_frame(&mut self) {
        self.materials.end_frame();
        self.meshes.end_frame();
        self.bones.clear();
        self.frame += 1;
    }
}
