//! Turns what targets ask for into figures.

use std::cmp::Reverse;
use std::rc::Rc;

use godot::classes::CanvasItem;
use godot::classes::node::InternalMode;
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::figure::Figure;
use super::inbox::{self, Changes};
use super::read::scope::Scope;
use super::settings::{Request, Settings};
use crate::engine::connection::Connection;
use crate::engine::exclusion::Exclusion;
use crate::scene3d::tree::lineage;

struct Target {
    request: Request,
    _style_changed: Option<Connection>,
}

/// The root of one silhouette for all under a node that is no canvas item. It is an internal child, so
/// it is neither saved nor listed, and comes after the art.
struct Anchor(Gd<Node2D>);

impl Anchor {
    fn under(parent: &mut Gd<Node>) -> Self {
        let node = Node2D::new_alloc();
        parent
            .add_child_ex(&node)
            .internal(InternalMode::BACK)
            .done();
        Self(node)
    }
}

impl Drop for Anchor {
    fn drop(&mut self) {
        if self.0.is_instance_valid() {
            self.0.queue_free();
        }
    }
}

/// A node that has targets that are on.
#[derive(Default)]
struct Parent {
    /// After a regrouping, the winner comes first.
    targets: SmallVec<[InstanceId; 1]>,
    /// The roots of its figures.
    roots: Vec<InstanceId>,
    anchor: Option<Anchor>,
    /// By the nodes whose children decide what its figures are.
    order_changed: FxHashMap<InstanceId, Connection>,
}

#[derive(Default)]
pub struct Targets {
    targets: FxHashMap<InstanceId, Target>,
    /// By root, with the parent that it belongs to.
    figures: FxHashMap<InstanceId, (InstanceId, Figure)>,
    parents: FxHashMap<InstanceId, Parent>,
    awake: FxHashSet<InstanceId>,
    /// Held once any target has an `exclude`.
    node_renamed: Option<Connection>,
}

impl Targets {
    pub fn figure(&mut self, root: InstanceId) -> Option<&mut Figure> {
        self.figures.get_mut(&root).map(|(_, figure)| figure)
    }

    pub fn wake(&mut self, roots: impl Iterator<Item = InstanceId>) {
        self.awake.extend(roots);
    }

    /// Calls `visit` for each figure that is awake, with a test of whether a node has a target. It returns
    /// whether the figure stays awake.
    pub fn visit(
        &mut self,
        mut visit: impl FnMut(&mut Figure, &dyn Fn(InstanceId) -> bool) -> bool,
    ) {
        let is_claimed = |node| self.parents.contains_key(&node);
        (self.awake).retain(|root| {
            self.figures
                .get_mut(root)
                .is_some_and(|(_, figure)| visit(figure, &is_claimed))
        });
    }

    pub fn take(&mut self, changes: Changes) {
        let Changes {
            requests,
            mut restyled,
            mut regrouped,
            renamed,
            woken,
            sighted,
            ..
        } = changes;
        sighted
            .iter()
            .for_each(|root| self.figure(*root).into_iter().for_each(Figure::sight));
        self.awake.extend(woken.into_iter().chain(sighted));
        for (id, request) in requests {
            let old = self.targets.remove(&id);
            let (before, after) = (old.as_ref().map(|it| &it.request), request.as_ref());
            if before.map(grouping) != after.map(grouping) {
                regrouped.extend([before, after].into_iter().flatten().map(|it| it.parent));
                self.move_target(
                    id,
                    before.map(|it| it.parent),
                    after.map(|it| it.parent),
                    &mut regrouped,
                );
            }
            if let Some(request) = request {
                restyled.insert(id);
                self.targets.insert(id, Target::new(id, request, old));
            }
        }
        for node in renamed {
            self.follow_rename(node, &mut regrouped);
        }
        for parent in regrouped {
            self.regroup(parent);
        }
        for id in restyled {
            self.restyle(id);
            if let Some(target) = self.targets.get_mut(&id) {
                target.request.is_late = false;
            }
        }
    }

    fn move_target(
        &mut self,
        id: InstanceId,
        from: Option<InstanceId>,
        to: Option<InstanceId>,
        regrouped: &mut FxHashSet<InstanceId>,
    ) {
        if let Some(parent) = from.and_then(|it| self.parents.get_mut(&it)) {
            parent.targets.retain(|it| *it != id);
        }
        if let Some(to) = to {
            self.parents.entry(to).or_default().targets.push(id);
        }
        for node in [from, to].into_iter().flatten() {
            regrouped.extend(self.reread_above(node));
        }
    }

    fn follow_rename(&mut self, node: InstanceId, regrouped: &mut FxHashSet<InstanceId>) {
        let Some(parent) = above(node).find_map(|it| self.parents.get(&it)) else {
            return;
        };
        let target = parent.targets.first().and_then(|it| self.targets.get(it));
        if target.is_some_and(|it| !it.request.exclude.is_empty()) {
            let is_root = above(node)
                .take(1)
                .any(|it| parent.order_changed.contains_key(&it));
            regrouped.extend(self.reread_above(node).filter(|_| is_root));
        }
    }

    /// For a node that the nearest target above it may have gained or lost. Returns that one's parent.
    fn reread_above(&mut self, node: InstanceId) -> Option<InstanceId> {
        for node in above(node) {
            let anchor = self.parents.get(&node).and_then(|it| it.anchor.as_ref());
            let root = anchor.map_or(node, |it| it.0.instance_id_unchecked());
            if let Some((_, figure)) = self.figures.get_mut(&root) {
                figure.forget_parts();
                self.awake.insert(root);
            }
            if self.parents.contains_key(&node) {
                return Some(node);
            }
        }
        None
    }

