//! The part of the screen that is outlined, so that work is done only near it.

use glam::{IVec2, Vec2};

use crate::scene3d::lens::Footprint;

/// The screen in coarse tiles, each with the farthest depth of anything outlined in it.
#[derive(Clone, Debug)]
pub struct Coverage {
    size: IVec2,
    tile: i32,
    tiles: IVec2,
    farthest: Vec<f32>,
}

impl Coverage {
    const EMPTY: f32 = f32::NEG_INFINITY;

    pub fn new(size: IVec2) -> Self {
        let size = size.max(IVec2::ONE);
        let tile = (size.max_element() / 48).max(8);
        let tiles = (size + tile - 1) / tile;
        Self {
            size,
            tile,
            tiles,
            farthest: vec![Self::EMPTY; (tiles.x * tiles.y) as usize],
        }
    }

    /// The runs of `farthest` that a footprint touches.
    fn rows(&self, footprint: &Footprint) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
        let last = (self.tiles - 1).as_vec2();
        let [min, max] = [footprint.min, footprint.max].map(|point| {
            (point / self.tile as f32)
                .clamp(Vec2::ZERO, last)
                .as_ivec2()
        });
        let width = self.tiles.x;
        (min.y..=max.y).map(move |y| (y * width + min.x) as usize..(y * width + max.x + 1) as usize)
    }

    /// Records something outlined.
    pub fn add(&mut self, footprint: &Footprint) {
        for row in self.rows(footprint) {
            for depth in &mut self.farthest[row] {
                *depth = depth.max(footprint.far);
            }
        }
    }

    /// Whether an occluder there could hide any of what is outlined.
    pub fn may_be_hidden_by(&self, occluder: &Footprint) -> bool {
        self.rows(occluder)
            .any(|row| self.farthest[row].iter().any(|&far| far >= occluder.near))
    }

    pub fn touches(&self, footprint: &Footprint) -> bool {
        self.may_be_hidden_by(&Footprint {
            near: f32::MIN,
            ..*footprint
        })
    }

    /// Rectangles, as corner and size, that do not overlap and that hold every pixel within
    /// `reach` of what is outlined.
    pub fn rectangles(&self, reach: i32) -> Vec<(IVec2, IVec2)> {
        let grow = (reach + self.tile - 1) / self.tile;
        // A row has at most 54 tiles, so it fits a word with room to grow.
        let rows: Vec<u128> = (self.farthest.chunks(self.tiles.x as usize))
            .map(|row| {
                let bits = (row.iter().rev()).fold(0u128, |bits, &far| {
                    bits << 1 | u128::from(far > Self::EMPTY)
                });
                (0..grow).fold(bits, |bits, _| bits | bits << 1 | bits >> 1)
            })
            .collect();
        let grown = (0..self.tiles.y).map(|y| {
            let near = (y - grow).max(0) as usize..(y + grow + 1).min(self.tiles.y) as usize;
            rows[near].iter().fold(0, |all, row| all | row) & ((1 << self.tiles.x) - 1)
        });
        let mut rectangles = Vec::new();
        let mut top = 0;
        for band in grown.collect::<Vec<_>>().chunk_by(|a, b| a == b) {
            let (mut bits, bottom) = (band[0], top + band.len() as i32);
            while bits != 0 {
                let left = bits.trailing_zeros();
                let right = left + (bits >> left).trailing_ones();
                bits &= u128::MAX << right;
                let corner = IVec2::new(left as i32, top) * self.tile;
                let end = (IVec2::new(right as i32, bottom) * self.tile).min(self.size);
                rectangles.push((corner, end - corner));
            }
            top = bottom;
        }
        rectangles
    }
}

/// A few footprints that hold all those added, and all that is in front of them.
#[derive(Clone, Debug, Default)]
pub struct Sightlines(Vec<Footprint>);

impl Sightlines {
    /// Each is a search of the scene.
    const MOST: usize = 6;

    /// Joins `footprint` to the one that it enlarges least, unless it is better kept apart.
    pub fn add(&mut self, footprint: &Footprint) {
        let area = |it: &Footprint| (it.max - it.min).min(Vec2::splat(1e6)).element_product();
        let joined = |it: &Footprint| Footprint {
            min: it.min.min(footprint.min),
            max: it.max.max(footprint.max),
            near: f32::MIN,
            far: it.far.max(footprint.far),
        };
        let is_full = self.0.len() == Self::MOST;
        let growths = self
            .0
            .iter_mut()
            .map(|it| (area(&joined(it)) - area(it), it));
        match growths.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((growth, it)) if is_full || growth <= 2.0 * area(footprint) => *it = joined(it),
            _ => self.0.push(joined(footprint)),
        }
    }

    pub fn footprints(&self) -> &[Footprint] {
        &self.0
    }
}
