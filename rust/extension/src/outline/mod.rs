//! 3D outlines.
//!
//! Just before each frame is drawn, a compositor's [`rig`] reads the [`scene`], works out how each
//! material [`looks`] in outline, [`select`]s what matters, mirrors that as [`proxies`] in a private
//! world, and has [`render`] draw their ids and ink the edges. Godot reports no change of layer,
//! material or transform, so each frame is described afresh and compared with the last.

mod compositor;
mod hosts;
mod looks;
mod math;
mod proxies;
mod render;
mod rig;
mod scene;
mod select;
mod settings;
mod target;
mod watch;

pub use compositor::OutlineCompositor;
pub use target::OutlineTarget3D;
