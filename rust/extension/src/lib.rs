//! Keyline's Godot classes: thin bridges from nodes and resources to `keyline_core`.
//!
//! The nodes are driven by notifications, because a user's script replaces native virtuals such as
//! `_ready` and `_process`. They draw through RenderingServer objects and unowned internal
//! children, which Godot never saves.

mod editor;
mod engine;
mod entry;
mod ink;
mod outline;
mod scene2d;
mod scene3d;
mod sprites;
mod style;
mod tiles;
mod wireframe;
