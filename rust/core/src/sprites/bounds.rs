//! Upright rectangles.

use glam::{Affine2, Vec2, vec2};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec2,
    pub max: Vec2,
}

impl Bounds {
    /// Holds nothing, and adds nothing to a union.
    pub const EMPTY: Self = Self {
        min: Vec2::INFINITY,
        max: Vec2::NEG_INFINITY,
    };

    pub fn new(corner: Vec2, size: Vec2) -> Self {
        Self::around([corner, corner + size])
    }

    /// Points that are not finite are left out.
    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Self {
        let finite = points.into_iter().filter(|point| point.is_finite());
        finite.fold(Self::EMPTY, |all, at| all.union(Self { min: at, max: at }))
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub fn is_empty(self) -> bool {
        !self.min.cmplt(self.max).all()
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    pub fn intersection(self, other: Self) -> Self {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        match min.cmple(max).all() {
            true => Self { min, max },
            false => Self::EMPTY,
        }
    }

    pub fn intersects(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    pub fn encloses(self, other: Self) -> bool {
        self.union(other) == self
    }

    pub fn grown(self, by: f32) -> Self {
        Self {
            min: self.min - by,
            max: self.max + by,
        }
    }

    /// The bounds of its image.
    pub fn through(self, transform: Affine2) -> Self {
        let Self { min, max } = self;
        let corners = [min, vec2(max.x, min.y), vec2(min.x, max.y), max];
        Self::around(corners.map(|corner| transform.transform_point2(corner)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_stays_nothing() {
        let some = Bounds::new(vec2(4.0, 4.0), vec2(-2.0, 3.0));
        let nothing = Bounds::EMPTY.grown(5.0).through(Affine2::from_angle(1.0));
        assert_eq!(nothing.union(some), some);
        assert!(!nothing.intersects(some) && some.encloses(nothing));
        assert!(Bounds::around([Vec2::NAN, Vec2::INFINITY]).is_empty());
    }
}
