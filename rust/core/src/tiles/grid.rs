//! Sparse storage of cells.

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::{Area, TileId};

const CHUNK_BITS: i32 = 4;
/// Cells along the side of a storage chunk.
pub(super) const CHUNK: IVec2 = IVec2::splat(1 << CHUNK_BITS);
pub(super) const CHUNK_CELLS: usize = 1 << (2 * CHUNK_BITS);

type Chunk = [TileId; CHUNK_CELLS];
const EMPTY_CHUNK: &Chunk = &[TileId::EMPTY; CHUNK_CELLS];

pub(super) fn chunk_of(cell: IVec2) -> IVec2 {
    cell >> CHUNK_BITS
}

pub(super) fn cells_of(chunk: IVec2) -> Area {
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
        old != tile
    }

    pub(super) fn phase(&self, cell: IVec2) -> f32 {
        self.phases.get(&cell).copied().unwrap_or(0.0)
    }

    pub(super) fn chunks(&self) -> impl Iterator<Item = IVec2> {
        self.chunks.keys().copied()
    }

    /// The chunks in which the two grids differ.
    pub(super) fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = IVec2> {
        let added = other.chunks().filter(|key| !self.chunks.contains_key(key));
        self.chunks()
            .filter(|&key| self.chunk(key) != other.chunk(key))
            .chain(added)
    }

    /// The tiles of `cells`, row by row, or nothing if all are empty.
    pub(super) fn read_area(&self, cells: Area) -> Option<Vec<TileId>> {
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

    /// Like [`Self::read_area`], for cells that mostly follow a near one.
    pub(super) fn read(&self, cells: impl Iterator<Item = IVec2>) -> Option<Vec<TileId>> {
        let mut last = (IVec2::MAX, EMPTY_CHUNK);
        let tiles: Vec<_> = cells
            .map(|cell| {
                if chunk_of(cell) != last.0 {
                    last = (chunk_of(cell), self.chunk(chunk_of(cell)));
                }
                last.1[index_of(cell)]
            })
            .collect();
        tiles
            .iter()
            .any(|&tile| tile != TileId::EMPTY)
            .then_some(tiles)
    }

    fn chunk(&self, key: IVec2) -> &Chunk {
        self.chunks.get(&key).map_or(EMPTY_CHUNK, |chunk| chunk)
    }
}
