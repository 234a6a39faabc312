//! Pixel art whose texels' borders run through the centres of the screen's pixels.
//!
//! An odd-sized, centred sprite on a whole pixel lies so. The GPU's rounding then picks each pixel's
//! texel, and picks otherwise in every other viewport, so no capture can tell where the art's edge fell.

use glam::{Affine2, Vec2};

/// A shift in screen pixels that settles such ties as the rasteriser settles those of edges. It
/// survives vertices that are rounded to a sixteenth of a pixel.
pub const NUDGE: Vec2 = Vec2::splat(-0.04);

/// Whether a sprite with a texel's corner at `corner` has ties.
pub fn has_ties(corner: Vec2, to_screen: Affine2) -> bool {
    let (first, axes) = (to_screen.transform_point2(corner), to_screen.matrix2);
    let step = axes.x_axis + axes.y_axis;
    // A scale that ties all along a sprite ties within a few texels.
    let is_tied = |texel: u8| {
        let border = first + step * f32::from(texel);
        (border - border.floor() - 0.5).abs().min_element() < 0.01
    };
    is_upright(to_screen) && (0..8).any(is_tied)
}

/// Whether rows of texels run along the screen's rows or columns. No others can tie.
pub fn is_upright(to_screen: Affine2) -> bool {
    (to_screen.x_axis * to_screen.y_axis).abs().max_element() < 1e-4
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[test]
    fn half_pixels_and_halving_scales_tie_and_the_nudge_settles_them() {
        let at =
            |scale, angle| Affine2::from_scale_angle_translation(scale, angle, vec2(40.0, 9.0));
        for (corner, to_screen, ties) in [
            (vec2(-7.0, -8.0), at(Vec2::ONE, 0.0), false),
            (vec2(-7.5, -8.0), at(Vec2::ONE, 0.0), true),
            (vec2(-7.0, -8.5), at(vec2(-3.0, 3.0), 0.0), true),
            (vec2(-7.5, -8.5), at(Vec2::splat(2.0), 0.0), false),
            (vec2(-8.0, -8.0), at(Vec2::splat(1.5), 0.0), true),
            (
                vec2(-7.5, -8.0),
                at(Vec2::ONE, std::f32::consts::FRAC_PI_2),
                true,
            ),
            (vec2(-7.5, -8.5), at(Vec2::ONE, 0.4), false),
        ] {
            assert_eq!(has_ties(corner, to_screen), ties, "{corner} {to_screen}");
            assert!(!has_ties(
                corner,
                Affine2::from_translation(NUDGE) * to_screen
            ));
        }
    }
}
