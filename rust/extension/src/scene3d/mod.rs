//! The one reader of 3D scenes, for outlines, ink and wires alike.
//!
//! Godot reports no change of a node's mesh, material, layers or place, so what matters must be read
//! again for each frame. To keep that in step with the screen and not with the level, the engine is
//! asked what a [`camera`] sees, and only those [`nodes`] are read. Each becomes a [`piece`] or
//! several, with its [`meshes`] and [`materials`], and a [`stand_in`] draws a piece again.

pub mod camera;
pub mod hidden_original;
pub mod materials;
pub mod math;
pub mod meshes;
pub mod nodes;
pub mod packed;
pub mod piece;
pub mod stand_in;
pub mod tree;
pub mod views;
