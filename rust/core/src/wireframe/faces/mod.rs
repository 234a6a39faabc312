//! Finds the edges that an exporter added when it cut a model's faces into triangles.
//!
//! The surest evidence comes first, and each step leaves alone the triangles that are in a face
//! already. The order of the triangles is no evidence, because importers sort them for the vertex
//! cache.

mod exporter_rule;
mod grids;
mod pairs;
mod polygons;
mod rectangles;
mod shapes;

use glam::Vec2;

use crate::mesh::adjacency::Adjacency;
use crate::mesh::folds::Folds;
use crate::mesh::weld::Precision;

/// What changes across an edge.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Seam {
    None,
    /// The normals.
    Shading,
    /// The UVs or the surface, which never happens inside a face.
    Mapping,
}

/// For each side, whether it lies inside a face. `seam` takes a side and its twin, and `uvs` a
/// triangle.
pub fn inner_sides(
    mesh: &Adjacency,
    precision: Precision,
    seam: impl Fn(usize, usize) -> Seam + Sync,
    uvs: impl Fn(usize) -> Option<[Vec2; 3]> + Sync,
) -> Vec<bool> {
    let is_done = |inner: &[bool]| inner.chunks(3).all(|own| own != [false; 3]);
    let mut inner = rectangles::diagonals(mesh, &seam, uvs);
    if is_done(&inner) {
        return inner;
    }
    let folds = Folds::new(mesh, precision);
    let mut ratings = shapes::rate(mesh, &folds, &inner, seam);
    let exporter_rule = exporter_rule::ExporterRule::learn(mesh, &ratings);
    exporter_rule.apply(mesh, &mut ratings);
    grids::pair(mesh, &ratings, &mut inner);
    if polygons::join(mesh, &folds, &mut inner) {
        // What is left of a tube without its caps is a grid.
        ratings.rule_out(mesh, &inner);
        grids::pair(mesh, &ratings, &mut inner);
    }
    if is_done(&inner) {
        return inner;
    }
    pairs::pair(mesh, &ratings, &mut inner);
    exporter_rule.finish_fans(mesh, &folds, &ratings, &mut inner);
    inner
}

/// The three sides of the triangle that has this one.
fn sides_beside(side: usize) -> std::ops::Range<usize> {
    side - side % 3..side - side % 3 + 3
}

/// Whether a side's triangle is in no face yet.
fn is_free(inner: &[bool], side: usize) -> bool {
    inner[sides_beside(side)] == [false; 3]
}

fn pair_if_free(mesh: &Adjacency, inner: &mut [bool], side: usize) {
    if let Some(twin) = mesh.twin(side)
        && is_free(inner, side)
        && is_free(inner, twin)
    {
        (inner[side], inner[twin]) = (true, true);
    }
}
