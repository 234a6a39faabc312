//! Planning for the outlines of sprites and characters, whose pixels stay on the GPU.

mod bounds;
mod framing;
mod lone;
mod pack;
mod shader;
mod turns;

pub use bounds::Bounds;
pub use framing::{Framing, MAX_SEARCH, Subject};
pub use lone::search_limit;
pub use pack::Packer;
pub use shader::{ShaderTraits, uniform_names};
pub use turns::{Claim, share_layers};
