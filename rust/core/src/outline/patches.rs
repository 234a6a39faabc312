//! Parts the screen into the patches that lines are searched for in, and sizes the views for those.
//!
//! Each patch has views of its own, as large as the box around it. So lines that lie far apart take
//! a patch each, and so do the parts of one that would need a larger view than a device can make.

use glam::IVec2;

/// A corner and a size, in pixels.
pub type Rectangle = (IVec2, IVec2);

/// A patch's passes cost about as much as this many pixels of its views.
pub(super) const WORTH_A_PATCH: i64 = 512 * 256;
/// How often lines that lie apart are parted in two.
const MOST_PARTINGS: u32 = 2;

fn area((_, size): Rectangle) -> i64 {
    i64::from(size.x) * i64::from(size.y)
}

/// The smallest box that holds them all. It has no area if there are none.
pub fn bounds(rectangles: &[Rectangle]) -> Rectangle {
    let ends = rectangles.iter().map(|&(at, size)| (at, at + size));
    let (min, max) = (ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))).unwrap_or_default();
    (min, max - min)
}

/// The parts of `rectangles` that lie in `within`.
pub fn clipped(rectangles: &[Rectangle], within: Rectangle) -> Vec<Rectangle> {
    let clip = |&(at, size): &Rectangle| {
        let (min, max) = (at.max(within.0), (at + size).min(within.0 + within.1));
        max.cmpgt(min).all().then_some((min, max - min))
    };
    rectangles.iter().filter_map(clip).collect()
}

pub fn grown((at, size): Rectangle, margin: i32) -> Rectangle {
    (at - margin, size + 2 * margin)
}

/// The blocks of pixels that a rectangle touches.
pub fn in_blocks((at, size): Rectangle, block: IVec2) -> Rectangle {
    let (from, to) = (at / block, (at + size + block - 1) / block);
    (from, to - from)
}

/// Boxes that do not overlap and that hold all of `rectangles`, the largest first. Each `fits`.
pub fn split(rectangles: &[Rectangle], fits: &impl Fn(Rectangle) -> bool) -> Vec<Rectangle> {
    let mut patches = Vec::new();
    split_into(&mut patches, rectangles, MOST_PARTINGS, fits);
    patches.sort_by_key(|&patch| -area(patch));
    patches
}

fn split_into(
    patches: &mut Vec<Rectangle>,
    rectangles: &[Rectangle],
    partings: u32,
    fits: &impl Fn(Rectangle) -> bool,
) {
    let whole = bounds(rectangles);
    let halve = || {
        let axis = whole.1.max_position();
        let is_needed = whole.1[axis] > 1 && !fits(whole);
        is_needed.then_some((axis, whole.0[axis] + whole.1[axis] / 2))
    };
    match (partings > 0)
        .then(|| best_gap(rectangles))
        .flatten()
        .or_else(halve)
    {
        Some(cut) => {
            for side in sides(rectangles, cut) {
                split_into(patches, &side, partings.saturating_sub(1), fits);
            }
        }
        None => patches.extend((area(whole) > 0).then_some(whole)),
    }
}

/// The parts before and after a place on an axis.
fn sides(rectangles: &[Rectangle], (axis, place): (usize, i32)) -> [Vec<Rectangle>; 2] {
    let whole = bounds(rectangles);
    let (mut before, mut after) = (whole, whole);
    before.1[axis] = place - whole.0[axis];
    (after.0[axis], after.1[axis]) = (place, whole.1[axis] - before.1[axis]);
    [before, after].map(|side| clipped(rectangles, side))
}

/// The cut between the rectangles that saves most area, if that is worth a patch.
fn best_gap(rectangles: &[Rectangle]) -> Option<(usize, i32)> {
    let mut gaps = Vec::new();
    for axis in 0..2 {
        let span = |&(at, size): &Rectangle| (at[axis], at[axis] + size[axis]);
        let mut spans: Vec<_> = rectangles.iter().map(span).collect();
        spans.sort_unstable();
        let mut end = spans.first()?.1;
        for (from, to) in spans {
            gaps.extend((from > end).then_some((axis, from)));
            end = end.max(to);
        }
    }
    let left = |cut| -> i64 {
        sides(rectangles, cut)
            .iter()
            .map(|it| area(bounds(it)))
            .sum()
    };
    let (least, cut) = gaps.into_iter().map(|cut| (left(cut), cut)).min()?;
    (area(bounds(rectangles)) - least > WORTH_A_PATCH).then_some(cut)
}

/// The columns and rows in which `count` cells waste least of a view no larger than `limit`.
pub fn grid(count: i32, cell: IVec2, limit: i32) -> Option<IVec2> {
    let grids = (1..=count.max(1)).map(|x| IVec2::new(x, (count.max(1) + x - 1) / x));
    let fitting = grids.filter(|grid| (*grid * cell).max_element() <= limit);
    fitting.min_by_key(|grid| grid.element_product())
}

