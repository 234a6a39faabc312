//! Which nodes belong to which figure.

use godot::classes::CanvasItem;
use godot::prelude::*;
use keyline_core::sprites::Bounds;

use crate::engine::exclusion::Exclusion;
use crate::scene2d::convert::affine;
use crate::scene3d::tree::lineage;

/// Which nodes a figure takes in.
#[derive(Clone, PartialEq)]
pub struct Scope {
    pub root: Gd<CanvasItem>,
    /// The target's parent if that is a canvas item: the root, or a node above it.
    pub parent: Option<Gd<CanvasItem>>,
    /// The node whose children it takes in, if any. That is the root, unless the root only stands in
    /// for a parent that is no canvas item.
    pub holder: Option<Gd<Node>>,
    exclude: Exclusion,
    /// Where the paths of `exclude` start.
    owner: Option<InstanceId>,
}

impl Scope {
    /// Those of `target`. With a `root` all under `parent` is one figure, and without it each child is.
    /// A node `is_claimed` if it has a target of its own.
    ///
    /// With them come the nodes whose children were looked at.
    pub fn all(
        (target, exclude): (InstanceId, &Exclusion),
        parent: &Gd<Node>,
        root: Option<Gd<CanvasItem>>,
        is_claimed: &dyn Fn(InstanceId) -> bool,
    ) -> (Vec<Self>, Vec<Gd<Node>>) {
        let as_item = parent.clone().try_cast::<CanvasItem>().ok();
        let scope = |root, holder| Self {
            root,
            parent: as_item.clone(),
            holder,
            exclude: exclude.clone(),
            owner: (!exclude.is_empty()).then_some(target),
        };
        let is_excluded = exclude.names(target);
        if !exclude.is_empty() && lineage(parent.clone()).any(&is_excluded) {
            return Default::default();
        }
        if let Some(root) = root {
            return (vec![scope(root, Some(parent.clone()))], Vec::new());
        }
        let mut all = Vec::from_iter(as_item.clone().map(|it| scope(it, None)));
        let (mut folders, mut open) = (vec![parent.clone()], children(parent));
        while let Some(node) = open.pop() {
            if !(is_excluded(node.instance_id()) || is_claimed(node.instance_id())) {
                match node.clone().try_cast() {
                    Ok(item) => all.push(scope(item, Some(node))),
                    Err(node) => {
                        open.extend(children(&node));
                        folders.push(node);
                    }
                }
            }
        }
        (all, folders)
    }

    /// Whether the root only stands in for a parent that is no canvas item, and so has no place.
    pub fn is_anchored(&self) -> bool {
        self.holder
            .as_ref()
            .is_some_and(|it| it.instance_id_unchecked() != self.root.instance_id_unchecked())
    }

    /// Tells whether a node under the root is left out.
    pub fn leaves_out(&self) -> impl Fn(InstanceId) -> bool {
        let names = self.owner.map(|owner| self.exclude.names(owner));
        move |node| names.as_ref().is_some_and(|names| names(node))
    }

    /// Whether the root's pixels are those that its line is measured in.
    pub fn is_own_parent(&self) -> bool {
        self.parent.as_ref().is_none_or(|it| *it == self.root)
    }

    /// From the parent's pixels, or the canvas's if it has none.
    pub fn to_root(&self, bounds: Bounds) -> Bounds {
        let global = |it: &Gd<CanvasItem>| affine(it.get_global_transform());
        match &self.parent {
            Some(parent) if *parent == self.root => bounds,
            Some(parent) => bounds.through(global(&self.root).inverse() * global(parent)),
            None => bounds.through(global(&self.root).inverse()),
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
