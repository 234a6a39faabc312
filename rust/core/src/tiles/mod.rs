//! Outlines and side codes for tile maps, in three stages that each import only those before it.
//!
//! 1. `map`: a [`Map`] holds the cells of a layer and of the layers linked to it. [`SideCodes`]
//!    follow its changes.
//! 2. `bake`: the *plane*, not the map, is cut into blocks, so each pixel is decided once, whatever
//!    the grid and however the art overlaps. A block's picture depends only on the shapes within
//!    reach of it. That list is the key to a cache of distance patches: a regular map needs few of
//!    them, and the line's width and colour are left to the shader.
//! 3. `draw`: the [`Outliner`] keeps the quads of what is in and near each [`View`], and drops the
//!    rest.
//!
//! Positions of art are in quarter pixels, which hold every cell centre of every grid exactly.

mod bake;
mod draw;
mod map;

pub use bake::cache::{MEMORY_LIMIT, PageId, Pages};
pub use bake::plan::DrawOrder;
pub use bake::shadow::Shadow;
pub use bake::style::{BakeStyle, Effects};
pub use draw::line::Line;
pub use draw::outliner::{Outliner, Request, Status};
pub use draw::quad::{Quad, Renderer, SectorPicture};
pub use draw::view::View;
pub use draw::wants::MAX_WIDTH;
pub use map::art::{Art, FilterSetting, PixelMaps, Rgb, Shading, filters_linearly, pose_of_art};
pub use map::cell_grid::CellGrid;
pub use map::lattice::{GridShape, Lattice, Layout, QUARTERS};
pub use map::layers::{MAX_CELL, Map, Role, Stacking};
pub use map::palette::{Group, Ink, MAX_TILE_SIZE, TileId, TileLimit, TileSpec};
pub use map::region::Region;
pub use map::sides::{SideCodes, Sides, side_codes};
pub use map::timeline::{Slice, Timing};
