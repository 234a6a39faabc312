//! The viewports and canvases that turn stand-ins into lines on screen.

mod cameras;
mod canvas;
mod color;
mod id_views;
mod ink;
mod lines;
mod pass;
mod placement;
mod probe;
mod scene_stage;
mod search;
mod view;

pub use cameras::{Cameras, ViewKind};
pub use canvas::DataTexture;
pub use color::ColorView;
pub use id_views::{IdViews, Sampling, Wanted};
pub use lines::{Lines, Picture};
pub use placement::Placement;
pub use probe::Probe;
pub use scene_stage::{Scene, SceneStage};
pub use view::{View, ViewNode};
