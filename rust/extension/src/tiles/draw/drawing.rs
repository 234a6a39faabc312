//! Drawing a map's outline as part of its layer.

use godot::classes::{CanvasItem, TileMapLayer, Viewport};
use godot::obj::EngineEnum;
use godot::prelude::*;
use keyline_core::tiles::{
    BakeStyle, DrawOrder, FilterSetting, Map, Outliner, Request, Status, filters_linearly,
};

use super::budget;
use super::canvas::Canvas;
use super::material::{ArtSampling, LineMaterial};
use super::viewports::Viewports;
use crate::tiles::settings::Look;

pub struct Drawing {
    layer: Gd<CanvasItem>,
    outliner: Outliner,
    canvas: Canvas,
    material: LineMaterial,
    /// The line to draw, while it is shown.
    request: Option<Request<'static>>,
}

impl Drawing {
    /// A drawing that is hidden.
    pub fn new(layer: &Gd<TileMapLayer>) -> Self {
        Self {
            layer: layer.clone().upcast(),
            outliner: Outliner::default(),
            canvas: Canvas::new(layer.get_canvas_item()),
            material: LineMaterial::new(),
            request: None,
        }
    }

    /// Takes on the look, and all that the line shares with the layer's tiles.
    pub fn show(&mut self, layer: &Gd<TileMapLayer>, map: &Map, look: Look) {
        let snapped =
            (layer.get_viewport()).is_some_and(|it| it.is_snap_2d_vertices_to_pixel_enabled());
        let sampling = ArtSampling {
            // Snapped art lies on whole screen pixels, and has nothing to blend.
            filtered: !snapped && filters_linearly(filter_settings(layer.clone().upcast())),
            snapped,
        };
        let material = self.material.apply(look, sampling);
        self.canvas.show(layer, map.lattice(), material);
        self.request = Some(Request {
            style: BakeStyle {
                placement: look.placement,
                corners: look.corners,
                smooth: look.smooth,
                alpha_cut: BakeStyle::cut_at(look.alpha_threshold),
                linear: look.smooth || sampling.filtered,
                snapped,
            },
            order: draw_order(layer),
            width: look.width,
            views: &[],
        });
    }

    /// What is drawn is kept, for when it is shown again.
    pub fn hide(&mut self) {
        self.request = None;
        self.canvas.hide();
    }

    /// Call this after Godot has redrawn tiles of the layer.
    pub fn raise(&mut self) {
        self.canvas.raise();
    }

    /// Draws what the viewports see, and with the frame's spare time what they may see next. A
    /// hidden drawing has no status.
    pub fn draw(&mut self, map: &mut Map, viewports: &Viewports) -> Option<Status> {
        let request = self.request?;
        Some(budget::spend(|has_time| {
            let views = &viewports.views_of(&self.layer);
            let request = Request { views, ..request };
            (self.outliner).update(map, request, &mut self.canvas, has_time)
        }))
    }
}

fn draw_order(layer: &Gd<TileMapLayer>) -> DrawOrder {
    if layer.is_y_sort_enabled() {
        DrawOrder::YSorted {
            origin: layer.get_y_sort_origin(),
            x_reversed: layer.is_x_draw_order_reversed(),
        }
    } else {
        DrawOrder::Quadrants {
            size: layer.get_rendering_quadrant_size(),
        }
    }
}

/// The texture filter of a node, and of each that it may inherit from.
fn filter_settings(node: Gd<Node>) -> impl Iterator<Item = FilterSetting> {
    let above = |node: &Gd<Node>| {
        let parent = node.get_parent()?;
        let is_top_level =
            (node.clone().try_cast::<CanvasItem>()).is_ok_and(|it| it.is_set_as_top_level());
        if parent.is_class("CanvasItem") && !is_top_level {
            return Some(parent);
        }
        parent.get_viewport().map(Gd::upcast)
    };
    let setting = |node: Gd<Node>| match node.try_cast::<CanvasItem>() {
        Ok(item) => FilterSetting::Item(item.get_texture_filter().ord()),
        Err(node) => {
            let filter = (node.cast::<Viewport>()).get_default_canvas_item_texture_filter();
            FilterSetting::Viewport(filter.ord())
        }
    };
    std::iter::successors(Some(node), above).map(setting)
}
