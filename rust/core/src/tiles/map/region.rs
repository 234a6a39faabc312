//! A set of cells on a map, as a map of its own.

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::art::Art;
use super::cell_grid::CellGrid;
use super::lattice::Lattice;
use super::layers::{MAX_CELL, Map, Role};
use super::palette::{Ink, TileId, TileSpec};

pub struct Region {
    pub map: Map,
    /// Its tiles, by z-index and y-sort origin.
    kinds: FxHashMap<(i32, i32), TileId>,
}

impl Region {
    pub fn new(lattice: Lattice) -> Self {
        Self {
            map: Map::new(lattice, [Role::Own]),
            kinds: FxHashMap::default(),
        }
    }

    /// Replaces the cells. Each is sorted as the tile of `ground` there, but `lower` pixels down.
    pub fn lay_on(&mut self, ground: &Map, cells: &[IVec2], lower: i32) {
        if self.map.lattice != ground.lattice {
            *self = Self::new(ground.lattice);
        }
        let is_near = |cell: &&IVec2| {
            cell.cmpge(-IVec2::splat(MAX_CELL)).all() && cell.max_element() <= MAX_CELL
        };
        let mut grid = CellGrid::default();
        for &cell in cells.iter().filter(is_near) {
            let under = ground.own_cells().map(|cells| cells.get(cell)).next();
            let tile = under
                .filter(|&id| id != TileId::EMPTY)
                .map(|id| ground.palette.tile(id));
            let z_index = tile.map_or(0, |tile| ground.palette.inks[tile.ink as usize].z_index);
            let y_sort_origin = tile
                .map_or(0, |tile| tile.y_sort_origin)
                .saturating_add(lower);
            let kind = self.kinds.entry((z_index, y_sort_origin));
            let kind = kind.or_insert_with(|| {
                self.map.add_tile(TileSpec {
                    ink: Ink {
                        color: None,
                        z_index,
                    },
                    y_sort_origin,
                    ..Art::Cell.into()
                })
            });
            grid.set(cell, *kind, 0.0);
        }
        self.map.set_cells(0, grid);
    }
}
