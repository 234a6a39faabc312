//! Leaves one line on a converted layer that an `OutlineTarget2D` outlined.

use godot::prelude::*;
use keyline_core::tiles::MAX_WIDTH;

use super::edit::{Edit, saved_properties};
use crate::scene3d::tree::{at_or_above, lineage};
use crate::sprites::OutlineTarget2D;

/// The properties that mean the same on a target and on a layer.
const SHARED: [&str; 10] = [
    "outline_style",
    "outline_opacity",
    "outline_modulate",
    "outline_color",
    "outline_width",
    "outline_placement",
    "outline_corners",
    "outline_smooth",
    "outline_unshaded",
    "alpha_threshold",
];

/// `new` takes over the line if it can draw the same, and otherwise starts with its own line off.
/// No target is deleted, since a script may name it.
pub fn plan(old: &Gd<Node>, new: &mut Gd<Node>, edit: &mut Edit) {
    // A target outlines the layer's children too.
    let has_art = (old.get_children().iter_shared()).any(|it| it.is_class("CanvasItem"));
    match (&targets_of(old)[..], is_outlined_from_above(old)) {
        ([], false) => {}
        ([target], false) if !has_art && is_like_a_layer(&target.clone().upcast()) => {
            for property in SHARED {
                new.set(property, &target.get(property));
            }
            edit.set(target, &"enabled".into(), false.to_variant());
        }
        _ => new.set("outline_enabled", &false.to_variant()),
    }
}

/// Those that are on.
fn targets_of(node: &Gd<Node>) -> Vec<Gd<OutlineTarget2D>> {
    let children = node.get_children();
    let targets = children.iter_shared().filter_map(|it| it.try_cast().ok());
    targets
        .filter(|it: &Gd<OutlineTarget2D>| it.get("enabled").booleanize())
        .collect()
}

/// Whether the nearest targets above it take it in.
fn is_outlined_from_above(layer: &Gd<Node>) -> bool {
    let mut above = at_or_above(layer.clone()).skip(1);
    let nearest = above.find_map(|it| Some(targets_of(&it)).filter(|all| !all.is_empty()));
    nearest.into_iter().flatten().any(|target| {
        let is_excluded = target.bind().exclusion().names(target.instance_id());
        !lineage(layer.clone()).any(is_excluded)
    })
}

/// Whether all that was changed on it is [`SHARED`].
fn is_like_a_layer(target: &Gd<Node>) -> bool {
    let fresh = OutlineTarget2D::new_alloc();
    let is_covered = |name: &StringName| {
        let text = name.to_string();
        text.starts_with('_') || SHARED.contains(&&*text) || target.get(name) == fresh.get(name)
    };
    let is_like = saved_properties(target).iter().all(is_covered);
    fresh.free();
    is_like && target.get("outline_width").to::<f32>() <= MAX_WIDTH
}
