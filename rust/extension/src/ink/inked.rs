//! The strokes of one piece that is in view.

use std::rc::Rc;

use glam::Affine3A;
use godot::classes::{GeometryInstance3D, Material};
use godot::prelude::*;
use keyline_core::ink::Rig;

use super::art::Arts;
use super::gpu::{TableTexture, aabb};
use super::materials::{Materials, Surface, Tables};
use super::meshes::{Made, Meshes, Slot};
use super::passes::{Passes, Staging, Subject};
use super::settings::{Edges, Ink, Plan};
use super::treatment::treatment_of;
use crate::scene3d::hidden_original::{HiddenOriginal, Replacement};
use crate::scene3d::nodes::Reader;
use crate::scene3d::piece::{Extras, Piece};

/// What the pieces of every world share.
pub struct Common {
    pub reader: Reader,
    pub meshes: Meshes,
    pub arts: Arts,
}

/// The slot of a piece's mesh, under its materials. With no `plan` it is only there to be met.
pub fn slot_of(piece: &Piece, plan: Option<Plan>, meshes: &mut Meshes) -> Option<Rc<Slot>> {
    let surfaces = piece.surfaces.iter().map(|it| treatment_of(it)).collect();
    let (edges, is_painted) = plan.map_or((Edges::NONE, false), |it| (it.edges, it.is_painted));
    let scale = piece.transform.basis.determinant().abs().cbrt();
    let recipe = edges.recipe(surfaces, is_painted, scale);
    meshes.slot(piece.base.mesh()?, recipe, plan.is_some())
}

/// Whether two readings differ in no more than their place, pose and copies.
pub fn are_alike(one: &Rc<Piece>, other: &Rc<Piece>) -> bool {
    let meshes = one.base.mesh().zip(other.base.mesh());
    Rc::ptr_eq(one, other)
        || (meshes.is_some_and(|(one, other)| Rc::ptr_eq(one, other))
            && (one.surfaces.iter().map(Rc::as_ptr)).eq(other.surfaces.iter().map(Rc::as_ptr)))
}

/// A mesh's points as one node poses them.
struct Pose {
    points: Rc<TableTexture>,
    bounds: Aabb,
    weights: Vec<f32>,
    bones: Vec<Affine3A>,
    turns_normals: bool,
}

impl Pose {
    /// `None` while the mesh is at rest.
    fn follow(
        last: Option<Self>,
        rig: &Rig,
        weights: &[f32],
        bones: &[Affine3A],
        turns_normals: bool,
    ) -> Option<Self> {
        if last.is_none() && bones.is_empty() && weights.iter().all(|it| *it == 0.0) {
            return None;
        }
        let is_same = |it: &Self| {
            (&*it.weights, &*it.bones, it.turns_normals) == (weights, bones, turns_normals)
        };
        if last.as_ref().is_some_and(is_same) {
            return last;
        }
        let (table, bounds) = rig.pose(weights, bones, turns_normals);
        let kept = last.map(|it| it.points).inspect(|it| it.update(&table));
        Some(Self {
            points: kept.unwrap_or_else(|| TableTexture::new(&table).into()),
            bounds: aabb(bounds),
            weights: weights.to_vec(),
            bones: bones.to_vec(),
            turns_normals,
        })
    }
}

/// All that strokes were last drawn for, besides their piece.
type Drawn = (InstanceId, Plan, Staging, [usize; 3]);

/// The fields are in the order that they must be freed.
#[derive(Default)]
pub struct Inked {
    passes: Passes,
    drawn: Option<(Drawn, Rc<Piece>)>,
    pose: Option<Pose>,
    /// The strokes that are drawn. They are those from before an edit, until the new ones are ready.
    pub shown: Option<Rc<Slot>>,
    /// The newest strokes, and what they were chosen for.
    wanted: Option<(Rc<Slot>, Plan, Rc<Piece>)>,
    /// A mesh of nothing but lines would show in the gaps between its stroke's dashes.
    original: Option<HiddenOriginal>,
}

