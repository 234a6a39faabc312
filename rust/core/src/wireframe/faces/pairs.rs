//! Pairs triangles into quads, the best rated first.
//!
//! That is greedy matching, with the shortcut through locally best edges of Preis, "Linear Time
//! 1/2-Approximation Algorithm for Maximum Weighted Matching in General Graphs", 1999.

use super::shapes::{Doubt, Ratings};
use super::{is_free, pair_if_free};
use crate::mesh::adjacency::Adjacency;
use crate::mesh::work;

/// Marks both sides of each diagonal in `inner`, among the edges that raise no doubt.
pub fn pair(mesh: &Adjacency, ratings: &Ratings, inner: &mut [bool]) {
    // An edge that is the best of both its triangles wins whatever comes before it. In a mesh of
    // quads nearly all diagonals are, which leaves few edges to sort.
    let winners = work::map(mesh.triangles.len(), |triangle| {
        (is_free(inner, 3 * triangle))
            .then(|| Some(ratings.best_of_both(mesh, triangle)? as u32))?
    });
    for side in winners.into_iter().flatten() {
        pair_if_free(mesh, inner, side as usize);
    }
    for side in ratings.of_free_triangles(mesh, inner, Doubt::None) {
        pair_if_free(mesh, inner, side);
    }
}
