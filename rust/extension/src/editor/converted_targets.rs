//! Leaves one line on a converted layer that had an `OutlineTarget2D`.

use godot::classes::CanvasItem;
use godot::prelude::*;
use keyline_core::tiles::MAX_WIDTH;

use super::edit::{Edit, saved_properties};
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
    let children: Vec<_> = old.get_children().iter_shared().collect();
    let is_on = |child: &&Gd<Node>| {
        (*child).clone().try_cast::<OutlineTarget2D>().is_ok() && child.get("enabled").booleanize()
    };
    // A target outlines the layer's children too.
    let has_art = (children.iter()).any(|it| it.clone().try_cast::<CanvasItem>().is_ok());
    match children.iter().filter(is_on).collect::<Vec<_>>()[..] {
        [] => {}
        [target] if !has_art && is_like_a_layer(target) => {
            for property in SHARED {
                new.set(property, &target.get(property));
            }
            edit.set(target, &"enabled".into(), false.to_variant());
        }
        _ => new.set("outline_enabled", &false.to_variant()),
    }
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
