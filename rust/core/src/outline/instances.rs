//! Buffers for drawing many copies of a mesh at once.

use std::collections::BTreeMap;

use glam::IVec3;

use super::ids::OutlineId;

/// Fewer copies than this are cheaper to draw one by one.
pub const MIN_BATCH: usize = 8;

/// The width of an id table in texels, as id_pass.gdshaderinc reads it.
pub const TABLE_WIDTH: usize = 1024;

/// An RG8 image with one texel for each instance's id, padded to whole rows.
pub fn id_table(ids: &[OutlineId]) -> Vec<u8> {
    let mut bytes: Vec<u8> = ids.iter().flat_map(|id| id.0.to_le_bytes()).collect();
    bytes.resize(ids.len().max(1).next_multiple_of(TABLE_WIDTH) * 2, 0);
    bytes
}

/// A filled cell of a GridMap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub position: IVec3,
    /// An index into Godot's 24 orthogonal bases.
    pub orientation: i32,
}

/// Groups a GridMap's saved cells by octant and item, as the GridMap draws them. A mesh's level of
/// detail is chosen for a whole group, so any other grouping would give other silhouettes.
pub fn octant_batches(data: &[i32], octant_size: i32) -> BTreeMap<([i32; 3], i32), Vec<Cell>> {
    let mut batches = BTreeMap::<_, Vec<_>>::new();
    for &[xy, z, contents] in data.as_chunks().0 {
        let position = IVec3::new((xy as i16).into(), xy >> 16, (z as i16).into());
        let octant = position.div_euclid(IVec3::splat(octant_size.max(1)));
        batches
            .entry((octant.to_array(), contents & 0xFFFF))
            .or_default()
            .push(Cell {
                position,
                orientation: (contents >> 16) & 31,
            });
    }
    batches
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_is_whole_rows_of_little_endian_ids() {
        let table = id_table(&[OutlineId(1), OutlineId::SKIP]);
        assert_eq!((table.len(), &table[..4]), (2048, &[1, 0, 255, 63][..]));
        assert_eq!(id_table(&[OutlineId(1); 1025]).len(), 4096);
    }

    #[test]
    fn negative_cells_fall_in_negative_octants() {
        let batches = octant_batches(&[0x0009_FFFF, 0xFFF8, 0x0016_0003], 8);
        let cell = Cell {
            position: IVec3::new(-1, 9, -8),
            orientation: 22,
        };
        assert_eq!(batches, [(([-1, 1, -1], 3), vec![cell])].into());
    }
}
