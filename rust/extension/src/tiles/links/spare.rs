//! The [spare](crate::engine::spare) of `linked_layers`, which is listed before it.

use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::layer_list::LayerList;
use crate::engine::spare::{Given, Spare};
use crate::scene3d::tree::at_or_above;

#[derive(Default)]
pub struct SpareLinks {
    spare: Spare,
    /// Paths that were loaded and not followed yet. While a scene loads, their nodes may not exist.
    waiting: Mutex<Option<VarArray>>,
}

impl SpareLinks {
    fn waiting(&self) -> MutexGuard<'_, Option<VarArray>> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The value of `_spare_links`: a path to each of `links`, which is empty where there is none.
    pub fn get(&self, layer: &Gd<Node>, links: &LayerList) -> VarArray {
        let root = |node: &Gd<Node>| at_or_above(node.clone()).last();
        let path = |link: Option<Gd<Node>>| {
            let link = link.filter(|link| root(link) == root(layer));
            link.map(|link| layer.get_path_to(&link))
                .unwrap_or_default()
        };
        (self.waiting().clone())
            .unwrap_or_else(|| links.rows().map(|link| path(link).to_variant()).collect())
    }

    pub fn set(&mut self, layer: &Node, paths: &VarArray) {
        // The editor rewrites paths as it renames and moves nodes, which the links follow anyway.
        if !layer.is_inside_tree() && !layer.is_node_ready() {
            self.spare.note(layer, Given::Spare);
            *self.waiting() = Some(paths.duplicate_shallow());
        }
    }

    /// Call it when `linked_layers` is set.
    pub fn discard(&mut self) {
        self.spare.given = Given::Plain;
        *self.waiting() = None;
    }

    /// Fills `links`, once, if the spare came alone.
    pub fn recover(&self, layer: &Node, links: &LayerList) {
        let follow = |path: Variant| layer.get_node_or_null(&path.try_to::<NodePath>().ok()?);
        if let Some(paths) = self.waiting().take() {
            links.refill(paths.iter_shared().map(follow));
        }
    }

    /// For the layer's `on_validate_property`.
    pub fn validate(&self, layer: &Node, property: &mut PropertyInfo) {
        (self.spare).validate(layer, ["linked_layers", "_spare_links"], property);
    }
}
