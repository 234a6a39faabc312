//! Integer rectangles.

use glam::{IVec2, ivec2};

/// The points from `min` up to, but not including, `max`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Area {
    pub min: IVec2,
    pub max: IVec2,
}

impl Area {
    pub fn new(min: IVec2, size: IVec2) -> Self {
        Self {
            min,
            max: min.saturating_add(size),
        }
    }

    pub fn point(at: IVec2) -> Self {
        Self::new(at, IVec2::ONE)
    }

    pub fn size(self) -> IVec2 {
        self.max - self.min
    }

    pub fn is_empty(self) -> bool {
        self.max.cmple(self.min).any()
    }

    pub fn len(self) -> usize {
        let size = self.size().max(IVec2::ZERO);
        (size.x as usize).saturating_mul(size.y as usize)
    }

    pub fn contains(self, point: IVec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }

    pub fn intersection(self, other: Self) -> Self {
        Self {
            min: self.min.max(other.min),
            max: self.max.min(other.max),
        }
    }

    pub fn intersects(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    /// The smallest area that holds both.
    pub fn union(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self {
                min: self.min.min(other.min),
                max: self.max.max(other.max),
            },
        }
    }

    pub fn grown(self, by: i32) -> Self {
        Self {
            min: self.min - by,
            max: self.max + by,
        }
    }

    pub fn moved(self, by: IVec2) -> Self {
        Self {
            min: self.min + by,
            max: self.max + by,
        }
    }

    pub fn scaled(self, by: i32) -> Self {
        Self {
            min: self.min * by,
            max: self.max * by,
        }
    }

    /// The squares of a coarser grid, each `size` across, that this area touches.
    pub fn coarse(self, size: IVec2) -> Self {
        Self {
            min: self.min.div_euclid(size),
            max: (self.max - 1).div_euclid(size) + 1,
        }
    }

    /// The place of `point` in [`Self::points`].
    pub fn index(self, point: IVec2) -> usize {
        let at = point - self.min;
        (at.x + at.y * self.size().x) as usize
    }

    /// Every point, row by row.
    pub fn points(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..self.max.y)
            .flat_map(move |y| (self.min.x..self.max.x).map(move |x| ivec2(x, y)))
    }
}
