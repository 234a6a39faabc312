//! Finds the vertices that lie at one point, so that edges join up across seams and surfaces.
//!
//! The grid is hashed as in Teschner and others, "Optimized Spatial Hashing for Collision Detection
//! of Deformable Objects", 2003.

use glam::{I64Vec3, Vec3};

use super::work;

/// The point of a vertex whose position is not finite.
pub const NOWHERE: u32 = u32::MAX;

/// The side of a grid cell, in tolerances. Most points are then far from their cell's walls.
const CELL: f64 = 32.0;

/// How far a mesh's positions may be from where they were meant to be.
#[derive(Clone, Copy, Default)]
pub struct Precision {
    /// How far apart along an axis two vertices can be and still be one point.
    pub tolerance: f32,
    /// The most that compression can have moved a position along an axis.
    pub compression: f32,
}

impl Precision {
    /// How far from a segment a point can be and still be on it.
    pub fn reach(self, [from, to]: [Vec3; 2]) -> f32 {
        3f32.sqrt() * self.tolerance + rounding(from.abs().max(to.abs()))
    }

    /// How far storing it can have moved a position.
    pub fn error(self, position: Vec3) -> f32 {
        self.compression + rounding(position)
    }
}

/// How far a few steps of arithmetic can move a position, which grows away from the origin.
pub fn rounding(position: Vec3) -> f32 {
    2.0 * f32::EPSILON * position.abs().max_element()
}

/// For each position, the number of an earlier one within `tolerance` on every axis, or its own.
pub fn weld(positions: &[Vec3], tolerance: f32) -> Vec<u32> {
    let grid = Grid {
        per_cell: 1.0 / (f64::from(tolerance.max(f32::MIN_POSITIVE)) * CELL),
        bits: (2 * positions.len()).max(2).next_power_of_two().ilog2(),
    };
    // The one bucket that a vertex's neighbours can be in, unless it is near a wall.
    let buckets = work::map(positions.len(), |vertex| {
        let [low, high] = grid.cells_near(positions[vertex]);
        (low == high && positions[vertex].is_finite()).then(|| grid.bucket(low))
    });

    let mut heads = vec![NOWHERE; 1 << grid.bits];
    let mut next = vec![NOWHERE; positions.len()];
    let mut points = Vec::with_capacity(positions.len());
    for ((vertex, &position), bucket) in (0..).zip(positions).zip(buckets) {
        let mut point = vertex;
        let mut search = |bucket: u32| {
            let mut other = heads[bucket as usize];
            while other != NOWHERE {
                if positions[other as usize].abs_diff_eq(position, tolerance) {
                    point = point.min(other);
                }
                other = next[other as usize];
            }
        };
        match bucket {
            Some(bucket) => search(bucket),
            None if position.is_finite() => {
                let [low, high] = grid.cells_near(position);
                for x in low.x..=high.x {
                    for y in low.y..=high.y {
                        for z in low.z..=high.z {
                            search(grid.bucket(I64Vec3::new(x, y, z)));
                        }
                    }
                }
            }
            None => point = NOWHERE,
        }
        if point == vertex {
            let home = bucket.unwrap_or_else(|| grid.bucket(grid.cell(position, 0.0)));
            next[vertex as usize] = std::mem::replace(&mut heads[home as usize], point);
        }
        points.push(point);
    }
    points
}

/// Cells that are hashed into `1 << bits` buckets.
struct Grid {
    per_cell: f64,
    bits: u32,
}

impl Grid {
    /// The cells at zero are twice as wide, since truncating is much quicker than `floor`.
    fn cell(&self, position: Vec3, nudge: f64) -> I64Vec3 {
        // Models put many vertices on round numbers, so the walls are moved off those.
        (position.as_dvec3() * self.per_cell + (0.37 + nudge)).as_i64vec3()
    }

    /// The lowest and the highest cell within one tolerance.
    fn cells_near(&self, position: Vec3) -> [I64Vec3; 2] {
        [
            self.cell(position, -1.0 / CELL),
            self.cell(position, 1.0 / CELL),
        ]
    }

    fn bucket(&self, cell: I64Vec3) -> u32 {
        let mix = |hash: u64, axis: i64| {
            (hash.rotate_left(23) ^ axis as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        };
        (mix(mix(mix(0, cell.x), cell.y), cell.z) >> (64 - self.bits)) as u32
    }
}
