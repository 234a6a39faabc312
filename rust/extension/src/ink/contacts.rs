//! Keeps a world's still meshes in a [`Site`], and has them fitted to one another off the main thread.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

use godot::prelude::*;
use keyline_core::background::Task;
use keyline_core::ink::contact::{Answer, Body, BodyKey, Fitter, Region, Rules, Site};
use keyline_core::ink::{Strokes, Table};
use keyline_core::mesh::Bounds;
use keyline_core::scene3d::lens::{Frustum, Overlap};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::gpu::TableTexture;
use super::meshes::Slot;
use crate::scene3d::math::{affine, vec3};
use crate::scene3d::piece::{Base, Copies, Piece, PieceKey};

/// A mesh that has moved rests once it has kept its place for this many frames and this long. A
/// game that moves things at each physics tick leaves them still in between.
const REST: (u64, Duration) = (3, Duration::from_millis(100));
/// How many frames a mesh that is out of view keeps its lines.
const GRACE: u64 = 600;
/// How long one turn at fitting may take. Without threads, that comes out of the frame.
const TURN: Duration = Duration::from_millis(if cfg!(target_family = "wasm") { 3 } else { 12 });
/// How many bodies, neighbours included, the main thread gathers for one turn.
const MOST_GATHERED: usize = 8192;
/// The copies of a larger MultiMesh, such as a field of pebbles, are not fitted.
const MOST_COPIES: usize = 16_384;

/// What the strokes that bodies add must have in common to be drawn together.
#[derive(PartialEq, Hash)]
pub struct Group {
    pub ink: InstanceId,
    pub layers: u32,
    /// That of each surface, if the strokes are painted.
    pub materials: SmallVec<[Option<InstanceId>; 2]>,
}

/// A piece that is solid, and so has bodies in the site while it is still.
struct Resident {
    slot: Rc<Slot>,
    /// `None` if it has no ink.
    group: Option<Rc<Group>>,
    source: u64,
    transform: Transform3D,
    copies: Option<Rc<Copies>>,
    /// One for each copy.
    bodies: Vec<Option<BodyKey>>,
    /// Around those, in the world.
    bounds: Bounds,
    /// When it last moved, unless it has come to rest.
    moved: Option<(u64, Instant)>,
    last_seen: u64,
    /// Whether it has been the neighbour of an inked body.
    is_met: bool,
    /// Its seams. `None` while they must be listed again.
    hidden: Option<Option<Rc<TableTexture>>>,
}

#[derive(Default)]
pub struct Contacts {
    site: Site,
    residents: FxHashMap<PieceKey, Resident>,
    by_source: FxHashMap<u64, PieceKey>,
    groups: FxHashMap<u64, Weak<Group>>,
    /// Meshes with the same seams share a texture, and so their materials.
    seams: FxHashMap<Table, Weak<TableTexture>>,
    changed_regions: FxHashSet<Region>,
    /// The task has it meanwhile.
    fitter: Fitter,
    task: Option<Task<(Fitter, Vec<Answer>)>>,
    frame: u64,
    /// The ink nodes that have residents.
    inks: FxHashSet<InstanceId>,
    /// Whether a resident has yet to rest.
    is_restless: bool,
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

impl Contacts {
    pub fn begin_frame(&mut self) {
        self.frame += 1;
        if let Some(outcome) = self.task.as_ref().and_then(Task::take) {
            self.task = None;
            let answers;
            (self.fitter, answers) = outcome.unwrap_or_default();
            self.site.accept(answers);
        }
        self.take_changes();
    }

    fn take_changes(&mut self) {
        let changes = self.site.take_changes();
        for key in changes
            .sources
            .iter()
            .filter_map(|it| self.by_source.get(it))
        {
            self.residents.entry(*key).and_modify(|it| it.hidden = None);
        }
        self.changed_regions.extend(changes.regions);
    }

