//! One set of quads on a layer: its lines, or their shadow.

use glam::DVec2;
use godot::classes::TileMapLayer;
use godot::prelude::*;
use keyline_core::style::{Style, Unit, Units};
use keyline_core::tiles::{DrawOrder, Effects, Line, Map, Outliner, Request, Shadow, Status, View};

use super::budget;
use super::canvas::{Canvas, Placing};
use super::material::{self, Setting};
use crate::style::LineMaterial;
use crate::tiles::appearance::Appearance;

/// How a layer is seen in one frame.
pub struct Sight {
    pub views: Vec<View>,
    /// Rendered pixels to a pixel of `UNIT_SCREEN`.
    pub screen_unit: f32,
    /// In the layer's pixels, in the view that shows it largest.
    pub units: Units,
}

/// What a sheet was last shown with.
struct State {
    appearance: Appearance,
    setting: Setting,
    order: DrawOrder,
    /// The style and screen unit that the material holds.
    applied: Option<(Style, f32)>,
}

pub struct Sheet {
    outliner: Outliner,
    pub canvas: Canvas,
    material: LineMaterial,
    state: Option<State>,
}

impl Sheet {
    pub fn new(layer: &Gd<TileMapLayer>) -> Self {
        Self {
            outliner: Outliner::default(),
            canvas: Canvas::new(layer.get_canvas_item()),
            material: LineMaterial::default(),
            state: None,
        }
    }

    /// The effects that a look is baked with. One that its style has had stays, so that a glow which
    /// pulses to nothing, or a fill which blinks, is baked once.
    pub fn effects_for(&self, appearance: &Appearance) -> Effects {
        let same = (self.state.as_ref()).filter(|it| it.appearance.resource == appearance.resource);
        same.map_or(Effects::empty(), |it| it.setting.bake.effects) | appearance.effects()
    }

    pub fn style(&self) -> Option<&Style> {
        self.state.as_ref().map(|it| &it.appearance.look.style)
    }

    /// The most pixels from a tile's art at which it has any bearing on the quads.
    pub fn margin(&self) -> i32 {
        self.outliner.margin()
    }

    pub fn show(
        &mut self,
        (layer, map): (&Gd<TileMapLayer>, &Map),
        appearance: Appearance,
        setting: Setting,
        placing: Placing,
    ) {
        (self.canvas).show(layer, map.lattice(), self.material.rid(), placing);
        self.state = Some(State {
            appearance,
            setting,
            order: draw_order(layer),
            applied: None,
        });
    }

    /// Makes it a shadow that is moved by `shift`.
    pub fn cast(&mut self, shadow: Shadow, shift: DVec2) {
        self.canvas.set_shift(shift);
        if let Some(state) = &mut self.state {
            state.setting.bake.shadow = Some(shadow);
        }
    }

    /// Draws what is in sight, and with the frame's spare time what may be next.
    pub fn draw(&mut self, map: &mut Map, sight: &Sight, views: &[View]) -> Option<Status> {
        let state = self.state.as_mut()?;
        let own = &state.appearance.look.style;
        // Lines in the art's pixels keep to those, which one in another unit must not.
        let other_unit = own.lines().map(|it| it.unit).find(|it| *it != Unit::Pixels);
        // The shader keeps only a lone line along the edge from falling between pixels.
        let style = match own.is_layered() {
            true => own
                .unbroken(1.0)
                .in_unit(other_unit.unwrap_or(own.unit), sight.units),
            false => *own,
        };
        let wanted = (style, sight.screen_unit);
        if state.applied.replace(wanted) != Some(wanted) {
            state.setting.screen_unit = sight.screen_unit;
            if material::apply(&mut self.material, &state.appearance, &style, state.setting) {
                self.canvas.set_material(self.material.rid());
            }
        }
        let request = Request {
            style: state.setting.bake,
            order: state.order,
            line: Line {
                style,
                world_unit: sight.units.world,
                screen_unit: sight.screen_unit,
            },
            views,
        };
        let mut status = budget::spend(|has_time| {
            (self.outliner).update(map, request, &mut self.canvas, has_time)
        });
        // These depend on the layer's turn and scale, of which Godot reports no change.
        status.is_complete &= own.has_one_unit() && !own.is_shadow;
        Some(status)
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
