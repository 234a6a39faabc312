//! A frame's work for all the overlays of a tree.
//!
//! While they have few nodes between them, each is followed in every frame, for any camera. Past
//! that only the nodes in view have stand-ins, so that the rest cost neither us nor the engine.

use godot::prelude::*;
use keyline_core::scene3d::lens::Frustum;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::jobs::Jobs;
use super::membership::Membership;
use super::notices;
use super::passes::Style;
use super::reveal::is_mostly_over;
use super::shaped::Shaping;
use super::source::Source;
use super::wired_node::{Common, Setting, Wires};
use crate::scene3d::camera::{nodes_in, render_scale};
use crate::scene3d::nodes::{Purpose, Reader};
use crate::scene3d::tree::{TreeWatch, in_tree};
use crate::scene3d::views::Views;
use crate::style::screen_unit;

/// Up to this many nodes are followed wherever they are.
const FEW: usize = 64;

/// The fields are in the order that they must be freed.
pub struct Drawing {
    pub all: Membership,
    /// The scenarios that members may be in.
    worlds: FxHashSet<Rid>,
    /// The views of the last frame.
    views: Views,
    /// The overlays that are to signal, once they wait for no more meshes.
    unwrapped: FxHashSet<InstanceId>,
    common: Common,
    reader: Reader,
    watch: TreeWatch,
    tree: Gd<SceneTree>,
}

impl Drawing {
    pub fn new(tree: Gd<SceneTree>) -> Self {
        Self {
            all: Membership::default(),
            worlds: FxHashSet::default(),
            views: Views::default(),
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

    /// Brings all wires up to date, for the frame that is about to be drawn.
    pub fn update(&mut self) {
        self.common.jobs.collect();
        self.all.follow(self.watch.take());
        self.place_cuts();
        self.scale_to_screens();
        let is_few = self.all.members.len() <= FEW;
        let views = match is_few && self.all.grids.is_empty() {
            true => Views::default(),
            false => Views::new(&self.tree),
        };
        if views.has_new_world(&self.views) {
            for (node, member) in &mut self.all.members {
                member.scenario = Rid::Invalid;
                self.all.due.insert(*node);
            }
        }
        for node in &self.all.due {
            let Some(member) = self.all.members.get_mut(node) else {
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
            true => self.all.members.keys().map(|node| (*node, None)).collect(),
            false => self.in_view(&views),
        };
        let due = std::mem::replace(&mut self.all.due, shown.keys().copied().collect());
        let unseen = due.iter().filter(|node| !shown.contains_key(node));
        // Nodes that were made together lie together in memory.
        let mut nodes: Vec<_> = shown.keys().chain(unseen).copied().collect();
        nodes.sort_unstable();
        for node in nodes {
            let listed = shown.get(&node).copied();
            if listed
                .flatten()
                .and_then(|world| self.move_unchanged(node, world))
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
        self.all.released.clear();
        notices::warn(&mut self.all);
        notices::signal(&self.all, std::mem::take(&mut self.unwrapped));
    }

    /// Finds the plane of each overlay that reveals, and the members that it has passed, whose
    /// shadows change even out of view.
    fn place_cuts(&mut self) {
        for (id, reveal) in &self.all.reveals {
            let Some(overlay) = self.all.overlays.get_mut(id) else {
                continue;
            };
            let span = |node: &InstanceId| {
                let source = &mut self.all.members.get_mut(node)?.source;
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
            self.all
                .due
                .extend(before.symmetric_difference(&overlay.unbuilt));
            overlay.passes.cut = Some(plane);
        }
    }

    /// Tells each overlay whose width is in base pixels how large those are in its viewport.
    fn scale_to_screens(&mut self) {
        for (id, overlay) in &mut self.all.overlays {
            if overlay.passes.is_in_screen_units()
                && let Some(viewport) = in_tree::<Node>(*id).and_then(|it| it.get_viewport())
            {
                (overlay.passes).set_screen_unit(screen_unit(&viewport) * render_scale(&viewport));
            }
        }
    }

    /// The members to draw, each with the world that listed it, if one did.
    fn in_view(&mut self, views: &Views) -> FxHashMap<InstanceId, Option<Rid>> {
        let mut shown: FxHashMap<_, _> = self.all.grids.iter().map(|node| (*node, None)).collect();
        self.worlds.retain(|&world| match views.of(world) {
            Some(views) => {
                let listed = views.iter().flat_map(|view| nodes_in(view, world));
                let members = listed.filter(|node| self.all.members.contains_key(node));
                shown.extend(members.map(|node| (node, Some(world))));
                true
            }
            None => {
                let within = || {
                    self.all
                        .members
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
    fn move_unchanged(&mut self, node: InstanceId, scenario: Rid) -> Option<()> {
        let member = (self.all.members.get_mut(&node)).filter(|_| !self.reader.is_due(node))?;
        let Source::Instance(instance, _) = &member.source else {
            return None;
        };
        let (layers, place) = instance.if_unchanged(&mut self.reader)?;
        member.wires.iter_mut().try_for_each(|(id, wires)| {
            let setting = Setting {
                scenario,
                layers,
                edition: self.all.overlays.get(id)?.passes.edition,
            };
            (wires.move_unchanged(setting, place, &mut self.common)).then_some(())
        })
    }

    fn follow(&mut self, node: InstanceId, is_shown: bool, views: &Views) {
        let Some(member) = self.all.members.get_mut(&node) else {
            return;
        };
        let Some(scenario) = member.source.scenario() else {
            return self.all.leave(node);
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
        // Two fills would lie on each other, so of several solid overlays only the first draws one.
        let is_solid = |id: &InstanceId| {
            (self.all.overlays.get(id)).is_some_and(|it| it.passes.plan.style == Style::Solid)
        };
        let solid = member.wires.iter().map(|(id, _)| *id).filter(is_solid);
        let filler = solid.reduce(first_in_tree);
        for (id, wires) in &mut member.wires {
            if let Some(overlay) = self.all.overlays.get_mut(id) {
                let status = |wires: &Wires| (wires.mesh_count(), wires.errors().count());
                let before = status(wires);
                wires.is_filled_by_another =
                    overlay.passes.plan.style == Style::Solid && filler != Some(*id);
                let has_finished = wires.follow(
                    &member.source,
                    &reading,
                    &mut overlay.passes,
                    &mut self.common,
                );
                self.all.due.extend(wires.is_waiting().then_some(node));
                self.unwrapped.extend(has_finished.then_some(*id));
                self.all
                    .touched
                    .extend((status(wires) != before).then_some(*id));
            }
        }
        if let Source::Instance(instance, _) = &member.source {
            let demands: SmallVec<[_; 2]> = member.wires.iter().map(|(_, it)| it.demand).collect();
            member.original.follow(instance, &reading, &demands);
        }
    }
}

fn first_in_tree(one: InstanceId, other: InstanceId) -> InstanceId {
    match in_tree::<Node>(one).zip(in_tree::<Node>(other)) {
        Some((a, b)) if a.is_greater_than(&b) => other,
        _ => one,
    }
}