impl Inked {
    /// Picks its strokes, and returns whether it still waits for some.
    pub fn choose(&mut self, piece: &Rc<Piece>, plan: Plan, meshes: &mut Meshes) -> bool {
        let mesh = piece.base.mesh().map(|mesh| mesh.id);
        // Work that is under way is let finish, or a mesh that is edited in every frame would get none.
        let is_kept = self.wanted.as_ref().is_some_and(|(slot, was, last)| {
            let is_awaited = Some(slot.mesh) == mesh && slot.made().is_none();
            let is_shown = self.shown.as_ref().is_some_and(|it| Rc::ptr_eq(it, slot));
            is_awaited
                || (!is_shown && Some(slot.mesh) == mesh)
                || (*was == plan && slot.is_current() && are_alike(last, piece))
        });
        if !is_kept {
            self.wanted = slot_of(piece, Some(plan), meshes).map(|it| (it, plan, piece.clone()));
        }
        let Some((slot, was, last)) = &self.wanted else {
            *self = Self::default();
            return false;
        };
        let Some(made) = slot.made() else {
            let count = piece.surfaces.len();
            self.shown
                .take_if(|it| it.mesh != slot.mesh || it.recipe.surfaces.len() != count);
            return true;
        };
        if !self.shown.as_ref().is_some_and(|it| Rc::ptr_eq(it, slot)) {
            made.problem
                .iter()
                .for_each(|it| meshes.report(slot.mesh, it));
            (self.shown, self.pose) = (Some(slot.clone()), None);
            return *was != plan || !slot.is_current() || !are_alike(last, piece);
        }
        false
    }

    pub fn made(&self) -> Option<&Made> {
        self.shown.as_ref()?.made()
    }

    /// Whether it has hidden its node's own lines.
    pub fn replaces_node(&self) -> bool {
        self.original.is_some()
    }

    pub fn draw(
        &mut self,
        (piece, source): (&Rc<Piece>, Source),
        (ink, staging): (&Ink, Staging),
        hidden: Option<Rc<TableTexture>>,
        (common, materials): (&mut Common, &mut Materials),
    ) {
        let shown = self.shown.clone();
        let made = shown.as_ref().and_then(|slot| slot.made());
        let Some((made, strokes)) = made.and_then(|it| Some((it, it.strokes.clone()?))) else {
            (self.passes, self.drawn, self.original) = Default::default();
            return;
        };
        self.hide_lines(made, source.node);
        let mut extras = &piece.extras;
        let posed;
        if let Some(rig) = &made.rig {
            let turns_normals = ink.plan.has_weight || made.treatments.iter().any(|it| it.moves());
            let bones = common.reader.bones(extras.skeleton);
            self.pose = Pose::follow(
                self.pose.take(),
                rig,
                &extras.blend_weights,
                bones,
                turns_normals,
            );
        }
        let has_own_bounds = extras.custom_aabb != Aabb::default();
        if let Some(pose) = self
            .pose
            .as_ref()
            .filter(|it| !has_own_bounds && it.bounds.is_finite())
        {
            posed = Extras {
                custom_aabb: pose.bounds,
                ..extras.clone()
            };
            extras = &posed;
        }
        let copies = piece.base.copies();
        let has_paint = strokes.first_paint.is_some();
        let tables = Tables {
            strokes,
            pose: self.pose.as_ref().map(|it| it.points.clone()),
            hidden: hidden.map(|it| (it, copies.is_some())),
        };
        let drawn = (ink.id, ink.plan, staging, tables.key());
        let is_same = self.drawn.as_ref().is_some_and(|(was, last)| {
            *was == drawn
                && are_alike(last, piece)
                && (Rc::ptr_eq(last, piece)
                    || (last.extras == piece.extras
                        && last.instance_uniforms == piece.instance_uniforms))
        });
        // Nothing tells of a change to a material's colour, or to a pose's bounds.
        if is_same && !has_paint && self.pose.is_none() {
            return self.passes.move_to(piece.transform, copies);
        }
        self.drawn = Some((drawn, piece.clone()));
        let subject = Subject {
            tables,
            transform: piece.transform,
            extras: extras.clone(),
            copies,
        };
        self.passes
            .draw((ink, staging), subject, materials, |number| {
                let treatment = made.treatments[number];
                let is_shaped = treatment.is_cut() || treatment.moves();
                let is_painted = has_paint && (ink.plan.is_painted || treatment.is_cut());
                let shape = piece.surfaces.get(number).filter(|_| is_shaped);
                Surface {
                    treatment,
                    shape: shape.map(|shape| (&**piece, shape)),
                    art: is_painted.then(|| common.arts.of((source.material)(number).as_ref())),
                }
            });
    }

    fn hide_lines(&mut self, made: &Made, node: Option<&Gd<GeometryInstance3D>>) {
        let is_lines = made.treatments.iter().all(|it| it.is_lines());
        match node.filter(|node| is_lines && node.is_instance_valid()) {
            Some(node) => (self
                .original
                .get_or_insert_with(|| HiddenOriginal::new(node.clone())))
            .replace(Replacement::SeeThrough, None),
            None => self.original = None,
        }
    }
}

/// Where a piece came from.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    /// `None` for a GridMap.
    pub node: Option<&'a Gd<GeometryInstance3D>>,
    /// The material of each surface.
    pub material: &'a dyn Fn(usize) -> Option<Gd<Material>>,
}
