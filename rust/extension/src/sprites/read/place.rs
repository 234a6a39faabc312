//! Where Godot draws nodes among Controls, which is not quite where those say that they are.

use glam::{Affine2, Vec2};
use godot::classes::{CanvasItem, Control};
use godot::prelude::*;
use keyline_core::sprites::Bounds;

use super::scope::ancestors;
use crate::scene2d::convert::{affine, point, snapped};

/// Whether Godot draws it on a whole pixel of its parent's.
pub fn is_rounded(control: &Gd<Control>) -> bool {
    let snaps =
        || (control.get_viewport()).is_some_and(|it| it.is_snap_controls_to_pixels_enabled());
    (control.get_rotation() * 4.0).sin().abs() < 1e-5 && snaps()
}

/// From a node's pixels to its canvas.
pub fn on_canvas(node: &Gd<CanvasItem>) -> Affine2 {
    let in_parent = |it: Gd<CanvasItem>| {
        let own = affine(it.get_transform());
        match it.try_cast().is_ok_and(|it| is_rounded(&it)) {
            true => snapped(own),
            false => own,
        }
    };
    ancestors(node).fold(in_parent(node.clone()), |all, it| in_parent(it) * all)
}

/// The part of the canvas that these leave to a node under them all, if any of them clips.
pub fn clip(above: &[Gd<CanvasItem>]) -> Option<Bounds> {
    let rectangle = |it: &Gd<CanvasItem>| {
        let control = it.clone().try_cast().ok().filter(clips)?;
        Some(Bounds::new(Vec2::ZERO, point(control.get_size())).through(on_canvas(it)))
    };
    above
        .iter()
        .filter_map(rectangle)
        .reduce(Bounds::intersection)
}

/// Whether it keeps its children within its rectangle.
pub fn clips(control: &Gd<Control>) -> bool {
    control.is_clipping_contents()
        || (control.is_class("Label") && control.get("clip_text").booleanize())
}
