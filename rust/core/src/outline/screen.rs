//! Where things fall on screen, so that work is done only near what is outlined.

use glam::{Affine3A, IVec2, Mat4, Vec2, Vec3, Vec3A, Vec4, Vec4Swizzles};

/// A rectangle of pixels and the range of view depths behind it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    pub min: Vec2,
    pub max: Vec2,
    pub near: f32,
    pub far: f32,
}

impl Footprint {
    /// For what may be anywhere.
    pub const EVERYWHERE: Self = Self {
        min: Vec2::MIN,
        max: Vec2::MAX,
        near: f32::MIN,
        far: f32::MAX,
    };
}

/// A camera and the size of its picture.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    eye: Vec3,
    view: Affine3A,
    projection: Mat4,
    size: Vec2,
}

impl Lens {
    /// `camera` is the camera's place in the world. It looks along -z.
    pub fn new(camera: Affine3A, projection: Mat4, size: IVec2) -> Self {
        Self {
            eye: camera.translation.into(),
            view: camera.inverse(),
            projection,
            size: size.as_vec2(),
        }
    }

    /// How far in front of the camera a point of the world is.
    pub fn depth(&self, point: Vec3) -> f32 {
        -self.view.transform_point3(point).z
    }

    /// The width of a pixel in the model's own units, as Godot reckons it to choose a level of
    /// detail: at the nearest point of the world-aligned box around this one.
    pub fn pixel_size(&self, model: Affine3A, centre: Vec3, half: Vec3) -> f32 {
        let is_orthogonal = self.projection.w_axis.w != 0.0;
        let distance = if is_orthogonal {
            1.0
        } else {
            let apart = (model.transform_point3(centre) - self.eye).abs();
            (apart - model.matrix3.abs() * half)
                .max(Vec3::ZERO)
                .length()
        };
        let scale = [0, 1, 2].map(|axis| model.matrix3.col(axis).length());
        distance * 2.0 / (self.projection.x_axis.x * self.size.x * Vec3::from(scale).max_element())
    }

    /// A footprint that holds the box with this centre and half size, or `None` if it is out of view.
    pub fn footprint(&self, model: Affine3A, centre: Vec3, half: Vec3) -> Option<Footprint> {
        let to_view = self.view * model;
        let centre = to_view.transform_point3a(centre.into());
        let axes: [Vec3A; 3] = [0, 1, 2].map(|axis| to_view.matrix3.col(axis) * half[axis]);
        let thickness: f32 = axes.iter().map(|axis| axis.z.abs()).sum();
        let middle = self.projection * centre.extend(1.0);
        let [x, y, z] = axes.map(|axis| self.projection * axis.extend(0.0));

        let (mut min, mut max) = (Vec2::MAX, Vec2::MIN);
        let (mut above, mut below) = (Vec4::MAX, Vec4::MIN);
        let mut straddles = false;
        for edge in [x + y, x - y, y - x, -x - y] {
            for corner in [middle + edge + z, middle + edge - z] {
                above = above.min(corner - corner.wwww());
                below = below.max(corner + corner.wwww());
                straddles |= corner.w <= 1e-6;
                let point = corner.xy() / corner.w;
                (min, max) = (min.min(point), max.max(point));
            }
        }
        let beyond_a_plane = above.xyz().max_element() > 0.0 || below.xyz().min_element() < 0.0;
        if beyond_a_plane || !(middle + x + y + z).is_finite() {
            return None;
        }
        if straddles {
            (min, max) = (Vec2::NEG_ONE, Vec2::ONE);
        }
        let pixel = |x: f32, y: f32| (Vec2::new(x, -y) * 0.5 + 0.5) * self.size;
        // The margins cover rounding, and the pixel that lines and points may stray by.
        let margin = 1e-3 * (centre.z.abs() + thickness);
        Some(Footprint {
            min: pixel(min.x, max.y) - 1.0,
            max: pixel(max.x, min.y) + 1.0,
            near: -centre.z - thickness - margin,
            far: -centre.z + thickness + margin,
        })
    }
}

/// The screen in coarse tiles, each with the farthest depth of anything outlined in it.
#[derive(Clone, Debug)]
pub struct Coverage {
    size: IVec2,
    tile: i32,
    tiles: IVec2,
    farthest: Vec<f32>,
}

impl Coverage {
    const EMPTY: f32 = f32::NEG_INFINITY;

    pub fn new(size: IVec2) -> Self {
        let size = size.max(IVec2::ONE);
        let tile = (size.max_element() / 48).max(8);
        let tiles = (size + tile - 1) / tile;
        Self {
            size,
            tile,
            tiles,
            farthest: vec![Self::EMPTY; (tiles.x * tiles.y) as usize],
        }
    }

    /// The runs of `farthest` that a footprint touches.
    fn rows(&self, footprint: &Footprint) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
        let last = (self.tiles - 1).as_vec2();
        let [min, max] = [footprint.min, footprint.max].map(|point| {
            (point / self.tile as f32)
                .clamp(Vec2::ZERO, last)
                .as_ivec2()
        });
        let width = self.tiles.x;
        (min.y..=max.y).map(move |y| (y * width + min.x) as usize..(y * width + max.x + 1) as usize)
    }

    /// Records something outlined.
    pub fn add(&mut self, footprint: &Footprint) {
        for row in self.rows(footprint) {
            for depth in &mut self.farthest[row] {
                *depth = depth.max(footprint.far);
            }
        }
    }

    /// Whether an occluder there could hide any of what is outlined.
    pub fn may_be_hidden_by(&self, occluder: &Footprint) -> bool {
        self.rows(occluder)
            .any(|row| self.farthest[row].iter().any(|&far| far >= occluder.near))
    }

    /// Rectangles, as corner and size, that do not overlap and that hold every pixel within
    /// `reach` of what is outlined.
    pub fn rectangles(&self, reach: i32) -> Vec<(IVec2, IVec2)> {
        let grow = (reach + self.tile - 1) / self.tile;
        // A row has at most 54 tiles, so it fits a word with room to grow.
        let rows: Vec<u128> = (self.farthest.chunks(self.tiles.x as usize))
            .map(|row| {
                let bits = (row.iter().rev()).fold(0u128, |bits, &far| {
                    bits << 1 | u128::from(far > Self::EMPTY)
                });
                (0..grow).fold(bits, |bits, _| bits | bits << 1 | bits >> 1)
            })
            .collect();
        let grown = (0..self.tiles.y).map(|y| {
            let near = (y - grow).max(0) as usize..(y + grow + 1).min(self.tiles.y) as usize;
            rows[near].iter().fold(0, |all, row| all | row) & ((1 << self.tiles.x) - 1)
        });
        let mut rectangles = Vec::new();
        let mut top = 0;
        for band in grown.collect::<Vec<_>>().chunk_by(|a, b| a == b) {
            let (mut bits, bottom) = (band[0], top + band.len() as i32);
            while bits != 0 {
                let left = bits.trailing_zeros();
                let right = left + (bits >> left).trailing_ones();
                bits &= u128::MAX << right;
                let corner = IVec2::new(left as i32, top) * self.tile;
                let end = (IVec2::new(right as i32, bottom) * self.tile).min(self.size);
                rectangles.push((corner, end - corner));
            }
            top = bottom;
        }
        rectangles
    }
}
