//! The still bodies of a world, and the fit of each to its neighbours.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::ControlFlow;
use std::sync::Arc;

use glam::{Affine3A, IVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::fit::{Answer, Fit, Member, Request};
use super::grid::Grid;
use super::scene::{Partner, Rules, Stroke};
use crate::ink::decals;
use crate::ink::solid::Solid;
use crate::ink::tables::{Strokes, pack_loose};
use crate::mesh::Bounds;

/// A body among more than this many others of at least half its size is in a pile, and is not fitted.
const MOST_PEERS: usize = 256;
/// The side, in metres, of the cubes whose bodies' added strokes are drawn together.
const REGION: f32 = 16.0;

/// A body that moves or changes is another body.
pub type BodyKey = u64;

/// A mesh at rest, or one instance of it.
#[derive(Clone, Copy)]
pub struct Body {
    /// Tells the caller which solid it has.
    pub source: u64,
    pub place: Affine3A,
    /// Those of its mesh.
    pub bounds: Bounds,
    /// `None` for a body that has no ink, and is only there to be met.
    pub rules: Option<Rules>,
    /// The same for bodies whose added strokes can be drawn together.
    pub group: u64,
}

impl Body {
    /// `None` if it has no volume to be met in, or is not finite.
    pub fn key(&self) -> Option<BodyKey> {
        let mut hasher = DefaultHasher::new();
        (self.source, self.place.to_cols_array().map(f32::to_bits)).hash(&mut hasher);
        let size = self.reach().size();
        (self.place.inverse().is_finite() && size.length().is_finite()).then(|| hasher.finish())
    }

    /// The part of the world in which another body can change its strokes.
    fn reach(&self) -> Bounds {
        self.bounds.placed(&self.place).grown(decals::GAP / 2.0)
    }

    fn region(&self) -> Region {
        let cube = (self.place.translation / REGION).round();
        Region {
            group: self.group,
            cube: cube.as_ivec3(),
        }
    }
}

/// Bodies of one group that are near one another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Region {
    pub group: u64,
    cube: IVec3,
}

impl Region {
    /// The point of the world that its strokes are measured from.
    pub fn origin(self) -> Vec3 {
        self.cube.as_vec3() * REGION
    }
}

struct Fitted {
    fit: Arc<Fit>,
    bodies: Vec<BodyKey>,
    solid: Arc<Solid>,
}

impl Fitted {
    /// Each of its strokes, with the body that it lies on.
    fn lines(&self) -> impl Iterator<Item = ([Vec3; 4], Option<BodyKey>)> {
        let partner = |it: Partner| self.bodies[it.body as usize];
        (self.fit.strokes.iter()).map(move |it| (it.corners, it.partner.map(partner)))
    }
}

/// What has changed since it was last taken.
#[derive(Default)]
pub struct Changes {
    /// The sources with a body that hides other strokes now.
    pub sources: FxHashSet<u64>,
    pub regions: FxHashSet<Region>,
}

#[derive(Default)]
pub struct Site {
    bodies: FxHashMap<BodyKey, Body>,
    grid: Grid,
    /// The inked bodies whose neighbours have changed. Each keeps its last fit meanwhile.
    stale: FxHashSet<BodyKey>,
    /// The solids of those that a request is out for.
    asked: FxHashMap<BodyKey, Arc<Solid>>,
    fits: FxHashMap<BodyKey, Fitted>,
    /// The bodies that add strokes.
    regions: FxHashMap<Region, FxHashSet<BodyKey>>,
    /// The bodies that were too crowded to fit.
    piled: FxHashSet<BodyKey>,
    changes: Changes,
}

impl Site {
    pub fn insert(&mut self, key: BodyKey, body: Body) {
        if self.bodies.insert(key, body).is_none() {
            self.unsettle_around(key, &body);
            self.grid.insert(key, body.reach());
            self.stale.extend(body.rules.map(|_| key));
        }
    }

    /// The lines that it has with others go at once.
    pub fn remove(&mut self, key: BodyKey) {
        self.set_fit(key, None);
        let Some(body) = self.bodies.remove(&key) else {
            return;
        };
        self.stale.remove(&key);
        self.grid.remove(key, body.reach());
        self.unsettle_around(key, &body);
    }

    /// For a body that comes or goes. One that comes back has its lines again at once.
    fn unsettle_around(&mut self, key: BodyKey, body: &Body) {
        for other in self.neighbours(key, body).0 {
            let (neighbour, fitted) = (&self.bodies[&other], self.fits.get(&other));
            self.stale.extend(neighbour.rules.map(|_| other));
            if fitted.is_some_and(|it| it.lines().any(|(_, partner)| partner == Some(key))) {
                self.changes.regions.insert(neighbour.region());
            }
        }
    }

