//! The actions that add a node under each selected one.

use godot::obj::NewAlloc;
use godot::prelude::*;
use keyline_core::style::Unit;

use super::edit::{Edit, subtree};
use crate::outline::{OutlineCompositor, OutlineTarget3D};

/// Whether it is a `Parent` that has no child of class `T`.
pub fn lacks<Parent: Inherits<Node>, T: Inherits<Node>>(node: &Gd<Node>) -> bool {
    let is_one = |child: Gd<Node>| child.try_cast::<T>().is_ok();
    node.clone().try_cast::<Parent>().is_ok() && !node.get_children().iter_shared().any(is_one)
}

/// A smooth line around the model's own silhouette. It has no style,
/// which would replace the colour and width that a user tries first.
pub fn plan_outline(nodes: &[Gd<Node>], edit: &mut Edit) {
    let target = vdict! {
        "outline_width" => 2.0,
        "outline_width_unit" => Unit::Screen as i32,
        "outline_smooth" => true,
        "cut_edges" => false,
    };
    let compositors = subtree(&edit.root).into_iter();
    let compositors = compositors.filter_map(|node| node.try_cast::<OutlineCompositor>().ok());
    let mut served: Vec<_> = compositors.filter_map(|it| it.get_viewport()).collect();
    for node in nodes {
        let mut added = OutlineTarget3D::new_alloc().upcast::<Node>();
        for (name, value) in target.iter_shared() {
            added.set(&name.to_string(), &value);
        }
        edit.select(&added);
        edit.add_child(node, added);
        // Each viewport needs one compositor.
        if let Some(viewport) = node.get_viewport().filter(|it| !served.contains(it)) {
            let parent = match edit.root.is_ancestor_of(&viewport) {
                true => viewport.clone().upcast(),
                false => edit.root.clone(),
            };
            edit.add_child(&parent, OutlineCompositor::new_alloc().upcast());
            served.push(viewport);
        }
    }
}

/// Adds a `T`, as it comes, under each node.
pub fn plan_child<T: Inherits<Node> + NewAlloc>(nodes: &[Gd<Node>], edit: &mut Edit) {
    for node in nodes {
        let added = T::new_alloc().upcast();
        edit.select(&added);
        edit.add_child(node, added);
    }
}