/// Whole columns of a picture that hold `need`: `width` of them, or all if that would spare little.
pub fn strip(need: Rectangle, width: i32, picture: IVec2) -> Rectangle {
    let size = picture.with_x(width);
    match area((IVec2::ZERO, picture)) - area((IVec2::ZERO, size)) > WORTH_A_PATCH {
        true => (IVec2::new(need.0.x.min(picture.x - width), 0), size),
        false => (IVec2::ZERO, picture),
    }
}

/// The size of a view whose contents change size. It grows in large steps and shrinks late, so that a
/// moving target does not have it made anew in every frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Room {
    size: IVec2,
    /// The most that was needed since `reviewed`.
    peak: IVec2,
    reviewed: u64,
}

impl Room {
    /// How many milliseconds memory is kept after its last use. It may be kept twice as long.
    pub const PATIENCE: u64 = 4000;
    /// Compatibility gives a smaller view no back buffer, and Mesa compiles shaders apart for sizes
    /// that are powers of two.
    const GRAIN: i32 = 48;

    /// A size that holds `need` at the time `now`. It grows no further than `most`.
    pub fn fit(&mut self, need: IVec2, most: IVec2, now: u64) -> IVec2 {
        let padded = |need: IVec2| {
            let roomy = (need + need / 4 + Self::GRAIN - 1) / Self::GRAIN * Self::GRAIN;
            roomy.min(most).max(need).max(IVec2::splat(Self::GRAIN))
        };
        let waited = now.saturating_sub(self.reviewed);
        self.peak = if waited > 2 * Self::PATIENCE {
            need
        } else {
            self.peak.max(need)
        };
        if waited > Self::PATIENCE {
            let enough = padded(self.peak);
            if 3 * area((IVec2::ZERO, enough)) < 2 * area((IVec2::ZERO, self.size)) {
                self.size = enough;
            }
            (self.peak, self.reviewed) = (need, now);
        }
        if need.cmpgt(self.size).any() {
            self.size = self.size.max(padded(need));
        }
        self.size
    }
}

#[cfg(test)]
mod tests {
    use glam::ivec2;

    use super::*;

    const SCREEN: IVec2 = ivec2(3840, 2160);

    fn square(x: i32, y: i32) -> Rectangle {
        (ivec2(x, y), IVec2::splat(100))
    }

    #[test]
    fn lines_take_a_patch_each_only_where_they_lie_far_apart() {
        let near = [square(0, 0), square(200, 50)];
        assert_eq!(split(&near, &|_| true), [bounds(&near)]);
        let far = [square(0, 0), square(1800, 0), square(900, 900)];
        assert_eq!(split(&far, &|_| true).len(), 3);
        assert_eq!(split(&[], &|_| true), []);
    }

    #[test]
    fn patches_fit_a_small_device_and_hold_each_pixel_once() {
        let rectangles = [
            (IVec2::ZERO, ivec2(3840, 1500)),
            (ivec2(700, 1500), ivec2(901, 660)),
        ];
        for searches in 1..=5 {
            let fits = |patch| grid(searches, grown(patch, 120).1.min(SCREEN), 4096).is_some();
            let patches = split(&rectangles, &fits);
            assert!(patches.iter().all(|&patch| fits(patch)));
            assert_eq!(patches.len() == 1, searches == 1);
            let total = |all: &[Rectangle]| all.iter().copied().map(area).sum::<i64>();
            let held = patches.iter().map(|&it| total(&clipped(&rectangles, it)));
            assert_eq!(held.sum::<i64>(), total(&rectangles));
            let overlaps = |&patch| clipped(&patches, patch).len() > 1;
            assert!(!patches.iter().any(overlaps));
        }
    }

    #[test]
    fn a_strip_holds_what_is_needed_and_stays_in_the_picture() {
        for (left, start) in [(0, 0), (1000, 1000), (3740, 3600)] {
            let columns = (ivec2(start, 0), ivec2(240, 2160));
            assert_eq!(strip(square(left, 500), 240, SCREEN), columns);
        }
        for (width, picture) in [(3800, SCREEN), (4000, SCREEN), (144, ivec2(320, 180))] {
            assert_eq!(strip(square(9, 9), width, picture), (IVec2::ZERO, picture));
        }
    }

    #[test]
    fn a_room_grows_seldom_and_shrinks_once_it_has_long_been_too_large() {
        let (mut room, mut sizes) = (Room::default(), Vec::new());
        for frame in 0..1000 {
            let need = IVec2::splat(50 + 2 * frame + frame % 7);
            let size = room.fit(need, SCREEN, 16 * frame as u64);
            assert!(size.cmpge(need).all() && size.cmple(SCREEN).all());
            sizes.push(size);
        }
        sizes.dedup();
        assert!(sizes.len() < 16, "{sizes:?}");
        let mut small = |now| room.fit(IVec2::splat(60), SCREEN, now);
        assert_eq!(Some(&small(16_000)), sizes.last());
        let later = (16_000..=16_100 + 2 * Room::PATIENCE)
            .step_by(16)
            .map(small);
        assert_eq!(later.last(), Some(IVec2::splat(96)));
    }
}
