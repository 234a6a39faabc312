//! Keyline's algorithms, as plain functions and types over slices.
//!
//! Nothing here knows of Godot, so all of it runs under `cargo test` and on any thread.
//! [`tiles`], [`sprites`], [`outline`], [`wireframe`] and [`ink`] do not import one another; what they share is in
//! [`style`], [`mesh`], [`raster`], [`shader`], [`parallel`] and [`scene3d`].

#![forbid(unsafe_code)]

pub mod background;
pub mod ink;
pub mod mesh;
pub mod outline;
pub mod parallel;
pub mod raster;
pub mod scene3d;
pub mod shader;
pub mod sprites;
pub mod style;
pub mod tiles;
pub mod wireframe;
