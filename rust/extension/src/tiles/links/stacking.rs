//! The order of linked layers, and which of them draw a part of the line.

use std::sync::Arc;

use glam::IVec2;
use godot::classes::{CanvasItem, TileMapLayer};
use godot::prelude::*;
use keyline_core::tiles::{Role, Stacking};

use super::placement::Link;
use crate::engine::connection::Connection;
use crate::scene3d::tree::{at_or_above, in_tree};
use crate::tiles::pending_changes::PendingChanges;
use crate::tiles::read::map_reader::Source;

/// A layer that has an outline of its own, as the layers that link to it see it.
pub trait Outlined {
    /// Has this layer's changes added to `watcher`. Returns whether its edits will be among them.
    fn add_watcher(&mut self, watcher: &Arc<PendingChanges>) -> bool;

    /// Whether this layer draws a line that takes the layer `other` into account.
    fn shares_outline_with(&mut self, other: InstanceId) -> bool;
}

/// Asks a layer to report its changes. Returns whether it will: a plain TileMapLayer cannot.
pub fn subscribe(layer: &Gd<TileMapLayer>, watcher: &Arc<PendingChanges>) -> bool {
    let layer = layer.clone().try_dynify::<dyn Outlined>();
    layer.is_ok_and(|mut layer| layer.dyn_bind_mut().add_watcher(watcher))
}

/// The layers of the map, from the bottom up. `reports` tells whether a layer reports its edits.
///
/// Two layers that draw lines and link to each other share one outline, and each draws the part
/// that is nearest to it. Both put themselves in the same order, so no pixel is drawn twice.
pub fn sources(
    own: &Gd<TileMapLayer>,
    links: &[Link],
    reports: impl Fn(&Gd<TileMapLayer>) -> bool,
) -> Vec<Source> {
    let source = |layer: &Gd<TileMapLayer>, step, role| {
        let source = Source {
            layer: layer.instance_id(),
            tile_set: layer.get_tile_set().map(|tile_set| tile_set.instance_id()),
            step,
            stacking: stacking_of(layer, role, own),
            reports: reports(layer),
        };
        (layer.clone(), source)
    };
    let mut all = vec![source(own, IVec2::ZERO, Role::Own)];
    for Link { layer, step } in links {
        let outlined = layer.clone().try_dynify::<dyn Outlined>();
        let shares =
            outlined.is_ok_and(|mut it| it.dyn_bind_mut().shares_outline_with(own.instance_id()));
        let role = if shares { Role::Peer } else { Role::Passive };
        all.push(source(layer, *step, role));
    }
    all.sort_by_cached_key(|(layer, source)| {
        (source.stacking.role != Role::Passive).then(|| (source.stacking.z_index, path_of(layer)))
    });
    all.into_iter().map(|(_, source)| source).collect()
}

/// Has `own` updated when it and a layer that shares its outline change places in the tree.
pub fn watch_order(
    own: &Gd<TileMapLayer>,
    peer: InstanceId,
    pending: &Arc<PendingChanges>,
) -> Option<Connection> {
    let layers = [own.instance_id(), peer];
    let placed = in_tree::<Node>;
    let is_later = move || Some(placed(layers[0])?.is_greater_than(&placed(layers[1])?));
    let (was_later, pending, peer) = (is_later(), Arc::clone(pending), placed(peer)?);
    let fork = at_or_above(own.clone()).find(|it| it.is_ancestor_of(&peer))?;
    Some(Connection::new(&fork, "child_order_changed", move |_| {
        if is_later() != was_later {
            pending.queue_update();
        }
    }))
}

/// How `layer` lies against `own`.
pub fn stacking_of(layer: &Gd<TileMapLayer>, role: Role, own: &Gd<TileMapLayer>) -> Stacking {
    if role == Role::Passive {
        return role.into();
    }
    let items = |layer: &Gd<TileMapLayer>| {
        at_or_above(layer.clone()).map_while(|node| node.try_cast::<CanvasItem>().ok())
    };
    let mut z_index = 0;
    for item in items(layer) {
        z_index += item.get_z_index();
        if !item.is_z_relative() {
            break;
        }
    }
    let sorter = |layer| {
        items(layer)
            .take_while(|item| item.is_y_sort_enabled())
            .last()
    };
    let is_shared = sorter(layer).is_some_and(|root| Some(root) == sorter(own));
    Stacking {
        role,
        z_index,
        y_sort_origin: is_shared.then(|| layer.get_y_sort_origin()),
    }
}

/// The layer's path from the root, as child indices.
fn path_of(layer: &Gd<TileMapLayer>) -> Vec<i32> {
    let mut path: Vec<_> = at_or_above(layer.clone())
        .map(|node| node.get_index_ex().include_internal(true).done())
        .collect();
    path.reverse();
    path
}
