//! The strokes of one world.

use std::rc::Rc;

use godot::classes::Path3D;
use godot::prelude::*;
use keyline_core::scene3d::cache::FrameCache;
use keyline_core::scene3d::lens::Frustum;
use keyline_core::scene3d::roster::Roster;
use rustc_hash::FxHashMap;

use super::conditions::Conditions;
use super::contact_lines::ContactLines;
use super::contacts::{Contacts, Group};
use super::inked::{Common, Inked, Source, are_alike, slot_of};
use super::materials::Materials;
use super::members::{Kind, Member, is_blended, read};
use super::meshes::{Slot, TOO_DENSE};
use super::owners::Owners;
use super::path::PathStroke;
use super::settings::Ink;
use super::surroundings::Surroundings;
use crate::engine::valid::still_in_tree;
use crate::scene3d::hidden_original::{Replacement, replacement_of};
use crate::scene3d::materials::{Depth, Extent};
use crate::scene3d::nodes::{Instance, Reader};
use crate::scene3d::piece::{Base, Piece, PieceKey};
use crate::scene3d::views::View;

/// How many frames what is known of a node is kept after it has left the view.
const GRACE: u64 = 600;

/// What an ink node is told of a frame.
#[derive(Default)]
pub struct Report {
    /// Some of its strokes are being made off the main thread.
    pub is_waiting: bool,
    pub problems: Vec<String>,
}

/// What a frame knows of a world.
pub struct Sight<'a> {
    pub scenario: Rid,
    pub cameras: &'a [View],
    /// What those see.
    pub views: &'a [Frustum],
    /// The nodes near that.
    pub nodes: Vec<InstanceId>,
    /// Each ink node whose parent is a path.
    pub paths: Vec<(InstanceId, Gd<Path3D>)>,
    pub inks: &'a FxHashMap<InstanceId, Rc<Ink>>,
    pub owners: &'a Owners,
}

/// The slot of each piece that has no ink, and the reading that it was chosen for.
type Bare = FrameCache<PieceKey, Option<(Rc<Slot>, Rc<Piece>)>>;

/// The fields are in the order that they must be freed.
#[derive(Default)]
pub struct World {
    inked: FrameCache<PieceKey, Inked>,
    paths: FrameCache<InstanceId, PathStroke>,
    contact_lines: ContactLines,
    contacts: Contacts,
    bare: Bare,
    members: Roster<InstanceId, Member>,
    materials: Materials,
    has_warned_of_pile: bool,
    frame: u64,
}

impl World {
    /// For nodes that have left the tree, or moved within it.
    pub fn forget(&mut self, nodes: Vec<InstanceId>) {
        self.members.remove(nodes);
    }

    pub fn needs_frames(&self) -> bool {
        self.contacts.needs_frames()
    }

