//! Keyline's algorithms, as plain functions and types over slices.
//!
//! Nothing here knows of Godot, so all of it runs under `cargo test` and on any thread.
//! [`tiles`], [`outline`] and [`wireframe`] do not import one another; what they share is in
//! [`style`], [`raster`], [`parallel`] and [`grid_map`].

#![forbid(unsafe_code)]

pub mod grid_map;
pub mod outline;
pub mod parallel;
pub mod raster;
pub mod style;
pub mod tiles;
pub mod wireframe;
