//! Lends out rectangles of a texture, and takes them back in any order.

use glam::{IVec2, ivec2};

use crate::raster::Area;

/// The texture is this many cells wide and high, so that a row of them is one word.
const CELLS: i32 = 32;

pub struct Packer {
    cell: IVec2,
    taken: [u32; CELLS as usize],
}

impl Packer {
    /// For a texture of at least this size.
    pub fn new(size: IVec2) -> Self {
        Self {
            cell: (size + CELLS - 1) / CELLS,
            taken: [0; CELLS as usize],
        }
    }

    pub fn size(&self) -> IVec2 {
        self.cell * CELLS
    }

    /// The first free rectangle of at least this size.
    pub fn take(&mut self, size: IVec2) -> Option<Area> {
        let cells = ((size + self.cell - 1) / self.cell).max(IVec2::ONE);
        let corner = (0..=CELLS - cells.y).find_map(|y| {
            let rows = &self.taken[y as usize..][..cells.y as usize];
            let free = !rows.iter().fold(0, |all, row| all | row);
            let starts = (1..cells.x).fold(free, |starts, _| starts & (starts >> 1));
            (starts != 0).then(|| ivec2(starts.trailing_zeros() as i32, y))
        })?;
        let area = Area::new(corner * self.cell, cells * self.cell);
        self.flip(area);
        Some(area)
    }

    /// The share of its texture that is lent out.
    pub fn load(&self) -> f32 {
        self.taken.iter().map(|it| it.count_ones()).sum::<u32>() as f32 / (CELLS * CELLS) as f32
    }

    pub fn give_back(&mut self, area: Area) {
        self.flip(area);
    }

    fn flip(&mut self, area: Area) {
        let (corner, cells) = (area.min / self.cell, area.size() / self.cell);
        for row in &mut self.taken[corner.y as usize..][..cells.y as usize] {
            *row ^= (u32::MAX >> (CELLS - cells.x)) << corner.x;
        }
    }
}

/// Of textures of one size with these loads, those whose rectangles are worth moving into the others.
/// The others are then two thirds full at most, so rectangles of any usual shape find room.
pub fn surplus(loads: &[f32]) -> Vec<usize> {
    let needed = (1.5 * loads.iter().sum::<f32>()).ceil().max(1.0) as usize;
    let mut fullest_first = Vec::from_iter(0..loads.len());
    fullest_first.sort_by(|a, b| loads[*b].total_cmp(&loads[*a]));
    fullest_first.split_off(needed.min(loads.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_textures_that_the_others_have_ample_room_for_are_surplus() {
        assert_eq!(surplus(&[0.1, 0.25, 0.05]), [0, 2]);
        assert_eq!(surplus(&[0.1, 0.5, 0.3]), [0]);
        for loads in [&[][..], &[0.01], &[0.4, 0.4]] {
            assert!(surplus(loads).is_empty());
        }
    }

    #[test]
    fn rectangles_never_overlap_and_all_room_comes_back() {
        let mut packer = Packer::new(IVec2::splat(512));
        let whole = Area::new(IVec2::ZERO, packer.size());
        let mut lent: Vec<Area> = Vec::new();
        for turn in 0..2000 {
            let size = ivec2(1 + turn * 37 % 150, 1 + turn * 91 % 110);
            match packer.take(size) {
                Some(area) => {
                    assert!(area.size().cmpge(size).all() && whole.union(area) == whole);
                    assert!(lent.iter().all(|other| !other.intersects(area)));
                    lent.push(area);
                }
                None => packer.give_back(lent.swap_remove(turn as usize % lent.len())),
            }
        }
        lent.into_iter().for_each(|area| packer.give_back(area));
        assert_eq!(packer.take(ivec2(513, 1)), None);
        assert_eq!(packer.take(whole.size()), Some(whole));
        assert_eq!(packer.load(), 1.0);
    }
}
