//! What a figure needs to know of each viewport that shows its canvas.

use glam::{Affine2, Vec2};
use godot::classes::{CanvasLayer, Viewport};
use godot::prelude::*;
use keyline_core::sprites::Bounds;

use super::pose::{self, inherited};
use crate::scene2d::convert::zoom;
use crate::scene2d::{self, Viewports};

const LINEAR_AND_CLAMPED: [i32; 2] = [2, 1];

pub struct View {
    pub viewport: Gd<Viewport>,
    /// From the canvas to its pixels.
    pub to_screen: Affine2,
    pub zoom: f32,
    pub size: Vec2,
    /// What it shows of the canvas.
    pub area: Bounds,
    pub screen_unit: f32,
    pub manner: Manner,
}

/// The settings of a viewport that change how art is drawn.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Manner {
    /// The visibility layers that it leaves out.
    pub culled: u32,
    pub snaps_transforms: bool,
    pub snaps_vertices: bool,
    /// What its items have unless they choose, as the values of `CanvasItem.TextureFilter` and
    /// `TextureRepeat`.
    pub sampling: [i32; 2],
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
            manner: Manner {
                culled: !view.viewport.get_canvas_cull_mask(),
                snaps_transforms: view.snaps_transforms,
                snaps_vertices: view.viewport.is_snap_2d_vertices_to_pixel_enabled(),
                sampling: sampling_of(&view.viewport),
            },
            viewport: view.viewport,
        })
    }
}

/// From Godot 4.7 on, a viewport may leave either to the canvas item or the viewport above it.
fn sampling_of(viewport: &Gd<Viewport>) -> [i32; 2] {
    let as_item = |name: &str, values: &[i32]| {
        let index = viewport.get(name).try_to::<u32>().ok();
        *index.and_then(|it| values.get(it as usize)).unwrap_or(&0)
    };
    let own = [
        as_item("canvas_item_default_texture_filter", &[1, 2, 4, 3]),
        as_item("canvas_item_default_texture_repeat", &[1, 2, 3]),
    ];
    let Some(parent) = viewport.get_parent().filter(|_| own.contains(&0)) else {
        return inherited(own, LINEAR_AND_CLAMPED);
    };
    let outer = (parent.get_viewport()).map_or(LINEAR_AND_CLAMPED, |it| sampling_of(&it));
    let item = parent
        .try_cast()
        .map_or([0; 2], |it| pose::sampling_of(&it));
    inherited(own, inherited(item, outer))
}

/// The viewport that lies within most others, which Godot draws first.
pub fn deepest(views: &[View]) -> Rid {
    let above = |it: &Gd<Viewport>| it.get_parent()?.get_viewport();
    let depth = |it: &&View| std::iter::successors(above(&it.viewport), above).count();
    (views.iter().max_by_key(depth)).map_or(Rid::Invalid, |it| it.viewport.get_viewport_rid())
}
