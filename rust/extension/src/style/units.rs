//! The length of `UNIT_SCREEN` in 3D, where the picture grows with the window whatever the stretch mode.

use godot::classes::{Engine, SubViewportContainer, Viewport, Window};
use godot::prelude::*;

/// How many of a viewport's rendered pixels one pixel of the project's base resolution spans.
pub fn screen_unit(viewport: &Gd<Viewport>) -> f32 {
    let stretch = |viewport: &Gd<Viewport>| viewport.get_stretch_transform().scale().y;
    if Engine::singleton().is_editor_hint() {
        return stretch(viewport);
    }
    if let Ok(window) = viewport.clone().try_cast::<Window>() {
        let base = window.get_content_scale_size().to_vector2();
        let growth = window.get_visible_rect().size / base;
        let has_base = base.x > 0.0 && base.y > 0.0;
        return stretch(viewport)
            * if has_base {
                growth.x.min(growth.y)
            } else {
                1.0
            };
    }
    let in_container = || {
        let container = viewport
            .get_parent()?
            .try_cast::<SubViewportContainer>()
            .ok()?;
        let outer = container.get_viewport()?;
        let shrink = if container.is_stretch_enabled() {
            container.get_stretch_shrink()
        } else {
            1
        };
        Some(screen_unit(&outer) / stretch(&outer) / shrink as f32)
    };
    stretch(viewport) * in_container().unwrap_or(1.0)
}
