//! Where a skinned mesh can be.

use glam::{Affine3A, Vec3, Vec3A};

/// The least and the greatest corner around a box, given by its centre and half size, as each of the
/// bones would move it. A skinned vertex is a blend of those places, so it lies within them.
pub fn posed_bounds(bones: &[Affine3A], centre: Vec3, half: Vec3) -> Option<[Vec3; 2]> {
    let (centre, half) = (Vec3A::from(centre), Vec3A::from(half).abs());
    let boxes = bones.iter().map(|bone| {
        let (centre, half) = (bone.transform_point3a(centre), bone.matrix3.abs() * half);
        [centre - half, centre + half]
    });
    let corners = boxes.reduce(|[min, max], [low, high]| [min.min(low), max.max(high)]);
    corners.map(|corners| corners.map(Vec3::from))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bounds_hold_the_box_under_every_bone() {
        let turned = Affine3A::from_rotation_z(std::f32::consts::FRAC_PI_2);
        let bones = [Affine3A::from_translation(Vec3::Z * 5.0), turned];
        let [min, max] = posed_bounds(&bones, Vec3::X * 3.0, Vec3::new(1.0, 2.0, 0.5)).unwrap();
        assert!(min.abs_diff_eq(Vec3::new(-2.0, -2.0, -0.5), 1e-5), "{min}");
        assert!(max.abs_diff_eq(Vec3::new(4.0, 4.0, 5.5), 1e-5), "{max}");
        assert_eq!(posed_bounds(&[], Vec3::ZERO, Vec3::ONE), None);
    }
}
