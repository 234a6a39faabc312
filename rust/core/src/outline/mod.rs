//! 3D outlines: the bookkeeping around a GPU that draws ids and finds the edges between them.
//!
//! Each frame the extension numbers the silhouettes on screen ([`ids`]), drops the occluders that
//! cannot matter ([`screen`]), draws the rest in batches ([`instances`], [`lod`]) with copies of their own
//! shaders ([`shader_source`]), and inks the edges ([`search`]) in each id's style ([`styles`]).

pub mod cache;
pub mod ids;
pub mod instances;
pub mod lod;
pub mod screen;
pub mod search;
pub mod shader_source;
pub mod styles;

/// The widest line, in pixels.
pub const MAX_WIDTH: f32 = 64.0;
