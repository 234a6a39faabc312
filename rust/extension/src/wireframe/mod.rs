//! Wireframes: `WireframeUnwrapper` converts meshes, and `WireframeOverlay3D` draws converted
//! copies of the meshes under a node.

mod cache;
mod convert;
mod drawing;
mod grid;
mod look;
mod overlay;
mod packed;
mod proxy;
mod source;
mod stamp;
mod unwrapper;
mod uv_use;
mod veil;

pub use unwrapper::WireframeUnwrapper;
pub use {convert::bake_ribbons, unwrapper::DEFAULT_CREASE_ANGLE};
