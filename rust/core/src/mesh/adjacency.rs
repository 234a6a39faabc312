//! Which triangles meet at each edge.
//!
//! A *side* is an edge as one triangle sees it: side `3 * t + k` is opposite corner `k` of triangle
//! `t`. A *wing* is a triangle on an edge; duplicates, however they are wound, are one wing, and the
//! first of them stands for the rest.
//!
//! The layout is that of Campagna, Kobbelt and Seidel, "Directed Edges: A Scalable Representation
//! for Triangle Meshes", 1998.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use glam::Vec3;

use super::surface::{Level, Triangle};
use super::weld::NOWHERE;
use super::work;

/// A side of a triangle that covers nothing.
const COLLAPSED: u32 = u32::MAX;
/// The first side on an edge that has one wing, and the other sides on it.
const BORDER: [u32; 2] = [u32::MAX - 1, u32::MAX - 2];
/// The same for an edge that has more than two wings.
const BRANCH: [u32; 2] = [u32::MAX - 3, u32::MAX - 4];

pub struct Adjacency<'a> {
    positions: &'a [Vec3],
    /// Triangles of welded points.
    pub triangles: Level<'a>,
    twins: Vec<u32>,
}

impl<'a> Adjacency<'a> {
    pub fn new(positions: &'a [Vec3], triangles: Level<'a>) -> Self {
        let mut mesh = Self {
            positions,
            triangles,
            twins: Vec::new(),
        };
        let ((starts, sides), twins) = work::both(
            || mesh.sides_by_lower_point(),
            || work::map(mesh.side_count(), |_| AtomicU32::new(COLLAPSED)),
        );
        work::for_each_range(positions.len(), |points| {
            let mut at_point = Vec::new();
            for point in points {
                let own = &sides[starts[point] as usize..starts[point + 1] as usize];
                at_point.clear();
                at_point.extend(own.iter().map(|&side| {
                    let [from, to, apex] = mesh.points(side as usize);
                    let wing = u64::from(from.max(to)) << 32 | u64::from(apex);
                    KeyedSide { wing, side }
                }));
                at_point.sort_by_key(|keyed| keyed.wing);
                for edge in at_point.chunk_by(|a, b| a.wing >> 32 == b.wing >> 32) {
                    join(edge, &twins);
                }
            }
        });
        mesh.twins = twins.into_iter().map(AtomicU32::into_inner).collect();
        mesh
    }

    /// A counting sort: `sides[starts[p]..starts[p + 1]]` are those whose lower end is point `p`.
    fn sides_by_lower_point(&self) -> (Vec<u32>, Vec<u32>) {
        let lower_points = || {
            (self.triangles.iter().zip((0u32..).step_by(3)))
                .filter(|&(&[a, b, c], _)| a != b && b != c && c != a && a.max(b).max(c) != NOWHERE)
                .map(|(&[a, b, c], first)| (first, [b.min(c), c.min(a), a.min(b)]))
        };
        let mut starts = vec![0u32; self.positions.len() + 2];
        for (_, lower) in lower_points() {
            for point in lower {
                starts[point as usize + 2] += 1;
            }
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut sides = vec![0; total as usize];
        for (first, lower) in lower_points() {
            for (side, point) in (first..).zip(lower) {
                let cursor = &mut starts[point as usize + 1];
                sides[*cursor as usize] = side;
                *cursor += 1;
            }
        }
        (starts, sides)
    }

    pub fn side_count(&self) -> usize {
        3 * self.triangles.len()
    }

    pub fn point_count(&self) -> usize {
        self.positions.len()
    }

    /// The sides on edges that have one wing.
    pub fn borders(&self) -> impl Iterator<Item = usize> {
        (self.twins.iter().enumerate())
            .filter(|&(_, twin)| (BORDER[1]..=BORDER[0]).contains(twin))
            .map(|(side, _)| side)
    }

    /// Whether two sides that lie along one line run the same way.
    pub fn run_together(&self, side: usize, other: usize) -> bool {
        let [own, other] = [side, other].map(|side| self.corners(side));
        (own[1] - own[0]).dot(other[1] - other[0]) > 0.0
    }

    /// A side's start and end, in its triangle's winding, and the apex opposite it.
    pub fn points(&self, side: usize) -> [u32; 3] {
        around(&self.triangles, side)
    }

    /// The positions of [`Self::points`]. The side must not be collapsed.
    #[inline]
    pub fn corners(&self, side: usize) -> [Vec3; 3] {
        let [from, to, apex] = self.points(side);
        [self.position(from), self.position(to), self.position(apex)]
    }

    /// The angle of a side's triangle at the side's start.
    pub fn angle(&self, side: usize) -> f32 {
        let [from, to, apex] = self.corners(side);
        (to - from).angle_between(apex - from)
    }

    pub fn position(&self, point: u32) -> Vec3 {
        self.positions[point as usize]
    }

    pub fn is_collapsed(&self, side: usize) -> bool {
        self.twins[side] == COLLAPSED
    }

    /// The side across the edge, if the edge has exactly two wings.
    pub fn twin(&self, side: usize) -> Option<usize> {
        let twin = self.twins[side];
        (twin < BRANCH[1]).then_some(twin as usize)
    }

    /// Like [`Self::twin`], but `None` for the sides of a duplicate.
    pub fn mutual_twin(&self, side: usize) -> Option<usize> {
        self.twin(side)
            .filter(|&twin| self.twins[twin] as usize == side)
    }

    /// True for exactly one side on each edge.
    pub fn leads(&self, side: usize) -> bool {
        [BORDER[0], BRANCH[0]].contains(&self.twins[side])
            || self.mutual_twin(side).is_some_and(|twin| side < twin)
    }
}

/// The corners of a side's triangle, as its start, its end and the apex opposite it.
pub fn around(triangles: &[Triangle], side: usize) -> [u32; 3] {
    const NEXT: [usize; 4] = [1, 2, 0, 1];
    let (triangle, k) = (&triangles[side / 3], side % 3);
    [triangle[NEXT[k]], triangle[NEXT[k + 1]], triangle[k]]
}

/// A side, seen from the lower of its two points.
#[derive(Clone, Copy)]
struct KeyedSide {
    /// The other point and then the apex, so that sorting groups sides by edge and then by wing.
    wing: u64,
    side: u32,
}

/// Records the twin of every side on one edge.
#[inline(always)]
fn join(edge: &[KeyedSide], twins: &[AtomicU32]) {
    let set = |sides: &[KeyedSide], twin| {
        sides
            .iter()
            .for_each(|keyed| twins[keyed.side as usize].store(twin, Relaxed))
    };
    if let [near, far] = edge
        && near.wing != far.wing
    {
        twins[near.side as usize].store(far.side, Relaxed);
        return twins[far.side as usize].store(near.side, Relaxed);
    }
    let mut wings = edge.chunk_by(|a, b| a.wing == b.wing);
    if let (Some(near), Some(far), None) = (wings.next(), wings.next(), wings.next()) {
        set(near, far[0].side);
        set(far, near[0].side);
    } else {
        let is_border = edge[0].wing == edge[edge.len() - 1].wing;
        let [first, other] = if is_border { BORDER } else { BRANCH };
        set(&edge[..1], first);
        set(&edge[1..], other);
    }
}
