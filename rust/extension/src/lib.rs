//! Keyline's Godot classes: thin bridges from nodes and resources to `keyline_core`.
//!
//! The nodes are driven by notifications, because a user's script replaces native virtuals such as
//! `_ready` and `_process`. They draw through RenderingServer objects and unowned internal
//! children, which Godot never saves.

mod addon;
mod connection;
mod constant;
mod editor;
mod grid_map;
mod outline;
mod rid;
mod tiles;
mod transform;
mod visibility;
mod warning;
mod wireframe;

use godot::prelude::*;

struct Keyline;

#[gdextension]
unsafe impl ExtensionLibrary for Keyline {}
