//! Plumbing over Godot that every feature shares.

pub mod connection;
pub mod frame;
pub mod property;
pub mod render_thread;
pub mod rid;
pub mod shaders;
pub mod singleton;
pub mod version;
pub mod viewports;
pub mod warning;
pub mod watch;
