//! What the readings of a frame share.

use godot::classes::{Material, Mesh, RenderingServer};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::getters::Getters;
use crate::engine::render_thread::ask;
use crate::scene3d::materials::Materials;
use crate::scene3d::math::merged;
use crate::scene3d::meshes::Meshes;
use crate::scene3d::piece::Looks;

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
    pub(super) nodes_fade: bool,
    bones: FxHashMap<u64, Vec<Transform3D>>,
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
        }
    }

    pub(super) fn looks_of(&mut self, mesh: &Gd<Mesh>, over: Option<&Gd<Material>>) -> Looks {
        let material = |surface| over.cloned().or_else(|| mesh.surface_get_material(surface));
        (0..mesh.get_surface_count())
            .map(|surface| self.materials.look(material(surface).as_ref()))
            .collect()
    }

    /// A skinned vertex is a blend of where its bones would each put it, so it lies within the bounds
    /// as all the bones would move them.
    pub(super) fn posed(&mut self, rest: Aabb, skeleton: Rid) -> Option<Aabb> {
        let bones = self.bones.entry(skeleton.to_u64()).or_insert_with(|| {
            let bones: Array<Transform3D> = ask(move |server| {
                let bones = 0..server.skeleton_get_bone_count(skeleton);
                bones
                    .map(|bone| server.skeleton_bone_get_transform(skeleton, bone))
                    .collect()
            });
            bones.iter_shared().collect()
        });
        bones.iter().map(|bone| *bone * rest).reduce(merged)
    }

    /// Forgets what it knows of meshes, which may have been edited on the server.
    pub fn forget_meshes(&mut self) {
        self.meshes.forget();
    }

    pub fn end_frame(&mut self) {
        self.materials.end_frame();
        self.meshes.end_frame();
        self.bones.clear();
    }
}
