//! Prepares each mesh's strokes once, however many nodes draw it.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use godot::classes::mesh::PrimitiveType;
use godot::classes::{ArrayMesh, Mesh};
use godot::prelude::*;
use keyline_core::background::Task;
use keyline_core::ink::{Prepared, Recipe, Rig, Solid, Treatment, prepare};
use keyline_core::mesh::{Error, Surface};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::gpu::GpuStrokes;
use crate::engine::watch::Watch;
use crate::scene3d::meshes::MeshFacts;
use crate::scene3d::packed::PackedMesh;

/// A mesh with no more triangles than this, LODs included, is prepared at once.
const SMALL: usize = 20_000;
/// How many frames the strokes of a mesh that nothing draws are kept.
const GRACE: u64 = 3600;
/// How many other recipes of one mesh are kept, as for a material that flashes.
const SPARES: usize = 2;
const SWEEP_PERIOD: u64 = 8;

pub const TOO_DENSE: &str = "so many triangles overlap in one place that they get no contact lines. \
    Thin the pile out, or leave it out with exclude.";

/// What a mesh came to.
#[derive(Default)]
pub struct Made {
    pub strokes: Option<Rc<GpuStrokes>>,
    pub rig: Option<Rig>,
    pub solid: Arc<Solid>,
    pub treatments: SmallVec<[Treatment; 4]>,
    pub problem: Option<String>,
}

type Job = Task<Result<Prepared, Error>>;

/// What is kept of a mesh until it is prepared.
struct Particulars {
    treatments: SmallVec<[Treatment; 4]>,
    bounds: Aabb,
    lod_errors: Vec<Vec<f32>>,
    name: String,
}

/// One mesh under one recipe. An edit of the mesh makes another.
pub struct Slot {
    pub mesh: InstanceId,
    pub recipe: Recipe,
    /// No other has the same.
    pub serial: u64,
    /// Whether its strokes are wanted, and not only its solid.
    is_inked: bool,
    edition: u64,
    watch: Watch,
    made: OnceCell<Made>,
    job: RefCell<Option<(Job, Particulars)>>,
    last_used: Cell<u64>,
}

impl Slot {
    pub fn is_current(&self) -> bool {
        !self.watch.has_changed()
    }

    /// `None` until it is ready. The first call begins the work.
    pub fn made(&self) -> Option<&Made> {
        if self.made.get().is_none() {
            let job = self.job.take();
            let made = match job {
                Some((task, particulars)) => self.collect(task, particulars),
                None => self.begin(),
            };
            _ = self.made.set(made?);
        }
        self.made.get()
    }

    fn begin(&self) -> Option<Made> {
        let mesh = Gd::<Mesh>::try_from_instance_id(self.mesh).ok();
        let has_faces = self
            .recipe
            .surfaces
            .iter()
            .any(|it| *it != Treatment::Skipped);
        let Some(mesh) = mesh.filter(|mesh| has_faces || may_have_lines(mesh)) else {
            return Some(Made::default());
        };
        let packed = PackedMesh::read(&mesh);
        let (surfaces, mut recipe) = (packed.surfaces(), self.recipe.clone());
        recipe.surfaces.resize(surfaces.len(), Treatment::Skipped);
        for (number, treatment) in recipe.surfaces.iter_mut().enumerate() {
            *treatment = match packed.primitive(number) {
                Some(PrimitiveType::TRIANGLES | PrimitiveType::TRIANGLE_STRIP) => *treatment,
                Some(PrimitiveType::LINES) if self.is_inked => Treatment::Lines,
                Some(PrimitiveType::LINE_STRIP) if self.is_inked => Treatment::LineStrip,
                _ => Treatment::Skipped,
            };
        }
        let custom = mesh.get("custom_aabb").try_to().ok();
        let particulars = Particulars {
            treatments: recipe.surfaces.clone(),
            bounds: (custom.filter(|it| *it != Aabb::default())).unwrap_or(mesh.get_aabb()),
            lod_errors: (0..surfaces.len())
                .map(|it| packed.lod_errors(it).to_vec())
                .collect(),
            name: mesh.to_string(),
        };
        if self.is_inked && surfaces.iter().map(Surface::triangle_count).sum::<usize>() <= SMALL {
            let prepared = prepare(&surfaces, &recipe).map_err(|error| error.to_string());
            return Some(self.finish(prepared, particulars));
        }
        let surfaces: Vec<_> = surfaces.into_iter().map(Surface::into_owned).collect();
        let task = Task::start(move || prepare(&surfaces, &recipe));
        // On the web it is done by now, but `built` comes again only after a wait.
        self.job.replace(Some((task, particulars)));
        None
    }

