//! Plumbing over Godot that every feature shares.

pub mod connection;
pub mod exclusion;
pub mod frame;
#[cfg(all(target_os = "linux", debug_assertions))]
mod hot_reload;
pub mod offscreen;
pub mod path_list;
pub mod property;
pub mod render_thread;
pub mod rid;
pub mod shaders;
pub mod singleton;
pub mod spare;
pub mod textures;
pub mod valid;
pub mod viewports;
pub mod warning;
pub mod watch;
