//! `OutlineStyle`, and what every feature needs in order to draw one.

mod material;
mod resource;
mod shared;
mod uniforms;
mod units;

pub use material::LineMaterial;
pub use resource::OutlineStyle;
pub use shared::{SharedStyle, rgba};
pub use uniforms::set_style;
pub use units::screen_unit;
