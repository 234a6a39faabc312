//! 3D outlines.
//!
//! Just before each frame is drawn, a compositor's [`rig`] has [`select`] find what is outlined on
//! screen and what is in front of that. It draws those again as [`stand_ins`] in a private world,
//! and has [`render`] take their ids from there and ink the edges.

mod compositor;
mod hosts;
mod layers;
mod marks;
mod pixel_snap;
mod render;
mod rig;
mod select;
mod server_geometry;
mod settings;
mod stand_ins;
mod target;

pub use compositor::OutlineCompositor;
pub use target::OutlineTarget3D;
