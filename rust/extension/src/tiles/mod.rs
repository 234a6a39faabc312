//! Tile outlines: `OutlineTileMapLayer`, and the bridge from it to `keyline_core::tiles`.
//!
//! Whatever happens to a layer only leaves word in its [`inbox`]. One deferred call a frame then
//! lets its [`session`] read what changed and redraw. That call comes after Godot's own update,
//! during which an edit made by a signal handler would go unreported.

mod canvas;
mod cells;
mod drawing;
mod inbox;
mod layer;
mod layer_list;
mod links;
mod mirror;
mod query;
mod sentries;
mod session;
mod settings;
mod sheet;
mod tile_art;
mod tile_rules;

use glam::IVec2;
use godot::prelude::*;
use keyline_core::tiles::Area;

fn to_glam(vector: Vector2i) -> IVec2 {
    IVec2::new(vector.x, vector.y)
}

fn to_godot(vector: IVec2) -> Vector2i {
    Vector2i::new(vector.x, vector.y)
}

fn to_area(rect: Rect2i) -> Area {
    Area::new(to_glam(rect.position), to_glam(rect.size))
}

pub use layer::OutlineTileMapLayer;
