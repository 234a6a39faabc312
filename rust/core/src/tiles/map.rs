//! The cells that an outline depends on.

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::grid::{cells_of, chunk_of};
use super::palette::Palette;
use super::{Area, CellGrid, Lattice, TileId, TileSpec};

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
pub struct Standing {
    pub role: Role,
    /// Its absolute z-index, to which each tile adds its own.
    pub z_index: i32,
    /// Its y-sort origin, if its tiles are sorted in among those of the outlined layer.
    pub y_sort_origin: Option<i32>,
}

impl From<Role> for Standing {
    fn from(role: Role) -> Self {
        Self {
            role,
            z_index: 0,
            y_sort_origin: None,
        }
    }
}

#[derive(Debug)]
pub(super) struct Layer {
    pub standing: Standing,
    pub cells: CellGrid,
}

/// Layers on one grid, and a record of where they changed.
#[derive(Debug)]
pub struct Map {
    pub(super) lattice: Lattice,
    pub(super) palette: Palette,
    pub(super) layers: Vec<Layer>,
    pub(super) bounds: Option<Area>,
    changes: FxHashMap<IVec2, Area>,
}

impl Map {
    /// An empty map. `layers` go from the bottom up.
    pub fn new(lattice: Lattice, layers: impl IntoIterator<Item: Into<Standing>>) -> Self {
        let mut map = Self {
            lattice,
            palette: Palette::new(lattice),
            layers: Vec::new(),
            bounds: None,
            changes: FxHashMap::default(),
        };
        map.restack(layers.into_iter().map(|standing| (standing.into(), None)));
        map
    }

    /// Replaces the list of layers. One that names an old index keeps that layer's cells, and the
    /// others start empty. Only the cells of those that go, or stand differently, count as changed.
    pub fn restack(&mut self, layers: impl IntoIterator<Item = (Standing, Option<usize>)>) {
        let was_interleaved = self.is_interleaved();
        let mut old: Vec<_> = self.layers.drain(..).map(Some).collect();
        let (mut moved, mut highest) = (Vec::new(), None);
        for (standing, index) in layers {
            let kept = index.and_then(|index| old[index].take());
            moved.push(index < highest || kept.as_ref().is_some_and(|it| it.standing != standing));
            highest = highest.max(index);
            let cells = kept.map(|layer| layer.cells).unwrap_or_default();
            self.layers.push(Layer { standing, cells });
        }
        let resorted = self.is_interleaved() != was_interleaved;
        let moved = (self.layers.iter().zip(moved))
            .filter_map(|(layer, moved)| (moved || resorted).then_some(layer));
        for layer in moved.chain(old.iter().flatten()) {
            (self.changes).extend(layer.cells.chunks().map(|key| (key, cells_of(key))));
        }
    }

    /// Whether the tiles of all the layers that draw lines are y-sorted as one.
    pub(super) fn is_interleaved(&self) -> bool {
        let mut standings = self.layers.iter().map(|layer| layer.standing);
        standings.all(|it| it.role == Role::Passive || it.y_sort_origin.is_some())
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

    pub fn cells(&self, layer: usize) -> &CellGrid {
        &self.layers[layer].cells
    }

    pub fn set_cell(&mut self, layer: usize, cell: IVec2, tile: TileId, phase: f32) {
        if self.layers[layer].cells.set(cell, tile, phase) {
            let changed = self.changes.entry(chunk_of(cell)).or_default();
            *changed = changed.union(Area::point(cell));
        }
    }

    /// Replaces a whole layer. Only the chunks that differ count as changed.
    pub fn set_cells(&mut self, layer: usize, cells: CellGrid) {
        let old = &mut self.layers[layer].cells;
        self.changes
            .extend(old.differences(&cells).map(|key| (key, cells_of(key))));
        *old = cells;
    }

    /// Makes every cell beyond `bounds` solid.
    pub fn set_bounds(&mut self, bounds: Option<Area>) {
        if self.bounds != bounds {
            self.bounds = bounds;
            let all: Vec<_> = self.own_areas().collect();
            self.changes
                .extend(all.into_iter().map(|cells| (chunk_of(cells.min), cells)));
        }
    }

    /// Areas that hold every cell changed since the last call.
    pub fn take_changes(&mut self) -> Vec<Area> {
        std::mem::take(&mut self.changes).into_values().collect()
    }

    /// Areas that hold every cell of the outlined layer.
    pub(super) fn own_areas(&self) -> impl Iterator<Item = Area> {
        let own = self
            .layers
            .iter()
            .filter(|layer| layer.standing.role == Role::Own);
        own.flat_map(|layer| layer.cells.chunks().map(cells_of))
    }
}
