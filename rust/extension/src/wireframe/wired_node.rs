//! The stand-ins that draw wires for one node.

use std::rc::Rc;

use godot::classes::Mesh;
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::prelude::*;
use keyline_core::scene3d::cache::FrameCache;
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::cache::Conversion;
use super::converted::Converted;
use super::jobs::Jobs;
use super::original::Demand;
use super::passes::{Pass, Passes, Variety};
use super::shaped::{Shaping, has_own_shape};
use super::source::{Reading, Source};
use crate::scene3d::hidden_original::Replacement;
use crate::scene3d::piece::{Extras, Piece};
use crate::scene3d::stand_in::{PrivateMultiMesh, StandIn, State};

/// Each pass sorts as if this much nearer than the one before, and the first than the model.
const SORTING_STEP: f32 = 0.01;

/// What the wires of all nodes share.
pub struct Common {
    /// Conversions that last until the end of the next frame: another node may be given the mesh.
    pub kept: Vec<Conversion>,
    pub jobs: Jobs,
    pub shaping: Shaping,
    /// Whether each conversion is current, as first asked in this frame.
    pub current: FxHashMap<InstanceId, bool>,
}

/// What wires were last drawn for, besides their node's reading.
#[derive(Clone, Copy, PartialEq)]
pub struct Setting {
    pub scenario: Rid,
    pub layers: u32,
    /// The edition of the overlay's passes.
    pub edition: u64,
}

/// One pass over one piece. The fields are in the order that they must be freed.
struct Drawn {
    stand_in: StandIn,
    multimesh: Option<PrivateMultiMesh>,
    mesh: Gd<Mesh>,
    passes: Rc<[Pass]>,
}

/// One overlay's wires on one node.
#[derive(Default)]
pub struct Wires {
    /// The stand-ins, by scenario, layers, piece and pass. New layers take a new instance, since Godot
    /// would leave the old one tied to its lights.
    drawn: FrameCache<(u64, u32, u64, usize), Drawn>,
    converted: FxHashMap<InstanceId, Converted>,
    /// What they last asked of the node's own drawing.
    pub demand: Demand,
    /// Another solid overlay draws the faces, so these wires go over that.
    pub is_filled_by_another: bool,
    /// Set while they need no work in a frame that changes neither this nor their node.
    settled: Option<Setting>,
}

impl Wires {
    /// Does all that an unchanged node needs, or nothing if its wires need [`Self::follow`].
    pub fn move_unchanged(
        &mut self,
        setting: Setting,
        place: Transform3D,
        common: &mut Common,
    ) -> bool {
        let is_current =
            |it: &Conversion| *(common.current.entry(it.id())).or_insert_with(|| it.is_current());
        let mut in_use = self.converted.values().flat_map(Converted::in_use);
        let is_settled = self.settled == Some(setting) && in_use.all(is_current);
        if is_settled {
            (self.drawn.values_mut()).for_each(|drawn| drawn.stand_in.move_to(place));
        }
        is_settled
    }

    /// Has the next frame follow the node.
    pub fn unsettle(&mut self) {
        self.settled = None;
    }

    /// Returns whether the new wires of a large mesh are ready.
    pub fn follow(
        &mut self,
        source: &Source,
        reading: &Reading,
        passes: &mut Passes,
        common: &mut Common,
    ) -> bool {
        // A GridMap's items stay unwrapped while they are out of view.
        let is_used = |id: &InstanceId| match source {
            Source::Grid(_) => id.lookup_validity(),
            Source::Instance(..) => reading.meshes.iter().any(|mesh| mesh.instance_id() == *id),
        };
        let unused = self.converted.extract_if(|id, _| !is_used(id));
        unused.for_each(|(_, it)| common.kept.extend(it.held().cloned()));
        let (grid, ribbons) = (source.is_grid(), passes.plan.ribbons);
        for piece in reading.pieces.iter().chain(&reading.sample) {
            if let Some(mesh) = piece.base.mesh() {
                self.converted.entry(mesh.id).or_default().is_shaped = piece
                    .surfaces
                    .iter()
                    .any(|shape| has_own_shape(shape, ribbons));
            }
        }
        let mut has_finished = false;
        for mesh in &reading.meshes {
            let converted = self.converted.entry(mesh.instance_id()).or_default();
            let variety = Variety {
                goes_over: grid || self.is_filled_by_another,
                shaped: converted.is_shaped,
                fade: None,
            };
            has_finished |= converted.follow(
                mesh,
                passes.get(variety),
                &mut common.jobs,
                &mut common.kept,
            );
        }
        for piece in &reading.pieces {
            self.draw(piece, (reading, grid), passes, &mut common.shaping);
        }
        self.drawn.end_frame(0);

        let has_wires = self.converted.values().any(|it| it.meshes().is_some());
        // Out of view a solid model may as well be itself, but a see-through one must cast no shadow.
        let replacement = (passes.plan.replacement()).filter(|it| {
            has_wires
                && !self.is_filled_by_another
                && (*it == Replacement::SeeThrough || !reading.pieces.is_empty())
        });
        let replacement = replacement.map(|it| match it {
            Replacement::Solid if self.converted.values().any(Converted::draws_shaped) => {
                Replacement::Shaped
            }
            other => other,
        });
        self.demand = Demand {
            replacement,
            // What is yet to be built must not show while its wires are awaited.
            cut: passes.cut.filter(|_| has_wires || self.is_waiting()),
        };
        let is_steady = |it: &Converted| !(it.is_shaped || it.is_waiting);
        let is_settled = !reading.pieces.is_empty()
            && passes.cut.is_none()
            && self.converted.values().all(is_steady);
        self.settled = is_settled.then_some(Setting {
            scenario: reading.scenario,
            layers: reading.layers,
            edition: passes.edition,
        });
        has_finished
    }

