//! Which sides of a cell are exposed, as the codes that tile shaders read.

use bitflags::bitflags;
use glam::IVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cell_grid::{CHUNK, CHUNK_CELLS, CellGrid, cells_of};
use super::layers::{Follower, Map, Role};
use super::palette::Group;
use crate::raster::Area;

bitflags! {
    /// The exposed sides of a cell.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Sides: u8 {
        const TOP = 1;
        const RIGHT = 2;
        const BOTTOM = 4;
        const LEFT = 8;
    }
}

impl Sides {
    /// The public side code.
    pub fn code(self) -> u8 {
        [0, 1, 2, 5, 3, 13, 6, 9, 4, 8, 14, 12, 7, 11, 10, 15][usize::from(self.bits())]
    }
}

/// The codes of `cells`, row by row.
///
/// `own` and each of `linked` hold the groups of `cells.grown(1)`, row by row.
pub fn side_codes(
    cells: Area,
    own: &[Option<Group>],
    linked: &[Vec<Option<Group>>],
    bounds: Option<Area>,
) -> Vec<u8> {
    let window = cells.grown(1);
    let stride = window.size().x as usize;
    let width = stride - 2;
    let mut exposed = vec![Sides::all().bits(); cells.len()];
    for layer in std::iter::once(own).chain(linked.iter().map(Vec::as_slice)) {
        for (y, row) in exposed.chunks_exact_mut(width).enumerate() {
            let start = (y + 1) * stride + 1;
            let groups = &own[start..][..width];
            let [top, right, bottom, left] = [start - stride, start + 1, start + stride, start - 1]
                .map(|start| &layer[start..][..width]);
            for x in 0..width {
                let differs = |side: &[Option<Group>]| u8::from(side[x] != groups[x]);
                let sides =
                    differs(top) | differs(right) << 1 | differs(bottom) << 2 | differs(left) << 3;
                row[x] &= sides * u8::from(groups[x].is_some());
            }
        }
    }
    if let Some(bounds) = bounds.filter(|bounds| bounds.intersection(window) != window) {
        for (cell, sides) in cells.points().zip(&mut exposed) {
            for (bit, step) in [IVec2::NEG_Y, IVec2::X, IVec2::Y, IVec2::NEG_X]
                .iter()
                .enumerate()
            {
                *sides &= !(u8::from(!bounds.contains(cell + step)) << bit);
            }
        }
    }
    for sides in &mut exposed {
        *sides = Sides::from_bits_truncate(*sides).code();
    }
    exposed
}

/// The codes last seen, kept to tell which chunks an edit really changed.
#[derive(Debug, Default)]
pub struct SideCodes {
    chunks: FxHashMap<IVec2, Box<[u8]>>,
    /// The map and the chunk size of the last update.
    last: Option<(usize, i32)>,
}

impl SideCodes {
    pub fn get(&self, cell: IVec2) -> u8 {
        let key = cell.div_euclid(CHUNK);
        let codes = self.chunks.get(&key);
        codes.map_or(0, |codes| codes[cells_of(key).index(cell)])
    }

    /// Catches up with `map`, which need not be the one of the last call. Returns the chunks,
    /// `chunk_size` cells across, in which a code changed, row by row. After a change of chunk
    /// size, those are all that have a code.
    pub fn update(&mut self, map: &mut Map, chunk_size: i32) -> Vec<IVec2> {
        let around = |cells: Area| cells.grown(1).coarse(CHUNK).points();
        let changes = map.take_changes(Follower::SideCodes);
        let mut keys: FxHashSet<_> = changes.into_iter().flat_map(around).collect();
        let last = self.last.replace((map.id, chunk_size));
        if last != self.last {
            keys.extend(self.chunks.keys());
            keys.extend(map.own_cells().flat_map(CellGrid::chunks));
        }
        if last.is_some_and(|(_, size)| size != chunk_size) {
            self.chunks.clear();
        }
        let mut changed = FxHashSet::default();
        for key in keys {
            let cells = cells_of(key);
            let new = codes_of(map, cells).filter(|codes| **codes != [0; CHUNK_CELLS]);
            let old = self.chunks.remove(&key);
            let [before, after] =
                [&old, &new].map(|codes| codes.as_deref().unwrap_or(&[0; CHUNK_CELLS]));
            for chunk in cells.coarse(IVec2::splat(chunk_size)).points() {
                let part = Area::point(chunk).scaled(chunk_size).intersection(cells);
                let mut indices = part.points().map(|cell| cells.index(cell));
                if before != after && indices.any(|index| before[index] != after[index]) {
                    changed.insert(chunk);
                }
            }
            self.chunks.extend(new.map(|codes| (key, codes)));
        }
        let mut changed: Vec<_> = changed.into_iter().collect();
        changed.sort_unstable_by_key(|chunk| (chunk.y, chunk.x));
        changed
    }
}

fn codes_of(map: &Map, cells: Area) -> Option<Box<[u8]>> {
    let groups_in = |own: bool| {
        let layers = map
            .layers
            .iter()
            .filter(move |layer| (layer.stacking.role == Role::Own) == own);
        layers
            .filter_map(move |layer| layer.cells.read_area(cells.grown(1)))
            .map(|tiles| {
                tiles
                    .into_iter()
                    .map(|tile| map.palette.tile(tile).group)
                    .collect()
            })
    };
    let own: Vec<_> = groups_in(true).next()?;
    let linked: Vec<_> = groups_in(false).collect();
    Some(side_codes(cells, &own, &linked, map.bounds).into())
}
