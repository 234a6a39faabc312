//! Finds the vertices that lie at one point, so that edges join up across seams and surfaces.

use glam::{I64Vec3, Vec3};

/// The point of a vertex whose position is not finite.
pub const NOWHERE: u32 = u32::MAX;

/// The side of a grid cell, in tolerances. Most points are then far from their cell's walls.
const CELL: f64 = 32.0;

/// For each position, the number of an earlier one within `tolerance` on every axis, or its own.
pub fn weld(positions: &[Vec3], tolerance: f32) -> Vec<u32> {
    let per_cell = 1.0 / (f64::from(tolerance.max(f32::MIN_POSITIVE)) * CELL);
    let bits = (2 * positions.len()).max(2).next_power_of_two().ilog2();
    let bucket = |cell: I64Vec3| {
        let mix = |hash: u64, axis: i64| {
            (hash.rotate_left(23) ^ axis as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        };
        (cell.to_array().into_iter().fold(0, mix) >> (64 - bits)) as usize
    };
    // Models put many vertices on round numbers, so the walls of the cells are moved off those.
    let cell = |position: Vec3, nudge: f64| {
        (position.as_dvec3() * per_cell + (0.37 + nudge))
            .floor()
            .as_i64vec3()
    };

    let mut heads = vec![NOWHERE; 1 << bits];
    let mut next = vec![NOWHERE; positions.len()];
    let mut points = Vec::with_capacity(positions.len());
    for (vertex, &position) in positions.iter().enumerate() {
        if !position.is_finite() {
            points.push(NOWHERE);
            continue;
        }
        let (low, high) = (cell(position, -1.0 / CELL), cell(position, 1.0 / CELL));
        let mut point = vertex as u32;
        for x in low.x..=high.x {
            for y in low.y..=high.y {
                for z in low.z..=high.z {
                    let mut other = heads[bucket(I64Vec3::new(x, y, z))];
                    while other != NOWHERE {
                        if positions[other as usize].abs_diff_eq(position, tolerance) {
                            point = point.min(other);
                        }
                        other = next[other as usize];
                    }
                }
            }
        }
        if point == vertex as u32 {
            next[vertex] = std::mem::replace(&mut heads[bucket(cell(position, 0.0))], point);
        }
        points.push(point);
    }
    points
}
