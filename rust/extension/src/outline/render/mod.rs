//! The viewports and canvases that turn stand-ins into lines on screen.

mod back_buffer;
mod cameras;
mod color;
mod data_texture;
mod edges;
mod fog;
mod id_views;
mod ink;
mod lines;
mod pass;
mod patch;
mod placement;
mod probe;
mod scene_stage;
mod search;
mod sides;
mod stage_layers;
mod warm_up;

pub use back_buffer::BackBuffer;
pub use cameras::{Cameras, ViewKind};
pub use color::ColorView;
pub use data_texture::DataTexture;
pub use id_views::{IdViews, Sampling, Wanted};
pub use lines::Lines;
pub use pass::Picture;
pub use placement::Placement;
pub use probe::Probe;
pub use scene_stage::{Scene, SceneStage};
pub use warm_up::WarmUp;
