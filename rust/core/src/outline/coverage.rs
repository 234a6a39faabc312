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
    /// Pixels are shaded in blocks, and one that two rectangles share is shaded twice.
    const GRAIN: i32 = 4;

    pub fn new(size: IVec2) -> Self {
        let size = size.max(IVec2::ONE);
        let tile = (size.max_element() / 48).max(8) / Self::GRAIN * Self::GRAIN;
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
    /// `reach` of what is outlined, along each axis.
    pub fn rectangles(&self, reach: IVec2) -> Vec<(IVec2, IVec2)> {
        let grow = (reach + Self::GRAIN - 1) / Self::GRAIN * Self::GRAIN;
        // A row has at most 72 tiles.
        let rows: Vec<u128> = (self.farthest.chunks(self.tiles.x as usize))
            .map(|row| {
                (row.iter().rev()).fold(0, |bits, &far| bits << 1 | u128::from(far > Self::EMPTY))
            })
            .collect();
        let mut cuts: Vec<i32> = (0..=self.tiles.y)
            .flat_map(|row| [-grow.y, grow.y].map(|side| row * self.tile + side))
            .map(|y| y.clamp(0, self.size.y))
            .collect();
        cuts.sort_unstable();
        cuts.dedup();
        let band = |cut: &[i32]| {
            let first = (cut[0] - grow.y).max(0) / self.tile;
            let last = ((cut[0] + grow.y) / self.tile).min(self.tiles.y - 1);
            let near = rows[first as usize..=last as usize].iter();
            (cut[0], cut[1], near.fold(0, |all, row| all | row))
        };
        let bands: Vec<_> = cuts.windows(2).map(band).collect();

        let mut rectangles = Vec::new();
        for alike in bands.chunk_by(|a, b| a.2 == b.2) {
            let ((top, _, mut bits), bottom) = (alike[0], alike[alike.len() - 1].1);
            let mut spans = Vec::<(i32, i32)>::new();
            while bits != 0 {
                let first = bits.trailing_zeros();
                let end = first + (bits >> first).trailing_ones();
                bits &= u128::MAX << end;
                let left = (first as i32 * self.tile - grow.x).max(0);
                let right = (end as i32 * self.tile + grow.x).min(self.size.x);
                match spans.last_mut() {
                    Some(last) if left <= last.1 => last.1 = right,
                    _ => spans.push((left, right)),
                }
            }
            let rectangle = |(left, right)| {
                (
                    IVec2::new(left, top),
                    IVec2::new(right - left, bottom - top),
                )
            };
            rectangles.extend(spans.into_iter().map(rectangle));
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
