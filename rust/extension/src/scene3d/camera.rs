//! A viewport's camera, and what it sees.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use glam::{IVec2, Mat4};
use godot::classes::camera_3d::{KeepAspect, ProjectionType};
use godot::classes::image::Format;
use godot::classes::sub_viewport::UpdateMode;
use godot::classes::{Camera3D, Engine, RenderingServer, SubViewport, Viewport};
use godot::prelude::*;
use keyline_core::scene3d::lens::{Frustum, Lens};

use super::math::affine;
use crate::engine::offscreen::Rectangle;
use crate::engine::render_thread::ask;

/// A camera as it is in this frame, for other cameras to copy.
#[derive(Clone, Copy, PartialEq)]
pub struct CameraState {
    pub transform: Transform3D,
    pub layers: u32,
    /// The size of the picture.
    pub size: IVec2,
    projection: ProjectionType,
    /// The field of view in degrees, or the camera's size.
    extent: f32,
    pub offset: Vector2,
    near: f32,
    far: f32,
    keeps_width: bool,
}

impl CameraState {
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

    /// The metres that a pixel spans, if the camera is orthographic.
    pub fn metres_per_pixel(&self) -> Option<f32> {
        (self.projection == ProjectionType::ORTHOGONAL).then(|| self.extent / self.kept(self.size))
    }

    /// An orthographic camera for a picture of another size, whose pixels span as much as before.
    pub fn widened(&self, size: IVec2) -> Self {
        Self {
            size,
            extent: self.extent * self.kept(size) / self.kept(self.size),
            ..*self
        }
    }

    /// The camera that sees only some columns of the picture. It keeps all rows, since shaders take the
    /// size of things on screen from the picture's height.
    pub fn strip(&self, (corner, size): Rectangle) -> Self {
        if size == self.size {
            return *self;
        }
        let pixel = 2.0 * self.half_kept() / self.kept(self.size);
        let aside = pixel * (2 * corner.x + size.x - self.size.x) as f32 / 2.0;
        let mut strip = Self {
            size,
            extent: pixel * size.y as f32,
            keeps_width: false,
            ..*self
        };
        if self.projection == ProjectionType::ORTHOGONAL {
            strip.transform = self.transform.translated_local(Vector3::RIGHT * aside);
        } else {
            strip.projection = ProjectionType::FRUSTUM;
            strip.offset = self.frustum_offset() + Vector2::RIGHT * aside;
        }
        strip
    }

    /// Half the length on the near plane of the side that `extent` measures.
    fn half_kept(&self) -> f32 {
        match self.projection {
            ProjectionType::PERSPECTIVE => self.near * (self.extent.to_radians() / 2.0).tan(),
            _ => self.extent / 2.0,
        }
    }

    fn frustum_offset(&self) -> Vector2 {
        match self.projection {
            ProjectionType::FRUSTUM => self.offset,
            _ => Vector2::ZERO,
        }
    }

    /// The side of a picture that `extent` measures.
    fn kept(&self, size: IVec2) -> f32 {
        size[usize::from(!self.keeps_width)] as f32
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
        let Self { near, far, .. } = *self;
        let half = self.size.as_vec2() * self.half_kept() / self.kept(self.size);
        let offset = glam::Vec2::from_array(self.frustum_offset().to_array());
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

/// The nodes whose bounds reach into `view`, from the engine's own search tree. It omits hidden
/// nodes and GridMaps. In the editor it lists a node for its gizmos too.
pub fn nodes_in(view: &Frustum, scenario: Rid) -> impl Iterator<Item = InstanceId> + use<> {
    let planes = view.0.map(|plane| Plane {
        normal: Vector3::new(plane.x, plane.y, plane.z),
        d: -plane.w,
    });
    let ids = ask(move |server| {
        let planes: Array<Plane> = planes.into_iter().collect();
        server
            .instances_cull_convex_ex(&planes)
            .scenario(scenario)
            .done()
    });
    ids.to_vec()
        .into_iter()
        .filter_map(InstanceId::try_from_i64)
}

/// Whether a viewport may draw a 3D picture in this frame.
pub fn is_drawing(viewport: &Gd<Viewport>) -> bool {
    let inner = viewport.clone().try_cast::<SubViewport>();
    !inner.is_ok_and(|inner| inner.get_update_mode() == UpdateMode::DISABLED)
}

/// The size of a viewport's picture, whatever its stretch mode.
pub fn pixel_size(viewport: &Gd<Viewport>) -> IVec2 {
    let size = viewport.clone().try_cast::<SubViewport>().map_or_else(
        |window| {
            (window.get_visible_rect().size * window.get_stretch_transform().scale())
                .round()
                .to_vector2i()
        },
        |viewport| viewport.get_size(),
    );
    IVec2::new(size.x, size.y)
}

/// The size of an art pixel, for each viewport whose 3D picture is drawn smaller by a compositor.
pub fn pixel_scales() -> MutexGuard<'static, BTreeMap<InstanceId, i32>> {
    static SCALES: Mutex<BTreeMap<InstanceId, i32>> = Mutex::new(BTreeMap::new());
    SCALES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// How many pixels a viewport's 3D picture is drawn with, for one of the viewport's own.
pub fn render_scale(viewport: &Gd<Viewport>) -> f32 {
    let art_pixel = pixel_scales().get(&viewport.instance_id()).copied();
    viewport.get_scaling_3d_scale() / art_pixel.unwrap_or(1) as f32
}

/// The mode that scales a 3D picture up with no filter, from Godot 4.7.
pub const SCALING_NEAREST: i32 = 5;

/// The factor of a viewport's 3D scaling, if its picture is scaled up with no filter.
pub fn nearest_scale(viewport: &Gd<Viewport>) -> Option<f32> {
    let is_nearest = || viewport.get("scaling_3d_mode") == SCALING_NEAREST.to_variant();
    Some(viewport.get_scaling_3d_scale()).filter(|&scale| scale < 1.0 && is_nearest())
}

/// Whether a viewport's picture holds floats. From Godot 4.7, a window's HDR output turns that on at the
/// server alone.
pub fn is_hdr(viewport: &Gd<Viewport>) -> bool {
    let rid = viewport.get_viewport_rid();
    viewport.is_using_hdr_2d()
        || ask(move |server| {
            let format = server.texture_get_format(server.viewport_get_texture(rid));
            [Format::RGBH, Format::RGBAH].contains(&format)
        })
}

/// The camera that a viewport draws with. While the editor previews one of the scene's cameras it
/// tells only the server, but it also listens for that camera leaving the tree.
pub fn camera_of(host: &Gd<Viewport>) -> Option<Gd<Camera3D>> {
    let previewed = || {
        let pane = host
            .get_parent()?
            .get_parent()
            .filter(|pane| pane.is_class("Node3DEditorViewport"))?;
        pane.get_incoming_connections()
            .iter_shared()
            .find_map(|connection| {
                let signal: Signal = connection.get("signal")?.try_to().ok()?;
                let leaving = signal.name().to_string().starts_with("tree_exit");
                signal.object().filter(|_| leaving)?.try_cast().ok()
            })
    };
    let editing = Engine::singleton().is_editor_hint();
    editing
        .then(previewed)
        .flatten()
        .or_else(|| host.get_camera_3d())
}
