//! Reading canvas items: which belong to a figure, what they draw and where, and who sees them.

pub mod art;
mod colors;
pub mod kind;
pub mod materials;
pub mod particles;
pub mod parts;
pub mod peaks;
pub mod place;
pub mod pose;
mod program;
pub mod rectangle;
pub mod scope;
mod screened;
mod skin;
pub mod sprite;
pub mod textures;
pub mod views;
