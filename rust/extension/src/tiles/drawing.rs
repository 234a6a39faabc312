//! Drawing a map's outline as part of its layer.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{DVec2, dvec2};
use godot::classes::canvas_item::TextureFilter;
use godot::classes::viewport::DefaultCanvasItemTextureFilter as DefaultFilter;
use godot::classes::{CanvasItem, RenderingServer, ShaderMaterial, TileMapLayer};
use godot::prelude::*;
use keyline_core::tiles::{Area, BakeStyle, DrawOrder, LimitError, Map, Outliner, Region};

use super::canvas::Canvas;
use super::inbox::Inbox;
use super::links::to_affine;
use super::sentries::Sentries;
use super::settings::Look;
use crate::engine::shaders;

/// How long an update may spend on parts of the map that are not yet needed.
const BACKLOG_TIME: Duration = Duration::from_millis(3);

pub struct Drawing {
    outliner: Outliner,
    canvas: Canvas,
    sentries: Sentries,
    material: Gd<ShaderMaterial>,
    /// What the material is set up for.
    look: Option<Look>,
    /// Whether the map that it was drawn for has been replaced.
    stale: bool,
}

impl Drawing {
    /// Brings `drawing` up to date with the layer, starting afresh if it must.
    pub fn update(
        drawing: &mut Option<Self>,
        layer: &Gd<TileMapLayer>,
        map: &Map,
        look: Look,
        inbox: &Arc<Inbox>,
    ) {
        let (style, order) = (bake_style(layer, look), draw_order(layer));
        let mut this = match drawing.take() {
            Some(this) if !this.stale && this.outliner.is_for(style, order) => this,
            // The old material lends its compiled shader.
            old => {
                let (item, tile_size) = (layer.get_canvas_item(), map.lattice().tile_size());
                let canvas = Canvas::new(item, layer.is_y_sort_enabled(), tile_size);
                Self {
                    outliner: Outliner::new(map, style, order, look.width),
                    sentries: Sentries::new(canvas.root(), inbox),
                    canvas,
                    material: old.map_or_else(ShaderMaterial::new_gd, |old| old.material),
                    look: None,
                    stale: false,
                }
            }
        };
        this.apply(look);
        this.canvas.set_light_mask(layer.get_light_mask());
        RenderingServer::singleton()
            .canvas_item_set_modulate(this.canvas.root(), layer.get_self_modulate());
        this.set_visible(true);

        this.outliner.set_width(map, look.width);
        this.outliner.postpone_bulk();
        this.canvas.show(&mut this.outliner, map);
        if this.has_backlog() {
            this.work_off_backlog(layer, map);
        }
        this.show_view(layer, map);
        *drawing = Some(this);
    }

    pub fn invalidate(&mut self, map: &Map, changes: &[Area]) {
        if !self.stale {
            self.outliner.invalidate(map, changes);
        }
    }

    pub fn wake(&mut self, seen: &[Region]) {
        for region in seen {
            self.outliner
                .wake(region.min.as_dvec2(), region.max.as_dvec2());
        }
    }

    /// Has the next update draw a new map from scratch.
    pub fn restart(&mut self) {
        self.stale = true;
    }

    pub fn set_visible(&mut self, visible: bool) {
        RenderingServer::singleton().canvas_item_set_visible(self.canvas.root(), visible);
    }

    /// Call this after Godot has redrawn tiles of the layer.
    pub fn raise(&mut self) {
        self.canvas.raise();
    }

    pub fn has_backlog(&self) -> bool {
        self.outliner.has_backlog()
    }

    /// Whether a camera could come upon a part that is not drawn.
    pub fn is_unfinished(&self) -> bool {
        self.has_backlog() || self.outliner.has_dormant_regions()
    }

    pub fn error(&self) -> Option<LimitError> {
        self.outliner.error()
    }

