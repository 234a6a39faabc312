//! Reading canvas items: which belong to a figure, what they draw and where, and who sees them.

pub mod art;
pub mod parts;
pub mod place;
pub mod pose;
pub mod scope;
pub mod shaders;
pub mod sprite;
pub mod textures;
pub mod views;
