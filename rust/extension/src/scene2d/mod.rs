//! The one reader of canvases: which viewports show one, and how.

pub mod convert;
mod views;

pub use views::{View, Viewports};
