//! `OutlineStyle`, and what every feature needs in order to draw one.

mod material;
mod resource;
mod shared;
mod units;

pub use material::LineMaterial;
pub use resource::OutlineStyle;
pub use shared::{SharedStyle, rgba};
pub use units::screen_unit;
