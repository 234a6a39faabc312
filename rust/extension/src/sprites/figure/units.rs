//! How large a figure's lines are on its canvas.

use glam::{Affine2, Vec2};
use keyline_core::sprites::Bounds;
use keyline_core::style::Unit;
use smallvec::SmallVec;

use crate::scene2d::convert::{affine, zoom};
use crate::sprites::canvases::Canvas;
use crate::sprites::read::scope::Scope;
use crate::sprites::settings::Settings;

/// Each line's unit, in the canvas's pixels. `global` leads from the root's pixels to those.
pub fn on_canvas(
    scope: &Scope,
    settings: &Settings,
    global: Affine2,
    canvas: &Canvas,
) -> SmallVec<[f32; 2]> {
    let size_of = |unit| match unit {
        Unit::Pixels => {
            let parent = scope.parent.as_ref().filter(|_| !scope.is_own_parent());
            zoom(parent.map_or(global, |it| affine(it.get_global_transform())))
        }
        Unit::World => 1.0,
        Unit::Screen => (canvas.views.first()).map_or(1.0, |it| it.screen_unit / it.zoom),
    };
    let lines = settings.lines.iter();
    lines.map(|it| size_of(it.look.style.unit)).collect()
}

/// `art` with its lines, in the root's pixels. A figure with no art yet is taken to be at its origin.
pub fn with_lines(
    art: Bounds,
    (settings, units): (&Settings, &[f32]),
    global: Affine2,
    canvas: &Canvas,
) -> Bounds {
    let pixel = 1.0 / canvas.views.first().map_or(1.0, |it| it.zoom);
    let thinnest = global.x_axis.length().min(global.y_axis.length()).max(1e-3);
    let art = if art.is_empty() {
        Bounds::around([Vec2::ZERO])
    } else {
        art
    };
    let lines = settings.lines.iter().zip(units);
    let farthest = lines.map(|(line, &unit)| line.look.style.extent(unit, pixel).outside);
    art.grown(farthest.fold(0.0, f32::max) / thinnest + 1.0)
}
