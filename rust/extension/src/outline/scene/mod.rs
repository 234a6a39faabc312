//! Keeps track of the geometry in a world, and of the targets above it.

mod geometry;
mod grid;
mod loose;
mod meshes;
mod piece;

use std::sync::{Arc, Mutex, PoisonError};

use godot::classes::{CsgShape3D, GeometryInstance3D, GridMap, World3D};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub use geometry::{Geometry, Reader};
pub use loose::Loose;
pub use meshes::MeshFacts;
pub use piece::{Base, Copies, Extras, Layout, Piece, PieceKey};

use super::target::OutlineTarget3D;
use crate::engine::connection::Connection;

/// The nodes that entered and left the tree since the last frame.
#[derive(Default)]
struct Inbox {
    added: FxHashSet<InstanceId>,
    removed: FxHashSet<InstanceId>,
}

pub struct Entry {
    pub geometry: Geometry,
    /// The targets above it, nearest first.
    pub targets: SmallVec<[Gd<OutlineTarget3D>; 1]>,
}

pub struct Scene {
    root: Gd<Node>,
    world: Gd<World3D>,
    pub entries: FxHashMap<InstanceId, Entry>,
    /// The targets among each node's children.
    targets: FxHashMap<InstanceId, SmallVec<[Gd<OutlineTarget3D>; 1]>>,
    parents_of_targets: FxHashMap<InstanceId, InstanceId>,
    inbox: Arc<Mutex<Inbox>>,
    _connections: [Connection; 2],
}

impl Scene {
    /// Follows the geometry under `root` that is in `world`.
    pub fn new(root: Gd<Node>, world: Gd<World3D>) -> Self {
        let mut inbox = Inbox::default();
        visit(&root, &mut |node| {
            if matters(node) {
                inbox.added.insert(node.instance_id());
            }
        });
        let inbox = Arc::new(Mutex::new(inbox));
        let listen = |signal, note: fn(&mut Inbox, InstanceId)| {
            let inbox = inbox.clone();
            Connection::new(&root.get_tree(), signal, move |arguments| {
                let node: Gd<Node> = arguments[0].to();
                if matters(&node) {
                    let mut inbox = inbox.lock().unwrap_or_else(PoisonError::into_inner);
                    note(&mut inbox, node.instance_id());
                }
            })
        };
        let connections = [
            listen("node_added", |inbox, id| {
                inbox.added.insert(id);
            }),
            listen("node_removed", |inbox, id| {
                if !inbox.added.remove(&id) {
                    inbox.removed.insert(id);
                }
            }),
        ];
        Self {
            root,
            world,
            entries: FxHashMap::default(),
            targets: FxHashMap::default(),
            parents_of_targets: FxHashMap::default(),
            inbox,
            _connections: connections,
        }
    }

    pub fn world(&self) -> &Gd<World3D> {
        &self.world
    }

    /// Catches up with the tree. Until this has run, the entries may hold freed nodes.
    pub fn update(&mut self) {
        let inbox = std::mem::take(&mut *self.inbox.lock().unwrap_or_else(PoisonError::into_inner));
        let mut retargeted = FxHashSet::default();
        for id in inbox.removed {
            self.entries.remove(&id);
            if let Some(parent) = self.parents_of_targets.remove(&id) {
                let siblings = self.targets.entry(parent).or_default();
                siblings.retain(|target| target.instance_id_unchecked() != id);
                if siblings.is_empty() {
                    self.targets.remove(&parent);
                }
                retargeted.insert(parent);
            }
        }
        let mut stale = FxHashSet::default();
        for node in inbox.added.into_iter().filter_map(in_tree) {
            let id = node.instance_id();
            if !self.root.is_ancestor_of(&node) {
                continue;
            }
            let parent = node.get_parent().map_or(id, |parent| parent.instance_id());
            match node.try_cast::<OutlineTarget3D>() {
                Ok(target) => {
                    self.targets.entry(parent).or_default().push(target);
                    self.parents_of_targets.insert(id, parent);
                    retargeted.insert(parent);
                }
                Err(node) => {
                    let targets = SmallVec::new();
                    let geometry = Geometry::new(node.cast(), &self.world);
                    self.entries.insert(id, Entry { geometry, targets });
                    stale.insert(id);
                }
            }
        }
        for (parent, siblings) in self.targets.iter_mut().filter(|(_, all)| all.len() > 1) {
            let index =
                |target: &Gd<OutlineTarget3D>| target.get_index_ex().include_internal(true).done();
            if !siblings.is_sorted_by_key(index) {
                siblings.sort_by_key(index);
                retargeted.insert(*parent);
            }
        }
        for parent in retargeted.into_iter().filter_map(in_tree) {
            visit(&parent, &mut |node| {
                stale.insert(node.instance_id());
            });
        }
        for id in stale {
            if let Some(entry) = self.entries.get_mut(&id) {
                let lineage = std::iter::successors(in_tree(id), |node| node.get_parent());
                let targets = lineage.filter_map(|node| self.targets.get(&node.instance_id()));
                entry.targets = targets.flatten().cloned().collect();
            }
        }
    }
}

fn in_tree(id: InstanceId) -> Option<Gd<Node>> {
    Gd::<Node>::try_from_instance_id(id)
        .ok()
        .filter(|node| node.is_inside_tree())
}

fn matters(node: &Gd<Node>) -> bool {
    is_geometry(node) || node.clone().try_cast::<OutlineTarget3D>().is_ok()
}

pub fn is_geometry(node: &Gd<Node>) -> bool {
    (node.clone().try_cast::<GeometryInstance3D>())
        .map_or_else(|node| node.try_cast::<GridMap>().is_ok(), |_| true)
}

/// Whether `node` or anything under it is geometry.
pub fn has_geometry(node: &Gd<Node>) -> bool {
    let is_merged = |shape: Gd<CsgShape3D>| !shape.is_root_shape();
    (is_geometry(node) && !node.clone().try_cast().is_ok_and(is_merged))
        || children(node)
            .iter_shared()
            .any(|child| has_geometry(&child))
}

fn children(node: &Gd<Node>) -> Array<Gd<Node>> {
    node.get_children_ex().include_internal(true).done()
}

fn visit(node: &Gd<Node>, each: &mut impl FnMut(&Gd<Node>)) {
    each(node);
    for child in children(node).iter_shared() {
        visit(&child, each);
    }
}