    fn collect(&self, task: Job, particulars: Particulars) -> Option<Made> {
        let prepared = match task.take() {
            Some(Ok(prepared)) => prepared.map_err(|error| error.to_string()),
            Some(Err(_)) => Err("the work failed on its thread".to_owned()),
            None => {
                self.job.replace(Some((task, particulars)));
                return None;
            }
        };
        Some(self.finish(prepared, particulars))
    }

    fn finish(&self, prepared: Result<Prepared, String>, particulars: Particulars) -> Made {
        let name = &particulars.name;
        let prepared = match prepared {
            Ok(prepared) => prepared,
            Err(error) => {
                return Made {
                    problem: Some(format!("The mesh {name} gets no ink: {error}.")),
                    ..Made::default()
                };
            }
        };
        let upload =
            |it| GpuStrokes::new(&it, Some(particulars.bounds), &particulars.lod_errors).into();
        Made {
            strokes: prepared.strokes.filter(|_| self.is_inked).map(upload),
            rig: prepared.rig.filter(|_| self.is_inked),
            solid: prepared.solid,
            treatments: particulars.treatments,
            problem: (prepared.is_too_dense).then(|| format!("In the mesh {name}, {TOO_DENSE}")),
        }
    }
}

/// Tells this without reading the mesh back from the GPU.
pub fn may_have_lines(mesh: &Gd<Mesh>) -> bool {
    let lines = [PrimitiveType::LINES, PrimitiveType::LINE_STRIP];
    match mesh.clone().try_cast::<ArrayMesh>() {
        Ok(mesh) => (0..mesh.get_surface_count())
            .any(|surface| lines.contains(&mesh.surface_get_primitive_type(surface))),
        Err(other) => !other.is_class("PrimitiveMesh"),
    }
}

#[derive(Default)]
pub struct Meshes {
    slots: FxHashMap<InstanceId, SmallVec<[Rc<Slot>; 1]>>,
    /// The meshes whose problem has been logged.
    reported: FxHashSet<InstanceId>,
    frame: u64,
    serial: u64,
}

impl Meshes {
    /// Asking for one begins no work.
    pub fn slot(&mut self, facts: &MeshFacts, recipe: Recipe, is_inked: bool) -> Option<Rc<Slot>> {
        let slots = self.slots.entry(facts.id).or_default();
        slots.retain(|slot| slot.is_current() && slot.edition == facts.edition);
        let is_wanted = |slot: &&Rc<Slot>| slot.recipe == recipe && slot.is_inked == is_inked;
        if let Some(known) = slots.iter().find(is_wanted) {
            return Some(known.clone());
        }
        let is_spare = |slot: &Rc<Slot>| Rc::strong_count(slot) == 1;
        if slots.iter().filter(|it| is_spare(it)).count() > SPARES {
            _ = slots.iter().position(is_spare).map(|at| slots.remove(at));
        }
        self.serial += 1;
        slots.push(Rc::new(Slot {
            serial: self.serial,
            mesh: facts.id,
            recipe,
            is_inked,
            edition: facts.edition,
            watch: Watch::new(&facts.mesh()?),
            made: OnceCell::new(),
            job: RefCell::default(),
            last_used: self.frame.into(),
        }));
        slots.last().cloned()
    }

    /// Logs a mesh's problem, unless that mesh has had one before.
    pub fn report(&mut self, mesh: InstanceId, problem: &str) {
        if self.reported.insert(mesh) {
            godot_warn!("OutlineInk3D: {problem}");
        }
    }

    pub fn end_frame(&mut self) {
        self.frame += 1;
        if !self.frame.is_multiple_of(SWEEP_PERIOD) {
            return;
        }
        self.reported.retain(|mesh| mesh.lookup_validity());
        self.slots.retain(|mesh, slots| {
            for slot in slots.iter().filter(|slot| Rc::strong_count(slot) > 1) {
                slot.last_used.set(self.frame);
            }
            slots.retain(|slot| slot.is_current() && self.frame - slot.last_used.get() <= GRACE);
            !slots.is_empty() && mesh.lookup_validity()
        });
    }
}
