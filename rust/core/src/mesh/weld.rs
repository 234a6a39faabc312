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
/// Marks a vertex whose neighbours may be in other cells, or that is not finite.
const BY_A_WALL: u32 = 1;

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
    };
    let homes = work::map(positions.len(), |vertex| grid.home(positions[vertex]));
    let crowded = crowded(&homes);

    let mut points: Vec<u32> = (0..positions.len() as u32).collect();
    let buckets = Buckets::at_least(2 * crowded.len());
    let mut heads = vec![NOWHERE; buckets.count()];
    // The vertices that are points, each with the place here of the next in its bucket.
    let mut chains = Vec::<(u32, u32)>::with_capacity(crowded.len());
    for vertex in crowded {
        let (position, home) = (positions[vertex as usize], homes[vertex as usize]);
        let mut point = vertex;
        let mut search = |hash: u32| {
            let mut link = heads[buckets.of(hash)];
            while let Some(&(other, next)) = chains.get(link as usize) {
                if positions[other as usize].abs_diff_eq(position, tolerance) {
                    point = point.min(other);
                }
                link = next;
            }
        };
        if home & BY_A_WALL == 0 {
            search(home);
        } else if position.is_finite() {
            let [low, high] = grid.cells_near(position);
            for x in low.x..=high.x {
                for y in low.y..=high.y {
                    for z in low.z..=high.z {
                        search(hash(I64Vec3::new(x, y, z)));
                    }
                }
            }
        } else {
            point = NOWHERE;
        }
        if point == vertex {
            let next = std::mem::replace(&mut heads[buckets.of(home)], chains.len() as u32);
            chains.push((vertex, next));
        }
        points[vertex as usize] = point;
    }
    points
}

/// The vertices that may share a cell or are by a wall. No other has a neighbour, and this finds
/// that out with a table that fits in the processor's cache.
fn crowded(homes: &[u32]) -> Vec<u32> {
    let buckets = Buckets::at_least(8 * homes.len());
    // Two bits a bucket: whether it has a vertex, and whether it has another.
    let mut marks = vec![0u8; buckets.count().div_ceil(4)];
    let place = |home| (buckets.of(home) / 4, buckets.of(home) % 4 * 2);
    for &home in homes {
        let (byte, shift) = place(home);
        marks[byte] |= ((marks[byte] >> shift & 1) << 1 | 1) << shift;
    }
    let mut found = vec![0; homes.len()];
    let mut count = 0;
    for (vertex, &home) in (0..).zip(homes) {
        let (byte, shift) = place(home);
        found[count] = vertex;
        count += usize::from((marks[byte] >> shift & 2 != 0) | (home & BY_A_WALL != 0));
    }
    found.truncate(count);
    found
}

/// A table that goes by the top bits of hashes.
#[derive(Clone, Copy)]
struct Buckets {
    bits: u32,
}

impl Buckets {
    fn at_least(count: usize) -> Self {
        Self {
            bits: count.clamp(2, 1 << 30).next_power_of_two().ilog2(),
        }
    }

    fn count(self) -> usize {
        1 << self.bits
    }

    fn of(self, hash: u32) -> usize {
        (hash >> (32 - self.bits)) as usize
    }
}

fn hash(cell: I64Vec3) -> u32 {
    let mix = |hash: u64, axis: i64| {
        (hash.rotate_left(23) ^ axis as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    };
    (mix(mix(mix(0, cell.x), cell.y), cell.z) >> 32) as u32 & !BY_A_WALL
}

struct Grid {
    per_cell: f64,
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

    /// The hash of a position's cell, with [`BY_A_WALL`] if that holds.
    fn home(&self, position: Vec3) -> u32 {
        match self.cells_near(position) {
            [low, high] if low == high && position.is_finite() => hash(low),
            _ => hash(self.cell(position, 0.0)) | BY_A_WALL,
        }
    }
}
