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
//! Both work on a [`Surface`](crate::mesh::Surface)'s packed buffers and move whole vertices without decoding them, which
//! is why they lose nothing. Their output is the same on any number of threads.

mod channels;
pub mod clip;
mod colouring;
mod edges;
mod faces;
mod ribbon;
pub mod shaping;
mod split;
mod unwrap;

pub use channels::{CODE_BASE, CREASE_FLAG};
pub use edges::Edges;
pub use ribbon::ribbons;
pub use unwrap::{Layout, Settings, unwrap, unwrap_bare, without_strips};
