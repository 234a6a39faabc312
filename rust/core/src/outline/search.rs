//! How the GPU looks for the edge that a pixel's line comes from.
//!
//! Thin lines test their neighbours. Wide ones search along rows and then along columns, as a
//! separable distance transform does (Saito and Toriwaki, "New Algorithms for Euclidean Distance
//! Transformation of an n-Dimensional Digitized Picture with Applications", 1994), each in a few
//! steps of growing stride.

use glam::IVec2;

use crate::raster::squared_length;
use crate::style::Corners;

/// Lines that reach no farther than this test every neighbour, and are exact in any crowd.
pub const NEAR_REACH: i32 = 3;

/// Styled lines that reach no farther than this need no search: their ink scans the edges around each
/// pixel, as in scan.gdshaderinc.
pub const SCAN_REACH: i32 = 6;

/// The most taps that a step takes to each side, as in step.gdshaderinc.
pub const MOST_TAPS: i32 = 4;

/// The offsets up to [`NEAR_REACH`] on each axis, nearest first. Each four are quarter turns of one.
pub fn neighbors() -> Vec<IVec2> {
    let mut quadrant: Vec<_> = (0..=NEAR_REACH)
        .flat_map(|y| (1..=NEAR_REACH).map(move |x| IVec2::new(x, y)))
        .collect();
    quadrant.sort_by_key(|offset| offset.length_squared());
    (quadrant.into_iter())
        .flat_map(|offset| [-offset.perp(), -offset, offset, offset.perp()])
        .collect()
}

/// How many of the [`neighbors`] it takes to hold all within `limit` pixels.
pub fn neighbor_count(neighbors: &[IVec2], limit: f32, corners: Corners) -> usize {
    let span = |&offset: &IVec2| (squared_length(offset, corners) as f32).sqrt();
    neighbors
        .iter()
        .rposition(|offset| span(offset) <= limit)
        .map_or(0, |last| last + 1)
}

/// One pass along an axis: it reads `taps` pixels to each side, `stride` apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub stride: i32,
    pub taps: i32,
}

/// The passes that carry an edge `reach` pixels along one axis.
///
/// Each distance is a sum of moves in one direction. An edge that loses to another on the way
/// therefore loses at the end too, which jump flooding does not ensure.
pub fn steps(reach: i32) -> Vec<Step> {
    let levels = reach.ilog(MOST_TAPS + 1) + 1;
    let mut stride = 1;
    (0..levels)
        .map(|level| {
            let left = (reach / stride + 1) as u32;
            let radix = (1u32..)
                .find(|radix| radix.pow(levels - level) >= left)
                .unwrap_or(left) as i32;
            let step = Step {
                stride,
                taps: radix - 1,
            };
            stride *= radix;
            step
        })
        .collect()
}
