//! Everything that the overlays of a tree draw.
//!
//! While they have few nodes between them, each is followed in every frame, for any camera. Past
//! that only the nodes in view have stand-ins, so that the rest cost neither us nor the engine.

use godot::classes::{Engine, GeometryInstance3D, GridMap};
use godot::prelude::*;
use keyline_core::scene3d::lens::Frustum;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::cache::Conversion;
use super::jobs::Jobs;
use super::original::Original;
use super::passes::{Appearance, Passes};
use super::reveal::{Reveal, is_mostly_over};
use super::shaped::Shaping;
use super::source::Source;
use super::wired_node::{Common, Setting, Wires};
use crate::engine::property::recheck;
use crate::engine::warning::Warning;
use crate::scene3d::camera::nodes_in;
use crate::scene3d::nodes::{Purpose, Reader};
use crate::scene3d::tree::{TreeWatch, at_or_under, in_tree, lineage};
use crate::scene3d::views::Views;

/// Up to this many nodes are followed wherever they are.
const FEW: usize = 64;

pub const GRID_STAYS: &str = "A GridMap keeps its own look under the wires, since Godot has no way \
    to hide that alone. Set style to Overlay and reveal to 1, or move the GridMap out from under this node's parent.";

/// An overlay that is on.
struct Overlay {
    parent: InstanceId,
    passes: Passes,
    members: FxHashSet<InstanceId>,
    /// The members that were mostly over its cut in the last frame.
    unbuilt: FxHashSet<InstanceId>,
    grids: usize,
    grid_warning: Warning,
}

impl Overlay {
    fn overrules_style(&self) -> bool {
        self.grids > 0 && (self.passes.plan.replacement().is_some() || self.passes.cut.is_some())
    }
}

/// A node under one or more overlays.
struct Member {
    wires: SmallVec<[(InstanceId, Wires); 1]>,
    original: Original,
    source: Source,
    scenario: Rid,
}

/// The fields are in the order that they must be freed.
pub struct Drawing {
    members: FxHashMap<InstanceId, Member>,
    overlays: FxHashMap<InstanceId, Overlay>,
    by_parent: FxHashMap<InstanceId, SmallVec<[InstanceId; 1]>>,
    /// The members to follow though no view lists them: new ones, and those that have stand-ins.
    due: FxHashSet<InstanceId>,
    grids: FxHashSet<InstanceId>,
    /// The scenarios that members may be in.
    worlds: FxHashSet<Rid>,
    /// Those of the last frame.
    views: Views,
    /// The overlays whose `reveal` is below 1.
    reveals: FxHashMap<InstanceId, Reveal>,
    /// The overlays whose warnings may have changed.
    touched: FxHashSet<InstanceId>,
    /// The overlays that are to signal, once they wait for no more meshes.
    unwrapped: FxHashSet<InstanceId>,
    pub common: Common,
    reader: Reader,
    watch: TreeWatch,
    tree: Gd<SceneTree>,
}

impl Drawing {
    pub fn new(tree: Gd<SceneTree>) -> Self {
        Self {
            members: FxHashMap::default(),
            overlays: FxHashMap::default(),
            by_parent: FxHashMap::default(),
            due: FxHashSet::default(),
            grids: FxHashSet::default(),
            worlds: FxHashSet::default(),
            views: Views::default(),
            reveals: FxHashMap::default(),
            touched: FxHashSet::default(),
            unwrapped: FxHashSet::default(),
            common: Common {
                kept: Vec::new(),
                jobs: Jobs::new(tree.clone()),
                shaping: Shaping::default(),
                current: FxHashMap::default(),
            },
            reader: Reader::new(Purpose::Copy),
            watch: TreeWatch::new(&tree),
            tree,
        }
    }

    /// Turns an overlay on, or changes its look.
    pub fn show(&mut self, id: InstanceId, parent: &Gd<Node>, appearance: Appearance) {
        self.restyle(id, parent, appearance);
        let was_revealing = self.reveals.remove(&id).is_some();
        self.reveals
            .extend(appearance.reveal.map(|reveal| (id, reveal)));
        if was_revealing != appearance.reveal.is_some() {
            self.touched.insert(id);
            self.due.extend(&self.overlays[&id].members);
        }
    }

