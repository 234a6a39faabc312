//! What is where: the grid, the kinds of tile, the cells of each layer, and their side codes.

pub(crate) mod art;
pub(crate) mod cell_grid;
pub(crate) mod lattice;
pub(crate) mod layers;
pub(crate) mod palette;
pub(crate) mod region;
pub(crate) mod sides;
pub(crate) mod timeline;
