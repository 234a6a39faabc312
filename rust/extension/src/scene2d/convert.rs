//! Between Godot's geometry and the core's.

use glam::{Affine2, DAffine2, Vec2, vec2};
use godot::prelude::*;
use keyline_core::sprites::Bounds;

pub fn point(at: Vector2) -> Vec2 {
    vec2(at.x, at.y)
}

pub fn vector(at: Vec2) -> Vector2 {
    Vector2::new(at.x, at.y)
}

pub fn affine(it: Transform2D) -> Affine2 {
    Affine2::from_cols(point(it.a), point(it.b), point(it.origin))
}

pub fn transform(it: Affine2) -> Transform2D {
    Transform2D::from_cols(vector(it.x_axis), vector(it.y_axis), vector(it.translation))
}

pub fn bounds(rect: Rect2) -> Bounds {
    Bounds::new(point(rect.position), point(rect.size))
}

pub fn rect(bounds: Bounds) -> Rect2 {
    match bounds.is_empty() {
        true => Rect2::default(),
        false => Rect2::new(vector(bounds.min), vector(bounds.size())),
    }
}

/// The most that a transform stretches either axis.
pub fn zoom(it: Affine2) -> f32 {
    it.x_axis.length().max(it.y_axis.length())
}

/// As Godot snaps transforms to pixels.
pub fn snapped(mut it: Affine2) -> Affine2 {
    it.translation = (it.translation + 0.5).floor();
    it
}

/// For what lies far from the origin.
pub fn precise(it: Transform2D) -> DAffine2 {
    affine(it).as_daffine2()
}
