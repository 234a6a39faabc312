//! Reading cells from a TileMapLayer.

use glam::IVec2;
use godot::classes::{TileMapLayer, TileSetAtlasSource};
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

pub fn cell_count(data: &PackedByteArray) -> usize {
    data.len() / RECORD_BYTES
}

/// Visits every tile of `layer`, given its `tile_map_data`. That is ten times faster than getters.
pub fn for_each_cell(
    layer: &Gd<TileMapLayer>,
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
