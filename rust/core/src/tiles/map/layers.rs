//! The cells that an outline depends on.

use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{DVec2, IVec2};
use rustc_hash::FxHashMap;

use super::cell_grid::{CellGrid, cells_of, chunk_of};
use super::lattice::{Lattice, QUARTERS};
use super::palette::{Palette, TileId, TileLimit, TileSpec};
use crate::raster::Area;

/// Cells farther than this from the origin, on either axis, must be kept out of a [`Map`].
pub const MAX_CELL: i32 = 1 << 24;

/// What a layer is to the one being outlined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The outlined layer itself.
    Own,
    /// Solid, and draws the part of the common outline that is nearest to it.
    Peer,
    /// Solid, and draws nothing.
    Passive,
}

/// How a layer lies among the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stacking {
    pub role: Role,
    /// Its absolute z-index, to which each tile adds its own.
    pub z_index: i32,
    /// Its y-sort origin, if its tiles are sorted in among those of the outlined layer.
    pub y_sort_origin: Option<i32>,
}

impl From<Role> for Stacking {
    fn from(role: Role) -> Self {
        Self {
            role,
            z_index: 0,
            y_sort_origin: None,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Layer {
    pub stacking: Stacking,
    pub cells: CellGrid,
}

/// Who follows a map's changes. Each is told of every change once.
#[derive(Clone, Copy)]
pub(crate) enum Follower {
    SideCodes,
    Outliner,
    ShadowOutliner,
}

/// Layers on one grid, and a record of where they changed.
#[derive(Debug)]
pub struct Map {
    pub(crate) lattice: Lattice,
    pub(crate) palette: Palette,
    pub(crate) layers: Vec<Layer>,
    pub(crate) bounds: Option<Area>,
    /// Tells its followers this map from the one before it.
    pub(crate) id: usize,
    /// For each follower, the changed cells of each chunk.
    changes: [FxHashMap<IVec2, Area>; 3],
}

impl Map {
    /// An empty map. `layers` go from the bottom up.
    pub fn new(lattice: Lattice, layers: impl IntoIterator<Item: Into<Stacking>>) -> Self {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let mut map = Self {
            lattice,
            palette: Palette::new(lattice),
            layers: Vec::new(),
            bounds: None,
            id: COUNT.fetch_add(1, Ordering::Relaxed),
            changes: Default::default(),
        };
        map.restack(layers.into_iter().map(|stacking| (stacking.into(), None)));
        map
    }

    /// Replaces the list of layers. One that names an old index keeps that layer's cells, and the
    /// others start empty. Only the cells of those that go, or lie differently, count as changed.
    pub fn restack(&mut self, layers: impl IntoIterator<Item = (Stacking, Option<usize>)>) {
        let was_interleaved = self.is_interleaved();
        let mut old: Vec<_> = self.layers.drain(..).map(Some).collect();
        let (mut moved, mut highest) = (Vec::new(), None);
        for (stacking, index) in layers {
            let kept = index.and_then(|index| old[index].take());
            moved.push(index < highest || kept.as_ref().is_some_and(|it| it.stacking != stacking));
            highest = highest.max(index);
            let cells = kept.map(|layer| layer.cells).unwrap_or_default();
            self.layers.push(Layer { stacking, cells });
        }
        let resorted = self.is_interleaved() != was_interleaved;
        let moved = (self.layers.iter().zip(moved))
            .filter_map(|(layer, moved)| (moved || resorted).then_some(layer));
        let changed = (moved.chain(old.iter().flatten())).flat_map(|layer| layer.cells.chunks());
        self.note_chunks(changed.collect());
    }

    /// Whether the tiles of all the layers that draw lines are y-sorted as one.
    pub(crate) fn is_interleaved(&self) -> bool {
        let mut stackings = self.layers.iter().map(|layer| layer.stacking);
        stackings.all(|it| it.role == Role::Passive || it.y_sort_origin.is_some())
    }

    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    pub fn add_tile(&mut self, spec: TileSpec) -> TileId {
        self.palette.add(spec)
    }

    /// Whether the tile's shape changes with time.
    pub fn is_animated(&self, tile: TileId) -> bool {
        self.palette.tile(tile).timing.is_some()
    }

    /// The slots whose art may lie in a rectangle of pixels, within the map's limits.
    /// A tile that the map has not met is taken to `reach` this many pixels from its cell's centre.
    pub fn slots_between(&self, min: DVec2, max: DVec2, reach: i32) -> Area {
        let (extent, reach) = (self.palette.extent, IVec2::splat(reach * QUARTERS));
        let slot = |pixel: DVec2, offset: IVec2| {
            let first_centre = (offset + self.lattice.cell_box().max).as_dvec2();
            let slot =
                (pixel * f64::from(QUARTERS) - first_centre) / self.lattice.pitch().as_dvec2();
            let farthest = IVec2::splat(2 * MAX_CELL);
            slot.ceil().as_ivec2().clamp(-farthest, farthest)
        };
        let slots = Area {
            min: slot(min, extent.max.max(reach)),
            max: slot(max, extent.min.min(-reach)),
        };
        slots.grown((!self.lattice.is_square()).into())
    }

    pub fn cells(&self, layer: usize) -> &CellGrid {
        &self.layers[layer].cells
    }

    pub fn set_cell(&mut self, layer: usize, cell: IVec2, tile: TileId, phase: f32) {
        if self.layers[layer].cells.set(cell, tile, phase) {
            for changes in &mut self.changes {
                let changed = changes.entry(chunk_of(cell)).or_default();
                *changed = changed.union(Area::point(cell));
            }
        }
    }

    /// Replaces a whole layer. Only the chunks that differ count as changed.
    pub fn set_cells(&mut self, layer: usize, cells: CellGrid) {
        let old = &mut self.layers[layer].cells;
        let changed = old.differences(&cells).collect();
        *old = cells;
        self.note_chunks(changed);
    }

    /// Makes every cell beyond `bounds` solid.
    pub fn set_bounds(&mut self, bounds: Option<Area>) {
        if self.bounds != bounds {
            self.bounds = bounds;
            self.note_chunks(self.own_cells().flat_map(CellGrid::chunks).collect());
        }
    }

    /// A tile of the outlined layer that gets no line, and the limit that it is past.
    pub fn refused_tile(&self) -> Option<(TileId, TileLimit)> {
        let is_used = |&(tile, _): &(TileId, _)| self.own_cells().any(|cells| cells.holds(tile));
        self.palette.refused.iter().copied().find(is_used)
    }

    /// Areas that hold every cell changed since `follower` last asked.
    pub(crate) fn take_changes(&mut self, follower: Follower) -> Vec<Area> {
        let changes = std::mem::take(&mut self.changes[follower as usize]);
        changes.into_values().collect()
    }

    /// Whether all its tiles are one layer's, at one z-index.
    pub fn is_flat(&self) -> bool {
        let inks = &self.palette.inks;
        self.layers.len() == 1 && inks.iter().all(|it| it.z_index == inks[0].z_index)
    }

    /// The cells of the outlined layer.
    pub(crate) fn own_cells(&self) -> impl Iterator<Item = &CellGrid> {
        let is_own = |layer: &&Layer| layer.stacking.role == Role::Own;
        self.layers.iter().filter(is_own).map(|layer| &layer.cells)
    }

    fn note_chunks(&mut self, chunks: Vec<IVec2>) {
        for changes in &mut self.changes {
            changes.extend(chunks.iter().map(|&key| (key, cells_of(key))));
        }
    }
}
