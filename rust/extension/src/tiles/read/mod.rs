//! Reading cells, tiles and textures into the core's map.

mod atlas_image;
pub mod cells;
pub mod map_reader;
pub mod tile_art;
mod tile_reader;
pub mod tile_rules;
