//! Users' shaders, in 2D and 3D: [`text`] scans their code, [`ShaderSource`] tells what a spatial one
//! does to its surface, and [`Assembly`] puts a copy together with our includes.

mod assembly;
mod dither;
mod spatial;
pub mod text;

pub use assembly::{Assembly, SHADERS};
pub use spatial::ShaderSource;