    /// Whether a piece with no ink must be read in every frame.
    pub fn follows(&self, key: PieceKey) -> bool {
        (self.residents.get(&key)).is_some_and(|it| it.is_met || it.moved.is_some())
    }

    /// Tells that a solid piece is in view, and returns the table of its seams.
    pub fn see(
        &mut self,
        piece: &Piece,
        slot: &Rc<Slot>,
        group: Option<Group>,
    ) -> Option<Rc<TableTexture>> {
        let copies = piece.base.copies();
        if copies.is_some_and(|it| it.visible > MOST_COPIES) {
            return None;
        }
        let mut resident = self.residents.get_mut(&piece.key);
        let has_moved = resident
            .as_ref()
            .is_some_and(|it| it.transform != piece.transform);
        let is_same = resident
            .as_ref()
            .is_some_and(|it| Rc::ptr_eq(&it.slot, slot) && it.group.as_deref() == group.as_ref());
        let has_same_copies = resident
            .as_ref()
            .is_some_and(|it| match (&it.copies, copies) {
                (Some(old), Some(new)) => Rc::ptr_eq(old, new) || old == new,
                (old, new) => old.is_none() && new.is_none(),
            });
        let has_rested = |(frame, time): (u64, Instant)| {
            self.frame - frame >= REST.0 && time.elapsed() >= REST.1
        };
        match &mut resident {
            Some(it)
                if is_same
                    && has_same_copies
                    && !has_moved
                    && !it.moved.is_some_and(has_rested) =>
            {
                it.last_seen = self.frame;
            }
            _ => {
                // A GridMap's cells never move: they come and go.
                let have_copies_moved = !has_same_copies && !matches!(piece.base, Base::Cells(..));
                let is_edited = resident.as_ref().is_some_and(|it| !it.slot.is_current());
                let is_moving = resident.is_some() && (has_moved || have_copies_moved || is_edited);
                self.settle(piece, slot, group, is_moving);
            }
        }
        let resident = self.residents.get_mut(&piece.key)?;
        let list = || {
            let count = slot.made()?.strokes.as_ref()?.count;
            let of_body = |key: &Option<BodyKey>| key.map_or(&[][..], |key| self.site.hidden(key));
            let table =
                Table::of_hidden(&Vec::from_iter(resident.bodies.iter().map(of_body)), count)?;
            self.seams.get(&table).and_then(Weak::upgrade).or_else(|| {
                let texture = Rc::new(TableTexture::new(&table));
                self.seams.insert(table, Rc::downgrade(&texture));
                Some(texture)
            })
        };
        resident.group.as_ref()?;
        resident.hidden.get_or_insert_with(list).clone()
    }

    /// Brings a piece's bodies up to date. While it `is_moving`, it keeps only the copies that stay.
    fn settle(&mut self, piece: &Piece, slot: &Rc<Slot>, group: Option<Group>, is_moving: bool) {
        let group_id = group.as_ref().map_or(0, hash);
        let group = group.map(|group| {
            let known = self.groups.get(&group_id).and_then(Weak::upgrade);
            let group = known.unwrap_or_else(|| group.into());
            self.groups.insert(group_id, Rc::downgrade(&group));
            group
        });
        let old = self.residents.remove(&piece.key);
        let mut before = FxHashSet::from_iter(
            old.iter()
                .flat_map(|it| it.bodies.iter().flatten().copied()),
        );
        let source = hash((piece.key, slot.serial, group_id));
        let aabb = piece.base.mesh().map(|mesh| mesh.aabb).unwrap_or_default();
        let body_at = |place: Transform3D| Body {
            source,
            place: affine(place),
            bounds: Bounds::around([aabb.position, aabb.end()].map(vec3)),
            rules: group.as_ref().map(|_| Rules::of(&slot.recipe)),
            group: group_id,
        };
        let places: SmallVec<[_; 1]> = match piece.base.copies() {
            _ if is_moving && before.is_empty() => SmallVec::new(),
            Some(copies) => copies.transforms().map(|it| piece.transform * it).collect(),
            None => [piece.transform].into(),
        };
        let mut bounds = Bounds::EMPTY;
        let mut enter = |body: Body| {
            let key = body.key().filter(|key| before.remove(key) || !is_moving)?;
            self.site.insert(key, body);
            bounds = bounds.with(body.bounds.placed(&body.place));
            Some(key)
        };
        let bodies = places
            .into_iter()
            .map(|place| enter(body_at(place)))
            .collect();
        before.into_iter().for_each(|key| self.site.remove(key));
        old.as_ref().map(|it| self.by_source.remove(&it.source));
        self.by_source.insert(source, piece.key);
        let resident = Resident {
            slot: slot.clone(),
            group,
            source,
            transform: piece.transform,
            copies: piece.base.copies().cloned(),
            bodies,
            bounds,
            moved: is_moving.then(|| (self.frame, Instant::now())),
            last_seen: self.frame,
            is_met: old.is_some_and(|it| it.is_met),
            hidden: None,
        };
        self.residents.insert(piece.key, resident);
    }

