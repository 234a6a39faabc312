//! The alpha of tile art, and how Godot turns and places it.

use glam::{IVec2, Vec2Swizzles, ivec2};

use super::{Area, QUARTERS};

/// A transposition followed by flips.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Orientation {
    pub transpose: bool,
    pub flip_h: bool,
    pub flip_v: bool,
}

impl Orientation {
    /// `self`, and after it `next`.
    pub fn then(self, next: Self) -> Self {
        let (flip_h, flip_v) = if next.transpose {
            (self.flip_v, self.flip_h)
        } else {
            (self.flip_h, self.flip_v)
        };
        Self {
            transpose: self.transpose != next.transpose,
            flip_h: flip_h != next.flip_h,
            flip_v: flip_v != next.flip_v,
        }
    }

    pub fn apply(self, v: IVec2) -> IVec2 {
        let sign = |flip| if flip { -1 } else { 1 };
        (if self.transpose { v.yx() } else { v })
            .saturating_mul(ivec2(sign(self.flip_h), sign(self.flip_v)))
    }
}

/// A rectangle of 8-bit alpha.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Mask {
    size: IVec2,
    alpha: Vec<u8>,
}

impl Mask {
    /// `alpha` holds the pixels row by row.
    pub fn new(size: IVec2, alpha: Vec<u8>) -> Self {
        assert_eq!(alpha.len(), Area::new(IVec2::ZERO, size).len());
        Self { size, alpha }
    }

    pub fn from_rgba(size: IVec2, rgba: &[u8]) -> Self {
        Self::new(size, rgba.chunks_exact(4).map(|pixel| pixel[3]).collect())
    }

    pub fn from_fn(size: IVec2, alpha: impl FnMut(IVec2) -> u8) -> Self {
        Self::new(
            size,
            Area::new(IVec2::ZERO, size).points().map(alpha).collect(),
        )
    }

    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// The alpha at a pixel; 0 off the mask.
    pub fn get(&self, pixel: IVec2) -> u8 {
        let area = self.area();
        if area.contains(pixel) {
            self.alpha[area.index(pixel)]
        } else {
            0
        }
    }

    /// A region of this mask as a tile shows it: turned, and faded by `opacity`.
    pub fn cut(&self, region: Area, orientation: Orientation, opacity: f32) -> Self {
        let size = orientation.apply(region.size()).abs();
        Self::from_fn(size, |mut pixel| {
            if orientation.flip_h {
                pixel.x = size.x - 1 - pixel.x;
            }
            if orientation.flip_v {
                pixel.y = size.y - 1 - pixel.y;
            }
            let pixel = if orientation.transpose {
                pixel.yx()
            } else {
                pixel
            };
            (f32::from(self.get(region.min + pixel)) * opacity + 0.5) as u8
        })
    }

    pub(super) fn row(&self, y: i32) -> &[u8] {
        &self.alpha[(y * self.size.x) as usize..][..self.size.x as usize]
    }

    pub(super) fn is_opaque(&self) -> bool {
        self.alpha.iter().all(|&alpha| alpha == u8::MAX)
    }

    /// Drops the clear border, but for the one pixel that linear filtering blends with. Returns
    /// what is left and where it lies, in quarter pixels from this mask's centre.
    pub(super) fn trimmed(&self) -> (Self, Area) {
        let used = (self.area().points().zip(&self.alpha))
            .filter(|&(_, &alpha)| alpha > 0)
            .fold(Area::default(), |used, (pixel, _)| {
                used.union(Area::point(pixel))
            });
        if used.is_empty() {
            return Default::default();
        }
        let kept = used.grown(1).intersection(self.area());
        (
            self.cut(kept, Orientation::default(), 1.0),
            kept.scaled(QUARTERS).moved(self.size * -QUARTERS / 2),
        )
    }

    fn area(&self) -> Area {
        Area::new(IVec2::ZERO, self.size)
    }
}