    fn restyle(&mut self, id: InstanceId, parent: &Gd<Node>, appearance: Appearance) {
        let is_alike = |it: &&mut Overlay| {
            it.parent == parent.instance_id() && it.passes.plan.suits(appearance.plan)
        };
        if let Some(overlay) = self.overlays.get_mut(&id).filter(is_alike) {
            if overlay.passes.plan != appearance.plan {
                self.due.extend(&overlay.members);
            }
            return overlay.passes.set_appearance(appearance);
        }
        let kept = self.hide(id);
        self.common.kept.extend(kept);
        self.by_parent
            .entry(parent.instance_id())
            .or_default()
            .push(id);
        let overlay = Overlay {
            parent: parent.instance_id(),
            passes: Passes::new(appearance),
            members: FxHashSet::default(),
            unbuilt: FxHashSet::default(),
            grids: 0,
            grid_warning: Warning::default(),
        };
        self.overlays.insert(id, overlay);
        self.touched.insert(id);
        let instances = at_or_under::<GeometryInstance3D>(parent).map(Gd::upcast);
        for node in instances.chain(at_or_under::<GridMap>(parent).map(Gd::upcast)) {
            self.join(node, id);
        }
    }

    /// Turns an overlay off. While the result is held, turning it on again converts nothing.
    pub fn hide(&mut self, id: InstanceId) -> Vec<Conversion> {
        let Some(overlay) = self.overlays.remove(&id) else {
            return Vec::new();
        };
        self.reveals.remove(&id);
        let siblings = self.by_parent.entry(overlay.parent).or_default();
        siblings.retain(|sibling| *sibling != id);
        if siblings.is_empty() {
            self.by_parent.remove(&overlay.parent);
        }
        self.touched.insert(id);
        let mut kept = Vec::new();
        for node in &overlay.members {
            let Some(member) = self.members.get_mut(node) else {
                continue;
            };
            if let Some(index) = member.wires.iter().position(|(overlay, _)| *overlay == id) {
                kept.extend(member.wires.remove(index).1.conversions().cloned());
            }
            if member.wires.is_empty() {
                self.leave(*node);
            } else {
                member.wires.iter_mut().for_each(|(_, it)| it.unsettle());
                self.due.insert(*node);
            }
        }
        kept
    }

    /// Has an overlay's meshes unwrapped again.
    pub fn refresh(&mut self, id: InstanceId) {
        self.wires_of(id)
            .flat_map(Wires::conversions)
            .for_each(Conversion::void);
    }

    /// Why an overlay does not draw all that it should.
    pub fn problems(&self, id: InstanceId) -> Vec<GString> {
        let overruled = self.overlays.get(&id).is_some_and(Overlay::overrules_style);
        let errors = self.wires_of(id).flat_map(Wires::errors).cloned();
        errors.chain(overruled.then(|| GRID_STAYS.into())).collect()
    }

    fn wires_of(&self, id: InstanceId) -> impl Iterator<Item = &Wires> {
        let nodes = self
            .overlays
            .get(&id)
            .into_iter()
            .flat_map(|overlay| &overlay.members);
        let all = nodes
            .filter_map(|node| self.members.get(node))
            .flat_map(|member| &member.wires);
        all.filter_map(move |(overlay, wires)| (*overlay == id).then_some(wires))
    }

    fn join(&mut self, node: Gd<Node>, id: InstanceId) {
        let node_id = node.instance_id();
        if !self.members.contains_key(&node_id) {
            let Some(source) = Source::of(node) else {
                return;
            };
            self.grids.extend(source.is_grid().then_some(node_id));
            let (wires, scenario) = (SmallVec::new(), Rid::Invalid);
            self.members.insert(
                node_id,
                Member {
                    wires,
                    original: Original::default(),
                    source,
                    scenario,
                },
            );
        }
        if let Some((overlay, member)) = self
            .overlays
            .get_mut(&id)
            .zip(self.members.get_mut(&node_id))
            && overlay.members.insert(node_id)
        {
            overlay.grids += usize::from(member.source.is_grid());
            member.wires.push((id, Wires::default()));
            self.due.insert(node_id);
            self.touched.insert(id);
        }
    }

