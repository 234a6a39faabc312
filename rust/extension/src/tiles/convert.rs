//! Between Godot's vectors and the core's.

use glam::{DVec2, IVec2};
use godot::prelude::*;
use keyline_core::raster::Area;

pub fn to_glam(vector: Vector2i) -> IVec2 {
    IVec2::new(vector.x, vector.y)
}

pub fn to_godot(vector: IVec2) -> Vector2i {
    Vector2i::new(vector.x, vector.y)
}

pub fn to_area(rect: Rect2i) -> Area {
    Area::new(to_glam(rect.position), to_glam(rect.size))
}

pub fn to_point(vector: Vector2) -> DVec2 {
    DVec2::new(vector.x.into(), vector.y.into())
}

pub fn to_vector(point: DVec2) -> Vector2 {
    Vector2::new(point.x as f32, point.y as f32)
}
