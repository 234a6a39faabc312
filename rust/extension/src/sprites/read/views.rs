//! The viewports that show a canvas.

use glam::{Affine2, Vec2};
use godot::classes::sub_viewport::UpdateMode;
use godot::classes::{CanvasLayer, Engine, SubViewport, Viewport};
use godot::prelude::*;
use keyline_core::sprites::Bounds;

use crate::sprites::convert::{affine, point, zoom};
use crate::style::screen_unit;

pub struct View {
    pub viewport: Gd<Viewport>,
    /// From the canvas to its pixels.
    pub to_screen: Affine2,
    pub zoom: f32,
    pub size: Vec2,
    /// What it shows of the canvas.
    pub area: Bounds,
    pub screen_unit: f32,
    pub cull_mask: u32,
    pub snaps_transforms: bool,
    pub snaps_vertices: bool,
}

/// The one that shows the canvas largest comes first. `layer` is the canvas's node, if it has one.
pub fn of(canvas: Rid, layer: Option<&Gd<CanvasLayer>>, viewports: &[Gd<Viewport>]) -> Vec<View> {
    let owner = layer.filter(|it| it.is_instance_valid()).and_then(|layer| {
        let custom = layer
            .get_custom_viewport()
            .and_then(|it| it.try_cast().ok());
        custom.or_else(|| layer.get_viewport())
    });
    let shows = |viewport: &&Gd<Viewport>| match layer {
        Some(_) => owner.as_ref() == Some(viewport),
        None => viewport
            .find_world_2d()
            .is_some_and(|it| it.get_canvas() == canvas),
    };
    let is_on = |viewport: &&Gd<Viewport>| {
        let sub = (*viewport).clone().try_cast::<SubViewport>();
        !sub.is_ok_and(|it| it.get_update_mode() == UpdateMode::DISABLED)
    };
    let showing = viewports.iter().filter(shows).filter(is_on);
    let mut views: Vec<_> = showing.filter_map(|it| View::new(it, layer)).collect();
    views.sort_by(|a, b| b.zoom.total_cmp(&a.zoom));
    views
}

impl View {
    /// It follows `_canvas_get_transform` in Godot's renderer_viewport.cpp.
    fn new(viewport: &Gd<Viewport>, layer: Option<&Gd<CanvasLayer>>) -> Option<Self> {
        let stretch = affine(viewport.get_stretch_transform());
        let size = stretch
            .transform_vector2(point(viewport.get_visible_rect().size))
            .round();
        let overall = stretch * affine(viewport.get_global_canvas_transform());
        let snaps_transforms = viewport.is_snap_2d_transforms_to_pixel_enabled();
        let snap = |transform| {
            let mut it = affine(transform);
            if snaps_transforms {
                it.translation = (it.translation + 0.5 * (size % 2.0) - 0.5).ceil();
            }
            it
        };
        let camera = snap(viewport.get_canvas_transform());
        let to_screen = match layer {
            None => overall * camera,
            Some(layer) if layer.is_following_viewport() => {
                // The editor applies this scale only while it previews it.
                let is_scaled = !Engine::singleton().is_editor_hint();
                let scale = if is_scaled {
                    layer.get_follow_viewport_scale()
                } else {
                    1.0
                };
                let shift = size / 2.0 * (1.0 - scale);
                let about_centre =
                    Affine2::from_scale_angle_translation(Vec2::splat(scale), 0.0, shift);
                about_centre * overall * camera * snap(layer.get_transform())
            }
            Some(layer) => overall * snap(layer.get_transform()),
        };
        let area = Bounds::new(Vec2::ZERO, size).through(to_screen.inverse());
        (!area.is_empty()).then(|| Self {
            viewport: viewport.clone(),
            to_screen,
            zoom: zoom(to_screen),
            size,
            area,
            screen_unit: screen_unit(viewport),
            cull_mask: viewport.get_canvas_cull_mask(),
            snaps_transforms,
            snaps_vertices: viewport.is_snap_2d_vertices_to_pixel_enabled(),
        })
    }
}
