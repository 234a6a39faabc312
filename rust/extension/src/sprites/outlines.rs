//! Every 2D target's figures, and the work of a frame.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::{CanvasItem, Engine};
use godot::prelude::*;
use keyline_core::sprites::share_layers;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::draw::layers::{CAPTURE_LAYERS, PrivateLayers};
use super::figure::{Figure, Shared, Visit};
use super::inbox::{self, Changes, Request};
use super::look::Look;
use super::read::scope::{Exclude, Scope};
use super::stage::Stages;
use crate::engine::connection::{Connection, closure};
use crate::engine::exclusion::{Exclusion, GroupWatch};
use crate::engine::frame::{self, BeforeDraw, Phase};
use crate::engine::singleton::Singleton;
use crate::scene3d::tree::lineage;

/// How many sleeping figures of a canvas are looked for in the views in each frame. Godot reports
/// the others, but only after it has drawn them once.
const SWEEP: usize = 128;

const TOO_MANY: &str = "OutlineTarget2D: more than 11 changing characters overlap that have polygons, \
    labels or `_draw`. Their lines keep up with their places, but take turns to follow their shapes.";

thread_local! {
    static OUTLINES: Singleton<Outlines> = const { Singleton::new() };
}

/// It lasts for as long as any target is in the tree.
pub struct Outlines {
    _before_draw: BeforeDraw,
}

impl Outlines {
    pub fn shared() -> Rc<Self> {
        let make = || {
            inbox::clear();
            let state = RefCell::new(State::default());
            // A texture's script may force a frame in the midst of this one.
            let update = move || drop(state.try_borrow_mut().map(|mut state| state.update()));
            Self {
                _before_draw: BeforeDraw::new(Phase::Scene, update),
            }
        };
        OUTLINES.with(|it| it.get_or_make(make))
    }
}

struct Target {
    request: Request,
    _style_changed: Option<Connection>,
}

/// A node that has targets that are on.
#[derive(Default)]
struct Parent {
    targets: SmallVec<[InstanceId; 1]>,
    /// The first of them among its children.
    chosen: Option<InstanceId>,
    /// The roots of its figures.
    roots: Vec<InstanceId>,
    /// By the nodes whose children decide what its figures are.
    order_changed: FxHashMap<InstanceId, Connection>,
}

#[derive(Default)]
struct State {
    targets: FxHashMap<InstanceId, Target>,
    parents: FxHashMap<InstanceId, Parent>,
    /// By root, with the parent that it belongs to.
    figures: FxHashMap<InstanceId, (InstanceId, Figure)>,
    awake: FxHashSet<InstanceId>,
    stages: Stages,
    shared: Shared,
    layers: PrivateLayers,
    /// Held once any target has an `exclude`.
    node_renamed: Option<Connection>,
    groups: GroupWatch,
    has_warned: bool,
}

impl State {
    fn update(&mut self) {
        let tree = Engine::singleton().get_main_loop();
        let Some(tree) = tree.and_then(|it| it.try_cast::<SceneTree>().ok()) else {
            return;
        };
        let mut changes = inbox::take();
        changes.renamed.extend(self.groups.take(&tree));
        self.take(changes);
        self.stages.begin(&tree);
        self.shared.shaders.begin_frame();
        self.wake_those_in_view();

        let mut waiting = Vec::new();
        let is_claimed = |node| self.parents.contains_key(&node);
        self.awake.retain(|root| {
            let Some((_, figure)) = self.figures.get_mut(root) else {
                return false;
            };
            match figure.visit(&mut self.stages, &mut self.shared, &is_claimed) {
                Visit::Asleep => return false,
                Visit::Done => {}
                Visit::Claims(claim) => waiting.push((*root, claim)),
            }
            true
        });

        let claims: Vec<_> = waiting.iter().map(|(_, claim)| *claim).collect();
        let layers = share_layers(&claims, CAPTURE_LAYERS);
        let mut is_behind = false;
        for ((root, _), layer) in waiting.iter().zip(layers) {
            if let Some((_, figure)) = self.figures.get_mut(root)
                && figure.capture(layer, &mut self.stages, &mut self.layers)
            {
                is_behind = true;
            }
        }
        if is_behind {
            // Godot forgets a request for a frame that is made just before one.
            closure("request", |_| frame::request()).call_deferred(&[]);
            if !std::mem::replace(&mut self.has_warned, true) {
                godot_warn!("{TOO_MANY}");
            }
        }
        self.stages.finish(&mut self.layers);
        self.layers.apply();
    }

