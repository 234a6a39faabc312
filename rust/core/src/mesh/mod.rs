//! Meshes as the engine packs them, and how their triangles join up: for wires and ink alike.
//!
//! A [`Surface`] is read without decoding more of it than is asked for. `welded` joins the surfaces
//! of a mesh at their common points, `adjacency` and `junctions` find what meets at each edge, and
//! `folds` measures the angle there.

pub(crate) mod adjacency;
pub(crate) mod box_tree;
pub(crate) mod error;
pub(crate) mod folds;
pub(crate) mod format;
pub(crate) mod junctions;
pub(crate) mod limits;
mod point_tree;
pub(crate) mod sidedness;
pub(crate) mod surface;
pub(crate) mod weld;
pub(crate) mod welded;
pub(crate) mod work;

pub use box_tree::Bounds;
pub use error::{Error, Fault};
pub use format::{Attribute, Format};
pub use limits::{MAX_RIBBONS, MAX_STROKES, MAX_TRIANGLES};
pub use surface::{Primitive, Surface, Triangle};
