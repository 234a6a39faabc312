//! The viewports that show a layer, and what each shows of it.

use glam::{DAffine2, DVec2};
use godot::classes::{CanvasItem, CanvasLayer, Engine, SceneTree, Viewport};
use godot::prelude::*;
use keyline_core::tiles::View;

use crate::engine::viewports::shown;
use crate::tiles::convert::{to_affine, to_point};

/// Physics interpolation draws a moving layer a little behind where it is.
const INTERPOLATION_MARGIN: f64 = 0.1;

/// How one viewport maps its world's canvas to its pixels.
struct Screen {
    world: Rid,
    /// The camera's part.
    canvas: DAffine2,
    /// What comes after that: the editor's pan and zoom, and the window's stretch.
    overall: DAffine2,
    size: DVec2,
}

impl Screen {
    fn of(viewport: &Gd<Viewport>) -> Self {
        let stretch = to_affine(viewport.get_stretch_transform());
        Self {
            world: (viewport.find_world_2d()).map_or(Rid::Invalid, |world| world.get_canvas()),
            canvas: to_affine(viewport.get_canvas_transform()),
            overall: stretch * to_affine(viewport.get_global_canvas_transform()),
            size: stretch.transform_vector2(to_point(viewport.get_visible_rect().size)),
        }
    }

    /// The ways in which a CanvasLayer may be mapped to it, as `_canvas_get_transform` has them.
    fn transforms_of(&self, layer: &Gd<CanvasLayer>) -> Vec<DAffine2> {
        let own = to_affine(layer.get_transform());
        if !layer.is_following_viewport() {
            return vec![self.overall * own];
        }
        let unscaled = self.overall * self.canvas * own;
        let scale = f64::from(layer.get_follow_viewport_scale());
        let about_centre = DAffine2::from_translation(self.size / 2.0 * (1.0 - scale))
            * DAffine2::from_scale(DVec2::splat(scale));
        let mut transforms = vec![about_centre * unscaled];
        // The editor applies the scale only while it previews it.
        transforms.extend(Engine::singleton().is_editor_hint().then_some(unscaled));
        transforms
    }
}

/// Every viewport of a tree, at one moment.
pub struct Viewports {
    screens: Vec<Screen>,
    margin: f64,
}

impl Viewports {
    pub fn of(tree: &Gd<SceneTree>) -> Self {
        // A SubViewport counts whatever its update mode, which the server may know otherwise.
        Self {
            screens: shown(tree).iter().map(Screen::of).collect(),
            margin: INTERPOLATION_MARGIN * f64::from(tree.is_physics_interpolation_enabled()),
        }
    }

    /// What they show of an item, in its own pixels.
    pub fn views_of(&self, item: &Gd<CanvasItem>) -> Vec<View> {
        let mut screens = Vec::new();
        if let Some(layer) = item.get_canvas_layer_node() {
            let custom = (layer.get_custom_viewport()).and_then(|node| node.try_cast().ok());
            if let Some(viewport) = custom.or_else(|| layer.get_viewport()) {
                let screen = Screen::of(&viewport);
                screens.extend((screen.transforms_of(&layer).iter()).map(|&it| (it, screen.size)));
            }
        } else {
            let canvas = item.get_canvas();
            let of_world = self.screens.iter().filter(|screen| screen.world == canvas);
            screens.extend(of_world.map(|screen| (screen.overall * screen.canvas, screen.size)));
        }
        let global = to_affine(item.get_global_transform());
        let view =
            |(canvas, size): (DAffine2, DVec2)| View::new(canvas * global, size, self.margin);
        let views = screens.into_iter().filter_map(view);
        match repetition(item) {
            None => views.collect(),
            Some((steps, times)) => {
                let steps = steps.map(|step| global.inverse().transform_vector2(step));
                views.flat_map(|view| view.repeated(steps, times)).collect()
            }
        }
    }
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
