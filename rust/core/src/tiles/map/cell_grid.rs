//! Sparse storage of cells.

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::palette::TileId;
use crate::raster::Area;

const CHUNK_BITS: i32 = 4;
/// Cells along the side of a storage chunk.
pub(crate) const CHUNK: IVec2 = IVec2::splat(1 << CHUNK_BITS);
pub(crate) const CHUNK_CELLS: usize = 1 << (2 * CHUNK_BITS);

type Chunk = [TileId; CHUNK_CELLS];
const EMPTY_CHUNK: &Chunk = &[TileId::EMPTY; CHUNK_CELLS];

pub(crate) fn chunk_of(cell: IVec2) -> IVec2 {
    cell >> CHUNK_BITS
}

pub(crate) fn cells_of(chunk: IVec2) -> Area {
    Area::new(chunk * CHUNK, CHUNK)
}

fn index_of(cell: IVec2) -> usize {
    let at = cell & (CHUNK - 1);
    (at.x | at.y << CHUNK_BITS) as usize
}

/// The tiles of one layer. Only chunks that hold a tile take memory.
#[derive(Debug, Default)]
pub struct CellGrid {
    chunks: FxHashMap<IVec2, Box<Chunk>>,
    /// Where in its animation the tile of a cell starts, from 0 to 1, if not at 0.
    phases: FxHashMap<IVec2, f32>,
    /// How many cells hold each tile, by its index.
    uses: Vec<usize>,
}

impl CellGrid {
    pub fn chunk_count(&self) -> usize {
        self.chunks.len()
    }

    /// Returns whether the cell changed.
    pub fn set(&mut self, cell: IVec2, tile: TileId, phase: f32) -> bool {
        if phase != 0.0 {
            self.phases.insert(cell, phase);
        } else if !self.phases.is_empty() {
            self.phases.remove(&cell);
        }
        let key = chunk_of(cell);
        if tile == TileId::EMPTY && !self.chunks.contains_key(&key) {
            return false;
        }
        let chunk = self
            .chunks
            .entry(key)
            .or_insert_with(|| Box::new(*EMPTY_CHUNK));
        let old = std::mem::replace(&mut chunk[index_of(cell)], tile);
        if tile == TileId::EMPTY && **chunk == *EMPTY_CHUNK {
            self.chunks.remove(&key);
        }
        if old != TileId::EMPTY {
            self.uses[old.index()] -= 1;
        }
        if tile != TileId::EMPTY {
            self.uses.resize(self.uses.len().max(tile.index() + 1), 0);
            self.uses[tile.index()] += 1;
        }
        old != tile
    }

    pub fn get(&self, cell: IVec2) -> TileId {
        self.chunk(chunk_of(cell))[index_of(cell)]
    }

    pub(crate) fn cell_count(&self) -> usize {
        self.uses.iter().sum()
    }

    pub(crate) fn holds(&self, tile: TileId) -> bool {
        self.uses.get(tile.index()).is_some_and(|&uses| uses > 0)
    }

    pub(crate) fn phase(&self, cell: IVec2) -> f32 {
        self.phases.get(&cell).copied().unwrap_or(0.0)
    }

    pub(crate) fn chunks(&self) -> impl Iterator<Item = IVec2> {
        self.chunks.keys().copied()
    }

    /// The chunks in which the two grids differ.
    pub(crate) fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = IVec2> {
        let added = other.chunks().filter(|key| !self.chunks.contains_key(key));
        self.chunks()
            .filter(|&key| self.chunk(key) != other.chunk(key))
            .chain(added)
    }

    /// The tiles of `cells`, row by row, or nothing if all are empty.
    pub(crate) fn read_area(&self, cells: Area) -> Option<Vec<TileId>> {
        let mut tiles = None;
        for key in cells.coarse(CHUNK).points() {
            let Some(chunk) = self.chunks.get(&key) else {
                continue;
            };
            let tiles = tiles.get_or_insert_with(|| vec![TileId::EMPTY; cells.len()]);
            let part = cells.intersection(cells_of(key));
            let width = part.size().x as usize;
            for y in part.min.y..part.max.y {
                let start = part.min.with_y(y);
                tiles[cells.index(start)..][..width]
                    .copy_from_slice(&chunk[index_of(start)..][..width]);
            }
        }
        tiles
    }

    /// The chunks that touch `cells` and hold a tile, however large or empty that area is.
    pub(crate) fn chunks_in(&self, cells: Area) -> Vec<IVec2> {
        let keys = cells.coarse(CHUNK);
        if keys.len() < self.chunks.len() {
            let is_used = |key: &IVec2| self.chunks.contains_key(key);
            keys.points().filter(is_used).collect()
        } else {
            self.chunks().filter(|&key| keys.contains(key)).collect()
        }
    }

    /// Visits each tile in `cells`, in no particular order.
    pub(crate) fn for_each_in(&self, cells: Area, mut visit: impl FnMut(IVec2, TileId)) {
        for key in self.chunks_in(cells) {
            let chunk = self.chunk(key);
            cells.intersection(cells_of(key)).points().for_each(|cell| {
                let tile = chunk[index_of(cell)];
                if tile != TileId::EMPTY {
                    visit(cell, tile);
                }
            });
        }
    }

    fn chunk(&self, key: IVec2) -> &Chunk {
        self.chunks.get(&key).map_or(EMPTY_CHUNK, |chunk| chunk)
    }
}
