//! Finds flat convex faces of five or more corners, such as the cap of a cylinder, which pairing
//! would cut into arbitrary quads.

use std::f32::consts::PI;

use rustc_hash::FxHashMap;

use super::is_free;
use crate::mesh::adjacency::Adjacency;
use crate::mesh::folds::Folds;
use crate::mesh::work;

/// The cosine of the least fold around a polygon: 10 degrees.
const BOUNDARY_FOLD: f32 = 0.985;
/// The cosine of the greatest fold inside one: 1 degree.
const INNER_FOLD: f32 = 0.999_85;
/// The least that the boundary turns at a corner, in radians. A row of quads has corners that do not.
const LEAST_TURN: f32 = 0.01;

/// Marks the sides inside such faces, and says whether there are any. A flat spot of a grid, whose
/// triangles are all in quads that do not end with it, is none.
pub fn join(mesh: &Adjacency, folds: &Folds, inner: &mut [bool]) -> bool {
    // Whether a triangle's face goes on across each side, or `None` if that face is not flat.
    let mut joints = work::map(mesh.triangles.len(), |triangle| {
        let mut continues = [false; 3];
        for (continues, side) in continues.iter_mut().zip(3 * triangle..) {
            let fold = folds.at(side);
            *continues = fold > BOUNDARY_FOLD && mesh.mutual_twin(side).is_some();
            if *continues && fold <= INNER_FOLD {
                return None;
            }
        }
        Some(continues)
    });
    let mut found = false;
    let mut seen = vec![false; mesh.triangles.len()];
    let mut region = Vec::new();
    for seed in 0..mesh.triangles.len() {
        if seen[seed] || joints[seed].is_none_or(|continues| continues == [true; 3]) {
            continue;
        }
        let continues = |side: usize| joints[side / 3].is_some_and(|sides| sides[side % 3]);
        seen[seed] = true;
        region.clear();
        region.push(seed as u32);
        let (mut visited, mut boundary, mut flat) = (0, 0, true);
        while flat && let Some(&triangle) = region.get(visited) {
            visited += 1;
            for side in sides(triangle) {
                let Some(twin) = mesh.twin(side).filter(|_| continues(side)) else {
                    boundary += 1;
                    continue;
                };
                flat &= joints[twin / 3].is_some();
                if !std::mem::replace(&mut seen[twin / 3], true) {
                    region.push((twin / 3) as u32);
                }
            }
        }
        let all_sides = region.iter().copied().flat_map(sides);
        if !flat {
            // The rest of the face stops as soon as it meets this part.
            for &triangle in &region {
                joints[triangle as usize] = None;
            }
        // A polygon is cut into two triangles fewer than it has corners, or as many around a centre.
        } else if boundary >= 5
            && region.len() <= boundary
            && (all_sides.clone().any(|side| is_free(inner, side))
                || all_sides
                    .clone()
                    .all(|side| continues(side) || !inner[side]))
            && is_convex(mesh, all_sides.clone(), |side| !continues(side))
        {
            found = true;
            for side in all_sides {
                inner[side] = continues(side);
                inner[mesh.mutual_twin(side).unwrap_or(side)] = continues(side);
            }
        }
    }
    found
}

fn sides(triangle: u32) -> std::ops::Range<usize> {
    3 * triangle as usize..3 * triangle as usize + 3
}

fn is_convex(
    mesh: &Adjacency,
    sides: impl Iterator<Item = usize> + Clone,
    on_boundary: impl Fn(usize) -> bool,
) -> bool {
    let mut angles = FxHashMap::<u32, f32>::default();
    for side in sides.clone() {
        *angles.entry(mesh.points(side)[0]).or_default() += mesh.angle(side);
    }
    sides
        .filter(|&side| on_boundary(side))
        .all(|side| angles[&mesh.points(side)[0]] < PI - LEAST_TURN)
}
