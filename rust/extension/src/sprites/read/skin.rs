//! Where a polygon's bones put it.

use glam::Vec2;
use godot::classes::{Bone2D, CanvasItem, Polygon2D, Skeleton2D};
use godot::prelude::*;
use keyline_core::sprites::Bounds;

use crate::scene2d::convert::affine;

/// The bones of a polygon, each with the bounds of the points that it moves.
pub struct Skin {
    skeleton: Gd<Skeleton2D>,
    bones: Vec<(Gd<Bone2D>, Bounds)>,
}

impl Skin {
    pub fn of(polygon: &Gd<Polygon2D>, points: &[Vec2]) -> Option<Self> {
        let skeleton: Gd<Skeleton2D> = polygon
            .get_node_or_null(&polygon.get_skeleton())?
            .try_cast()
            .ok()?;
        let bone = |index| {
            let bone = skeleton
                .get_node_or_null(&polygon.get_bone_path(index))?
                .try_cast()
                .ok()?;
            let weights = polygon.get_bone_weights(index);
            let moved = points
                .iter()
                .zip(weights.as_slice())
                .filter(|(_, weight)| **weight > 0.0);
            Some((bone, Bounds::around(moved.map(|(at, _)| *at)).grown(1.0)))
        };
        let bones = (0..polygon.get_bone_count()).filter_map(bone).collect();
        Some(Self { skeleton, bones })
    }

    /// A point lies among the places where each of its bones alone would put it.
    pub fn bounds(&self, polygon: &Gd<CanvasItem>) -> Bounds {
        if !(self.skeleton.is_instance_valid() && self.skeleton.is_inside_tree()) {
            return Bounds::EMPTY;
        }
        let global = affine(polygon.get_global_transform());
        let to_skeleton = affine(self.skeleton.get_global_transform()).inverse() * global;
        let bones = self
            .bones
            .iter()
            .filter(|(it, _)| it.is_instance_valid() && it.is_inside_tree());
        bones.fold(Bounds::EMPTY, |all, (bone, moved)| {
            let pose =
                affine(bone.get_global_transform()) * affine(bone.get_skeleton_rest()).inverse();
            all.union(moved.through(global.inverse() * pose * to_skeleton))
        })
    }
}
