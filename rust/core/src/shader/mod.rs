//! Users' shaders, in 2D and 3D: [`text`] scans their code, [`ShaderSource`] tells what a spatial one
//! does to its surface, [`canvas`] rewrites a 2D one, and [`Assembly`] puts a copy together with our includes.

mod assembly;
pub mod canvas;
mod dither;
mod part;
mod spatial;
pub mod texels;
pub mod text;

pub use assembly::{Assembly, SHADERS};
pub use spatial::ShaderSource;
