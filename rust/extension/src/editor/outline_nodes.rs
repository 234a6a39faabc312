//! The action that outlines 3D nodes.

use godot::prelude::*;

use super::edit::{Edit, subtree};
use crate::outline::{OutlineCompositor, OutlineTarget3D};

pub fn applies_to(node: &Gd<Node>) -> bool {
    let is_target = |child: Gd<Node>| child.try_cast::<OutlineTarget3D>().is_ok();
    node.is_class("Node3D") && !node.get_children().iter_shared().any(is_target)
}

/// Gives each node a target, and each viewport that they are in a compositor if it has none.
pub fn plan(nodes: &[Gd<Node>], edit: &mut Edit) {
    let mut served: Vec<_> = subtree(&edit.root)
        .into_iter()
        .filter_map(|node| node.try_cast::<OutlineCompositor>().ok()?.get_viewport())
        .collect();
    for node in nodes {
        edit.add_child(node, OutlineTarget3D::new_alloc().upcast());
        if let Some(viewport) = node
            .get_viewport()
            .filter(|viewport| !served.contains(viewport))
        {
            let parent = if edit.root.is_ancestor_of(&viewport) {
                viewport.clone().upcast()
            } else {
                edit.root.clone()
            };
            edit.add_child(&parent, OutlineCompositor::new_alloc().upcast());
            served.push(viewport);
        }
    }
}
