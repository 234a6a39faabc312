//! Finds the points that lie on a line segment.
//!
//! This is the k-d tree of Bentley, "Multidimensional Binary Search Trees Used for Associative
//! Searching", 1975, kept in one slice: the middle entry of each range divides it.

use glam::Vec3;

use super::work;

/// A range of this many entries is searched one by one.
const LEAF: usize = 8;
/// The fewest entries that are worth handing to another thread.
const BULK: usize = 4096;

struct Entry {
    position: Vec3,
    point: u32,
    /// The axis along which this entry divides its range.
    axis: u8,
}

pub struct PointTree(Vec<Entry>);

impl PointTree {
    /// The positions must be finite.
    pub fn new(points: impl Iterator<Item = (u32, Vec3)>) -> Self {
        let entry = |(point, position)| Entry {
            position,
            point,
            axis: 0,
        };
        let mut entries: Vec<_> = points.map(entry).collect();
        let bounds = (entries.iter()).fold([Vec3::MAX, Vec3::MIN], |[low, high], entry| {
            [low.min(entry.position), high.max(entry.position)]
        });
        divide(&mut entries, bounds);
        Self(entries)
    }

    /// Visits each point that is within `reach` of a segment and between its ends, with how far
    /// along it is, from 0 to 1.
    pub fn on_segment(&self, [from, to]: [Vec3; 2], reach: f32, mut visit: impl FnMut(u32, f32)) {
        let span = to - from;
        let per_length = span / span.length_squared();
        let segment = Segment { from, span, reach };
        segment.search(&self.0, [0.0, 1.0], &mut |entry| {
            let offset = entry.position - from;
            let along = offset.dot(per_length);
            if along > 0.0 && along < 1.0 && offset.distance_squared(along * span) <= reach * reach
            {
                visit(entry.point, along);
            }
        });
    }
}

fn divide(entries: &mut [Entry], [low, high]: [Vec3; 2]) {
    let count = entries.len();
    if count <= LEAF {
        return;
    }
    let axis = (high - low).max_position();
    let (before, middle, after) = entries.select_nth_unstable_by(count / 2, |a, b| {
        a.position[axis].total_cmp(&b.position[axis])
    });
    middle.axis = axis as u8;
    let (mut first, mut second) = ([low, high], [low, high]);
    (first[1][axis], second[0][axis]) = (middle.position[axis], middle.position[axis]);
    if count < BULK {
        divide(before, first);
        divide(after, second);
    } else {
        work::both(|| divide(before, first), || divide(after, second));
    }
}

struct Segment {
    from: Vec3,
    span: Vec3,
    reach: f32,
}

impl Segment {
    /// Visits at least the entries that are within reach of a part of the segment.
    fn search(&self, entries: &[Entry], part: [f32; 2], visit: &mut impl FnMut(&Entry)) {
        if entries.len() <= LEAF {
            return entries.iter().for_each(visit);
        }
        let (before, rest) = entries.split_at(entries.len() / 2);
        let (middle, after) = (&rest[0], &rest[1..]);
        let axis = usize::from(middle.axis);
        let (start, step) = (self.from[axis] - middle.position[axis], self.span[axis]);
        let heights = part.map(|along| start + along * step);
        if heights[0].min(heights[1]) > self.reach {
            return self.search(after, part, visit);
        }
        if heights[0].max(heights[1]) < -self.reach {
            return self.search(before, part, visit);
        }
        visit(middle);
        for (half, sign) in [(before, 1.0), (after, -1.0)] {
            // An end that is out of this half's reach moves to where it comes within it.
            let end = |k: usize| match sign * heights[k] > self.reach {
                true => (sign * self.reach - start) / step,
                false => part[k],
            };
            self.search(half, [end(0), end(1)], visit);
        }
    }
}
