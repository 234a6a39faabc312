//! Finding the small holes of a shape.

use glam::IVec2;

use super::Area;

/// Which pixels of `window` lie in a hole: a set of clear pixels, joined by their sides, that has
/// fewer than `pixels` of them, is at most `span` across, and keeps off the window's border.
///
/// Two windows agree on every pixel that lies more than `span` within both.
pub fn small_holes(solid: &[bool], window: Area, pixels: usize, span: i32) -> Vec<bool> {
    let mut in_hole = vec![false; solid.len()];
    let mut met = solid.to_vec();
    let mut members = Vec::new();
    for (index, start) in window.points().enumerate() {
        if std::mem::replace(&mut met[index], true) {
            continue;
        }
        members.clear();
        members.push(start);
        let (mut next, mut bounds) = (0, Area::point(start));
        while let Some(&pixel) = members.get(next) {
            next += 1;
            bounds = bounds.union(Area::point(pixel));
            for beside in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|it| pixel + it) {
                if window.contains(beside)
                    && !std::mem::replace(&mut met[window.index(beside)], true)
                {
                    members.push(beside);
                }
            }
        }
        let is_enclosed = bounds.intersection(window.grown(-1)) == bounds;
        if is_enclosed && members.len() < pixels && bounds.size().max_element() <= span {
            (members.iter()).for_each(|&pixel| in_hole[window.index(pixel)] = true);
        }
    }
    in_hole
}

#[cfg(test)]
mod tests {
    use glam::ivec2;

    use super::*;

    #[test]
    fn a_hole_is_small_short_and_enclosed() {
        let picture = [
            "###########", //
            "#o#..#...#.",
            "##o..####o#",
            "###########",
        ]
        .concat();
        let solid: Vec<_> = picture.chars().map(|pixel| pixel == '#').collect();
        let window = Area::new(ivec2(-3, 5), ivec2(11, 4));
        let found = |pixels, span| {
            let holes = small_holes(&solid, window, pixels, span);
            holes.iter().filter(|&&hole| hole).count()
        };
        assert_eq!([found(1, 9), found(2, 9), found(4, 9)], [0, 2, 5]);
        assert_eq!([found(6, 9), found(6, 2)], [10, 2]);
    }
}
