//! The viewports that show a canvas.

use std::cell::OnceCell;
use std::ptr::{null, null_mut};

use glam::{DAffine2, DVec2};
use godot::classes::rendering_server::ViewportUpdateMode;
use godot::classes::sub_viewport::UpdateMode;
use godot::classes::{CanvasLayer, Engine, RenderingServer, SubViewport, Viewport};
use godot::prelude::*;
use godot::sys::{self, GodotFfi};

use super::convert::{point, precise};
use crate::engine::render_thread::ask;
use crate::engine::viewports::shown;

/// One viewport's picture of one canvas.
#[derive(Clone)]
pub struct View {
    pub viewport: Gd<Viewport>,
    /// From the canvas to its pixels.
    pub to_screen: DAffine2,
    pub size: DVec2,
    /// Its pixels to one of `UNIT_SCREEN`. That grows only as the stretch mode grows the art.
    pub screen_unit: f32,
    pub snaps_transforms: bool,
}

/// A viewport, whatever canvas it is asked about.
struct Screen {
    viewport: Gd<Viewport>,
    world: Rid,
    /// Read when it first shows a canvas that is asked about.
    mapping: OnceCell<Option<Mapping>>,
}

/// Every viewport of a tree, at one moment.
#[derive(Default)]
pub struct Viewports {
    screens: Vec<Screen>,
    /// Physics interpolation is on.
    pub interpolates: bool,
}

impl Viewports {
    pub fn of(tree: &Gd<SceneTree>) -> Self {
        let screen = |viewport: Gd<Viewport>| Screen {
            world: (viewport.find_world_2d()).map_or(Rid::Invalid, |world| world.get_canvas()),
            viewport,
            mapping: OnceCell::new(),
        };
        Self {
            screens: shown(tree).into_iter().map(screen).collect(),
            interpolates: tree.is_physics_interpolation_enabled(),
        }
    }

    pub fn count(&self) -> usize {
        self.screens.len()
    }

    /// Whether any draws for a headset. Slimmed engines lack this property.
    pub fn has_xr(&self) -> bool {
        let valid = self
            .screens
            .iter()
            .filter(|it| it.viewport.is_instance_valid());
        valid
            .map(|it| it.viewport.get("use_xr"))
            .any(|it| it.booleanize())
    }

    /// Those that draw `canvas`. `layer` is its node, if it has one.
    pub fn showing(&self, canvas: Rid, layer: Option<&Gd<CanvasLayer>>) -> Vec<View> {
        if layer.is_some_and(|it| !it.is_instance_valid()) {
            return Vec::new();
        }
        let owner = layer.map(owner_of);
        let shows = |screen: &Screen| {
            // A script may have freed it since the moment.
            screen.viewport.is_instance_valid()
                && owner.map_or(screen.world == canvas, |it| it == screen.viewport.obj_sys())
        };
        let mut views = Vec::new();
        for Screen {
            viewport, mapping, ..
        } in self.screens.iter().filter(|it| shows(it))
        {
            let Some(mapping) = mapping.get_or_init(|| Mapping::of(viewport)) else {
                continue;
            };
            views.extend(mapping.transforms(layer).into_iter().map(|to_screen| View {
                viewport: viewport.clone(),
                to_screen,
                size: mapping.size,
                screen_unit: mapping.screen_unit,
                snaps_transforms: mapping.snaps,
            }));
        }
        views
    }
}

/// How a viewport maps canvases to its pixels, as `_canvas_get_transform` in Godot's
/// renderer_viewport.cpp has it.
struct Mapping {
    camera: DAffine2,
    /// What comes after that: the editor's pan and zoom, and the window's stretch.
    overall: DAffine2,
    size: DVec2,
    screen_unit: f32,
    snaps: bool,
}