    /// Gives a parent the figures that its winning target asks for.
    fn regroup(&mut self, id: InstanceId) {
        let Some(mut parent) = self.parents.remove(&id) else {
            return;
        };
        let index = |it: Gd<Node>| it.get_index_ex().include_internal(true).done();
        (parent.targets).sort_by_cached_key(|it| {
            (
                Reverse(self.targets[it].request.priority),
                node_of(*it).map(index),
            )
        });
        let mut old: FxHashSet<_> = parent.roots.drain(..).collect();
        if let Some((&target, mut node)) = parent.targets.first().zip(node_of(id)) {
            let request = &self.targets[&target].request;
            if !request.exclude.paths.is_empty() && self.node_renamed.is_none() {
                self.node_renamed = node.get_tree_or_null().map(|it| hear_renames(&it));
            }
            let settings = self.settings_of(&parent);
            let is_claimed = |node| {
                self.parents
                    .get(&node)
                    .is_some_and(|it| !it.targets.is_empty())
            };
            // The tile path knows nothing of a layer's children.
            let splits = request.splits || node.is_class("TileMapLayer");
            parent
                .anchor
                .take_if(|it| splits || !it.0.is_instance_valid());
            let root = (!splits).then(|| {
                let own = node.clone().try_cast::<CanvasItem>();
                own.unwrap_or_else(|_| {
                    parent
                        .anchor
                        .get_or_insert_with(|| Anchor::under(&mut node))
                        .0
                        .clone()
                        .upcast()
                })
            });
            let (scopes, mut folders) =
                Scope::all((target, &request.exclude), &node, root, &is_claimed);
            for scope in scopes {
                let root = scope.root.instance_id();
                parent.roots.push(root);
                old.remove(&root);
                match self
                    .figures
                    .get_mut(&root)
                    .filter(|(owner, it)| *owner == id && it.has_scope(&scope))
                {
                    Some((_, figure)) => _ = figure.restyle(target, settings.clone()),
                    None => {
                        self.figures.remove(&root);
                        self.figures.insert(
                            root,
                            (
                                id,
                                Figure::new(scope, (target, request.is_late), settings.clone()),
                            ),
                        );
                    }
                }
                self.awake.insert(root);
            }
            if folders.is_empty() && (parent.targets.len() > 1 || parent.anchor.is_some()) {
                folders.push(node);
            }
            parent.listen(id, &folders);
            self.parents.insert(id, parent);
        }
        for root in old {
            if self
                .figures
                .get(&root)
                .is_some_and(|(owner, _)| *owner == id)
            {
                self.figures.remove(&root);
            }
        }
    }

    fn settings_of(&self, parent: &Parent) -> Rc<Settings> {
        let requests: SmallVec<[_; 2]> = parent
            .targets
            .iter()
            .map(|it| &self.targets[it].request)
            .collect();
        Rc::new(Settings::new(&requests))
    }

    fn restyle(&mut self, id: InstanceId) {
        let Some(parent) = self
            .targets
            .get(&id)
            .and_then(|it| self.parents.get(&it.request.parent))
        else {
            return;
        };
        let settings = self.settings_of(parent);
        for root in &parent.roots {
            if let Some((_, figure)) = self.figures.get_mut(root)
                && figure.restyle(parent.targets[0], settings.clone())
            {
                self.awake.insert(*root);
            }
        }
    }
}

impl Parent {
    /// Has it regrouped when the children of any of `folders` change.
    fn listen(&mut self, id: InstanceId, folders: &[Gd<Node>]) {
        let mut old = std::mem::take(&mut self.order_changed);
        for folder in folders {
            let note = move |_: &[&Variant]| inbox::note(|changes| changes.regrouped.insert(id));
            let connection = (old.remove(&folder.instance_id()))
                .unwrap_or_else(|| Connection::new(folder, "child_order_changed", note));
            self.order_changed.insert(folder.instance_id(), connection);
        }
    }
}

impl Target {
    fn new(id: InstanceId, request: Request, old: Option<Self>) -> Self {
        let style = |request: &Request| request.look.resource();
        let kept = old.filter(|old| style(&old.request) == style(&request));
        let listen = || {
            let style = Gd::<Object>::try_from_instance_id(style(&request)?).ok()?;
            let note = move |_: &[&Variant]| inbox::note(|changes| changes.restyled.insert(id));
            Some(Connection::new(&style, "changed", note))
        };
        Self {
            _style_changed: kept.map_or_else(listen, |old| old._style_changed),
            request,
        }
    }
}

fn hear_renames(tree: &Gd<SceneTree>) -> Connection {
    Connection::new(tree, "node_renamed", |arguments| {
        if let Some(node) = arguments[0].object_id_unchecked() {
            inbox::note(|changes| changes.renamed.insert(node));
        }
    })
}

/// What decides which nodes a request takes in.
fn grouping(request: &Request) -> (InstanceId, i64, bool, &Exclusion) {
    (
        request.parent,
        request.priority,
        request.splits,
        &request.exclude,
    )
}

/// The nodes above one, nearest first.
fn above(node: InstanceId) -> impl Iterator<Item = InstanceId> {
    node_of(node).into_iter().flat_map(lineage).skip(1)
}

fn node_of(id: InstanceId) -> Option<Gd<Node>> {
    Gd::try_from_instance_id(id).ok()
}