    fn leave(&mut self, node: InstanceId) {
        let Some(member) = self.members.remove(&node) else {
            return;
        };
        self.due.remove(&node);
        self.grids.remove(&node);
        for (id, wires) in &member.wires {
            self.common.kept.extend(wires.conversions().cloned());
            if let Some(overlay) = self.overlays.get_mut(id) {
                overlay.members.remove(&node);
                overlay.grids -= usize::from(member.source.is_grid());
                self.touched.insert(*id);
            }
        }
    }

    /// Brings all wires up to date, for the frame that is about to be drawn.
    pub fn update(&mut self) {
        self.common.jobs.collect();
        let changes = self.watch.take();
        changes.removed.iter().for_each(|node| self.leave(*node));
        for node in changes
            .added
            .into_iter()
            .filter(|_| !self.overlays.is_empty())
            .collect::<Vec<_>>()
        {
            let Some(node) = in_tree::<Node3D>(node).map(Gd::upcast::<Node>) else {
                continue;
            };
            let above = lineage(node.clone()).filter_map(|ancestor| self.by_parent.get(&ancestor));
            let above: SmallVec<[_; 4]> = above.flatten().copied().collect();
            let member = self.members.get(&node.instance_id());
            if member.is_some_and(|member| member.wires.iter().any(|(id, _)| !above.contains(id))) {
                self.leave(node.instance_id());
            }
            above.into_iter().for_each(|id| self.join(node.clone(), id));
        }

        self.place_cuts();
        let is_few = self.members.len() <= FEW;
        let views = match is_few && self.grids.is_empty() {
            true => Views::default(),
            false => Views::new(&self.tree),
        };
        if views.has_new_world(&self.views) {
            for (node, member) in &mut self.members {
                member.scenario = Rid::Invalid;
                self.due.insert(*node);
            }
        }
        for node in &self.due {
            let Some(member) = self.members.get_mut(node) else {
                continue;
            };
            member.original.keep_hidden();
            // New members tell which worlds there are.
            if member.scenario.is_invalid() {
                member.scenario = member.source.scenario().unwrap_or(Rid::Invalid);
                self.worlds.insert(member.scenario);
            }
        }
        let shown = match is_few {
            true => self.members.keys().map(|node| (*node, None)).collect(),
            false => self.in_view(&views),
        };
        let due = std::mem::replace(&mut self.due, shown.keys().copied().collect());
        let unseen = due.iter().filter(|node| !shown.contains_key(node));
        // Nodes that were made together lie together in memory.
        let mut nodes: Vec<_> = shown.keys().chain(unseen).copied().collect();
        nodes.sort_unstable();
        for node in nodes {
            let listed = shown.get(&node).copied();
            if listed
                .flatten()
                .and_then(|world| self.keep_up(node, world))
                .is_none()
            {
                self.follow(node, listed.is_some(), &views);
            }
        }
        self.views = views;
        self.common.current.clear();
        self.common.kept.clear();
        self.common.shaping.end_frame();
        self.reader.end_frame();
        self.warn();
        self.signal();
    }

    /// Finds the plane of each overlay that reveals, and the members that it has passed, whose
    /// shadows change even out of view.
    fn place_cuts(&mut self) {
        for (id, reveal) in &self.reveals {
            let Some(overlay) = self.overlays.get_mut(id) else {
                continue;
            };
            let span = |node: &InstanceId| {
                let source = &mut self.members.get_mut(node)?.source;
                Some((*node, source.span(&mut self.reader, reveal.direction)?))
            };
            let spans: Vec<_> = overlay.members.iter().filter_map(span).collect();
            let plane = reveal.plane(spans.iter().map(|(_, span)| *span));
            let unbuilt = spans
                .iter()
                .filter(|(_, span)| is_mostly_over(*span, plane));
            let before = std::mem::replace(
                &mut overlay.unbuilt,
                unbuilt.map(|(node, _)| *node).collect(),
            );
            self.due
                .extend(before.symmetric_difference(&overlay.unbuilt));
            overlay.passes.cut = Some(plane);
        }
    }

