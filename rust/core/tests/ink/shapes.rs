//! Meshes to ink, and a reader of the tables that come of them.

use glam::{Affine3A, Vec3};
use keyline_core::ink::{Kind, Prepared, Recipe, Strokes, Treatment, prepare};
use keyline_core::mesh::{Surface, Triangle};

use crate::meshes::surface;

/// Triangles that share no vertices.
#[derive(Clone, Default)]
pub struct Soup(pub Vec<[Vec3; 3]>);

impl Soup {
    /// It faces the side from which its corners run clockwise.
    pub fn quad(mut self, [a, b, c, d]: [Vec3; 4]) -> Self {
        self.0.extend([[a, b, c], [a, c, d]]);
        self
    }

    /// A rectangle that faces up, from one corner to the opposite.
    pub fn floor(self, [x0, z0]: [f32; 2], [x1, z1]: [f32; 2], y: f32) -> Self {
        self.quad([(x0, z0), (x1, z0), (x1, z1), (x0, z1)].map(|(x, z)| Vec3::new(x, y, z)))
    }

    pub fn block(mut self, min: [f32; 3], max: [f32; 3]) -> Self {
        for axis in 0..3 {
            for (level, order) in [(min, [0, 1, 2, 3]), (max, [3, 2, 1, 0])] {
                let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
                self = self.quad(order.map(|corner| {
                    let mut point = Vec3::from(level);
                    point[u] = [min, max, max, min][corner][u];
                    point[v] = [min, min, max, max][corner][v];
                    point
                }));
            }
        }
        self
    }

    pub fn placed(self, place: Affine3A) -> Self {
        let placed = |triangle: [Vec3; 3]| triangle.map(|it| place.transform_point3(it));
        Self(self.0.into_iter().map(placed).collect())
    }

    pub fn surface(&self) -> Surface<'static> {
        let positions: Vec<_> = self.0.as_flattened().iter().map(Vec3::to_array).collect();
        let triangle = |number: u32| [0, 1, 2].map(|corner| 3 * number + corner);
        let triangles: Vec<Triangle> = (0..self.0.len() as u32).map(triangle).collect();
        surface(&positions, &[triangles])
    }

    pub fn prepared(&self) -> Prepared {
        prepare(&[self.surface()], &recipe(&[Treatment::PLAIN])).unwrap()
    }

    pub fn strokes(&self) -> Vec<Read> {
        read(self.prepared().strokes.as_ref())
    }
}

pub fn recipe(surfaces: &[Treatment]) -> Recipe {
    Recipe {
        surfaces: surfaces.into(),
        crease_angle: 40.0,
        creases_follow_normals: true,
        contact_lines: true,
        is_painted: false,
        metre: 1.0,
    }
}

/// A stroke, as the shader reads it.
#[derive(Clone, Copy, Debug)]
pub struct Read {
    pub corners: [Vec3; 4],
    pub tags: [u32; 4],
    pub kind: u8,
}

pub fn point(texels: &[[u16; 4]], number: usize) -> (Vec3, u32) {
    let [x, y, z, tag]: [u32; 4] = bytemuck::cast([texels[2 * number], texels[2 * number + 1]]);
    (Vec3::from([x, y, z].map(f32::from_bits)), tag)
}

/// All of them, in the order of their numbers.
pub fn read(strokes: Option<&Strokes>) -> Vec<Read> {
    let Some(strokes) = strokes else {
        return Vec::new();
    };
    let (edges, stride) = (
        &strokes.edges.texels,
        1 + usize::from(strokes.has_many_points),
    );
    let edge = |number: usize| {
        let low = edges[stride * number];
        let high = if stride == 2 {
            edges[2 * number + 1]
        } else {
            [0; 4]
        };
        let number = |k: usize| usize::from(low[k] & 16383) | usize::from(high[k]) << 14;
        let points = [0, 1, 2, 3].map(|k| point(&strokes.points.texels, number(k)));
        Read {
            corners: points.map(|it| it.0),
            tags: points.map(|it| it.1),
            kind: ((low[0] >> 14 | low[1] >> 14 << 2) & 7) as u8,
        }
    };
    (0..strokes.count).map(edge).collect()
}

/// The total length of those of one kind.
pub fn length(strokes: &[Read], kind: Kind) -> f32 {
    let own = strokes.iter().filter(|it| it.kind == kind as u8);
    own.map(|it| it.corners[0].distance(it.corners[1])).sum()
}

#[track_caller]
pub fn assert_lengths(strokes: &[Read], [crease, border, contact]: [f32; 3]) {
    let found = [Kind::Crease, Kind::Border, Kind::Contact].map(|kind| length(strokes, kind));
    assert!(
        Vec3::from(found).abs_diff_eq(Vec3::new(crease, border, contact), 0.03),
        "creases, borders and contact lines are {found:?} long, not {:?}",
        [crease, border, contact]
    );
}
