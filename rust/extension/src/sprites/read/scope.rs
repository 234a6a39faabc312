//! Which nodes belong to which figure.

use std::rc::Rc;

use godot::classes::CanvasItem;
use godot::prelude::*;
use keyline_core::sprites::Bounds;

use crate::sprites::convert::affine;

/// Which nodes a figure takes in.
#[derive(PartialEq)]
pub struct Scope {
    pub root: Gd<CanvasItem>,
    /// The target's parent: the root, or a node above it.
    pub parent: Gd<CanvasItem>,
    with_children: bool,
    excluded: Rc<[InstanceId]>,
}

impl Scope {
    /// Those of a target under `parent`. A node `is_claimed` if it has a target of its own.
    pub fn all(
        parent: &Gd<CanvasItem>,
        splits: bool,
        excluded: &Rc<[InstanceId]>,
        is_claimed: &dyn Fn(InstanceId) -> bool,
    ) -> Vec<Self> {
        let scope = |root, with_children| Self {
            root,
            parent: parent.clone(),
            with_children,
            excluded: excluded.clone(),
        };
        if excluded.contains(&parent.instance_id()) {
            return Vec::new();
        }
        let mut all = vec![scope(parent.clone(), !splits)];
        let mut open = if splits {
            children(&parent.clone().upcast())
        } else {
            Vec::new()
        };
        while let Some(node) = open.pop() {
            if !(excluded.contains(&node.instance_id()) || is_claimed(node.instance_id())) {
                match node.try_cast() {
                    Ok(item) => all.push(scope(item, true)),
                    Err(node) => open.extend(children(&node)),
                }
            }
        }
        all
    }

    /// Whether a node under the root is left to another figure, or to none.
    pub fn leaves_out(&self, node: InstanceId) -> bool {
        !self.with_children || self.excluded.contains(&node)
    }

    pub fn is_own_parent(&self) -> bool {
        self.root == self.parent
    }

    /// From the parent's pixels.
    pub fn to_root(&self, bounds: Bounds) -> Bounds {
        let [root, parent] = [&self.root, &self.parent].map(|it| affine(it.get_global_transform()));
        if self.is_own_parent() {
            bounds
        } else {
            bounds.through(root.inverse() * parent)
        }
    }
}

/// Those that may draw on the same canvas.
pub fn children(node: &Gd<Node>) -> Vec<Gd<Node>> {
    let all = node.get_children_ex().include_internal(true).done();
    let is_apart = |it: &Gd<Node>| it.is_class("Viewport") || it.is_class("CanvasLayer");
    all.iter_shared().filter(|it| !is_apart(it)).collect()
}

/// The canvas items that Godot passes on its way to `node`, nearest first.
pub fn ancestors(node: &Gd<CanvasItem>) -> impl Iterator<Item = Gd<CanvasItem>> + use<> {
    let above = |node: &Gd<CanvasItem>| {
        let parent = node.get_parent().filter(|_| !node.is_set_as_top_level())?;
        parent.try_cast::<CanvasItem>().ok()
    };
    std::iter::successors(above(node), above)
}
