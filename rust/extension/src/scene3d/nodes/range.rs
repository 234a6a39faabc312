//! Visibility ranges and visibility parents.

use godot::classes::GeometryInstance3D;
use godot::classes::geometry_instance_3d::VisibilityRangeFadeMode;
use godot::prelude::*;
use keyline_core::scene3d::range::{Fade, Range};

use crate::scene3d::tree::in_tree;

/// Godot refuses a loop of visibility parents, but the paths that make one stay set.
const LONGEST_CHAIN: usize = 16;

pub fn range_of(node: &GeometryInstance3D) -> Range {
    let (begin, end) = (
        node.get_visibility_range_begin(),
        node.get_visibility_range_end(),
    );
    if begin <= 0.0 && end <= 0.0 {
        return Range::default();
    }
    Range {
        begin,
        end,
        begin_margin: node.get_visibility_range_begin_margin(),
        end_margin: node.get_visibility_range_end_margin(),
        fade: match node.get_visibility_range_fade_mode() {
            VisibilityRangeFadeMode::SELF => Fade::Itself,
            VisibilityRangeFadeMode::DEPENDENCIES => Fade::Children,
            _ => Fade::Disabled,
        },
    }
}

/// The distance that a node's range is measured to.
pub fn distance(node: &GeometryInstance3D, eye: Vector3) -> f32 {
    // The bounds come last, since a script may give them.
    let (place, custom) = (node.get_global_transform(), node.get_custom_aabb());
    let bounds = if custom == Aabb::default() {
        node.get_aabb()
    } else {
        custom
    };
    (place * bounds.center()).distance_to(eye)
}

/// The nodes that stand in for one from afar, nearest first, and whether each did so in the last
/// frame.
#[derive(Default)]
pub struct Parents(Vec<(InstanceId, bool)>);

impl Parents {
    /// Searches for them again. `visibility_parent` is inherited, so this is slow.
    pub fn find(&mut self, node: &Gd<GeometryInstance3D>) {
        let parent_of = |node: &Gd<GeometryInstance3D>| {
            let lineage = std::iter::successors(Some(node.clone().upcast::<Node3D>()), |node| {
                node.get_parent_node_3d()
            });
            let mut paths = lineage.map(|node| (node.get_visibility_parent(), node));
            let (path, node) = paths.find(|(path, _)| !path.is_empty())?;
            node.try_get_node_as::<GeometryInstance3D>(&path)
        };
        let chain = std::iter::successors(parent_of(node), parent_of).take(LONGEST_CHAIN);
        let ids: Vec<_> = chain.map(|parent| parent.instance_id()).collect();
        if !self.0.iter().map(|(id, _)| id).eq(&ids) {
            self.0 = ids.into_iter().map(|id| (id, false)).collect();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The server instance of the nearest parent.
    pub fn instance(&self) -> Rid {
        let parent = self
            .0
            .first()
            .and_then(|(id, _)| in_tree::<GeometryInstance3D>(*id));
        parent.map_or(Rid::Invalid, |parent| parent.get_instance())
    }

    /// The opacity that they leave the node, or `None` if one of them takes its place.
    pub fn opacity(&mut self, eye: Vector3) -> Option<f32> {
        let mut nearest = None;
        for (id, took_over) in &mut self.0 {
            let Some(parent) =
                in_tree::<GeometryInstance3D>(*id).filter(|it| it.is_visible_in_tree())
            else {
                break;
            };
            let opacity = range_of(&parent).children_opacity(distance(&parent, eye), *took_over);
            *took_over = opacity.is_none();
            nearest = nearest.or(Some(opacity?));
        }
        nearest.or(Some(1.0))
    }
}
