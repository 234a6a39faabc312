//! The viewports of a tree.

use godot::classes::{Viewport, Window};
use godot::prelude::*;

/// All but hidden windows. Godot keeps every viewport that is in the tree in this group.
pub fn shown(tree: &Gd<SceneTree>) -> Vec<Gd<Viewport>> {
    let is_hidden =
        |it: &Gd<Node>| (it.clone().try_cast::<Window>()).is_ok_and(|it| !it.is_visible());
    let all = tree.get_nodes_in_group("_viewports");
    all.iter_shared()
        .filter(|node| !is_hidden(node))
        .filter_map(|node| node.try_cast().ok())
        .collect()
}