    /// With whether those are all of them, as they are unless it is in a pile.
    fn neighbours(&self, key: BodyKey, body: &Body) -> (Vec<BodyKey>, bool) {
        let (reach, mut found, mut peers) = (body.reach(), Vec::new(), 0);
        let search = self.grid.search(reach, |other, bounds| {
            found.extend((other != key).then_some(other));
            peers +=
                usize::from(4.0 * bounds.size().length_squared() > reach.size().length_squared());
            match peers > MOST_PEERS {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        });
        (found, search.is_continue())
    }

    /// Whether every body has its fit.
    pub fn is_settled(&self) -> bool {
        self.stale.is_empty() && self.asked.is_empty()
    }

    /// Requests for the stale bodies nearest `eye`, with about `most` members in all. Hand their answers to
    /// [`Self::accept`] before asking again. A body waits while `solid_of` has none for its source or
    /// a neighbour's.
    pub fn requests(
        &mut self,
        (eye, most): (Vec3, usize),
        solid_of: &mut dyn FnMut(u64) -> Option<Arc<Solid>>,
    ) -> Vec<Request> {
        let (mut requests, mut alone, mut spent) = (Vec::new(), Vec::new(), 0);
        let away = |key: &BodyKey| {
            let place = Vec3::from(self.bodies[key].place.translation);
            (place.distance_squared(eye).to_bits(), *key)
        };
        let mut stale: BinaryHeap<_> = self.stale.iter().map(away).map(Reverse).collect();
        while let Some(Reverse((_, key))) = stale.pop() {
            if spent >= most {
                break;
            }
            let body = &self.bodies[&key];
            let (around, is_whole) = self.neighbours(key, body);
            spent += around.len() + 1;
            let Some(rules) = body.rules.filter(|_| is_whole && !around.is_empty()) else {
                alone.push((key, is_whole));
                continue;
            };
            let mut member = |key| {
                let other = &self.bodies[&key];
                Some(Member {
                    key,
                    solid: solid_of(other.source)?,
                    place: other.place,
                    bounds: other.bounds.placed(&other.place),
                    draws: draws_for(other, body),
                })
            };
            // Every solid is asked for, so that those which take time are all begun.
            let members: Vec<_> = [key].into_iter().chain(around).map(&mut member).collect();
            let members = members.into_iter().collect::<Option<_>>();
            requests.extend(members.map(|members| Request { members, rules }));
        }
        for (key, is_whole) in alone {
            self.stale.remove(&key);
            self.set_fit(key, None);
            self.piled.extend((!is_whole).then_some(key));
        }
        for own in requests.iter().map(|request: &Request| &request.members[0]) {
            self.stale.remove(&own.key);
            self.asked.insert(own.key, own.solid.clone());
        }
        requests
    }

    pub fn accept(&mut self, answers: Vec<Answer>) {
        let mut asked = std::mem::take(&mut self.asked);
        for Answer { bodies, fit } in answers {
            let key = bodies[0];
            match (fit, asked.remove(&key)) {
                _ if !self.bodies.contains_key(&key) => {}
                (Some(fit), Some(solid)) => {
                    self.set_fit(key, Some(Fitted { fit, bodies, solid }));
                }
                _ => _ = self.stale.insert(key),
            }
        }
    }

    fn set_fit(&mut self, key: BodyKey, new: Option<Fitted>) {
        let Some(body) = self.bodies.get(&key) else {
            return;
        };
        let (none, old) = (Fit::default(), self.fits.remove(&key));
        let [was, is] = [&old, &new].map(|it| it.as_ref().map_or(&none, |it| &it.fit));
        match is.is_too_dense {
            true => self.piled.insert(key),
            false => self.piled.remove(&key),
        };
        if was.hidden != is.hidden {
            self.changes.sources.insert(body.source);
        }
        let is_same = old
            .as_ref()
            .zip(new.as_ref())
            .is_some_and(|(old, new)| old.lines().eq(new.lines()));
        if !(is_same || (was.strokes.is_empty() && is.strokes.is_empty())) {
            self.changes.regions.insert(body.region());
            let members = self.regions.entry(body.region()).or_default();
            match is.strokes.is_empty() {
                true => members.remove(&key),
                false => members.insert(key),
            };
            if members.is_empty() {
                self.regions.remove(&body.region());
            }
        }
        self.fits.extend(new.map(|new| (key, new)));
    }

    /// Whether so much overlaps somewhere that it has no lines.
    pub fn has_pile(&self) -> bool {
        !self.piled.is_empty()
    }

    pub fn take_changes(&mut self) -> Changes {
        std::mem::take(&mut self.changes)
    }

    /// The numbers of the strokes of its mesh that a body does not draw.
    pub fn hidden(&self, key: BodyKey) -> &[u32] {
        self.fits.get(&key).map_or(&[], |it| &it.fit.hidden)
    }

    /// The strokes that a region's bodies add, from its [origin](Region::origin), each with the solid
    /// that it is on.
    pub fn added(&self, region: Region) -> impl Iterator<Item = (Stroke, &Solid)> {
        let mut keys = Vec::from_iter(self.regions.get(&region).into_iter().flatten());
        keys.sort_unstable();
        keys.into_iter().flat_map(move |key| {
            let Fitted { fit, bodies, solid } = &self.fits[key];
            let shift = Vec3::from(self.bodies[key].place.translation) - region.origin();
            let is_there = |it: Partner| self.bodies.contains_key(&bodies[it.body as usize]);
            let strokes = fit.strokes.iter().copied();
            (strokes.filter(move |stroke| stroke.partner.is_none_or(is_there))).map(
                move |mut it| {
                    it.corners = it.corners.map(|corner| corner + shift);
                    (it, &**solid)
                },
            )
        })
    }

    /// [`Self::added`], packed for the GPU.
    pub fn strokes(&self, region: Region) -> Option<Strokes> {
        pack_loose(self.added(region))
    }
}

/// Whether `one` draws the lines that it shares with `other`. The smaller does, so that the ground
/// is not searched for all that stands on it. Moving both alike does not change the choice.
fn draws_for(one: &Body, other: &Body) -> bool {
    let has_lines = |body: &Body| body.rules.map(|rules| !rules.contact_lines);
    let size = |body: &Body| (body.reach().size().length() * 100.0).round();
    let rank = |body: &Body| {
        let place = body.place.translation.to_array();
        (has_lines(body), size(body), place, body.source)
    };
    one.rules.is_some() && (other.rules.is_none() || rank(one) < rank(other))
}
