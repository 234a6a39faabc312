//! Keeping the core's map equal to the layers that it is read from.

use std::sync::Arc;

use glam::IVec2;
use godot::classes::Engine;
use godot::prelude::*;
use keyline_core::raster::Area;
use keyline_core::tiles::{CellGrid, Lattice, MAX_CELL, Map, Role, Stacking, TileId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::{LayerCells, cell_count};
use super::tile_reader::{KnownTile, TileReader};
use crate::tiles::convert::to_glam;
use crate::tiles::pending_changes::{BULK_ADVANTAGE, Changes, Edits, PendingChanges};
use crate::tiles::rules::Rules;

/// A layer that reports no edits is compared with its last state, at this many cells a frame.
const POLLED_CELLS: usize = 20_000;

/// How a layer enters the map.
#[derive(Clone, Copy, PartialEq)]
pub struct Source {
    pub layer: InstanceId,
    pub tile_set: Option<InstanceId>,
    /// Takes its cells to the map's, through `Lattice::shifted`.
    pub step: IVec2,
    pub stacking: Stacking,
    /// Whether the layer reports its edits. One that does not has to be polled.
    pub reports: bool,
}

/// The last state seen of a layer that reports no edits.
struct Poll {
    /// `None` once single cells have been read since.
    data: Option<PackedByteArray>,
    cells: usize,
    next_frame: u64,
}

impl Poll {
    /// Those views whose slots are compared faster, or sooner, one by one than with all the rest. A
    /// minimap must not hold up the main view.
    fn views_by_cell(&self, seen: &[Area]) -> Vec<Area> {
        let mut left = self.cells / BULK_ADVANTAGE;
        if self.cells > POLLED_CELLS {
            left = left.max(2 * POLLED_CELLS);
        }
        let mut views = seen.to_vec();
        views.sort_by_key(|area| area.len());
        views.retain(|area| {
            let fits = area.len() <= left;
            left = left.saturating_sub(area.len());
            fits
        });
        views
    }
}

pub struct MapReader {
    pub map: Map,
    sources: Vec<Source>,
    polls: FxHashMap<InstanceId, Poll>,
    tiles: TileReader,
    pending: Arc<PendingChanges>,
    /// The cells of the outlined layer that hold a tile, and lie too far out for the map.
    far_cells: FxHashSet<IVec2>,
}

impl MapReader {
    /// An empty map, for [`Self::follow`] to fill.
    pub fn new(lattice: Lattice, rules: Rules, pending: &Arc<PendingChanges>) -> Self {
        pending.forget_sizes();
        Self {
            map: Map::new(lattice, Vec::<Role>::new()),
            sources: Vec::new(),
            polls: FxHashMap::default(),
            tiles: TileReader::new(rules, pending),
            pending: Arc::clone(pending),
            far_cells: FxHashSet::default(),
        }
    }

    /// Whether its tiles were read with these rules, and from the TileSet that the layer has now.
    pub fn is_for(&self, rules: &Rules, sources: &[Source]) -> bool {
        self.tiles.rules == *rules && own_tile_set(&self.sources) == own_tile_set(sources)
    }

    /// Reads the layers that are new to it, the cells that `changes` names, and the polled layers
    /// whose turn it is. If only the slots that are `seen` matter, it may poll just those.
    pub fn follow(&mut self, sources: Vec<Source>, changes: &Changes, seen: Option<&[Area]>) {
        let key = |source: &Source| (source.layer, source.tile_set, source.step, source.reports);
        let old_index = |new| self.sources.iter().position(|old| key(old) == key(new));
        let kept: Vec<_> = sources.iter().map(old_index).collect();
        if sources != self.sources {
            let stackings = sources.iter().map(|source| source.stacking);
            self.map.restack(stackings.zip(kept.iter().copied()));
            let stays = |id: &InstanceId| {
                (sources.iter().zip(&kept))
                    .any(|(source, kept)| source.layer == *id && kept.is_some())
            };
            self.polls.retain(|id, _| stays(id));
            self.sources = sources;
        }
        let frame = Engine::singleton().get_process_frames();
        for (index, kept) in kept.into_iter().enumerate() {
            let source = self.sources[index];
            let poll = self.polls.get(&source.layer);
            let is_due = poll.is_some_and(|poll| poll.next_frame <= frame);
            if let Some((poll, seen)) = poll.zip(seen) {
                let views = poll.views_by_cell(seen);
                if views.len() == seen.len() || !is_due {
                    self.poll_slots(index, &views);
                    continue;
                }
            }
            match changes.edits.get(&source.layer) {
                _ if kept.is_none() || is_due => self.read_all(index),
                Some(Edits::All) => self.read_all(index),
                Some(Edits::Cells(cells)) => {
                    self.read_cells(index, &Vec::from_iter(cells.iter().copied().map(to_glam)))
                }
                None => {}
            }
        }
    }

    pub fn rules(&self) -> &Rules {
        &self.tiles.rules
    }

    pub fn problems(&mut self) -> Vec<String> {
        let tile_set = own_tile_set(&self.sources);
        let mut problems = self.tiles.problems(tile_set);
        if !self.far_cells.is_empty() {
            problems.push(format!(
                "Cells more than {MAX_CELL} from the origin get no outline. Move them nearer."
            ));
        }
        if let Some((tile, limit)) = self.map.refused_tile()
            && let Some(key) = self.tiles.key_of(tile_set, tile)
        {
            problems.push(format!(
                "Tile {} of source {} gets no line, since {limit}. Make the tile or the TileSet's tile size smaller, or its texture origin nearer to zero.",
                key.atlas_coords(),
                key.source(),
            ));
        }
        problems
    }

    fn read_all(&mut self, index: usize) {
        let source = self.sources[index];
        let layer = LayerCells(source.layer);
        let data = layer.data();
        if !source.reports {
            let poll = Poll {
                data: Some(data.clone()),
                cells: cell_count(&data),
                next_frame: Engine::singleton().get_process_frames()
                    + (cell_count(&data) / POLLED_CELLS) as u64,
            };
            let old = self.polls.insert(source.layer, poll);
            if (old.and_then(|old| old.data)).is_some_and(|old| old.as_slice() == data.as_slice()) {
                return;
            }
        }
        self.pending.set_size(source.layer, cell_count(&data));
        if source.stacking.role == Role::Own {
            self.far_cells.clear();
        }
        let mut grid = CellGrid::default();
        let mut last = None;
        layer.for_each(&data, |cell, key| {
            let tile = match last {
                Some((last_key, tile)) if last_key == key => tile,
                _ => self.tiles.tile(&mut self.map, source.tile_set, key),
            };
            last = Some((key, tile));
            if let Some(place) = self.place(&source, cell, tile) {
                grid.set(place, tile.id, phase(layer, cell, tile));
            }
        });
        self.map.set_cells(index, grid);
    }

    /// For a layer that lies on the map with no step.
    fn poll_slots(&mut self, index: usize, seen: &[Area]) {
        let source = self.sources[index];
        let layer = LayerCells(source.layer);
        let (lattice, mut last, mut edited) = (self.map.lattice(), None, Vec::new());
        let slots = seen.iter().flat_map(|area| area.points());
        let cells: Vec<_> = slots.map(|slot| lattice.cell_of(slot)).collect();
        for (&cell, key) in cells.iter().zip(layer.tiles_at(&cells)) {
            let id = match (key, last) {
                (None, _) => TileId::EMPTY,
                (Some(key), Some((last_key, id))) if key == last_key => id,
                (Some(key), _) => {
                    let id = self.tiles.tile(&mut self.map, source.tile_set, key).id;
                    last = Some((key, id));
                    id
                }
            };
            if id != self.map.cells(index).get(cell) {
                edited.push(cell);
            }
        }
        if !edited.is_empty() {
            self.read_cells(index, &edited);
            self.polls
                .entry(source.layer)
                .and_modify(|poll| poll.data = None);
        }
    }

    fn read_cells(&mut self, index: usize, cells: &[IVec2]) {
        let source = self.sources[index];
        let layer = LayerCells(source.layer);
        for (&cell, key) in cells.iter().zip(layer.tiles_at(cells)) {
            let tile = key.map_or(KnownTile::EMPTY, |key| {
                self.tiles.tile(&mut self.map, source.tile_set, key)
            });
            if let Some(place) = self.place(&source, cell, tile) {
                (self.map).set_cell(index, place, tile.id, phase(layer, cell, tile));
            }
        }
    }

    /// Where a layer's cell lies in the map, if that is within its limits.
    fn place(&mut self, source: &Source, cell: IVec2, tile: KnownTile) -> Option<IVec2> {
        let place = self.map.lattice().shifted(cell, source.step);
        let near = place.x.unsigned_abs().max(place.y.unsigned_abs()) <= MAX_CELL.unsigned_abs();
        if !near && source.stacking.role == Role::Own {
            if tile.id == TileId::EMPTY {
                self.far_cells.remove(&cell);
            } else {
                self.far_cells.insert(cell);
            }
        }
        near.then_some(place)
    }
}

fn own_tile_set(sources: &[Source]) -> Option<InstanceId> {
    let is_own = |source: &&Source| source.stacking.role == Role::Own;
    sources.iter().find(is_own)?.tile_set
}

fn phase(layer: LayerCells, cell: IVec2, tile: KnownTile) -> f32 {
    if tile.starts_at_random {
        layer.random_phase(cell)
    } else {
        0.0
    }
}