    fn draw(
        &mut self,
        piece: &Piece,
        (reading, grid): (&Reading, bool),
        passes: &mut Passes,
        shaping: &mut Shaping,
    ) {
        let converted = piece
            .base
            .mesh()
            .and_then(|mesh| self.converted.get(&mesh.id));
        let meshes = converted.and_then(Converted::meshes);
        let variety = Variety {
            goes_over: grid || self.is_filled_by_another,
            shaped: converted.is_some_and(Converted::draws_shaped),
            fade: distance_fade(piece).filter(|_| grid || !self.is_filled_by_another),
        };
        // Where the model is wires alone its far side shows, and a solid fill has two sides.
        let is_open = (passes.cut.is_some() || self.is_filled_by_another) && !grid;
        let (edition, passes) = (passes.edition, passes.get(variety));
        let one_sided = !is_open && piece.surfaces.iter().all(|shape| shape.culls_back());
        for (order, (pass, mesh)) in passes.iter().zip(meshes.into_iter().flatten()).enumerate() {
            let wires = pass.material(one_sided);
            let mut materials = match variety.shaped {
                true => shaping.materials(piece, wires, edition),
                false => smallvec![wires.get_rid()],
            };
            let mut mesh = mesh.clone();
            if materials.len() > 1 && piece.base.copies().is_some() {
                mesh = shaping.with_materials(piece, &mesh, wires.instance_id(), &materials);
                materials = smallvec![Rid::Invalid];
            }
            let drawn = self.drawn.keep(
                (
                    reading.scenario.to_u64(),
                    reading.layers,
                    piece.key.1,
                    order,
                ),
                || Drawn {
                    stand_in: StandIn::new(reading.scenario),
                    multimesh: None,
                    mesh: mesh.clone(),
                    passes: passes.clone(),
                },
            );
            let base = match piece.base.copies() {
                Some(copies) => (drawn.multimesh.get_or_insert_with(PrivateMultiMesh::new))
                    .update(mesh.get_rid(), copies),
                None => mesh.get_rid(),
            };
            let (offset, by_centre) = piece.extras.sorting;
            drawn.stand_in.update(State {
                base,
                edition: 0,
                materials,
                layers: reading.layers,
                transform: piece.transform,
                extras: Extras {
                    sorting: (offset + SORTING_STEP * (order + 1) as f32, by_centre),
                    shadows: if pass.opaque {
                        piece.extras.shadows
                    } else {
                        ShadowCastingSetting::OFF
                    },
                    ..piece.extras.clone()
                },
            });
            drawn.passes = passes.clone();
            drawn.mesh = mesh;
        }
    }

    pub fn conversions(&self) -> impl Iterator<Item = &Conversion> {
        self.converted.values().flat_map(Converted::held)
    }

    /// Whether some of its meshes wait for the first wires of the kind that is asked for.
    pub fn lacks_wires(&self) -> bool {
        self.converted.values().any(Converted::lacks_wires)
    }

    /// Whether some of its meshes are still being made.
    pub fn is_waiting(&self) -> bool {
        self.converted.values().any(|it| it.is_waiting)
    }

    pub fn mesh_count(&self) -> usize {
        self.converted.len()
    }

    /// Why some meshes have no wires.
    pub fn errors(&self) -> impl Iterator<Item = &GString> {
        self.converted.values().filter_map(Converted::error)
    }
}

/// The fade by distance that all of a piece's materials share.
fn distance_fade(piece: &Piece) -> Option<Vector3> {
    let first = piece.surfaces.first()?.distance_fade;
    first.filter(|_| {
        piece
            .surfaces
            .iter()
            .all(|shape| shape.distance_fade == first)
    })
}
