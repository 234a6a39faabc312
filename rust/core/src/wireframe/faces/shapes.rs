//! Rates each edge as the diagonal of the quad around it.

use glam::{Vec3, Vec4, Vec4Swizzles};

use super::{Seam, is_free, sides_beside};
use crate::mesh::adjacency::Adjacency;
use crate::mesh::folds::{Folds, OPEN};
use crate::mesh::work;

/// The cosine of the sharpest fold along a diagonal that raises no doubt.
pub const SHARPEST_FOLD: f32 = 0.4;
/// What opposite sides cost for each radian that they are from parallel. The cosine of each corner
/// and each radian of fold cost 1.
const TAPER_COST: f32 = 0.5;
/// What a break in the normals costs. It cannot forbid, as some tools shade every triangle flat.
const SHADING_COST: f32 = 1.0;
/// The steps of a [`Rating`] in a cost of 1.
const STEPS: f32 = 2048.0;

/// What speaks against a diagonal, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    None,
    SharpFold,
    Concave,
    /// Either of those, at a break in the normals.
    HardEdge,
    Impossible,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rating {
    pub doubt: Doubt,
    pub cost: u16,
}

impl Rating {
    const IMPOSSIBLE: Self = Self {
        doubt: Doubt::Impossible,
        cost: 0,
    };
}

/// Each side's rating, which is the same as its twin's.
pub struct Ratings(pub Vec<Rating>);

impl Ratings {
    /// A triangle's best side, if it raises no doubt and the triangle across it has none better.
    pub fn best_of_both(&self, mesh: &Adjacency, triangle: usize) -> Option<usize> {
        let best = |side| {
            sides_beside(side)
                .filter(|&side| self.0[side].doubt == Doubt::None)
                .min_by_key(|&side| self.key(mesh, side))
        };
        best(3 * triangle).filter(|&side| mesh.twin(side).is_some_and(|t| best(t) == Some(t)))
    }

    /// A side of each edge of a free triangle that raises at most this doubt, cheapest first.
    pub fn of_free_triangles(
        &self,
        mesh: &Adjacency,
        inner: &[bool],
        most: Doubt,
    ) -> impl Iterator<Item = usize> + use<> {
        let mut keys: Vec<u64> = ((0..mesh.side_count()).step_by(3))
            .filter(|&first| is_free(inner, first))
            .flat_map(sides_beside)
            .filter(|&side| self.0[side].doubt <= most)
            .map(|side| self.key(mesh, side))
            .collect();
        work::sort(&mut keys);
        keys.dedup();
        keys.into_iter().map(|key| key as u32 as usize)
    }

    /// Rules out the edges of triangles that are in a face.
    pub fn rule_out(&mut self, mesh: &Adjacency, inner: &[bool]) {
        for side in (0..inner.len()).filter(|&side| !is_free(inner, side)) {
            self.0[side] = Rating::IMPOSSIBLE;
            self.0[mesh.mutual_twin(side).unwrap_or(side)] = Rating::IMPOSSIBLE;
        }
    }

    /// Orders edges by cost, and ends in the lower of the edge's sides.
    fn key(&self, mesh: &Adjacency, side: usize) -> u64 {
        let lower = mesh.twin(side).map_or(side, |twin| twin.min(side));
        u64::from(self.0[side].cost) << 32 | lower as u64
    }
}

/// Rates the edges between triangles that are in no face yet.
pub fn rate(
    mesh: &Adjacency,
    folds: &Folds,
    inner: &[bool],
    seam: impl Fn(usize, usize) -> Seam + Sync,
) -> Ratings {
    let rating = |side: usize| {
        let twin = (mesh.mutual_twin(side))
            .filter(|&twin| side < twin && is_free(inner, side) && is_free(inner, twin))?;
        let seam = Some(seam(side, twin)).filter(|&seam| seam != Seam::Mapping)?;
        let fold = Some(folds.at(side)).filter(|&fold| fold != OPEN)?;
        let [from, to, near] = mesh.corners(side);
        let far = mesh.position(mesh.points(twin)[2]);
        let (shape, convex) = shape_cost([from, near, to, far], fold);
        let doubt = match (convex, fold > SHARPEST_FOLD) {
            (true, true) => Doubt::None,
            _ if seam == Seam::Shading => Doubt::HardEdge,
            (true, false) => Doubt::SharpFold,
            (false, _) => Doubt::Concave,
        };
        let cost = shape + SHADING_COST * f32::from(seam == Seam::Shading);
        cost.is_finite().then_some(Rating {
            doubt,
            cost: (cost * STEPS) as u16,
        })
    };
    let lower = work::map(mesh.side_count(), |side| {
        rating(side).unwrap_or(Rating::IMPOSSIBLE)
    });
    Ratings(work::map(lower.len(), |side| {
        lower[mesh.mutual_twin(side).map_or(side, |twin| twin.min(side))]
    }))
}

/// How far a quad, whose diagonal joins corners 0 and 2, is from a flat rectangle, and whether it
/// is convex.
fn shape_cost([a, b, c, d]: [Vec3; 4], fold: f32) -> (f32, bool) {
    // Each lane holds one of the four sides.
    let side = |corners: Vec4| corners.yzwx() - corners;
    let x = side(Vec4::new(a.x, b.x, c.x, d.x));
    let y = side(Vec4::new(a.y, b.y, c.y, d.y));
    let z = side(Vec4::new(a.z, b.z, c.z, d.z));
    let (next_x, next_y, next_z) = (x.yzwx(), y.yzwx(), z.yzwx());
    let normal = (c - a).cross(d - b);
    let turns = (y * next_z - z * next_y) * normal.x
        + (z * next_x - x * next_z) * normal.y
        + (x * next_y - y * next_x) * normal.z;
    let lengths = (x * x + y * y + z * z).sqrt();
    let corners = (x * next_x + y * next_y + z * next_z) / (lengths * lengths.yzwx());
    let opposites = (x * x.zwxy() + y * y.zwxy() + z * z.zwxy()) / (lengths * lengths.zwxy());
    // The chord of an angle is near enough to the angle, and much quicker to find.
    let cosines = Vec4::new(-opposites.x, -opposites.y, fold, 1.0);
    let chords = (2.0 - 2.0 * cosines).max(Vec4::ZERO).sqrt();
    let cost = corners.abs().element_sum() + TAPER_COST * (chords.x + chords.y) + chords.z;
    (cost, turns.y > 0.0 && turns.w > 0.0)
}
