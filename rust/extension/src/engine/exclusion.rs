//! The nodes that an outlining node leaves out: its `exclude` and its `exclude_group`.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use godot::prelude::*;
use rustc_hash::FxHashMap;

/// The groups that some [`Exclusion`] names.
static GROUPS: Mutex<Vec<Weak<str>>> = Mutex::new(Vec::new());

fn groups() -> MutexGuard<'static, Vec<Weak<str>>> {
    let mut groups = GROUPS.lock().unwrap_or_else(PoisonError::into_inner);
    groups.retain(|group| group.strong_count() > 0);
    groups
}

/// Any thread can hold one. Its paths are followed at each reading, since nodes come, go and are
/// renamed.
#[derive(Clone, Default, PartialEq)]
pub struct Exclusion {
    pub paths: Arc<[String]>,
    group: Option<Arc<str>>,
}

impl Exclusion {
    /// An empty name is no group.
    pub fn set_group(&mut self, name: &StringName) {
        let (name, mut groups) = (name.to_string(), groups());
        let known = (groups.iter().filter_map(Weak::upgrade)).find(|it| **it == *name);
        self.group = (!name.is_empty()).then(|| {
            known.unwrap_or_else(|| {
                let group = Arc::from(name);
                groups.push(Arc::downgrade(&group));
                group
            })
        });
    }

    pub fn is_empty(&self) -> bool {
        self.paths.is_empty() && self.group.is_none()
    }

    /// Tells whether it names a node itself. Its paths start at `owner`.
    pub fn names(&self, owner: InstanceId) -> impl Fn(InstanceId) -> bool + use<> {
        let node_of = |id| Gd::<Node>::try_from_instance_id(id).ok();
        let follow = |path: &String| Some(node_of(owner)?.get_node_or_null(path)?.instance_id());
        let named: Vec<_> = self.paths.iter().filter_map(follow).collect();
        let group = self.group.as_deref().map(StringName::from);
        move |node| {
            let is_member = |group| node_of(node).is_some_and(|it| it.is_in_group(group));
            named.contains(&node) || group.as_ref().is_some_and(is_member)
        }
    }
}

/// Notices nodes that join or leave an excluded group, of which Godot gives no signal.
#[derive(Default)]
pub struct GroupWatch {
    /// Each group's members when they were last listed, and a hash of that list.
    members: FxHashMap<String, (u32, Vec<InstanceId>)>,
}

impl GroupWatch {
    /// The nodes that have joined or left since the last call.
    pub fn take(&mut self, tree: &Gd<SceneTree>) -> Vec<InstanceId> {
        let names: Vec<_> = groups().iter().filter_map(Weak::upgrade).collect();
        (self.members).retain(|name, _| names.iter().any(|it| **it == **name));
        let mut changed = Vec::new();
        for name in names {
            let nodes = tree.get_nodes_in_group(&*name);
            let (hash, old) = self.members.entry(name.to_string()).or_default();
            if std::mem::replace(hash, nodes.hash_u32()) != *hash || old.len() != nodes.len() {
                let mut new: Vec<_> = nodes.iter_shared().map(|it| it.instance_id()).collect();
                new.sort_unstable();
                for (these, others) in [(&new, &*old), (&*old, &new)] {
                    changed.extend(these.iter().filter(|it| others.binary_search(it).is_err()));
                }
                *old = new;
            }
        }
        changed
    }
}
