//! The stand-ins that draw one set of strokes.

use std::rc::Rc;

use godot::classes::rendering_server::ShadowCastingSetting;
use godot::prelude::*;
use smallvec::{SmallVec, smallvec};

use super::materials::{Materials, StrokeMaterial, Surface, Tables};
use super::settings::Ink;
use crate::scene3d::piece::{Copies, Extras};
use crate::scene3d::stand_in::{PrivateMultiMesh, StandIn, State};

/// Among materials of one priority, strokes with this sorting offset come last.
const LAST: f32 = 1e6;
/// How many materials keep apart within a band, and the sorting offset between two of them.
const PLACES: u32 = 256;
const PLACE: f32 = 1024.0;

/// When strokes are drawn, among the materials of their priority.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    /// As their mesh would be, if it were blended.
    ByDistance,
    /// From far to near by bands of distance, and by material within this one. Godot then draws the
    /// copies of a mesh in one call, where its own order would mix them with the others.
    InBand(u32),
    /// After an effect that repaints the screen.
    Last,
}

impl Order {
    fn sorting_offset(self, own: f32, material: &StrokeMaterial, seals: bool) -> f32 {
        match self {
            Self::ByDistance => own,
            Self::InBand(band) => -PLACE * (band * PLACES + material.serial % PLACES) as f32,
            Self::Last if seals => 2.0 * LAST,
            Self::Last => LAST,
        }
    }
}

/// Where and how strokes are drawn.
#[derive(Clone, Copy, PartialEq)]
pub struct Staging {
    pub scenario: Rid,
    pub layers: u32,
    /// Whether a second pass writes their depth, since something blended may be behind them.
    pub seals: bool,
    pub order: Order,
}

/// The fields are in the order that they must be freed.
struct Pass {
    stand_in: StandIn,
    multimesh: Option<PrivateMultiMesh>,
    mesh: Rid,
    material: Rc<StrokeMaterial>,
}

#[derive(Default)]
pub struct Passes {
    all: SmallVec<[Pass; 1]>,
    /// The scenario and layers of the stand-ins, and whether they draw copies.
    made_for: Option<(Rid, u32, bool)>,
}

/// Strokes, and the settings of the instance that they belong to.
pub struct Subject<'a> {
    pub tables: Tables,
    pub transform: Transform3D,
    pub extras: Extras,
    pub copies: Option<&'a Rc<Copies>>,
}

impl Passes {
    pub fn draw<'a>(
        &mut self,
        (ink, staging): (&Ink, Staging),
        subject: Subject,
        materials: &mut Materials,
        mut surface_of: impl FnMut(usize) -> Surface<'a>,
    ) {
        // New layers take a new instance, since Godot would leave the old one tied to its lights.
        let made_for = Some((staging.scenario, staging.layers, subject.copies.is_some()));
        let is_new = std::mem::replace(&mut self.made_for, made_for) != made_for;
        let mut old = std::mem::take(&mut self.all)
            .into_iter()
            .filter(|_| !is_new);
        let mut extras = Extras {
            skeleton: Rid::Invalid,
            blend_weights: Vec::new(),
            shadows: ShadowCastingSetting::OFF,
            ..subject.extras
        };
        let own_offset = extras.sorting.0;
        for (number, mesh) in &subject.tables.strokes.meshes {
            let surface = surface_of(*number);
            for &seals in &[false, true][..1 + usize::from(staging.seals)] {
                let material = materials.get(ink, &subject.tables, &surface, seals);
                let mut pass = old.next().unwrap_or_else(|| Pass {
                    stand_in: StandIn::new(staging.scenario),
                    multimesh: subject.copies.map(|_| PrivateMultiMesh::new()),
                    mesh: mesh.rid(),
                    material: material.clone(),
                });
                pass.mesh = mesh.rid();
                extras.sorting.0 = staging.order.sorting_offset(own_offset, &material, seals);
                let multimesh = pass.multimesh.as_mut().zip(subject.copies);
                pass.stand_in.update(State {
                    base: multimesh
                        .map_or(mesh.rid(), |(it, copies)| it.update(mesh.rid(), copies)),
                    edition: 0,
                    materials: smallvec![material.rid()],
                    layers: staging.layers,
                    transform: subject.transform,
                    extras: extras.clone(),
                });
                pass.material = material;
                self.all.push(pass);
            }
        }
    }

    /// For a frame in which nothing else has changed.
    pub fn move_to(&mut self, transform: Transform3D, copies: Option<&Rc<Copies>>) {
        for pass in &mut self.all {
            pass.stand_in.move_to(transform);
            if let Some((multimesh, copies)) = pass.multimesh.as_mut().zip(copies) {
                multimesh.update(pass.mesh, copies);
            }
        }
    }
}
