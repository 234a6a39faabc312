//! Which nodes enter and leave the tree, and whether any is renamed.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, PoisonError};

use godot::prelude::*;
use rustc_hash::FxHashSet;

use crate::engine::connection::Connection;
use crate::engine::exclusion::GroupWatch;

/// A node that was moved is in both sets.
#[derive(Default)]
pub struct Changes {
    pub added: FxHashSet<InstanceId>,
    pub removed: FxHashSet<InstanceId>,
    /// A node was renamed, or has joined or left a group that some node excludes.
    pub may_exclude_others: bool,
}

pub struct TreeWatch {
    pending: Arc<Mutex<Changes>>,
    tree: Gd<SceneTree>,
    groups: RefCell<GroupWatch>,
    _connections: [Connection; 3],
}

impl TreeWatch {
    pub fn new(tree: &Gd<SceneTree>) -> Self {
        let pending = Arc::<Mutex<Changes>>::default();
        let listen = |signal, note: fn(&mut Changes, InstanceId)| {
            let pending = pending.clone();
            Connection::new(tree, signal, move |arguments| {
                if let Some(id) = arguments[0].object_id_unchecked() {
                    note(
                        &mut pending.lock().unwrap_or_else(PoisonError::into_inner),
                        id,
                    );
                }
            })
        };
        let connections = [
            listen("node_added", |changes, id| {
                changes.added.insert(id);
            }),
            // Nodes that come and go leave no trace, however long no frame is drawn.
            listen("node_removed", |changes, id| {
                if !changes.added.remove(&id) {
                    changes.removed.insert(id);
                }
            }),
            listen("node_renamed", |changes, _| {
                changes.may_exclude_others = true
            }),
        ];
        Self {
            pending,
            tree: tree.clone(),
            groups: RefCell::default(),
            _connections: connections,
        }
    }

    /// The changes since the last call.
    pub fn take(&self) -> Changes {
        let mut changes: Changes =
            std::mem::take(&mut self.pending.lock().unwrap_or_else(PoisonError::into_inner));
        changes.may_exclude_others |= !self.groups.borrow_mut().take(&self.tree).is_empty();
        changes
    }
}

/// The nodes of one class in the tree. It is searched for them when they are first wanted.
pub struct NodesOf<T: Inherits<Node>>(Option<Vec<Gd<T>>>);

impl<T: Inherits<Node>> Default for NodesOf<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Inherits<Node>> NodesOf<T> {
    pub fn update(&mut self, changes: &Changes) {
        if let Some(nodes) = &mut self.0 {
            nodes.retain(|node| {
                let id = node.instance_id_unchecked();
                node.is_instance_valid()
                    && !changes.removed.contains(&id)
                    && !changes.added.contains(&id)
            });
            nodes.extend(changes.added.iter().copied().filter_map(in_tree));
        }
    }

    /// The nodes at or under `root`, and any that have entered the tree since the first call.
    pub fn get(&mut self, root: &Gd<Node>) -> impl Iterator<Item = &Gd<T>> + use<'_, T> {
        let nodes = self.0.get_or_insert_with(|| at_or_under(root).collect());
        (nodes.iter())
            .filter(|node| node.is_instance_valid() && node.upcast_ref::<Node>().is_inside_tree())
    }
}

/// The nodes of a class, internal ones too. Godot's own search is several times faster than a walk.
pub fn at_or_under<T: Inherits<Node>>(root: &Gd<Node>) -> impl Iterator<Item = Gd<T>> + use<T> {
    let class = T::class_id().to_gstring();
    let found = root.find_children_ex("").type_(&class).owned(false).done();
    let all = [root.clone()].into_iter().chain(found.iter_shared());
    let ids: Vec<_> = all.map(|node| node.instance_id_unchecked()).collect();
    // The caller may run a script between two of them.
    (ids.into_iter()).filter_map(|id| Gd::try_from_instance_id(id).ok())
}

pub fn in_tree<T: Inherits<Node>>(id: InstanceId) -> Option<Gd<T>> {
    let node = Gd::<T>::try_from_instance_id(id).ok()?;
    node.upcast_ref::<Node>().is_inside_tree().then_some(node)
}

/// The node and its ancestors, nearest first.
pub fn at_or_above(node: Gd<impl Inherits<Node>>) -> impl Iterator<Item = Gd<Node>> {
    std::iter::successors(Some(node.upcast()), |node: &Gd<Node>| node.get_parent())
}

/// The ids of [`at_or_above`].
pub fn lineage(node: Gd<Node>) -> impl Iterator<Item = InstanceId> {
    at_or_above(node).map(|node| node.instance_id_unchecked())
}
