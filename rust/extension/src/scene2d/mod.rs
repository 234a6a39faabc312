//! The one reader of canvases: which viewports show one, and how.

pub mod convert;
mod shadows;
mod views;

pub use shadows::ShadowItem;
pub use views::{View, Viewports};
