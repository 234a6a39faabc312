//! Learns from a mesh's clearest quads which corners its exporter's diagonals lie opposite.
//!
//! An exporter cuts every face by one rule, and importers keep the order of a triangle's corners.
//! So the rule settles what shape cannot, such as a quad that is folded nearly in half.

use std::f32::consts::PI;

use super::shapes::{Doubt, Ratings, SHARPEST_FOLD};
use super::{is_free, sides_beside};
use crate::mesh::adjacency::Adjacency;
use crate::mesh::folds::Folds;

const SAMPLES: usize = 4096;
const FEWEST_SAMPLES: usize = 16;
/// The share of them that makes a rule. Corners in random order give any one rule 22% at most.
const LEAST_SHARE: f32 = 0.85;
/// How many times the cost of an edge that breaks the rule is. A clear quad stays cheap, since a
/// model may be joined from parts that were cut differently.
const BREAKING: u16 = 3;
/// How near to straight, in radians, a border runs past the end of an edge between two faces.
const STRAIGHT: f32 = 0.26;

/// The corners that the two sides of a diagonal lie opposite, the lower first.
type Rule = [usize; 2];

pub struct ExporterRule(Option<Rule>);

fn rule_at(mesh: &Adjacency, side: usize) -> Option<Rule> {
    let (own, other) = (side % 3, mesh.mutual_twin(side)? % 3);
    Some([own.min(other), own.max(other)])
}

impl ExporterRule {
    pub fn learn(mesh: &Adjacency, ratings: &Ratings) -> Self {
        let triangles = mesh.triangles.len();
        let mut counts = [0; 9];
        for triangle in (0..triangles).step_by((triangles / SAMPLES) | 1) {
            let best = ratings.best_of_both(mesh, triangle);
            if let Some([low, high]) = best.and_then(|side| rule_at(mesh, side)) {
                counts[3 * low + high] += 1;
            }
        }
        // Both triangles of a quad count it.
        let total: usize = counts.iter().sum();
        let is_rule = |&count: &usize| {
            total >= 2 * FEWEST_SAMPLES && count as f32 >= LEAST_SHARE * total as f32
        };
        Self(counts.iter().position(is_rule).map(|at| [at / 3, at % 3]))
    }

    fn fits(&self, mesh: &Adjacency, side: usize) -> bool {
        self.0.is_some() && self.0 == rule_at(mesh, side)
    }

    /// Clears the doubt of a sharp fold where the rule holds, and raises the cost where it does not.
    pub fn apply(&self, mesh: &Adjacency, ratings: &mut Ratings) {
        if self.0.is_none() {
            return;
        }
        for (side, rating) in ratings.0.iter_mut().enumerate() {
            if !self.fits(mesh, side) {
                rating.cost = rating.cost.saturating_mul(BREAKING);
            } else if rating.doubt == Doubt::SharpFold {
                rating.doubt = Doubt::None;
            }
        }
    }

    /// Joins leftover triangles across edges that keep the rule: to each other, into concave quads,
    /// and to a quad, into a face of five corners.
    pub fn finish_fans(
        &self,
        mesh: &Adjacency,
        folds: &Folds,
        ratings: &Ratings,
        inner: &mut [bool],
    ) {
        let fits = |side: usize| ratings.0[side].doubt <= Doubt::Concave && self.fits(mesh, side);
        // A triangle that was modelled as one has such an edge only by chance, about twice in five.
        let (mut leftovers, mut fitting) = (0, 0);
        for first in (0..mesh.side_count()).step_by(3) {
            if is_free(inner, first) && !mesh.is_collapsed(first) {
                leftovers += 1;
                fitting += usize::from(sides_beside(first).any(fits));
            }
        }
        let has_fans = fitting as f32 >= LEAST_SHARE * leftovers as f32;
        for side in (ratings.of_free_triangles(mesh, inner, Doubt::Concave)).filter(|&s| fits(s)) {
            let Some(twin) = mesh.twin(side) else {
                continue;
            };
            let joins = match (is_free(inner, side), is_free(inner, twin)) {
                (true, true) => true,
                (false, false) => false,
                _ => {
                    has_fans
                        && ratings.0[side].doubt == Doubt::None
                        && folds.at(side) > SHARPEST_FOLD
                        && !continues_a_row(mesh, inner, [side, twin])
                }
            };
            if joins {
                (inner[side], inner[twin]) = (true, true);
            }
        }
    }
}

/// Whether the borders of the faces on an edge run straight past both its ends, as they do where a
/// row of quads ends in a tip at the pole of a sphere.
fn continues_a_row(mesh: &Adjacency, inner: &[bool], sides: [usize; 2]) -> bool {
    let partners = (sides.into_iter().flat_map(sides_beside))
        .filter(|&side| inner[side])
        .filter_map(|side| mesh.twin(side));
    let corners = sides.into_iter().chain(partners).flat_map(sides_beside);
    mesh.points(sides[0])[..2].iter().all(|&end| {
        let own = corners.clone().filter(|&side| mesh.points(side)[0] == end);
        (own.map(|side| mesh.angle(side)).sum::<f32>() - PI).abs() < STRAIGHT
    })
}
