//! Which triangles meet at each edge, and at what angle.
//!
//! A *side* is an edge as one triangle sees it: side `3 * t + k` is opposite corner `k` of triangle
//! `t`. A *wing* is a triangle on an edge; duplicates, however they are wound, are one wing, and the
//! first of them speaks for the rest.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use glam::Vec3;
use smallvec::SmallVec;

use super::weld::NOWHERE;
use super::{Triangle, work};

/// A side of a triangle that covers nothing.
const COLLAPSED: u32 = u32::MAX;
/// The first side on an edge that has one wing, or more than two.
const OPEN: u32 = u32::MAX - 1;
/// The other sides on such an edge.
const OPEN_AGAIN: u32 = u32::MAX - 2;

/// The [`Adjacency::fold`] of an open edge, which is sharper than any angle.
const OPEN_FOLD: f32 = -2.0;

pub struct Adjacency<'a> {
    positions: &'a [Vec3],
    /// Triangles of welded points.
    pub triangles: Vec<Triangle>,
    twins: Vec<u32>,
}

impl<'a> Adjacency<'a> {
    pub fn new(positions: &'a [Vec3], triangles: Vec<Triangle>) -> Self {
        let mut mesh = Self {
            positions,
            triangles,
            twins: Vec::new(),
        };
        let (starts, sides) = mesh.sides_by_lower_point();
        let twins = work::map(mesh.side_count(), |_| AtomicU32::new(COLLAPSED));
        work::for_each(positions.len(), |point| {
            let mut fan: SmallVec<[Spoke; 16]> = SmallVec::new();
            for &side in &sides[starts[point] as usize..starts[point + 1] as usize] {
                let [from, to, apex] = mesh.points(side as usize);
                fan.push(Spoke {
                    end: from.max(to),
                    apex,
                    side,
                });
            }
            fan.sort_unstable();
            for edge in fan.chunk_by(|a, b| a.end == b.end) {
                join(edge, &twins);
            }
        });
        mesh.twins = twins.into_iter().map(AtomicU32::into_inner).collect();
        mesh
    }

    /// A counting sort: `sides[starts[p]..starts[p + 1]]` are those whose lower end is point `p`.
    fn sides_by_lower_point(&self) -> (Vec<u32>, Vec<u32>) {
        let each_side = |visit: &mut dyn FnMut(usize, [u32; 3])| {
            for (number, &[a, b, c]) in self.triangles.iter().enumerate() {
                if a != b && b != c && c != a && a.max(b).max(c) != NOWHERE {
                    visit(number, [b.min(c), c.min(a), a.min(b)]);
                }
            }
        };
        let mut starts = vec![0u32; self.positions.len() + 2];
        each_side(&mut |_, lower| {
            lower
                .into_iter()
                .for_each(|point| starts[point as usize + 2] += 1)
        });
        for point in 1..starts.len() {
            starts[point] += starts[point - 1];
        }
        let mut sides = vec![0; starts[starts.len() - 1] as usize];
        each_side(&mut |number, lower| {
            for (k, point) in lower.into_iter().enumerate() {
                let cursor = &mut starts[point as usize + 1];
                sides[*cursor as usize] = (3 * number + k) as u32;
                *cursor += 1;
            }
        });
        (starts, sides)
    }

    pub fn side_count(&self) -> usize {
        3 * self.triangles.len()
    }

    /// A side's start and end, in its triangle's winding, and the apex opposite it.
    pub fn points(&self, side: usize) -> [u32; 3] {
        around(&self.triangles, side)
    }

    /// The positions of [`Self::points`]. The side must not be collapsed.
    pub fn corners(&self, side: usize) -> [Vec3; 3] {
        self.points(side)
            .map(|point| self.positions[point as usize])
    }

    pub fn is_collapsed(&self, side: usize) -> bool {
        self.twins[side] == COLLAPSED
    }

    /// The side across the edge, if the edge has exactly two wings.
    pub fn twin(&self, side: usize) -> Option<usize> {
        let twin = self.twins[side];
        (twin < OPEN_AGAIN).then_some(twin as usize)
    }

    /// Like [`Self::twin`], but `None` for the sides of a duplicate.
    pub fn mutual_twin(&self, side: usize) -> Option<usize> {
        self.twin(side)
            .filter(|&twin| self.twins[twin] as usize == side)
    }

    /// True for exactly one side on each edge.
    pub fn leads(&self, side: usize) -> bool {
        self.twins[side] == OPEN || self.mutual_twin(side).is_some_and(|twin| side < twin)
    }

    /// The cosine of the angle by which the surface turns at a side: 1 where it is flat, and less
    /// than -1 on an open edge. Winding plays no part, so flipped triangles make no creases.
    pub fn fold(&self, side: usize) -> f32 {
        if self.is_collapsed(side) {
            return 1.0;
        }
        let [from, to, _] = self.corners(side);
        let normal = |side| self.wing_normal(side, from, to);
        match (normal(side), self.twin(side).and_then(normal)) {
            (Some(near), Some(far)) => -near.dot(far),
            _ => OPEN_FOLD,
        }
    }

    /// The normal of the wing on `side`, taking the edge to run from `from` to `to`. A wing with no
    /// area, such as closes a T-junction, is stepped over to the triangle beyond it.
    fn wing_normal(&self, mut side: usize, from: Vec3, to: Vec3) -> Option<Vec3> {
        const MOST_STEPS: usize = 8;
        /// The square of the least height of a wing, as a fraction of its longest side.
        const THINNEST: f32 = 1e-10;
        let direction = (to - from).try_normalize()?;
        for _ in 0..MOST_STEPS {
            let [start, end, apex] = self.corners(side);
            let normal = direction.cross(apex - start);
            let (back, forth) = (apex.distance_squared(start), apex.distance_squared(end));
            if normal.length_squared() > THINNEST * back.max(forth) {
                return normal.try_normalize();
            }
            let longer = side - side % 3 + (side + if forth > back { 1 } else { 2 }) % 3;
            side = self.twin(longer)?;
        }
        None
    }
}

/// The corners of a side's triangle, as its start, its end and the apex opposite it.
pub fn around(triangles: &[Triangle], side: usize) -> [u32; 3] {
    let [a, b, c] = triangles[side / 3];
    [[b, c, a], [c, a, b], [a, b, c]][side % 3]
}

/// A side, seen from the lower of its two points. Sorting groups spokes by edge and then by wing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Spoke {
    end: u32,
    apex: u32,
    side: u32,
}

/// Records the twin of every side on one edge.
fn join(edge: &[Spoke], twins: &[AtomicU32]) {
    let set = |spokes: &[Spoke], twin| {
        spokes
            .iter()
            .for_each(|spoke| twins[spoke.side as usize].store(twin, Relaxed))
    };
    let mut wings = edge.chunk_by(|a, b| a.apex == b.apex);
    if let (Some(near), Some(far), None) = (wings.next(), wings.next(), wings.next()) {
        set(near, far[0].side);
        set(far, near[0].side);
    } else {
        set(&edge[..1], OPEN);
        set(&edge[1..], OPEN_AGAIN);
    }
}
