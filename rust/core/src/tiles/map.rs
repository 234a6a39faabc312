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

#[derive(Debug)]
pub(super) struct Layer {
    pub role: Role,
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
    /// An empty map. `roles` lists its layers from the bottom up.
    pub fn new(lattice: Lattice, roles: impl IntoIterator<Item = Role>) -> Self {
        let layer = |role| Layer {
            role,
            cells: CellGrid::default(),
        };
        Self {
            lattice,
            palette: Palette::new(lattice),
            layers: roles.into_iter().map(layer).collect(),
            bounds: None,
            changes: FxHashMap::default(),
        }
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
        let own = self.layers.iter().filter(|layer| layer.role == Role::Own);
        own.flat_map(|layer| layer.cells.chunks().map(cells_of))
    }
}