    /// The members to draw, each with the world that listed it, if one did.
    fn in_view(&mut self, views: &Views) -> FxHashMap<InstanceId, Option<Rid>> {
        let mut shown: FxHashMap<_, _> = self.grids.iter().map(|node| (*node, None)).collect();
        self.worlds.retain(|&world| match views.of(world) {
            Some(views) => {
                let listed = views.iter().flat_map(|view| nodes_in(view, world));
                let members = listed.filter(|node| self.members.contains_key(node));
                shown.extend(members.map(|node| (node, Some(world))));
                true
            }
            None => {
                let within = || {
                    self.members
                        .iter()
                        .filter(|(_, member)| member.scenario == world)
                };
                shown.extend(within().map(|(node, _)| (*node, None)));
                within().next().is_some()
            }
        });
        shown
    }

    /// Most nodes in view have at most moved. `None` for one that must be followed.
    fn keep_up(&mut self, node: InstanceId, scenario: Rid) -> Option<()> {
        let member = (self.members.get_mut(&node)).filter(|_| !self.reader.is_due(node))?;
        let Source::Instance(instance, _) = &member.source else {
            return None;
        };
        let (layers, place) = instance.if_unchanged(&mut self.reader)?;
        member.wires.iter_mut().try_for_each(|(id, wires)| {
            let setting = Setting {
                scenario,
                layers,
                edition: self.overlays.get(id)?.passes.edition,
            };
            (wires.keep_up(setting, place, &mut self.common)).then_some(())
        })
    }

    fn follow(&mut self, node: InstanceId, is_shown: bool, views: &Views) {
        let Some(member) = self.members.get_mut(&node) else {
            return;
        };
        let Some(scenario) = member.source.scenario() else {
            return self.leave(node);
        };
        if std::mem::replace(&mut member.scenario, scenario) != scenario {
            self.worlds.insert(scenario);
        }
        let views = match views.of(scenario).filter(|_| member.source.is_grid()) {
            Some(views) => views,
            None if is_shown => &[Frustum::EVERYWHERE],
            None => &[],
        };
        let reading = member.source.read(&mut self.reader, scenario, views);
        for (id, wires) in &mut member.wires {
            if let Some(overlay) = self.overlays.get_mut(id) {
                let status = |wires: &Wires| (wires.mesh_count(), wires.errors().count());
                let before = status(wires);
                let has_finished = wires.follow(
                    &member.source,
                    &reading,
                    &mut overlay.passes,
                    &mut self.common,
                );
                self.due.extend(wires.is_waiting().then_some(node));
                self.unwrapped.extend(has_finished.then_some(*id));
                self.touched
                    .extend((status(wires) != before).then_some(*id));
            }
        }
        if let Source::Instance(instance, _) = &member.source {
            let demands: SmallVec<[_; 2]> = member.wires.iter().map(|(_, it)| it.demand).collect();
            member.original.follow(instance, &reading, &demands);
        }
    }

    /// The handlers run later, when nothing is borrowed.
    fn signal(&mut self) {
        for id in std::mem::take(&mut self.unwrapped) {
            if !self.wires_of(id).any(Wires::lacks_wires)
                && let Some(mut overlay) = in_tree::<Node>(id)
            {
                overlay.call_deferred("emit_signal", vslice!["unwrapped"]);
            }
        }
    }

    fn warn(&mut self) {
        for id in std::mem::take(&mut self.touched) {
            if let Some(mut node) = in_tree::<Node>(id) {
                recheck(&mut node);
            }
            // The editor shows configuration warnings instead.
            if let Some(overlay) = self
                .overlays
                .get_mut(&id)
                .filter(|_| !Engine::singleton().is_editor_hint())
            {
                let overruled = overlay.overrules_style();
                overlay.grid_warning.raise_if(overruled, GRID_STAYS);
            }
        }
    }
}
