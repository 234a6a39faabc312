//! Drawing a map's outline and its shadow as part of its layer.

use glam::{DVec2, Vec2};
use godot::classes::{CanvasItem, TileMapLayer, Viewport};
use godot::obj::EngineEnum;
use godot::prelude::*;
use keyline_core::raster::Area;
use keyline_core::style::{Placement, Style, Units};
use keyline_core::tiles::{
    BakeStyle, Effects, FilterSetting, Map, Shadow, Status, View, filters_linearly,
};

use super::canvas::Placing;
use super::material::{Contact, Setting};
use super::sheet::{Sheet, Sight};
use super::views::views_of;
use crate::scene2d::Viewports;
use crate::scene2d::convert::affine;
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
        let style = &appearance.look.style;
        let touches = style.placement == Placement::Outside && style.gap == 0.0;
        if !(self.follows_art && style.searches_smoothly() && touches) || style.is_shadow {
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
    lines: Sheet,
    shadow: Option<Sheet>,
    /// No place in the drawing order is under all of the figure and over all that lies under it.
    is_among_art: bool,
    has_all_art: bool,
    screen_unit: f32,
    is_shown: bool,
}

impl Drawing {
    /// A drawing that is hidden.
    pub fn new(layer: &Gd<TileMapLayer>) -> Self {
        Self {
            layer: layer.clone().upcast(),
            lines: Sheet::new(layer),
            shadow: None,
            is_among_art: false,
            has_all_art: true,
            screen_unit: 1.0,
            is_shown: false,
        }
    }

    /// See [`Sheet::effects_for`].
    pub fn effects_for(&self, appearance: &Appearance) -> Effects {
        self.lines.effects_for(appearance)
    }

    /// Takes on the look, and all that the line shares with the layer's tiles.
    pub fn show(
        &mut self,
        layer: &Gd<TileMapLayer>,
        map: &Map,
        appearance: Appearance,
        figure: Figure,
    ) {
        match appearance.look.style.shadow() {
            Some(style) => {
                let mut of_shadow = appearance.clone();
                of_shadow.look.style = style;
                let sheet = self.shadow.get_or_insert_with(|| Sheet::new(layer));
                show(sheet, (layer, map), of_shadow, figure);
            }
            None => self.shadow = None,
        }
        show(&mut self.lines, (layer, map), appearance, figure);
        self.is_among_art = layer.is_y_sort_enabled() || !figure.has_all_art || !map.is_flat();
        (self.has_all_art, self.is_shown) = (figure.has_all_art, true);
    }

    fn sheets(&mut self) -> impl Iterator<Item = &mut Sheet> {
        self.shadow.iter_mut().chain([&mut self.lines])
    }

    /// What is drawn is kept, for when it is shown again.
    pub fn hide(&mut self) {
        if std::mem::take(&mut self.is_shown) {
            self.sheets().for_each(|it| it.canvas.hide());
        }
    }

    /// Call this after Godot has redrawn tiles of the layer.
    pub fn raise(&mut self) {
        self.sheets().for_each(|it| it.canvas.raise());
    }

    /// For each view, the slots whose tiles have a bearing on what is drawn in it. Art may `reach` this
    /// many pixels from its cell's centre.
    pub fn slots_seen(&self, map: &Map, viewports: &Viewports, reach: i32) -> Vec<Area> {
        let sight = self.sight(viewports);
        let shadow = (self.shadow.as_ref()).map_or(0.0, |it| {
            f64::from(it.margin()) + self.shadow_shift(&sight).length() as f64
        });
        let margin = f64::from(self.lines.margin()).max(shadow);
        let slots = |view: &View| map.slots_between(view.min - margin, view.max + margin, reach);
        sight.views.iter().map(slots).collect()
    }

    /// Draws what the viewports see, and with the frame's spare time what they may see next. A
    /// hidden drawing has no status.
    pub fn draw(&mut self, map: &mut Map, viewports: &Viewports) -> Option<Status> {
        if !self.is_shown {
            return None;
        }
        let sight = self.sight(viewports);
        self.screen_unit = sight.screen_unit;
        let status = self.lines.draw(map, &sight, &sight.views)?;
        Some((self.draw_shadow(map, &sight).into_iter()).fold(status, Status::and))
    }

