//! Where things fall on screen, and which part of the world lies behind a part of the screen.

use glam::{Affine3A, IVec2, Mat4, Vec2, Vec3, Vec3A, Vec4, Vec4Swizzles};

/// No view is taken to reach farther than this.
const FARTHEST: f32 = 1e9;

/// A rectangle of pixels and the range of view depths behind it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    pub min: Vec2,
    pub max: Vec2,
    pub near: f32,
    pub far: f32,
}

impl Footprint {
    /// The lens with this many more pixels on each side.
    pub fn grown(&self, pixels: f32) -> Self {
        Self {
            min: self.min - pixels,
            max: self.max + pixels,
            ..*self
        }
    }

    /// Whether they share a pixel, at whatever depths.
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// The volume of what may be anywhere.
    pub const EVERYWHERE: Self = Self {
        min: Vec2::MIN,
        max: Vec2::MAX,
        near: f32::MIN,
        far: f32::MAX,
    };
}

/// A convex part of space. A point `p` is inside where `plane.dot(p.extend(1.0))` is at most 0 for
/// every plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frustum(pub [Vec4; 6]);

/// How much of a box is in a [`Frustum`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Overlap {
    None,
    /// Also for some boxes that only come close.
    Part,
    Whole,
}

impl Frustum {
    pub const EVERYWHERE: Self = Self([Vec4::NEG_W; 6]);

    /// The same volume in the coordinates of a model with this place in the world.
    pub fn within(&self, model: Affine3A) -> Self {
        let to_model = Mat4::from(model).transpose();
        Self(self.0.map(|plane| to_model * plane))
    }

    /// Moves each plane out, to hold every point from which a box of this half size would reach in.
    pub fn grown(&self, half: Vec3) -> Self {
        Self((self.0).map(|plane| plane - Vec4::W * plane.xyz().abs().dot(half)))
    }

    pub fn overlap(&self, centre: Vec3, half: Vec3) -> Overlap {
        let mut overlap = Overlap::Whole;
        for plane in self.0 {
            let (distance, reach) = (plane.dot(centre.extend(1.0)), plane.xyz().abs().dot(half));
            if distance > reach {
                return Overlap::None;
            } else if distance > -reach {
                overlap = Overlap::Part;
            }
        }
        overlap
    }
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

    pub fn eye(&self) -> Vec3 {
        self.eye
    }

    /// The way that the camera faces.
    pub fn ahead(&self) -> Vec3 {
        (-self.view.matrix3.row(2)).into()
    }

    /// How far in front of the camera a point of the world is.
    pub fn depth(&self, point: Vec3) -> f32 {
        -self.view.transform_point3(point).z
    }

    /// How far a box is from the camera, as Godot reckons it to sort transparent surfaces. The box
    /// is aligned with the world.
    pub fn sorting_distance(&self, centre: Vec3, half: Vec3) -> f32 {
        match self.is_orthogonal() {
            true => self.depth(centre) - (self.view.matrix3.abs() * half).z,
            false => centre.distance(self.eye),
        }
    }

    fn is_orthogonal(&self) -> bool {
        self.projection.w_axis.w != 0.0
    }

    /// The near plane, the depth of an orthogonal view or else 0, and the pixels that a metre spans
    /// at a depth of 1.
    pub fn scales(&self) -> Vec3 {
        let near = self.projection.row(3) + self.projection.row(2);
        let depth = -2.0 / self.projection.z_axis.z * f32::from(self.is_orthogonal());
        Vec3::new(
            near.w / near.z,
            depth,
            self.projection.y_axis.y * self.size.y / 2.0,
        )
    }

    /// The pixel that the camera faces, which a frustum's offset moves from the picture's middle.
    pub fn middle(&self) -> Vec2 {
        let ahead = self.projection.project_point3(Vec3::NEG_Z);
        (Vec2::new(ahead.x, -ahead.y) * 0.5 + 0.5) * self.size
    }

    /// The pixels that a metre spans at this depth, or at the near plane if that is farther.
    pub fn pixels_per_metre(&self, depth: f32) -> f32 {
        let scales = self.scales();
        scales.z
            / if self.is_orthogonal() {
                1.0
            } else {
                depth.max(scales.x)
            }
    }

    /// The pixel and the depth of a point of the world, if it is in front of the camera and not far
    /// off screen.
    pub fn project(&self, point: Vec3) -> Option<Vec3> {
        let seen = self.view.transform_point3(point);
        let clip = self.projection * seen.extend(1.0);
        let pixel = (Vec2::new(clip.x, -clip.y) / clip.w * 0.5 + 0.5) * self.size;
        (clip.xy().abs().max_element() < 8.0 * clip.w).then(|| pixel.extend(-seen.z))
    }

    /// The part of the view that lies within a footprint.
    ///
    /// The side planes are rows of the projection (Gribb and Hartmann, "Fast Extraction of Viewing
    /// Frustum Planes from the World-View-Projection Matrix", 2001). All are moved out by more than
    /// rounding can amount to: Godot works out the corners again, and drops one that seems to be
    /// outside, along with all that only it reached.
    pub fn frustum(&self, part: &Footprint) -> Frustum {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| self.projection.row(row));
        let clip = |pixel: Vec2| pixel.clamp(Vec2::ZERO, self.size) / self.size * 2.0 - 1.0;
        let (min, max) = (clip(part.min), clip(part.max));
        let depth_at = |plane: Vec4| plane.w / plane.z;
        let near = part.near.max(depth_at(w + z));
        // Rounding can put a distant far plane at or past infinity.
        let last = depth_at(w - z);
        let far = part.far.min(if last > near { last } else { FARTHEST });
        let to_world = Mat4::from(self.view).transpose();
        let margin = 1e-4 + 1e-5 * self.eye.abs().max_element();
        Frustum(
            [
                w * min.x - x,
                x - w * max.x,
                y + w * min.y,
                -y - w * max.y,
                Vec4::new(0.0, 0.0, 1.0, near),
                Vec4::new(0.0, 0.0, -1.0, -far - 0.05 * far.abs()),
            ]
            .map(|plane| to_world * (plane / plane.xyz().length()) - Vec4::W * margin),
        )
    }

    /// The width of a pixel in the model's own units, as Godot reckons it to choose a level of
    /// detail: at the nearest point of the world-aligned box around this one.
    pub fn pixel_size(&self, model: Affine3A, centre: Vec3, half: Vec3) -> f32 {
        let distance = if self.is_orthogonal() {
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