    /// Draws what the layer's viewport sees of the unfinished parts.
    pub fn show_view(&mut self, layer: &Gd<TileMapLayer>, map: &Map) {
        if self.is_unfinished() {
            let (min, max) = view_of(layer);
            self.outliner.wake(min, max);
            self.outliner.hurry(min, max);
            self.canvas.show(&mut self.outliner, map);
        }
        self.sentries.follow(&mut self.outliner);
        self.canvas.finish(&mut self.outliner);
    }

    /// Works outward from the view while time lasts, in ever larger batches.
    fn work_off_backlog(&mut self, layer: &Gd<TileMapLayer>, map: &Map) {
        let start = Instant::now();
        let (min, max) = view_of(layer);
        let mut count = 1;
        // Each batch takes about as long as all those before it.
        while self.has_backlog() && start.elapsed() < BACKLOG_TIME / 2 {
            self.outliner.advance(min.midpoint(max), count);
            self.canvas.show(&mut self.outliner, map);
            count *= 2;
        }
    }

    fn apply(&mut self, look: Look) {
        let old = self.look.replace(look);
        if old == Some(look) {
            return;
        }
        if old.is_none_or(|old| old.unshaded != look.unshaded) {
            let edge = if look.smooth { "smooth" } else { "hard" };
            let light = if look.unshaded { "_unshaded" } else { "" };
            self.material.set_shader(
                shaders::load(&format!("tiles/internal/{edge}{light}.gdshader")).as_ref(),
            );
            RenderingServer::singleton()
                .canvas_item_set_material(self.canvas.root(), self.material.get_rid());
        }
        let reach = look.placement.reach(look.width, look.smooth);
        self.material
            .set_shader_parameter("inside", &reach.inside.to_variant());
        self.material
            .set_shader_parameter("outside", &reach.outside.to_variant());
        self.material
            .set_shader_parameter("line_color", &look.color.to_variant());
    }
}

fn bake_style(layer: &Gd<TileMapLayer>, look: Look) -> BakeStyle {
    BakeStyle {
        placement: look.placement,
        corners: look.corners,
        smooth: look.smooth,
        alpha_cut: ((look.alpha_threshold * 255.0 - 1e-3).ceil() as u8).max(1),
        linear: look.smooth || filters_linearly(layer),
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

fn filters_linearly(layer: &Gd<TileMapLayer>) -> bool {
    let parent = |item: &Gd<CanvasItem>| {
        item.get_parent()
            .filter(|_| !item.is_set_as_top_level())?
            .try_cast()
            .ok()
    };
    let chosen = std::iter::successors(Some(layer.clone().upcast()), parent)
        .map(|item| item.get_texture_filter())
        .find(|&filter| filter != TextureFilter::PARENT_NODE);
    match chosen {
        Some(filter) => matches!(
            filter,
            TextureFilter::LINEAR
                | TextureFilter::LINEAR_WITH_MIPMAPS
                | TextureFilter::LINEAR_WITH_MIPMAPS_ANISOTROPIC
        ),
        None => layer.get_viewport().is_some_and(|viewport| {
            matches!(
                viewport.get_default_canvas_item_texture_filter(),
                DefaultFilter::LINEAR | DefaultFilter::LINEAR_WITH_MIPMAPS
            )
        }),
    }
}

/// The corners of a box around what the layer's viewport shows of it.
fn view_of(layer: &Gd<TileMapLayer>) -> (DVec2, DVec2) {
    // Physics interpolation draws the layer a little behind where it is.
    const MARGIN: f64 = 0.1;
    let overall = (layer.get_viewport()).map_or(Transform2D::IDENTITY, |viewport| {
        viewport.get_global_canvas_transform()
    });
    let to_layer = to_affine(overall * layer.get_global_transform_with_canvas()).inverse();
    let size = layer.get_viewport_rect().size;
    let size = dvec2(size.x.into(), size.y.into());
    let centre = to_layer.transform_point2(size / 2.0);
    let half = to_layer.matrix2.abs() * size * (0.5 + MARGIN);
    (centre - half, centre + half)
}
