//! The viewports and canvases that turn proxies into lines on screen.

mod color;
mod id_views;
mod lines;
mod optics;
mod probe;
mod sheet;
mod view;

pub use color::ColorView;
pub use id_views::{IdViews, Layers};
pub use lines::Lines;
pub use optics::Optics;
pub use probe::Probe;
pub use sheet::DataTexture;
pub use view::{View, pixel_size};
