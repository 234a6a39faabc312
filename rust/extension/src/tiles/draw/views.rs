//! What each viewport shows of a layer.

use glam::DVec2;
use godot::classes::CanvasItem;
use godot::prelude::*;
use keyline_core::tiles::View;

use crate::scene2d::convert::precise;
use crate::scene2d::{self, Viewports};
use crate::tiles::convert::to_point;

/// Physics interpolation draws a moving layer a little behind where it is.
const INTERPOLATION_MARGIN: f64 = 0.1;

/// What the viewports show of an item, in its own pixels, and the greatest of their screen units.
pub fn views_of(item: &Gd<CanvasItem>, viewports: &Viewports) -> (Vec<View>, Option<f32>) {
    let screens = viewports.showing(item.get_canvas(), item.get_canvas_layer_node().as_ref());
    let screen_unit = screens.iter().map(|it| it.screen_unit).reduce(f32::max);
    let margin = INTERPOLATION_MARGIN * f64::from(viewports.interpolates);
    let global = precise(item.get_global_transform());
    let view = |it: scene2d::View| View::new(it.to_screen * global, it.size, margin);
    let views = screens.into_iter().filter_map(view);
    let views = match repetition(item) {
        None => views.collect(),
        Some((steps, times)) => {
            let steps = steps.map(|step| global.inverse().transform_vector2(step));
            views.flat_map(|view| view.repeated(steps, times)).collect()
        }
    };
    (views, screen_unit)
}

/// The steps on the canvas between the copies that a parallax node draws of an item, and how many
/// it adds on each axis.
fn repetition(item: &Gd<CanvasItem>) -> Option<([DVec2; 2], i32)> {
    let parent = |item: &Gd<CanvasItem>| {
        let parent = item.get_parent().filter(|_| !item.is_set_as_top_level())?;
        parent.try_cast::<CanvasItem>().ok()
    };
    std::iter::successors(parent(item), parent).find_map(|node| {
        // By name, since ParallaxLayer is deprecated and may go.
        let (size, times) = if node.is_class("Parallax2D") {
            let times = node.get("repeat_times").try_to::<i32>().ok()?;
            (node.get("repeat_size").try_to::<Vector2>().ok()?, times)
        } else if node.is_class("ParallaxLayer") {
            let scale = node.get("scale").try_to::<Vector2>().ok()?;
            (
                node.get("motion_mirroring").try_to::<Vector2>().ok()? * scale,
                1,
            )
        } else {
            return None;
        };
        let basis = node.get_global_transform();
        let steps = [basis.a * size.x, basis.b * size.y].map(to_point);
        (size != Vector2::ZERO).then_some((steps, times.clamp(0, 1 << 20)))
    })
}
