//! `OutlineStyle`, and what every feature needs in order to draw one.
//!
//! A node keeps a [`StyleSlot`], which makes a [`LookSource`] of its own properties. Each frame
//! resolves that into a [`Look`], and draws it with a [`LineMaterial`] of some [`ShaderVariant`].

mod build;
mod look;
mod material;
pub mod preset;
mod resource;
mod shared;
mod spare;
mod units;

pub use build::ShaderVariant;
pub use look::{Look, LookSource, Painter, StyleSlot};
pub use material::{LineMaterial, Uniform};
pub use resource::OutlineStyle;
pub use shared::rgba;
pub use spare::spare_of;
pub use units::screen_unit;
