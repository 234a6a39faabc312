//! Reading cells from a TileMapLayer.

use glam::IVec2;
use godot::classes::{RandomNumberGenerator, TileMapLayer, TileSetAtlasSource};
use godot::prelude::*;

use crate::tiles::convert::{to_area, to_glam, to_godot};

/// `tile_map_data` is a version number and then one record a cell.
const HEADER_BYTES: usize = 2;
const RECORD_BYTES: usize = 12;

/// What a cell holds: source, atlas x and y, and alternative, in 16 bits each as Godot keeps them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TileKey(u64);

impl TileKey {
    /// The tile in a cell, if there is one.
    pub fn at(layer: &Gd<TileMapLayer>, cell: IVec2) -> Option<Self> {
        let cell = to_godot(cell);
        let source = layer.get_cell_source_id(cell);
        (source != -1).then(|| {
            let coords = layer.get_cell_atlas_coords(cell);
            let parts = [
                source,
                coords.x,
                coords.y,
                layer.get_cell_alternative_tile(cell),
            ];
            Self(
                parts
                    .iter()
                    .rfold(0, |key, &part| key << 16 | u64::from(part as u16)),
            )
        })
    }

    pub fn source(self) -> i32 {
        self.part(0)
    }

    pub fn atlas_coords(self) -> Vector2i {
        Vector2i::new(self.part(1), self.part(2))
    }

    /// With the cell's flip and transpose bits.
    pub fn alternative(self) -> i32 {
        self.part(3)
    }

    /// The same tile, however a cell turns it.
    pub fn unturned(self) -> Self {
        let turns = TileSetAtlasSource::TRANSFORM_FLIP_H
            | TileSetAtlasSource::TRANSFORM_FLIP_V
            | TileSetAtlasSource::TRANSFORM_TRANSPOSE;
        Self(self.0 & !((turns as u64) << 48))
    }

    fn part(self, index: u32) -> i32 {
        ((self.0 >> (16 * index)) as i16).into()
    }
}

/// A layer that may be gone. Reading a tile's texture can run a script that frees it, so the map's reader
/// never holds the node: each question here looks it up, and has its answer before any other code runs.
#[derive(Clone, Copy)]
pub struct LayerCells(pub InstanceId);

impl LayerCells {
    fn layer(self) -> Option<Gd<TileMapLayer>> {
        Gd::try_from_instance_id(self.0).ok()
    }

    /// Its `tile_map_data`.
    pub fn data(self) -> PackedByteArray {
        (self.layer()).map_or_else(Default::default, |it| it.get_tile_map_data_as_array())
    }

    /// The tile in each of `cells`.
    pub fn tiles_at(self, cells: &[IVec2]) -> Vec<Option<TileKey>> {
        let layer = self.layer();
        (cells.iter())
            .map(|&cell| TileKey::at(layer.as_ref()?, cell))
            .collect()
    }

    /// Visits every tile, given the layer's [`Self::data`].
    pub fn for_each(self, data: &PackedByteArray, visit: impl FnMut(IVec2, TileKey)) {
        if let Some(layer) = self.layer() {
            for_each_cell(layer, data, visit);
        }
    }

    /// The fraction of its period by which Godot delays a tile that starts at random, in this cell.
    pub fn random_phase(self, cell: IVec2) -> f32 {
        let Some(layer) = self.layer() else {
            return 0.0;
        };
        let seed = varray![layer.map_to_local(to_godot(cell)), self.0.to_i64()].hash_u32();
        let mut random = RandomNumberGenerator::new_gd();
        random.set_seed(seed.into());
        random.randf()
    }
}

pub fn cell_count(data: &PackedByteArray) -> usize {
    data.len() / RECORD_BYTES
}

/// Visits every tile of `layer`, given its `tile_map_data`. That is ten times faster than getters.
/// The layer is not used after the first visit.
fn for_each_cell(
    layer: Gd<TileMapLayer>,
    data: &PackedByteArray,
    mut visit: impl FnMut(IVec2, TileKey),
) {
    let (records, _) = data
        .as_slice()
        .get(HEADER_BYTES..)
        .unwrap_or(&[])
        .as_chunks::<RECORD_BYTES>();
    let cells = records
        .iter()
        .map(|&[x0, x1, y0, y1, key @ ..]| {
            let [x, y] = [[x0, x1], [y0, y1]].map(i16::from_le_bytes);
            (
                IVec2::new(x.into(), y.into()),
                TileKey(u64::from_le_bytes(key)),
            )
        })
        // Cells that were just erased are still listed.
        .filter(|(_, key)| key.source() != -1);

    // The records' coordinates wrap at 16 bits. `get_used_cells` has them whole, in the same order.
    let used = to_area(layer.get_used_rect());
    let fits = |corner: IVec2| corner == corner.as_i16vec2().as_ivec2();
    if fits(used.min) && fits(used.max) && used.min.cmple(used.max).all() {
        cells.for_each(|(cell, key)| visit(cell, key));
    } else {
        for (cell, (_, key)) in layer.get_used_cells().iter_shared().zip(cells) {
            visit(to_glam(cell), key);
        }
    }
}
