//! Rectangles of pixels, and the eight ways to turn one.

use glam::{IVec2, Vec2Swizzles, ivec2};

use super::Area;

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

/// A rectangle of pixels.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bitmap<T> {
    size: IVec2,
    pixels: Vec<T>,
}

/// A rectangle of 8-bit alpha.
pub type Mask = Bitmap<u8>;

impl<T: Copy + Default> Bitmap<T> {
    /// `pixels` go row by row.
    pub fn new(size: IVec2, pixels: Vec<T>) -> Self {
        assert_eq!(pixels.len(), Area::new(IVec2::ZERO, size).len());
        Self { size, pixels }
    }

    pub fn from_fn(size: IVec2, pixel: impl FnMut(IVec2) -> T) -> Self {
        Self::new(
            size,
            Area::new(IVec2::ZERO, size).points().map(pixel).collect(),
        )
    }

    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// The default value off the bitmap.
    pub fn get(&self, pixel: IVec2) -> T {
        let area = self.area();
        if area.contains(pixel) {
            self.pixels[area.index(pixel)]
        } else {
            T::default()
        }
    }

    pub fn row(&self, y: i32) -> &[T] {
        &self.pixels[(y * self.size.x) as usize..][..self.size.x as usize]
    }

    /// A region of this bitmap, turned.
    pub fn cut(&self, region: Area, orientation: Orientation) -> Self {
        let size = orientation.apply(region.size()).abs();
        Self::from_fn(size, |mut pixel| {
            if orientation.flip_h {
                pixel.x = size.x - 1 - pixel.x;
            }
            if orientation.flip_v {
                pixel.y = size.y - 1 - pixel.y;
            }
            if orientation.transpose {
                pixel = pixel.yx();
            }
            self.get(region.min + pixel)
        })
    }

    /// The pixel that is nearest to a point.
    pub fn nearest(&self, point: IVec2) -> T {
        self.get(point.min(self.size - 1).max(IVec2::ZERO))
    }

    pub fn map(mut self, change: impl Fn(T) -> T) -> Self {
        for pixel in &mut self.pixels {
            *pixel = change(*pixel);
        }
        self
    }

    fn area(&self) -> Area {
        Area::new(IVec2::ZERO, self.size)
    }
}

impl Mask {
    pub fn from_rgba(size: IVec2, rgba: &[u8]) -> Self {
        Self::new(size, rgba.chunks_exact(4).map(|pixel| pixel[3]).collect())
    }

    pub fn faded(self, opacity: f32) -> Self {
        self.map(|alpha| (f32::from(alpha) * opacity + 0.5) as u8)
    }

    pub fn is_opaque(&self) -> bool {
        self.pixels.iter().all(|&alpha| alpha == u8::MAX)
    }

    /// The mask without its clear border, but for the one pixel that linear filtering blends with.
    /// It is empty if the mask is all clear.
    pub fn used_area(&self) -> Area {
        let used = (self.area().points().zip(&self.pixels))
            .filter(|&(_, &alpha)| alpha > 0)
            .fold(Area::default(), |used, (pixel, _)| {
                used.union(Area::point(pixel))
            });
        if used.is_empty() {
            return used;
        }
        used.grown(1).intersection(self.area())
    }
}
