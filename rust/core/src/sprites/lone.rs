//! Which lines are thin and plain enough for a sprite's own shader to search for.

use glam::IVec2;

use crate::raster::{Area, squared_length};
use crate::style::{Features, Style, Unit};

/// The searches that lone.gdshaderinc is compiled for. They are few, so that a tweened width
/// compiles little.
const LIMITS: [(i32, Features); 4] = [
    (1, Features::empty()),
    (2, Features::WITHIN_2),
    (4, Features::WITHIN_4),
    (9, Features::WITHIN_9),
];

/// Names the squared distance within which the shader must look at texels, if it can draw this style.
pub fn search_limit(style: &Style) -> Option<Features> {
    let has_layers = style.is_layered() || style.has_pattern() || style.has_shadow();
    let is_plain = !(style.smooth || style.adds || style.has_effects() || has_layers);
    let is_unbounded = style.min_width == 0.0 && style.max_width >= 16.0 * style.width;
    if !(is_plain && is_unbounded && style.unit == Unit::Pixels) {
        return None;
    }
    let reach = style.placement.reach(style.width, false);
    let reach = reach.inside.max(reach.outside);
    let offsets = Area::new(IVec2::ZERO, IVec2::splat(5)).points();
    let inked = offsets.filter(|&it| squared_length(it, style.corners) as f32 <= reach * reach);
    let farthest = inked.map(IVec2::length_squared).max()?;
    let (_, features) = LIMITS.into_iter().find(|&(limit, _)| limit >= farthest)?;
    Some(features)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::style::Corners;

    #[test]
    fn the_search_takes_in_the_corners_of_the_line() {
        let limit = |width, corners| {
            let features = search_limit(&Style {
                width,
                corners,
                ..Style::default()
            })?;
            Some(LIMITS.iter().find(|it| it.1 == features)?.0)
        };
        let widths = [0.0, 1.0, 2.0, 3.0, 4.0];
        assert_eq!(
            widths.map(|width| limit(width, Corners::Round)),
            [Some(1), Some(1), Some(4), Some(9), None]
        );
        assert_eq!(
            widths.map(|width| limit(width, Corners::Square)),
            [Some(1), Some(2), Some(9), None, None]
        );
    }
}
