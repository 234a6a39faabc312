//! Pairs triangles back into the quads that an exporter cut them from.
//!
//! Each edge is costed as the diagonal of the quad around it, and the cheapest are taken first.
//! The order of the triangles is no evidence, because importers sort them for the vertex cache.

use glam::Vec3;

use super::adjacency::Adjacency;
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

/// Marks both sides of each diagonal in `inner`. Triangles with a side marked already are left out.
pub fn pair(
    mesh: &Adjacency,
    folds: &[f32],
    seam: impl Fn(usize, usize) -> Seam + Sync,
    inner: &mut [bool],
) {
    const UNFIT: u64 = u64::MAX;
    let cost = |side: usize| {
        let twin = mesh
            .mutual_twin(side)
            .filter(|&twin| side < twin && folds[side] > SHARPEST_FOLD)?;
        let [from, to, near] = mesh.corners(side);
        let shape = shape_cost([from, near, to, mesh.corners(twin)[2]], folds[side])?;
        match seam(side, twin) {
            Seam::None => Some(shape),
            Seam::Shading => Some(shape + SHADING_COST),
            Seam::Mapping => None,
        }
    };
    // Positive floats sort as their bits do.
    let key = |side| cost(side).map_or(UNFIT, |cost| u64::from(cost.to_bits()) << 32 | side as u64);
    let mut candidates = work::map(mesh.side_count(), key);
    candidates.retain(|&key| key != UNFIT);
    work::sort(&mut candidates);

    let mut taken: Vec<bool> = inner
        .as_chunks::<3>()
        .0
        .iter()
        .map(|sides| sides.contains(&true))
        .collect();
    for side in candidates.into_iter().map(|key| key as u32 as usize) {
        if !taken[side / 3]
            && let Some(twin) = mesh.twin(side)
            && !taken[twin / 3]
        {
            for side in [side, twin] {
                taken[side / 3] = true;
                inner[side] = true;
            }
        }
    }
}

/// How far a quad, whose diagonal joins corners 0 and 2, is from a flat rectangle. `None` if it is
/// concave.
fn shape_cost(corners: [Vec3; 4], fold: f32) -> Option<f32> {
    let sides = [0, 1, 2, 3].map(|k| (corners[(k + 1) % 4] - corners[k]).normalize());
    let normal = (corners[2] - corners[0]).cross(corners[3] - corners[1]);
    let convex =
        sides[3].cross(sides[0]).dot(normal) > 0.0 && sides[1].cross(sides[2]).dot(normal) > 0.0;
    let skew: f32 = (0..4).map(|k| sides[k].dot(sides[(k + 1) % 4]).abs()).sum();
    // The chord of an angle is near enough to the angle, and much quicker to find.
    let chord = |cosine: f32| (2.0 - 2.0 * cosine).max(0.0).sqrt();
    let taper = chord(-sides[0].dot(sides[2])) + chord(-sides[1].dot(sides[3]));
    convex.then(|| skew + TAPER_COST * taper + chord(fold))
}
