//! Packs strokes for `tables.gdshaderinc`.
//!
//! A stroke's quad has no vertex data, only indices: the shader looks up edge `VERTEX_ID / 4` and
//! its four points in textures. Their texels are four 16-bit integers, because some phones and
//! browsers store a float texture as half floats.

use std::collections::BTreeMap;

use glam::Vec3;

use super::contact::Stroke;
use super::edges::{Edge, Flags};
use super::solid::Solid;
use super::vertices::Paint;
use crate::mesh::{Bounds, work};

pub type Texel = [u16; 4];

/// The longest side of a texture that every device allows.
const LONGEST_SIDE: usize = 4096;
/// The bits of a point's number that an edge's first texel holds. The other two hold its kind and flags.
const LOW_BITS: u32 = 14;

/// Texels in whole rows, whose length is a power of two.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Table {
    pub texels: Vec<Texel>,
    pub width: usize,
}

impl Table {
    pub const MOST_TEXELS: usize = LONGEST_SIDE * LONGEST_SIDE;

    pub fn new(mut texels: Vec<Texel>) -> Self {
        let width = (texels.len().isqrt().next_power_of_two()).min(LONGEST_SIDE);
        texels.resize(texels.len().max(1).next_multiple_of(width), [0; 4]);
        Self { texels, width }
    }

    /// A bit for each stroke of each copy of a mesh, which is set where that copy hides the stroke.
    /// `None` if none is.
    pub fn of_hidden(copies: &[&[u32]], strokes: usize) -> Option<Self> {
        let count = copies.len().checked_mul(strokes)?.div_ceil(64);
        if count > Self::MOST_TEXELS || copies.iter().all(|hidden| hidden.is_empty()) {
            return None;
        }
        let mut texels = vec![[0; 4]; count];
        for (copy, hidden) in copies.iter().enumerate() {
            let numbers = hidden.iter().map(|&number| number as usize);
            for bit in numbers
                .filter(|&it| it < strokes)
                .map(|it| copy * strokes + it)
            {
                texels[bit / 64][bit / 16 % 4] |= 1 << (bit % 16);
            }
        }
        Some(Self::new(texels))
    }

    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.texels)
    }
}

/// The strokes of one surface.
pub struct Run {
    pub surface: usize,
    /// The index buffer at full detail and at each LOD.
    pub levels: Vec<Vec<u32>>,
}

impl Run {
    pub fn bytes(&self, level: usize) -> &[u8] {
        bytemuck::cast_slice(&self.levels[level])
    }
}

pub struct Strokes {
    /// Two texels for each point: its position, and its normal or how far along a line it is.
    pub points: Table,
    /// One texel for each edge, or two if `has_many_points`. Then two for each point's paint.
    pub edges: Table,
    pub has_many_points: bool,
    /// Where the paints begin, if there are any.
    pub first_paint: Option<usize>,
    pub runs: Vec<Run>,
    pub count: usize,
    pub bounds: Bounds,
}

/// The texels of a point. `tag` is a [`packed_normal`], or the bits of a distance.
pub fn point_texels(position: Vec3, tag: u32) -> [Texel; 2] {
    let [x, y, z] = position.to_array().map(f32::to_bits);
    bytemuck::cast([x, y, z, tag])
}

/// Ten bits for each axis.
pub fn packed_normal(normal: Vec3) -> u32 {
    let steps = (normal.normalize_or_zero() * 511.0 + 511.5).as_uvec3();
    steps.x | steps.y << 10 | steps.z << 20
}

fn paint_texels(paint: Paint) -> [Texel; 2] {
    // A half float, rounded towards zero.
    let half = |value: f32| {
        let size = (value.abs().min(65504.0) * 2f32.powi(-112)).to_bits() >> 13;
        (value.to_bits() >> 16 & 0x8000) | size
    };
    let [u, v] = paint.uv.to_array().map(f32::to_bits);
    let uv2 = half(paint.uv2.x) | half(paint.uv2.y) << 16;
    bytemuck::cast([u, v, u32::from_le_bytes(paint.color), uv2])
}

/// The edges of each level of each surface. Their corners are places in `points`.
pub type Levels = BTreeMap<usize, Vec<Vec<Edge>>>;

/// `paints` has one for each point, or none. Strokes are numbered in the order of `levels`.
pub fn pack(levels: &Levels, points: &[(Vec3, u32)], paints: &[Paint]) -> Strokes {
    let has_many_points = points.len() > 1 << LOW_BITS;
    let (mut texels, mut runs, mut count) = (Vec::new(), Vec::new(), 0);
    for (&surface, own) in levels {
        let level = |edges: &Vec<Edge>| {
            for edge in edges {
                let code = u32::from(edge.kind as u8 | edge.flags.bits());
                let low =
                    |k: usize| (edge.corners[k] % (1 << LOW_BITS)) | (code >> (2 * k) << LOW_BITS);
                texels.push([0, 1, 2, 3].map(|k| low(k) as u16));
                if has_many_points {
                    texels.push(edge.corners.map(|point| (point >> LOW_BITS) as u16));
                }
            }
            let first = count;
            count += edges.len();
            let quad = |number| [0, 1, 2, 2, 1, 3].map(|k| 4 * (first + number) as u32 + k);
            match edges.len() {
                // The engine refuses an empty index buffer.
                0 => vec![0; 3],
                edges => work::map(edges, quad).into_flattened(),
            }
        };
        let levels = own.iter().map(level).collect();
        runs.push(Run { surface, levels });
    }
    let first_paint = (!paints.is_empty()).then_some(texels.len());
    texels.extend(paints.iter().copied().flat_map(paint_texels));
    let of_point = |number: usize| point_texels(points[number].0, points[number].1);
    Strokes {
        points: Table::new(work::map(points.len(), of_point).into_flattened()),
        edges: Table::new(texels),
        has_many_points,
        first_paint,
        runs,
        count,
        bounds: Bounds::around(points.iter().map(|&(position, _)| position)),
    }
}

/// Packs strokes that share no points. `None` if there are none, or more than a table holds.
pub fn pack_loose<'a>(strokes: impl Iterator<Item = (Stroke, &'a Solid)>) -> Option<Strokes> {
    let (mut levels, mut points, mut paints) = (Levels::new(), Vec::new(), Vec::new());
    for (stroke, solid) in strokes {
        let first = points.len() as u32;
        let [one, other] = super::edges::face_normals(stroke.corners);
        points.extend((stroke.corners).map(|corner| (corner, packed_normal(one + other))));
        let own = [0, 1, 0, 0].map(|end| solid.paints.get(stroke.like[end] as usize));
        if own[0].is_some() {
            paints.resize(first as usize, Paint::NONE);
            paints.extend(own.into_iter().flatten().map(|&(_, paint)| paint));
        }
        let mut flags = Flags::empty();
        flags.set(Flags::TWO_SIDED, stroke.is_two_sided);
        let surface = own[0].map_or(0, |&(surface, _)| usize::from(surface));
        levels.entry(surface).or_insert_with(|| vec![Vec::new()])[0].push(Edge {
            corners: [0, 1, 2, 3].map(|k| first + k),
            kind: stroke.kind,
            flags,
        });
    }
    (1..Table::MOST_TEXELS / 3)
        .contains(&points.len())
        .then(|| pack(&levels, &points, &paints))
}
