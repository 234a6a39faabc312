//! How sharply a surface turns at each edge.

use glam::Vec3;

use super::adjacency::Adjacency;
use super::weld::Precision;
use super::work;

/// The fold of an open edge, which is sharper than any angle.
pub const OPEN: f32 = -2.0;
/// The square of the least height of a wing, as a fraction of its longest side.
const THINNEST: f32 = 1e-10;
/// The same for a wing whose height is so near the error in its corners that they tilt it.
const THINNEST_BLURRED: f32 = 1e-3;
/// How many times that error such a height is.
const BLURRED: f32 = 4.0;

pub struct Folds<'a> {
    mesh: &'a Adjacency<'a>,
    precision: Precision,
    /// Each triangle's unit normal; NaN where it is too thin to have one.
    normals: Vec<Vec3>,
}

impl<'a> Folds<'a> {
    pub fn new(mesh: &'a Adjacency<'a>, precision: Precision) -> Self {
        let normals = work::map(mesh.triangles.len(), |triangle| {
            if mesh.is_collapsed(3 * triangle) {
                return Vec3::NAN;
            }
            let [a, b, c] = mesh.corners(3 * triangle);
            let normal = (b - a).cross(c - a);
            let longest = (a.distance_squared(b))
                .max(b.distance_squared(c))
                .max(c.distance_squared(a));
            let area = normal.length_squared();
            match area.is_normal() && has_normal(area / longest, longest, || precision.error(a)) {
                true => normal / area.sqrt(),
                false => Vec3::NAN,
            }
        });
        Self {
            mesh,
            precision,
            normals,
        }
    }

    /// The cosine of the angle by which the surface turns at a side: 1 where it is flat, and less
    /// than -1 on an open edge. Winding plays no part, so flipped triangles make no creases.
    #[inline(always)]
    pub fn at(&self, side: usize) -> f32 {
        let Some(twin) = self.mesh.twin(side) else {
            return if self.mesh.is_collapsed(side) {
                1.0
            } else {
                OPEN
            };
        };
        self.between(
            side,
            twin,
            self.mesh.points(side)[0] == self.mesh.points(twin)[0],
        )
    }

    /// Like [`Self::at`], between two sides that overlap.
    pub fn across(&self, side: usize, other: usize) -> f32 {
        self.between(side, other, self.mesh.run_together(side, other))
    }

    #[inline(always)]
    fn between(&self, side: usize, twin: usize, run_together: bool) -> f32 {
        let cosine = self.normals[side / 3].dot(self.normals[twin / 3]);
        if cosine.is_nan() {
            self.beside_a_sliver(side, twin).unwrap_or(OPEN)
        } else if run_together {
            -cosine
        } else {
            cosine
        }
    }

    #[cold]
    fn beside_a_sliver(&self, side: usize, twin: usize) -> Option<f32> {
        let [from, to, _] = self.mesh.corners(side);
        let direction = (to - from).try_normalize()?;
        Some(
            -self
                .wing_normal(side, direction)?
                .dot(self.wing_normal(twin, direction)?),
        )
    }

    /// The normal of the wing on `side`, taking the edge to run along `direction`. A wing with no
    /// area, such as closes a T-junction, is stepped over to the triangle beyond it.
    fn wing_normal(&self, mut side: usize, direction: Vec3) -> Option<Vec3> {
        const MOST_STEPS: usize = 8;
        for _ in 0..MOST_STEPS {
            let [start, end, apex] = self.mesh.corners(side);
            let normal = direction.cross(apex - start);
            let (back, forth) = (apex.distance_squared(start), apex.distance_squared(end));
            if has_normal(normal.length_squared(), back.max(forth), || {
                self.precision.error(start)
            }) {
                return normal.try_normalize();
            }
            let longer_first = if forth > back { [1, 2] } else { [2, 1] };
            side = (longer_first.into_iter())
                .find_map(|turn| self.mesh.twin(side - side % 3 + (side + turn) % 3))?;
        }
        None
    }
}

/// Whether a wing is thick enough to say which way it faces, given the squares of its height and of
/// its longest side.
#[inline(always)]
fn has_normal(height: f32, longest: f32, error: impl Fn() -> f32) -> bool {
    height > THINNEST_BLURRED * longest
        || (height > THINNEST * longest && height > (BLURRED * error()).powi(2))
}
