//! Planning for the outlines of sprites and characters, whose pixels stay on the GPU.

mod bounds;
pub mod census;
mod fade;
mod framing;
pub mod gauge;
mod lone;
mod pack;
mod particles;
pub mod program;
mod shader;
mod ties;

pub use bounds::Bounds;
pub use fade::{Alpha, Fade, Role, clear_of, is_shaded};
pub use framing::{Framing, MAX_SEARCH, Subject};
pub use lone::search_limit;
pub use pack::{Packer, surplus};
pub use particles::{Flight, Trail};
pub use shader::{Lighting, ShaderTraits, uniform_names};
pub use ties::{NUDGE, has_ties, is_upright};
