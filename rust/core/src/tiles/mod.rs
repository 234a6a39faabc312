//! Outlines and side codes for tile maps.
//!
//! A [`Map`] mirrors the cells of a layer and of the layers linked to it. Two things follow its
//! changes: [`SideCodes`], and the [`Outliner`], which turns the map into quads.
//!
//! The outliner cuts the *plane*, not the map, into blocks one grid period in size, so each pixel
//! is decided once, whatever the grid and however the art overlaps. A block's picture depends only
//! on the shapes within reach of it. That list is the key to a cache of baked distance patches: a
//! large map needs few of them, and the line's width and colour are left to the shader.
//!
//! Positions of art are in quarter pixels, which hold every cell centre of every grid exactly.

mod area;
mod atlas;
mod backlog;
mod blocks;
mod cache;
mod distance;
mod dormant;
mod field;
mod grid;
mod lattice;
mod map;
mod mask;
mod outliner;
mod palette;
mod patch;
mod plan;
mod quad;
mod raster;
mod sides;
mod timeline;

pub use area::Area;
pub use atlas::Page;
pub use cache::MEMORY_LIMIT;
pub use grid::CellGrid;
pub use lattice::{GridShape, Lattice, Layout, QUARTERS};
pub use map::{MAX_CELL, Map, Role, Standing};
pub use mask::{Mask, Orientation};
pub use outliner::{LimitError, MAX_WIDTH, Outliner, Region, SectorPicture};
pub use palette::{Art, Ink, TileId, TileSpec};
pub use patch::BakeStyle;
pub use plan::DrawOrder;
pub use quad::Quad;
pub use sides::{Group, SideCodes, Sides, side_codes};
pub use timeline::{Slice, Timing};
