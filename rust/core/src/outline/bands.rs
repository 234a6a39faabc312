//! Runs a large search for plain lines in two bands, which take turns in one smaller view.
//!
//! A search works with a texel for each pixel, but its result takes only half of one. So the first band
//! fills the view and leaves its result in the top half, and the second works in the bottom half.

use std::ops::Range;

use glam::IVec2;

use super::patches::WORTH_A_PATCH;

/// Some rows of a patch.
#[derive(Clone, Debug, PartialEq)]
pub struct Band {
    /// The rows that it gives the result for. Those of rows 2n and 2n + 1 go to row n of the view.
    pub kept: Range<i32>,
    /// The rows that it searches for that.
    pub searched: Range<i32>,
    /// How much lower they lie in the view meanwhile.
    pub shift: i32,
}

impl Band {
    pub fn whole(height: i32) -> Self {
        Self {
            kept: 0..height,
            searched: 0..height,
            shift: 0,
        }
    }
}

/// The bands for a search that carries edges `carry` rows. Two, if that saves enough of the view.
pub fn bands(size: IVec2, carry: i32) -> Vec<Band> {
    let cut = size.y / 3 * 2;
    let two = vec![
        Band {
            kept: 0..cut,
            searched: 0..cut + carry,
            shift: 0,
        },
        Band {
            kept: cut..size.y,
            searched: cut - carry..size.y,
            shift: carry - cut / 2,
        },
    ];
    match i64::from(size.x) * i64::from(size.y - height(&two)) > WORTH_A_PATCH {
        true => two,
        false => vec![Band::whole(size.y)],
    }
}

/// How many rows of the view they take.
pub fn height(bands: &[Band]) -> i32 {
    let ends = bands.iter().map(|band| band.searched.end + band.shift);
    ends.fold(0, i32::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_band_works_over_the_result_of_another() {
        for (rows, carry) in (1..1200).flat_map(|rows| [(rows, 4), (rows, 79)]) {
            let mut done = 0;
            for band in bands(IVec2::new(1920, rows), carry) {
                assert!(band.kept.start == done && done % 2 == 0);
                assert!(band.searched.start + band.shift >= done / 2);
                assert_eq!(band.searched.start, (done - carry).max(0));
                done = band.kept.end;
                assert_eq!(band.searched.end, (done + carry).min(rows));
            }
            assert_eq!(done, rows);
        }
    }

    #[test]
    fn only_a_large_search_takes_two() {
        assert_eq!(bands(IVec2::splat(300), 8), [Band::whole(300)]);
        assert_eq!(height(&bands(IVec2::new(1920, 1080), 8)), 728);
    }
}
