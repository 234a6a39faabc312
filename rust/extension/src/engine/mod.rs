//! Plumbing over Godot that every feature shares.

pub mod connection;
pub mod property;
pub mod rid;
pub mod shaders;
pub mod warning;