    pub fn update(
        &mut self,
        mut sight: Sight,
        common: &mut Common,
        reports: &mut FxHashMap<InstanceId, Report>,
    ) {
        self.frame += 1;
        self.contacts.begin_frame();
        let mut conditions = Conditions::new(sight.cameras);
        let members = self
            .members
            .list(std::mem::take(&mut sight.nodes), Member::new);
        read(
            members,
            (sight.views, self.frame),
            (sight.owners, &self.contacts),
            &mut common.reader,
        );
        let seen_layers = sight
            .cameras
            .iter()
            .map(|it| it.layers)
            .reduce(|a, b| a | b);
        let shown =
            || (members.iter()).filter(|(_, it)| it.layers & seen_layers.unwrap_or(!0) != 0);
        let mut surroundings = Surroundings::new(sight.scenario, sight.cameras);
        for (_, member) in shown() {
            note_blending(member, &mut surroundings, &mut conditions, &common.reader);
        }
        self.materials.begin_frame(sight.inks, &conditions);
        surroundings.has_screen_effect = conditions.screen_effect.is_some();

        let mut frame = Frame {
            inked: &mut self.inked,
            bare: &mut self.bare,
            contacts: &mut self.contacts,
            materials: &mut self.materials,
            common,
            surroundings: &surroundings,
            cameras: sight.cameras,
            has_still_ink: false,
        };
        for (_, member) in members.iter_mut() {
            let ink = member.ink().and_then(|id| sight.inks.get(&id));
            if let Some(ink) = ink.filter(|ink| ink.shows()) {
                frame.draw(member, ink, reports.entry(ink.id).or_default());
            }
        }
        let has_still_ink = frame.has_still_ink;
        for (_, member) in members.iter_mut().filter(|_| has_still_ink) {
            let is_inked = member
                .ink()
                .and_then(|id| sight.inks.get(&id))
                .is_some_and(|it| it.shows());
            if !is_inked && member.layers & seen_layers.unwrap_or(!0) != 0 {
                frame.meet(member);
            }
        }
        let eye = sight.cameras.first().map_or(Vector3::ZERO, |it| it.eye);
        self.contacts.end_frame(sight.views, eye);
        self.contact_lines.draw(
            &mut self.contacts,
            sight.inks,
            &surroundings,
            (&mut common.arts, &mut self.materials),
        );
        for (id, path) in &sight.paths {
            if let Some((ink, path)) = sight
                .inks
                .get(id)
                .filter(|it| it.shows())
                .zip(still_in_tree(path))
            {
                let stroke = self.paths.keep(*id, PathStroke::default);
                stroke.draw(path, ink, &surroundings, &mut self.materials);
            }
        }
        self.report(reports);
        self.inked.end_frame(0);
        self.bare.end_frame(0);
        self.paths.end_frame(0);
        self.members.end_frame(GRACE);
    }

    fn report(&mut self, reports: &mut FxHashMap<InstanceId, Report>) {
        let pile = (self.contacts.has_pile()).then(|| format!("OutlineInk3D: {TOO_DENSE}"));
        if let Some(pile) = &pile
            && !std::mem::replace(&mut self.has_warned_of_pile, true)
        {
            godot_warn!("{pile}");
        }
        for ink in self.contacts.inks() {
            let report = reports.entry(ink).or_default();
            report.is_waiting |= self.contacts.is_waiting();
            report.problems.extend(pile.clone());
        }
    }
}

/// Where a piece is in its own space, if that is cheaply known.
fn rough_bounds(piece: &Piece) -> Option<Aabb> {
    match &piece.base {
        Base::Mesh(mesh) if piece.extras.skeleton.is_valid() || piece.extent() != Extent::Rigid => {
            Some(
                mesh.aabb
                    .abs()
                    .grow(0.5 * mesh.aabb.longest_axis_size().abs() + piece.extras.cull_margin),
            )
        }
        Base::Mesh(mesh) => Some(mesh.aabb),
        _ => piece.bounds,
    }
}

fn note_blending(
    member: &Member,
    surroundings: &mut Surroundings,
    conditions: &mut Conditions,
    reader: &Reader,
) {
    if let Kind::Effect(node) = &member.kind
        && let Some(node) = still_in_tree(node)
    {
        surroundings.add_blended(node.get_global_transform(), Some(node.get_aabb()));
    }
    for piece in member.pieces.iter().filter(|it| is_blended(it, reader)) {
        let effects = piece
            .surfaces
            .iter()
            .filter(|it| it.extent == Extent::Screen);
        match effects.map(|it| it.render_priority).max() {
            Some(last) => conditions.screen_effect = conditions.screen_effect.max(Some(last)),
            None => surroundings.add_blended(piece.transform, rough_bounds(piece)),
        }
    }
}

/// What drawing a world's members takes.
struct Frame<'a> {
    inked: &'a mut FrameCache<PieceKey, Inked>,
    bare: &'a mut Bare,
    contacts: &'a mut Contacts,
    materials: &'a mut Materials,
    common: &'a mut Common,
    surroundings: &'a Surroundings,
    cameras: &'a [View],
    has_still_ink: bool,
}

