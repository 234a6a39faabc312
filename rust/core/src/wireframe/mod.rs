//! Wireframes: turns surfaces into ones that a shader can draw wires on.
//!
//! A fragment shader finds its distance to a triangle's edges from barycentric coordinates, which
//! it has when the three corners light three different channels of a varying (after Bærentzen and
//! others, "Single-pass Wireframe Rendering", 2006). The usual way to get those is a vertex for every
//! corner. [`unwrap`] instead colours the vertices like a map, so that the mesh stays indexed, and
//! copies a vertex only where one colour cannot serve all its triangles.
//!
//! Such a line cannot leave its triangle, so it is halved on borders and notched when bold.
//! [`ribbons`] builds a second mesh, a quad for every edge, that has neither fault and costs more.
//!
//! Both work on a [`Surface`]'s packed buffers and move whole vertices without decoding them, which
//! is why they lose nothing. Their output is the same on any number of threads.

mod adjacency;
mod channels;
pub mod clip;
mod colouring;
mod edges;
mod error;
mod faces;
mod folds;
mod format;
mod junctions;
mod limits;
mod point_tree;
mod ribbon;
pub mod shaping;
mod sidedness;
mod split;
mod surface;
mod unwrap;
mod weld;
mod work;

pub use channels::{CODE_BASE, CREASE_FLAG};
pub use edges::Edges;
pub use error::{Error, Fault};
pub use format::{Attribute, Format};
pub use limits::{MAX_RIBBONS, MAX_TRIANGLES};
pub use ribbon::ribbons;
pub use surface::{Primitive, Surface, Triangle};
pub use unwrap::{Layout, Settings, unwrap, unwrap_bare, without_strips};
