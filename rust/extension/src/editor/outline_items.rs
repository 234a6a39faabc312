//! The action that outlines canvas items.

use godot::prelude::*;

use super::edit::Edit;
use crate::sprites::OutlineTarget2D;

pub fn applies_to(node: &Gd<Node>) -> bool {
    let is_target = |child: Gd<Node>| child.try_cast::<OutlineTarget2D>().is_ok();
    node.is_class("CanvasItem") && !node.get_children().iter_shared().any(is_target)
}

pub fn plan(nodes: &[Gd<Node>], edit: &mut Edit) {
    for node in nodes {
        edit.add_child(node, OutlineTarget2D::new_alloc().upcast());
    }
}
