//! Which nodes belong to which figure.

use godot::classes::CanvasItem;
use godot::prelude::*;
use keyline_core::sprites::Bounds;

use crate::engine::exclusion::Exclusion;
use crate::scene2d::convert::affine;

/// A target's `exclude`. Its paths are followed at each reading, since nodes come, go and are renamed.
#[derive(Clone, PartialEq)]
pub struct Exclude {
    pub target: InstanceId,
    pub nodes: Exclusion,
}

/// Which nodes a figure takes in.
#[derive(PartialEq)]
pub struct Scope {
    pub root: Gd<CanvasItem>,
    /// The target's parent: the root, or a node above it.
    pub parent: Gd<CanvasItem>,
    with_children: bool,
    exclude: Exclude,
}

impl Scope {
    /// Those of a target under `parent`. A node `is_claimed` if it has a target of its own.
    /// With them come the nodes whose children were looked at.
    pub fn all(
        parent: &Gd<CanvasItem>,
        splits: bool,
        exclude: &Exclude,
        is_claimed: &dyn Fn(InstanceId) -> bool,
    ) -> (Vec<Self>, Vec<Gd<Node>>) {
        let scope = |root, with_children| Self {
            root,
            parent: parent.clone(),
            with_children,
            exclude: exclude.clone(),
        };
        let excluded = exclude.nodes.names(exclude.target);
        if excluded(parent.instance_id()) {
            return Default::default();
        }
        let mut all = vec![scope(parent.clone(), !splits)];
        let mut folders = Vec::from_iter(splits.then(|| parent.clone().upcast()));
        let mut open: Vec<_> = folders.iter().flat_map(children).collect();
        while let Some(node) = open.pop() {
            if !(excluded(node.instance_id()) || is_claimed(node.instance_id())) {
                match node.try_cast() {
                    Ok(item) => all.push(scope(item, true)),
                    Err(node) => {
                        open.extend(children(&node));
                        folders.push(node);
                    }
                }
            }
        }
        (all, folders)
    }

    /// Tells whether a node under the root is now left to another figure, or to none.
    pub fn leaves_out(&self) -> impl Fn(InstanceId) -> bool {
        let excluded = self.exclude.nodes.names(self.exclude.target);
        move |node| !self.with_children || excluded(node)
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
