//! Pen strokes from a mesh's geometry.
//!
//! Every edge that could ever show gets a quad, and a vertex shader keeps those that are a contour,
//! a crease or a border from where the camera is (after McGuire and Hughes, "Hardware-Determined
//! Feature Edges", 2004). [`prepare`] finds those edges once for each mesh and packs them for the
//! GPU. [`contact`] finds what changes where meshes meet: new lines, and seams that lose theirs.

pub mod contact;
mod decals;
mod edges;
mod follow;
mod lines;
mod parts;
mod prepare;
mod recipe;
mod rig;
mod solid;
mod tables;
mod vertices;

pub use edges::Kind;
pub use follow::vertex_stage;
pub use prepare::{Prepared, prepare, prepare_path};
pub use recipe::{Recipe, Sides, Treatment};
pub use rig::Rig;
pub use solid::Solid;
pub use tables::{Run, Strokes, Table, Texel};
