//! How large a figure's lines are on its canvas.

use glam::{Affine2, Vec2};
use keyline_core::sprites::Bounds;
use keyline_core::style::Units;

use crate::scene2d::convert::{affine, zoom};
use crate::sprites::canvases::Canvas;
use crate::sprites::read::scope::Scope;
use crate::sprites::settings::Settings;

/// In the canvas's pixels. `global` leads from the root's pixels to those.
pub fn on_canvas(scope: &Scope, global: Affine2, canvas: &Canvas) -> Units {
    let parent = scope.parent.as_ref().filter(|_| !scope.is_own_parent());
    Units {
        pixels: zoom(parent.map_or(global, |it| affine(it.get_global_transform()))),
        world: 1.0,
        screen: (canvas.views.first()).map_or(1.0, |it| it.screen_unit / it.zoom),
    }
}

/// `art` with its lines, in the root's pixels. A figure with no art yet is taken to be at its origin.
pub fn with_lines(
    art: Bounds,
    (settings, units): (&Settings, Units),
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
    let styles = settings.lines.iter().map(|it| &it.look.style);
    let farthest = styles.map(|it| {
        it.in_unit(it.unit, units)
            .farthest(units.of(it.unit), pixel)
    });
    art.grown(farthest.fold(0.0, f32::max) / thinnest + 1.0)
}
