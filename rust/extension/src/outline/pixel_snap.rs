//! The camera that a picture is drawn with, and where that picture lies on screen.

use glam::IVec2;
use godot::classes::camera_3d::ProjectionType;
use godot::classes::{Camera3D, Viewport};
use godot::prelude::*;
use keyline_core::outline::snap::{PixelGrid, Setback, Shot};

use super::settings::Settings;
use crate::engine::offscreen::Rectangle;
use crate::scene3d::camera::{CameraState, pixel_size};
use crate::scene3d::math::{affine, transform};

pub const NOT_ORTHOGONAL: &str = "OutlineCompositor: pixel_snap has no effect, since no shift of a \
    perspective picture keeps its pixels. Set the camera's projection to Orthogonal.";

/// Whether a viewport has a camera that cannot be snapped.
pub fn has_perspective(viewport: &Gd<Viewport>) -> bool {
    (viewport.get_camera_3d()).is_some_and(|it| it.get_projection() != ProjectionType::ORTHOGONAL)
}

/// How one frame is drawn and shown.
pub struct Framing {
    pub state: CameraState,
    pub setback: Setback,
    /// The pixels of the host that the picture covers.
    pub shown: Rectangle,
}

#[derive(Default)]
pub struct PixelSnap(PixelGrid);

impl PixelSnap {
    pub fn frame(
        &mut self,
        host: &Gd<Viewport>,
        camera: &Gd<Camera3D>,
        settings: &Settings,
    ) -> Framing {
        let (screen, scale) = (pixel_size(host), settings.two_viewports.unwrap_or(1));
        let state = CameraState::new(camera, screen, scale);
        let snaps = settings.pixel_snap && settings.two_viewports.is_some();
        (snaps.then(|| self.snap(&state, screen, scale)).flatten()).unwrap_or(Framing {
            state,
            setback: Setback::default(),
            shown: ((screen - state.size * scale) / 2, state.size * scale),
        })
    }

    fn snap(&mut self, state: &CameraState, screen: IVec2, scale: i32) -> Option<Framing> {
        let snapped = self.0.snap(Shot {
            camera: affine(state.transform),
            pixel: state.metres_per_pixel()?,
            depth: state.lens().scales().y,
            scale,
            screen,
        })?;
        let mut state = state.widened(snapped.size);
        state.transform = transform(snapped.camera);
        Some(Framing {
            state,
            setback: snapped.setback,
            shown: (snapped.corner, snapped.size * scale),
        })
    }
}