    /// Drops the residents that should have been seen and were not, and begins the next turn.
    pub fn end_frame(&mut self, views: &[Frustum], eye: Vector3) {
        let is_gone = |_: &PieceKey, it: &mut Resident| {
            let (centre, half) = (it.bounds.centre(), it.bounds.size() / 2.0);
            let is_in_view = || {
                views
                    .iter()
                    .any(|view| view.overlap(centre, half) != Overlap::None)
            };
            let absence = self.frame - it.last_seen;
            absence > 0 && (absence > GRACE || it.moved.is_some() || is_in_view())
        };
        for (_, gone) in self.residents.extract_if(is_gone) {
            self.by_source.remove(&gone.source);
            gone.bodies
                .into_iter()
                .flatten()
                .for_each(|key| self.site.remove(key));
        }
        self.inks.clear();
        let groups = self.groups.values().filter_map(Weak::upgrade);
        self.inks.extend(groups.map(|group| group.ink));
        self.is_restless = self.residents.values().any(|it| it.moved.is_some());
        if self.frame.is_multiple_of(64) {
            self.groups.retain(|_, it| it.strong_count() > 0);
            self.seams.retain(|_, it| it.strong_count() > 0);
        }
        if self.task.is_none() && !self.site.is_settled() {
            let requests = self
                .site
                .requests((vec3(eye), MOST_GATHERED), &mut |source| {
                    let resident = self.residents.get_mut(self.by_source.get(&source)?)?;
                    resident.is_met = true;
                    Some(resident.slot.made()?.solid.clone())
                });
            self.task = (!requests.is_empty()).then(|| {
                let mut fitter = std::mem::take(&mut self.fitter);
                Task::start(move || {
                    let answers = fitter.answer(requests, TURN);
                    (fitter, answers)
                })
            });
        }
        self.take_changes();
    }

    pub fn inks(&self) -> impl Iterator<Item = InstanceId> {
        self.inks.iter().copied()
    }

    pub fn has_pile(&self) -> bool {
        self.site.has_pile()
    }

    pub fn has_ink(&self) -> bool {
        !self.inks.is_empty()
    }

    /// Whether some lines are yet to be found, or seams to be hidden.
    pub fn is_waiting(&self) -> bool {
        !self.site.is_settled()
    }

    /// Whether later frames may change the lines, though the scene stays as it is.
    pub fn needs_frames(&self) -> bool {
        self.is_restless || self.is_waiting()
    }

    /// The regions whose added strokes have changed, each with its group and those strokes.
    pub fn take_regions(&mut self) -> impl Iterator<Item = (Region, Option<(Strokes, Rc<Group>)>)> {
        std::mem::take(&mut self.changed_regions)
            .into_iter()
            .map(|region| {
                let group = self.groups.get(&region.group).and_then(Weak::upgrade);
                (region, self.site.strokes(region).zip(group))
            })
    }
}