    fn draw_shadow(&mut self, map: &mut Map, sight: &Sight) -> Option<Status> {
        let style = self.lines.style().filter(|it| it.has_shadow())?;
        let mut shift = self.shadow_shift(sight).as_dvec2();
        // Over the tiles, part of a pixel would show on them. Its hollow is made of whole ones.
        if !self.has_all_art {
            shift = shift.signum() * (shift.abs() - 0.1).ceil();
        }
        let shadow = match self.is_among_art {
            true => Shadow::hollow(shift.as_vec2(), solid_reach(style, sight.units)),
            false => Shadow::Whole,
        };
        let sheet = self.shadow.as_mut()?;
        sheet.cast(shadow, shift);
        let views: Vec<_> = sight.views.iter().map(|it| it.of_moved(shift)).collect();
        sheet.draw(map, sight, &views)
    }

    /// In the layer's pixels.
    fn shadow_shift(&self, sight: &Sight) -> Vec2 {
        let in_world =
            |style: &Style| style.shadow_shift(sight.units.of(style.unit) / sight.units.world);
        let to_layer = affine(self.layer.get_global_transform()).matrix2.inverse();
        let shift = to_layer * self.lines.style().map(in_world).unwrap_or_default();
        // Rounding errors must not move a hard shadow off its pixels.
        Some((shift * 256.0).round() / 256.0)
            .filter(|it| it.is_finite())
            .unwrap_or_default()
    }

    fn sight(&self, viewports: &Viewports) -> Sight {
        let (views, screen_unit) = views_of(&self.layer, viewports);
        let screen_unit = screen_unit.unwrap_or(self.screen_unit);
        let footprint = views.iter().map(|it| it.footprint as f32).reduce(f32::min);
        let Transform2D { a, b, .. } = self.layer.get_global_transform();
        let units = Units {
            pixels: 1.0,
            world: a.length().min(b.length()).max(1e-5).recip(),
            screen: screen_unit * footprint.unwrap_or(1.0),
        };
        Sight {
            views,
            screen_unit,
            units,
        }
    }
}

/// How many pixels around the art its lines cover wholly, on every side.
fn solid_reach(style: &Style, units: Units) -> f32 {
    let lines = style.in_unit(style.unit, units);
    let is_solid = |it: &Style| it.first_gap() == 0.0 && !it.has_dashes() && it.color[3] >= 1.0;
    let reach = |it: Style| {
        let width = it.placement.reach(it.width * (1.0 - it.weight), it.smooth);
        width.outside - it.wobble
    };
    let sum: f32 = lines.lines().take_while(is_solid).map(reach).sum();
    sum * units.of(style.unit)
}

fn show(
    sheet: &mut Sheet,
    (layer, map): (&Gd<TileMapLayer>, &Map),
    appearance: Appearance,
    figure: Figure,
) {
    let snapped =
        (layer.get_viewport()).is_some_and(|it| it.is_snap_2d_vertices_to_pixel_enabled());
    // Snapped art lies on whole screen pixels, and has nothing to blend.
    let filtered = !snapped && filters_linearly(filter_settings(layer.clone().upcast()));
    let (style, effects) = (&appearance.look.style, sheet.effects_for(&appearance));
    let (smooth, is_shadow) = (style.searches_smoothly(), style.is_shadow);
    let setting = Setting {
        bake: BakeStyle {
            placement: if is_shadow {
                Placement::Outside
            } else {
                style.placement
            },
            corners: style.corners,
            smooth,
            alpha_cut: BakeStyle::cut_at(appearance.alpha_threshold),
            linear: smooth || filtered,
            snapped,
            effects,
            min_hole: appearance.min_hole_size,
            shadow: None,
        },
        contact: figure.contact(&appearance, effects),
        has_seams: figure.has_seams && !is_shadow,
        filtered,
        screen_unit: 1.0,
    };
    let placing = Placing {
        rank: 2 * figure.rank + i32::from(!is_shadow),
        is_under: setting.contact == Contact::UnderArt || (is_shadow && figure.has_all_art),
        is_anchored: effects.intersects(Effects::DIRECTION | Effects::WOBBLE | Effects::PATTERN),
        shows: style.shows(),
        shadow_shift: is_shadow.then_some(DVec2::ZERO),
    };
    sheet.show((layer, map), appearance, setting, placing);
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
