//! Finds the quads that are upright rectangles in the texture, whatever their shape in space.

use glam::Vec2;

use super::Seam;
use crate::mesh::adjacency::Adjacency;
use crate::mesh::work;

/// How far a side may lean from an axis of the texture, as a fraction of its triangle's size.
const LEAN: f32 = 0.05;
const NO_CORNER: u8 = 3;

/// For each side, whether it is the diagonal of such a quad.
pub fn diagonals(
    mesh: &Adjacency,
    seam: impl Fn(usize, usize) -> Seam + Sync,
    uvs: impl Fn(usize) -> Option<[Vec2; 3]> + Sync,
) -> Vec<bool> {
    let corners = work::map(mesh.triangles.len(), |triangle| {
        uvs(triangle).map_or(NO_CORNER, square_corner)
    });
    let is_long = |side: usize| usize::from(corners[side / 3]) == side % 3;
    let by_triangle = work::map(corners.len(), |triangle| {
        let mut own = [false; 3];
        if let Some(long) = own.get_mut(usize::from(corners[triangle])) {
            let side = 3 * triangle + usize::from(corners[triangle]);
            *long = (mesh.mutual_twin(side))
                .is_some_and(|twin| is_long(twin) && seam(side, twin) != Seam::Mapping);
        }
        own
    });
    by_triangle.into_flattened()
}

/// The corner whose two sides run along the two axes.
#[inline(always)]
fn square_corner([a, b, c]: [Vec2; 3]) -> u8 {
    let [bc, ca, ab] = [(b - c).abs(), (c - a).abs(), (a - b).abs()];
    let slack = LEAN * bc.max(ca).max(ab);
    let axes = |side: Vec2| side.cmplt(slack).bitmask();
    match [axes(bc), axes(ca), axes(ab)] {
        [0, 1, 2] | [0, 2, 1] => 0,
        [1, 0, 2] | [2, 0, 1] => 1,
        [1, 2, 0] | [2, 1, 0] => 2,
        _ => NO_CORNER,
    }
}
