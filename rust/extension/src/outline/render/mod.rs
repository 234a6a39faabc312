//! The viewports and canvases that turn stand-ins into lines on screen.

mod cameras;
mod color;
mod data_texture;
mod id_views;
mod ink;
mod lines;
mod pass;
mod placement;
mod probe;
mod scene_stage;
mod search;

pub use cameras::{Cameras, ViewKind};
pub use color::ColorView;
pub use data_texture::DataTexture;
pub use id_views::{IdViews, Sampling, Wanted};
pub use lines::{Lines, Picture};
pub use placement::Placement;
pub use probe::Probe;
pub use scene_stage::{Scene, SceneStage};
