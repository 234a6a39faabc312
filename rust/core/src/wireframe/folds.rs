//! How sharply a surface turns at each edge.

use glam::Vec3;

use super::adjacency::Adjacency;
use super::work;

/// The fold of an open edge, which is sharper than any angle.
const OPEN: f32 = -2.0;
/// The square of the least height of a wing, as a fraction of its longest side.
const THINNEST: f32 = 1e-10;

pub struct Folds<'a> {
    mesh: &'a Adjacency<'a>,
    /// Each triangle's unit normal; NaN where it is too thin to have one.
    normals: Vec<Vec3>,
}

impl<'a> Folds<'a> {
    pub fn new(mesh: &'a Adjacency<'a>) -> Self {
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
            match area.is_normal() && area > THINNEST * longest * longest {
                true => normal / area.sqrt(),
                false => Vec3::NAN,
            }
        });
        Self { mesh, normals }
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
        let cosine = self.normals[side / 3].dot(self.normals[twin / 3]);
        if cosine.is_nan() {
            self.beside_a_sliver(side, twin).unwrap_or(OPEN)
        } else if self.mesh.points(side)[0] == self.mesh.points(twin)[0] {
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
            if normal.length_squared() > THINNEST * back.max(forth) {
                return normal.try_normalize();
            }
            let longer = side - side % 3 + (side + if forth > back { 1 } else { 2 }) % 3;
            side = self.mesh.twin(longer)?;
        }
        None
    }
}
