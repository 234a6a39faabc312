//! Which nodes are under which overlays.

use godot::classes::{GeometryInstance3D, GridMap};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::cache::Conversion;
use super::original::Original;
use super::passes::{Appearance, Passes};
use super::reveal::Reveal;
use super::source::Source;
use super::wired_node::Wires;
use crate::engine::warning::Warning;
use crate::scene3d::tree::{Changes, at_or_under, in_tree, lineage};

pub const GRID_STAYS: &str = "A GridMap keeps its own look under the wires, since Godot has no way \
    to hide that alone. Set style to Overlay and reveal to 1, or move the GridMap out from under this node's parent.";

/// An overlay that is on.
pub struct Overlay {
    parent: InstanceId,
    pub passes: Passes,
    pub members: FxHashSet<InstanceId>,
    /// The members that were mostly over its cut in the last frame.
    pub unbuilt: FxHashSet<InstanceId>,
    grids: usize,
    pub grid_warning: Warning,
}

impl Overlay {
    pub fn overrules_style(&self) -> bool {
        self.grids > 0 && (self.passes.plan.replacement().is_some() || self.passes.cut.is_some())
    }
}

/// A node under one or more overlays.
pub struct Member {
    pub wires: SmallVec<[(InstanceId, Wires); 1]>,
    pub original: Original,
    pub source: Source,
    pub scenario: Rid,
}

/// The fields are in the order that they must be freed.
#[derive(Default)]
pub struct Membership {
    pub members: FxHashMap<InstanceId, Member>,
    pub overlays: FxHashMap<InstanceId, Overlay>,
    by_parent: FxHashMap<InstanceId, SmallVec<[InstanceId; 1]>>,
    /// The members to follow though no view lists them: new ones, and those that have stand-ins.
    pub due: FxHashSet<InstanceId>,
    pub grids: FxHashSet<InstanceId>,
    /// The overlays whose `reveal` is below 1.
    pub reveals: FxHashMap<InstanceId, Reveal>,
    /// The overlays whose warnings may have changed.
    pub touched: FxHashSet<InstanceId>,
    /// Conversions that last until the end of the next frame: another node may be given the mesh.
    pub released: Vec<Conversion>,
}

impl Membership {
    /// Turns an overlay on, or changes its appearance.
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
        self.released.extend(kept);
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

    pub fn wires_of(&self, id: InstanceId) -> impl Iterator<Item = &Wires> {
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

    pub fn leave(&mut self, node: InstanceId) {
        let Some(member) = self.members.remove(&node) else {
            return;
        };
        self.due.remove(&node);
        self.grids.remove(&node);
        for (id, wires) in &member.wires {
            self.released.extend(wires.conversions().cloned());
            if let Some(overlay) = self.overlays.get_mut(id) {
                overlay.members.remove(&node);
                overlay.grids -= usize::from(member.source.is_grid());
                self.touched.insert(*id);
            }
        }
    }

    /// Takes in the nodes that have come under an overlay, and lets go of those that have left.
    pub fn follow(&mut self, changes: Changes) {
        changes.removed.iter().for_each(|node| self.leave(*node));
        if self.overlays.is_empty() {
            return;
        }
        for node in changes.added {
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
    }
}
