//! Drawing a map's outline as part of its layer.

use godot::classes::{CanvasItem, TileMapLayer, Viewport};
use godot::obj::EngineEnum;
use godot::prelude::*;
use keyline_core::raster::Area;
use keyline_core::style::Placement;
use keyline_core::tiles::{
    BakeStyle, DrawOrder, Effects, FilterSetting, Line, Map, Outliner, Request, Status,
    filters_linearly,
};

use super::budget;
use super::canvas::{Canvas, Placing};
use super::material::{self, Contact, Setting};
use super::views::views_of;
use crate::scene2d::Viewports;
use crate::style::LineMaterial;
use crate::tiles::appearance::Appearance;
use crate::tiles::rules::{Grouping, Rules, Shape};

/// What is outlined, as far as drawing it goes.
#[derive(Clone, Copy, Default)]
pub struct Figure {
    /// Among the drawings of one layer, from the bottom up.
    pub rank: i32,
    /// Whether its edge is that of the art, and whether all of the art is part of it.
    pub follows_art: bool,
    pub has_all_art: bool,
    pub has_seams: bool,
}

impl Figure {
    pub fn of(rules: &Rules) -> Self {
        Self {
            rank: 0,
            follows_art: rules.shape == Shape::Silhouette,
            has_all_art: rules.exclude_layer.is_empty(),
            has_seams: rules.grouping != Grouping::None,
        }
    }

    fn contact(self, appearance: &Appearance, effects: Effects) -> Contact {
        if !(self.follows_art
            && appearance.look.style.smooth
            && appearance.look.style.placement == Placement::Outside)
        {
            return Contact::AtEdge;
        }
        // Art that is no part of the figure would hide a line that lay under it.
        let is_clear_around = self.has_all_art && appearance.alpha_threshold <= 0.5;
        match is_clear_around && !self.has_seams && !effects.intersects(Effects::ON_SHAPE) {
            true => Contact::UnderArt,
            false => Contact::OntoArt,
        }
    }
}

pub struct Drawing {
    layer: Gd<CanvasItem>,
    outliner: Outliner,
    canvas: Canvas,
    material: LineMaterial,
    /// What was last shown.
    state: Option<(Appearance, Setting, DrawOrder)>,
    is_shown: bool,
}

impl Drawing {
    /// A drawing that is hidden.
    pub fn new(layer: &Gd<TileMapLayer>) -> Self {
        Self {
            layer: layer.clone().upcast(),
            outliner: Outliner::default(),
            canvas: Canvas::new(layer.get_canvas_item()),
            material: LineMaterial::default(),
            state: None,
            is_shown: false,
        }
    }

    /// The effects that a look is baked with. One that its style has had stays, so that a glow which
    /// pulses to nothing, or a fill which blinks, is baked once.
    pub fn effects_for(&self, appearance: &Appearance) -> Effects {
        let same = self
            .state
            .as_ref()
            .filter(|(old, ..)| old.resource == appearance.resource);
        same.map_or(Effects::empty(), |(_, setting, _)| setting.bake.effects) | appearance.effects()
    }

    /// Takes on the look, and all that the line shares with the layer's tiles.
    pub fn show(
        &mut self,
        layer: &Gd<TileMapLayer>,
        map: &Map,
        appearance: Appearance,
        figure: Figure,
    ) {
        let snapped =
            (layer.get_viewport()).is_some_and(|it| it.is_snap_2d_vertices_to_pixel_enabled());
        // Snapped art lies on whole screen pixels, and has nothing to blend.
        let filtered = !snapped && filters_linearly(filter_settings(layer.clone().upcast()));
        let effects = self.effects_for(&appearance);
        let setting = Setting {
            bake: BakeStyle {
                placement: appearance.look.style.placement,
                corners: appearance.look.style.corners,
                smooth: appearance.look.style.smooth,
                alpha_cut: BakeStyle::cut_at(appearance.alpha_threshold),
                linear: appearance.look.style.smooth || filtered,
                snapped,
                effects,
                min_hole: appearance.min_hole_size,
            },
            contact: figure.contact(&appearance, effects),
            has_seams: figure.has_seams,
            filtered,
            screen_unit: self
                .state
                .as_ref()
                .map_or(1.0, |(_, old, _)| old.screen_unit),
        };
        let placing = Placing {
            rank: figure.rank,
            is_under: setting.contact == Contact::UnderArt,
            is_anchored: effects.intersects(Effects::DIRECTION | Effects::WOBBLE),
            shows: appearance.look.style.shows(),
        };
        material::apply(&mut self.material, &appearance, setting);
        let material = self.material.rid();
        self.canvas.show(layer, map.lattice(), material, placing);
        (self.state, self.is_shown) = (Some((appearance, setting, draw_order(layer))), true);
    }

    /// What is drawn is kept, for when it is shown again.
    pub fn hide(&mut self) {
        if std::mem::take(&mut self.is_shown) {
            self.canvas.hide();
        }
    }

    /// Call this after Godot has redrawn tiles of the layer.
    pub fn raise(&mut self) {
        self.canvas.raise();
    }

    /// For each view, the slots whose tiles have a bearing on the line in it. Art may `reach` this many
    /// pixels from its cell's centre.
    pub fn slots_seen(&self, map: &Map, viewports: &Viewports, reach: i32) -> Vec<Area> {
        let margin = f64::from(self.outliner.margin());
        let views = views_of(&self.layer, viewports).0.into_iter();
        (views.map(|view| map.slots_between(view.min - margin, view.max + margin, reach))).collect()
    }

    /// Draws what the viewports see, and with the frame's spare time what they may see next. A
    /// hidden drawing has no status.
    pub fn draw(&mut self, map: &mut Map, viewports: &Viewports) -> Option<Status> {
        let (appearance, setting, order) = self.state.as_mut().filter(|_| self.is_shown)?;
        let (views, screen_unit) = views_of(&self.layer, viewports);
        let screen_unit = screen_unit.unwrap_or(setting.screen_unit);
        if std::mem::replace(&mut setting.screen_unit, screen_unit) != screen_unit
            && material::apply(&mut self.material, appearance, *setting)
        {
            self.canvas.set_material(self.material.rid());
        }
        let Transform2D { a, b, .. } = self.layer.get_global_transform();
        let line = Line {
            style: appearance.look.style,
            world_unit: a.length().min(b.length()).max(1e-5).recip(),
            screen_unit,
        };
        Some(budget::spend(|has_time| {
            let request = Request {
                style: setting.bake,
                order: *order,
                line,
                views: &views,
            };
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
