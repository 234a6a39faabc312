//! Whether one box can hide or touch another.

use glam::{Affine3A, Vec3};

/// Boxes that overlap by no more than this many metres only touch.
const TOUCH: f32 = 1e-3;

/// A box with its place in the world.
#[derive(Clone, Copy, Debug)]
pub struct PlacedBox {
    pub place: Affine3A,
    pub centre: Vec3,
    pub half: Vec3,
}

impl PlacedBox {
    /// Whether the boxes around them that are aligned with the world come within `slack` of each other.
    pub fn may_touch(&self, other: &Self, slack: f32) -> bool {
        let [one, other] = [self, other].map(|it| {
            (
                it.place.transform_point3(it.centre),
                it.place.matrix3.abs() * it.half,
            )
        });
        (one.0 - other.0).abs().cmple(one.1 + other.1 + slack).all()
    }

    /// Whether one of its faces has both `other` and `eye` on its outer side, as a floor's top has a
    /// crate. Then it hides no part of `other`, however near it comes to the eye.
    pub fn lies_beyond(&self, other: &Self, eye: Vec3) -> bool {
        let to_own = self.place.inverse();
        let relative = to_own * other.place;
        let centre = relative.transform_point3(other.centre) - self.centre;
        let half = relative.matrix3.abs() * other.half;
        let eye = to_own.transform_point3(eye) - self.centre;
        (0..3).any(|axis| {
            let slack = TOUCH / self.place.matrix3.col(axis).length();
            let clearance = centre[axis] * eye[axis].signum() - half[axis] - self.half[axis];
            eye[axis].abs() > self.half[axis] && clearance >= -slack
        })
    }
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    #[test]
    fn a_floor_lies_beyond_what_stands_on_it_but_not_what_is_sunk_or_seen_from_below() {
        let floor = PlacedBox {
            place: Affine3A::from_scale(vec3(50.0, 2.0, -50.0)),
            centre: Vec3::ZERO,
            half: vec3(1.0, 0.0, 1.0),
        };
        let crate_at = |height| PlacedBox {
            place: Affine3A::from_translation(Vec3::Y * height) * Affine3A::from_rotation_y(0.6),
            centre: Vec3::ZERO,
            half: Vec3::splat(0.5),
        };
        assert!(floor.lies_beyond(&crate_at(0.5), vec3(0.0, 2.0, 4.0)));
        assert!(!floor.lies_beyond(&crate_at(0.4), vec3(0.0, 2.0, 4.0)));
        assert!(!floor.lies_beyond(&crate_at(0.5), vec3(0.0, -2.0, 4.0)));
        assert!(floor.lies_beyond(&crate_at(-0.5), vec3(0.0, -2.0, 4.0)));
    }
}
