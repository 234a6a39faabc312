//! What 3D outlines and wireframes both need to know of a scene, and that takes no engine: what a
//! camera sees ([`lens`], [`lod`], [`range`], [`grid_map`]).

pub mod boxes;
pub mod cache;
pub mod grid_map;
pub mod lens;
pub mod lod;
pub mod range;
pub mod roster;
pub mod skin;
