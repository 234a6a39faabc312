//! The game's camera, for other cameras to copy.

use glam::{IVec2, Mat4};
use godot::classes::camera_3d::{KeepAspect, ProjectionType};
use godot::classes::{Camera3D, RenderingServer};
use godot::prelude::*;
use keyline_core::outline::screen::Lens;

use crate::outline::math::affine;

#[derive(Clone, Copy, PartialEq)]
pub struct Optics {
    pub transform: Transform3D,
    pub layers: u32,
    /// The size of the picture.
    pub size: IVec2,
    projection: ProjectionType,
    /// The field of view in degrees, or the camera's size.
    extent: f32,
    offset: Vector2,
    near: f32,
    far: f32,
    keeps_width: bool,
}

impl Optics {
    /// The camera for a picture that fills `screen` when scaled up by `pixel_scale`. Where that
    /// leaves an overhang the view widens to match, so that things stay under the mouse.
    pub fn new(camera: &Gd<Camera3D>, screen: IVec2, pixel_scale: i32) -> Self {
        let size = ((screen + pixel_scale - 1) / pixel_scale).max(IVec2::splat(2));
        let keeps_width = camera.get_keep_aspect_mode() == KeepAspect::WIDTH;
        let axis = usize::from(!keeps_width);
        let overhang = (size[axis] * pixel_scale) as f32 / screen[axis] as f32;
        let (projection, fov) = (camera.get_projection(), camera.get_fov());
        Self {
            transform: camera.get_camera_transform(),
            layers: camera.get_cull_mask(),
            size,
            projection,
            extent: match projection {
                ProjectionType::PERSPECTIVE if overhang == 1.0 => fov,
                ProjectionType::PERSPECTIVE => {
                    ((fov.to_radians() / 2.0).tan() * overhang)
                        .atan()
                        .to_degrees()
                        * 2.0
                }
                _ => camera.get_size() * overhang,
            },
            offset: camera.get_frustum_offset(),
            near: camera.get_near(),
            far: camera.get_far(),
            keeps_width,
        }
    }

    pub fn apply_to(&self, camera: Rid) {
        let mut server = RenderingServer::singleton();
        let Self {
            extent, near, far, ..
        } = *self;
        match self.projection {
            ProjectionType::ORTHOGONAL => server.camera_set_orthogonal(camera, extent, near, far),
            ProjectionType::FRUSTUM => {
                server.camera_set_frustum(camera, extent, self.offset, near, far)
            }
            _ => server.camera_set_perspective(camera, extent, near, far),
        }
        server.camera_set_use_vertical_aspect(camera, self.keeps_width);
        if self.transform.is_finite() {
            server.camera_set_transform(camera, self.transform);
        }
    }

    pub fn lens(&self) -> Lens {
        let Self {
            extent, near, far, ..
        } = *self;
        let kept = match self.projection {
            ProjectionType::PERSPECTIVE => near * (extent.to_radians() / 2.0).tan(),
            _ => extent / 2.0,
        };
        let half = self.size.as_vec2() * kept / self.size[usize::from(!self.keeps_width)] as f32;
        let offset = match self.projection {
            ProjectionType::FRUSTUM => glam::Vec2::new(self.offset.x, self.offset.y),
            _ => glam::Vec2::ZERO,
        };
        let (min, max) = (offset - half, offset + half);
        let projection = match self.projection {
            ProjectionType::ORTHOGONAL => {
                Mat4::orthographic_rh_gl(min.x, max.x, min.y, max.y, near, far)
            }
            _ => Mat4::frustum_rh_gl(min.x, max.x, min.y, max.y, near, far),
        };
        Lens::new(affine(self.transform), projection, self.size)
    }
}
