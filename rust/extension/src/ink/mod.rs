//! Pen strokes: `OutlineInk3D` draws them from the geometry of the meshes under a node.
//!
//! Each [`node`] posts its [`settings`] through a [`link`] to the one [`drawing`]. In every [`world`],
//! that finds the [`members`] in view and their [`owners`]. [`meshes`] prepares their strokes, [`contacts`]
//! fits the still ones to their neighbours, and [`passes`] draws them with [`materials`].

mod art;
mod conditions;
mod contact_lines;
mod contacts;
mod drawing;
mod gpu;
mod inked;
mod link;
mod materials;
mod members;
mod meshes;
mod node;
mod owners;
mod passes;
mod path;
mod settings;
mod surroundings;
mod treatment;
mod world;

pub use node::OutlineInk3D;
