//! Wireframes: `WireframeUnwrapper` converts meshes, and `WireframeOverlay3D` draws converted
//! copies of the meshes under a node.

mod cache;
mod clipped_mesh;
mod convert;
mod converted;
mod drawing;
mod jobs;
mod link;
mod membership;
mod notices;
mod original;
mod overlay;
mod passes;
mod reveal;
mod shaped;
mod source;
mod unwrap_metadata;
mod unwrapper;
mod uv_use;
mod wired_node;

pub use overlay::WireframeOverlay3D;
pub use unwrapper::WireframeUnwrapper;
pub use {convert::bake_ribbons, unwrapper::DEFAULT_CREASE_ANGLE};
