//! The cells of a GridMap, from the data that it saves.

use std::collections::BTreeMap;

use glam::IVec3;

/// An octant and an item.
pub type BatchKey = ([i32; 3], i32);

/// A filled cell of a GridMap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub position: IVec3,
    /// An index into Godot's 24 orthogonal bases.
    pub orientation: i32,
}

/// Groups a GridMap's saved cells by octant and item, as the GridMap draws them. A mesh's level of
/// detail is chosen for a whole group, so any other grouping would give other silhouettes.
pub fn octant_batches(data: &[i32], octant_size: i32) -> BTreeMap<BatchKey, Vec<Cell>> {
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
    fn negative_cells_fall_in_negative_octants() {
        let batches = octant_batches(&[0x0009_FFFF, 0xFFF8, 0x0016_0003], 8);
        let cell = Cell {
            position: IVec3::new(-1, 9, -8),
            orientation: 22,
        };
        assert_eq!(batches, [(([-1, 1, -1], 3), vec![cell])].into());
    }
}