    fn wake_those_in_view(&mut self) {
        for stage in self.stages.iter_mut() {
            let count = if stage.has_jumped() {
                usize::MAX
            } else {
                SWEEP
            };
            let sleepers = stage.next_sleepers(count);
            // One is read anew, in case a part of it has wandered off alone.
            self.awake.extend(stage.next_to_reread());
            let is_near = |root: &InstanceId| {
                (self.figures.get(root)).is_some_and(|(_, figure)| figure.is_near(stage))
            };
            self.awake.extend(sleepers.into_iter().filter(is_near));
        }
    }

    fn take(&mut self, changes: Changes) {
        let Changes {
            requests,
            mut restyled,
            mut regrouped,
            renamed,
            woken,
        } = changes;
        self.awake.extend(woken);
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
            parent.chosen = None;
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
        let target = parent.chosen.and_then(|it| self.targets.get(&it));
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
            if let Some((_, figure)) = self.figures.get_mut(&node) {
                figure.forget_parts();
                self.awake.insert(node);
            }
            if self.parents.contains_key(&node) {
                return Some(node);
            }
        }
        None
    }

    /// Gives a parent the figures that its first target asks for.
    fn regroup(&mut self, id: InstanceId) {
        let Some(mut parent) = self.parents.remove(&id) else {
            return;
        };
        let index = |it: &Gd<Node>| it.get_index_ex().include_internal(true).done();
        let first = parent
            .targets
            .iter()
            .copied()
            .filter_map(node_of)
            .min_by_key(index);
        let node = node_of(id).and_then(|it| it.try_cast::<CanvasItem>().ok());
        let mut old: FxHashSet<_> = parent.roots.drain(..).collect();
        if let Some((target, node)) = first.zip(node) {
            let request = &self.targets[&target.instance_id()].request;
            let is_same = parent.chosen.replace(target.instance_id()) == parent.chosen;
            let exclude = Exclude {
                target: target.instance_id(),
                nodes: request.exclude.clone(),
            };
            if !exclude.nodes.paths.is_empty() && self.node_renamed.is_none() {
                self.node_renamed = target.get_tree_or_null().map(|it| hear_renames(&it));
            }
            let look = Look::new(request);
            let is_claimed = |node| {
                self.parents
                    .get(&node)
                    .is_some_and(|it| !it.targets.is_empty())
            };
            // The tile path knows nothing of a layer's children.
            let splits = request.splits || node.is_class("TileMapLayer");
            let (scopes, mut folders) = Scope::all(&node, splits, &exclude, &is_claimed);
            for scope in scopes {
                let root = scope.root.instance_id();
                parent.roots.push(root);
                old.remove(&root);
                let known = self.figures.get(&root);
                if !(is_same
                    && known.is_some_and(|(owner, it)| *owner == id && it.has_scope(&scope)))
                {
                    self.figures.remove(&root);
                    self.figures
                        .insert(root, (id, Figure::new(scope, look.clone())));
                    self.awake.insert(root);
                }
            }
            if folders.is_empty() && parent.targets.len() > 1 {
                folders.push(node.upcast());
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

    fn restyle(&mut self, id: InstanceId) {
        let Some(Target { request, .. }) = self.targets.get(&id) else {
            return;
        };
        let look = Look::new(request);
        let parent = self
            .parents
            .get(&request.parent)
            .filter(|it| it.chosen == Some(id));
        for root in parent.iter().flat_map(|it| &it.roots) {
            if let Some((_, figure)) = self.figures.get_mut(root)
                && figure.restyle(look.clone())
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
fn grouping(request: &Request) -> (InstanceId, bool, &Exclusion) {
    (request.parent, request.splits, &request.exclude)
}

/// The nodes above one, nearest first.
fn above(node: InstanceId) -> impl Iterator<Item = InstanceId> {
    node_of(node).into_iter().flat_map(lineage).skip(1)
}

fn node_of(id: InstanceId) -> Option<Gd<Node>> {
    Gd::try_from_instance_id(id).ok()
}
