//! Showing the core's quads in canvas items, for every viewport and within one time budget.

mod budget;
mod canvas;
pub mod drawing;
mod material;
mod page_textures;
pub mod scheduler;
mod sheet;
mod views;