impl Mapping {
    /// `None` for a viewport that does not draw.
    fn of(viewport: &Gd<Viewport>) -> Option<Self> {
        let stretch = precise(viewport.get_stretch_transform());
        let size = point(viewport.get_visible_rect().size).as_dvec2();
        is_drawing(viewport).then(|| Self {
            camera: precise(viewport.get_canvas_transform()),
            overall: stretch * precise(viewport.get_global_canvas_transform()),
            size: stretch.transform_vector2(size).round(),
            screen_unit: stretch.y_axis.length() as f32 / shrink_of(viewport),
            snaps: viewport.is_snap_2d_transforms_to_pixel_enabled(),
        })
    }

    /// The ways in which a canvas may be mapped. There are two only in the editor, which scales a
    /// layer that follows the viewport only while it previews that.
    fn transforms(&self, layer: Option<&Gd<CanvasLayer>>) -> Vec<DAffine2> {
        let snapped = |mut it: DAffine2, scale: f64| {
            if self.snaps && scale != 0.0 {
                let shift = 0.5 * (self.size % 2.0) - 0.5;
                it.translation = (it.translation * scale + shift).ceil() / scale;
            }
            it
        };
        let Some(layer) = layer else {
            return vec![self.overall * snapped(self.camera, 1.0)];
        };
        let own = snapped(precise(layer.get_transform()), 1.0);
        if !layer.is_following_viewport() {
            return vec![self.overall * own];
        }
        let scale = f64::from(layer.get_follow_viewport_scale());
        let unscaled = self.overall * snapped(self.camera, scale) * own;
        let about_centre = DAffine2::from_translation(self.size / 2.0 * (1.0 - scale))
            * DAffine2::from_scale(DVec2::splat(scale));
        let mut transforms = vec![about_centre * unscaled];
        transforms
            .extend((scale != 1.0 && Engine::singleton().is_editor_hint()).then_some(unscaled));
        transforms
    }
}

/// A game may turn a disabled SubViewport on at the server alone.
fn is_drawing(viewport: &Gd<Viewport>) -> bool {
    let inner = viewport.clone().try_cast::<SubViewport>();
    let rid = viewport.get_viewport_rid();
    !inner.is_ok_and(|it| it.get_update_mode() == UpdateMode::DISABLED)
        || ask(move |server: &RenderingServer| {
            server.viewport_get_update_mode(rid) != ViewportUpdateMode::DISABLED
        })
}

/// How many times the containers that show a viewport enlarge it.
fn shrink_of(viewport: &Gd<Viewport>) -> f32 {
    let parent = viewport
        .get_parent()
        .filter(|it| it.is_class("SubViewportContainer"));
    parent.map_or(1.0, |container| {
        let is_stretched = container.get("stretch").booleanize();
        let own = container.get("stretch_shrink").try_to::<i32>().ok();
        let outer = container.get_viewport().map_or(1.0, |it| shrink_of(&it));
        outer * own.filter(|_| is_stretched).unwrap_or(1) as f32
    })
}

/// The address of the viewport that a layer is drawn in, to be compared and never followed. Godot keeps
/// that of a `custom_viewport` that has been freed, and its getter would read the freed memory.
fn owner_of(layer: &Gd<CanvasLayer>) -> sys::GDExtensionObjectPtr {
    const HASH: i64 = 3160264692;
    let [class, method] = ["CanvasLayer", "get_custom_viewport"].map(StringName::from);
    let mut custom: sys::GDExtensionObjectPtr = null_mut();
    // SAFETY: the names and the layer are live, and the method takes nothing and writes one pointer.
    unsafe {
        let bind = sys::interface_fn!(classdb_get_method_bind)(
            class.sys().cast(),
            method.sys().cast(),
            HASH,
        );
        let result = (&raw mut custom).cast();
        sys::interface_fn!(object_method_bind_ptrcall)(bind, layer.obj_sys(), null(), result);
    }
    match custom.is_null() {
        true => layer.get_viewport().map_or(custom, |it| it.obj_sys()),
        false => custom,
    }
}
