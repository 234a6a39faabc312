//! Pairs triangles back into the quads that an exporter cut them from.
//!
//! Each edge is costed as the diagonal of the quad around it, and the cheapest are taken first.
//! That is greedy matching, with the shortcut through locally best edges of Preis, "Linear Time
//! 1/2-Approximation Algorithm for Maximum Weighted Matching in General Graphs", 1999.
//! The order of the triangles is no evidence, because importers sort them for the vertex cache.

use glam::{Vec3, Vec4, Vec4Swizzles};

use super::adjacency::Adjacency;
use super::folds::Folds;
use super::work;

/// The cosine of the sharpest fold along a diagonal.
const SHARPEST_FOLD: f32 = 0.4;
/// What opposite sides cost for each radian that they are from parallel. The cosine of each corner
/// and each radian of fold cost 1.
const TAPER_COST: f32 = 0.5;
/// What a break in the normals costs. It cannot forbid, as some tools shade every triangle flat.
const SHADING_COST: f32 = 1.0;

/// What changes across an edge.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Seam {
    None,
    /// The normals.
    Shading,
    /// The UVs or the surface, which never happens inside a face.
    Mapping,
}

/// The cost of each edge as a diagonal, on the lower of its two sides. It is infinite elsewhere,
/// and where the edge cannot be one.
pub fn costs(
    mesh: &Adjacency,
    folds: &Folds,
    seam: impl Fn(usize, usize) -> Seam + Sync,
) -> Vec<f32> {
    let cost = |side: usize| {
        let twin = mesh.mutual_twin(side).filter(|&twin| side < twin)?;
        let fold = Some(folds.at(side)).filter(|&fold| fold > SHARPEST_FOLD)?;
        let [from, to, near] = mesh.corners(side);
        let far = mesh.position(mesh.points(twin)[2]);
        let shape = shape_cost([from, near, to, far], fold)?;
        match seam(side, twin) {
            Seam::None => Some(shape),
            Seam::Shading => Some(shape + SHADING_COST),
            Seam::Mapping => None,
        }
    };
    work::map(mesh.side_count(), |side| {
        cost(side).unwrap_or(f32::INFINITY)
    })
}

/// Marks both sides of each diagonal in `inner`. Triangles with a side marked already are left out.
pub fn pair(mesh: &Adjacency, costs: &[f32], inner: &mut [bool]) {
    let is_free = |inner: &[bool], side: usize| inner[side - side % 3..][..3] == [false; 3];
    // Positive floats sort as their bits do.
    let key = |side: usize| {
        let lower = side.min(mesh.mutual_twin(side)?);
        let cost = costs[lower];
        (cost.is_finite()).then(|| u64::from(cost.to_bits()) << 32 | lower as u64)
    };
    let take = |inner: &mut [bool], side: usize| {
        if let Some(twin) = mesh.twin(side)
            && is_free(inner, side)
            && is_free(inner, twin)
        {
            (inner[side], inner[twin]) = (true, true);
        }
    };

    // An edge that is the cheapest of both its triangles wins whatever comes before it. In a mesh
    // of quads nearly all diagonals are, which leaves few edges to sort.
    let cheapest = work::map(mesh.triangles.len(), |triangle| {
        let key = |k| key(3 * triangle + k).unwrap_or(u64::MAX);
        key(0).min(key(1)).min(key(2)) as u32
    });
    for (triangle, &side) in cheapest.iter().enumerate() {
        if side as usize / 3 == triangle
            && (mesh.twin(side as usize)).is_some_and(|twin| cheapest[twin / 3] == side)
        {
            take(inner, side as usize);
        }
    }
    let mut rest: Vec<u64> = (0..mesh.triangles.len())
        .filter(|triangle| is_free(inner, 3 * triangle))
        .flat_map(|triangle| 3 * triangle..3 * triangle + 3)
        .filter(|&side| costs[side].is_finite())
        .filter_map(key)
        .collect();
    work::sort(&mut rest);
    for key in rest {
        take(inner, key as u32 as usize);
    }
}

/// How far a quad, whose diagonal joins corners 0 and 2, is from a flat rectangle. `None` if it is
/// concave.
fn shape_cost([a, b, c, d]: [Vec3; 4], fold: f32) -> Option<f32> {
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
    (turns.y > 0.0 && turns.w > 0.0).then_some(cost)
}