impl Frame<'_> {
    fn draw(&mut self, member: &mut Member, ink: &Ink, report: &mut Report) {
        let are_whole = self.is_whole(member);
        let instance = match &member.kind {
            Kind::Mesh(instance) => Some(instance),
            _ => None,
        };
        for piece in &member.pieces {
            let inked = self.inked.keep(piece.key, Inked::default);
            let is_on_top = piece
                .surfaces
                .iter()
                .all(|it| it.depth == Depth::Any && it.goes_by_order());
            if is_on_top || (is_replaced(instance) && !inked.replaces_node()) {
                *inked = Inked::default();
                continue;
            }
            report.is_waiting |= inked.choose(piece, ink.plan, &mut self.common.meshes);
            let problem = inked.made().and_then(|made| made.problem.as_ref());
            report
                .problems
                .extend(problem.filter(|it| !report.problems.contains(it)).cloned());
            let material = |surface: usize| match instance {
                Some(instance) => instance.material(surface as i32),
                None => piece
                    .base
                    .mesh()?
                    .mesh()?
                    .surface_get_material(surface as i32),
            };
            let solid = inked
                .shown
                .as_ref()
                .filter(|slot| are_whole && is_solid(piece, slot));
            let hidden = solid.and_then(|slot| {
                self.has_still_ink = true;
                let painted = (0..piece.surfaces.len()).filter(|_| ink.plan.is_painted);
                let group = Group {
                    ink: ink.id,
                    layers: member.layers,
                    materials: painted
                        .map(|it| Some(material(it)?.instance_id()))
                        .collect(),
                };
                self.contacts.see(piece, slot, Some(group))
            });
            let staging =
                self.surroundings
                    .staging(ink, member.layers, piece.transform, rough_bounds(piece));
            let source = Source {
                node: instance.map(|it| &it.node),
                material: &material,
            };
            inked.draw(
                (piece, source),
                (ink, staging),
                hidden,
                (self.common, self.materials),
            );
        }
    }

    /// Lets ink meet a member that has none.
    fn meet(&mut self, member: &mut Member) {
        if member.pieces.is_empty() || !self.is_whole(member) {
            return;
        }
        if let Kind::Mesh(instance) = &member.kind
            && is_replaced(Some(instance))
        {
            return;
        }
        for piece in &member.pieces {
            let known = self.bare.keep(piece.key, || None);
            if !known
                .as_ref()
                .is_some_and(|(slot, last)| slot.is_current() && are_alike(last, piece))
            {
                *known =
                    slot_of(piece, None, &mut self.common.meshes).map(|it| (it, piece.clone()));
            }
            if let Some((slot, _)) = known.as_ref().filter(|(slot, _)| is_solid(piece, slot)) {
                self.contacts.see(piece, slot, None);
            }
        }
    }

    /// Whether no camera sees it faded, or replaced from afar.
    fn is_whole(&self, member: &mut Member) -> bool {
        let (Kind::Mesh(instance), [piece]) = (&mut member.kind, &member.pieces[..]) else {
            return true;
        };
        let is_faded = self.common.reader.nodes_fade && piece.extras.transparency > 0.0;
        !is_faded && (self.cameras.iter()).all(|it| instance.is_in_range(&piece.extras, it.eye))
    }
}

/// Whether an overlay draws the node as wires alone.
fn is_replaced(instance: Option<&Instance>) -> bool {
    instance.and_then(|it| replacement_of(it.node.instance_id_unchecked()))
        == Some(Replacement::SeeThrough)
}

/// Whether some of its triangles are opaque, and just where its mesh has them.
fn is_solid(piece: &Piece, slot: &Slot) -> bool {
    piece.extras.skeleton.is_invalid()
        && piece.extras.blend_weights.iter().all(|it| *it == 0.0)
        && slot.recipe.surfaces.iter().any(|it| it.is_solid())
}
