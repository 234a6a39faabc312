//! What a figure needs to know of each viewport that shows its canvas.

use glam::{Affine2, Vec2};
use godot::classes::{CanvasLayer, Viewport};
use godot::prelude::*;
use keyline_core::sprites::Bounds;

use crate::scene2d::convert::zoom;
use crate::scene2d::{self, Viewports};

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
pub fn of(canvas: Rid, layer: Option<&Gd<CanvasLayer>>, viewports: &Viewports) -> Vec<View> {
    let showing = viewports.showing(canvas, layer).into_iter();
    let mut views: Vec<_> = showing.filter_map(View::new).collect();
    views.sort_by(|a, b| b.zoom.total_cmp(&a.zoom));
    views
}

impl View {
    fn new(view: scene2d::View) -> Option<Self> {
        let (to_screen, size) = (view.to_screen.as_affine2(), view.size.as_vec2());
        let area = Bounds::new(Vec2::ZERO, size).through(to_screen.inverse());
        (!area.is_empty()).then(|| Self {
            to_screen,
            zoom: zoom(to_screen),
            size,
            area,
            screen_unit: view.screen_unit,
            cull_mask: view.viewport.get_canvas_cull_mask(),
            snaps_transforms: view.snaps_transforms,
            snaps_vertices: view.viewport.is_snap_2d_vertices_to_pixel_enabled(),
            viewport: view.viewport,
        })
    }
}
