//! Finds the boxes that overlap another.
//!
//! This is a bounding volume hierarchy, split at the median as in Kay and Kajiya, "Ray Tracing
//! Complex Scenes", 1986. Node `n` has the children `2n + 1` and `2n + 2`.

use std::ops::ControlFlow;

use glam::{Affine3A, Vec3};

use super::work;

/// A node with this many entries has no children.
const LEAF: usize = 4;
/// The fewest entries that are worth handing to another thread.
const BULK: usize = 4096;
/// The label of a node whose entries have several.
const MIXED: u32 = u32::MAX;

/// A box that is aligned with the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self {
        min: Vec3::MAX,
        max: Vec3::MIN,
    };

    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let point = |at| Self { min: at, max: at };
        points.into_iter().map(point).fold(Self::EMPTY, Self::with)
    }

    pub fn with(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    pub fn grown(self, margin: f32) -> Self {
        Self {
            min: self.min - margin,
            max: self.max + margin,
        }
    }

    pub fn centre(self) -> Vec3 {
        0.5 * (self.min + self.max)
    }

    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    pub fn overlaps(self, other: Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// The box around this one after a transform.
    pub fn placed(self, place: &Affine3A) -> Self {
        let centre = place.transform_point3(self.centre());
        let half = place.matrix3.abs() * (0.5 * self.size());
        Self {
            min: centre - half,
            max: centre + half,
        }
    }
}

/// A box in a [`BoxTree`].
#[derive(Clone, Copy)]
pub struct Entry {
    pub bounds: Bounds,
    pub number: u32,
    /// A search can skip all entries with one label at little cost.
    pub label: u32,
}

pub struct BoxTree {
    entries: Vec<Entry>,
    nodes: Vec<(Bounds, u32)>,
}

impl BoxTree {
    /// The boxes must be finite.
    pub fn new(mut entries: Vec<Entry>) -> Self {
        let centres = Bounds::around(entries.iter().map(|entry| entry.bounds.centre()));
        divide(&mut entries, centres);
        let leaves = entries.len().div_ceil(LEAF).next_power_of_two();
        let mut nodes = vec![(Bounds::EMPTY, MIXED); 2 * leaves];
        measure(&entries, 0, &mut nodes);
        Self { entries, nodes }
    }

    /// Visits the entries whose boxes are `wanted`, but for those labelled `skipped`. `wanted` must
    /// also hold for any box around one that it holds for.
    pub fn search(
        &self,
        skipped: Option<u32>,
        wanted: &impl Fn(Bounds) -> bool,
        visit: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let wanted = |bounds, label| Some(label) != skipped && wanted(bounds);
        match self.entries.is_empty() {
            true => ControlFlow::Continue(()),
            false => self.descend(&self.entries, 0, &wanted, visit),
        }
    }

    fn descend(
        &self,
        entries: &[Entry],
        node: usize,
        wanted: &impl Fn(Bounds, u32) -> bool,
        visit: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (bounds, label) = self.nodes[node];
        if !wanted(bounds, label) {
            return ControlFlow::Continue(());
        }
        if entries.len() <= LEAF {
            let mut found = entries.iter().filter(|it| wanted(it.bounds, it.label));
            return found.try_for_each(|entry| visit(entry.number));
        }
        let (low, high) = entries.split_at(entries.len() / 2);
        self.descend(low, 2 * node + 1, wanted, visit)?;
        self.descend(high, 2 * node + 2, wanted, visit)
    }
}

fn divide(entries: &mut [Entry], centres: Bounds) {
    let count = entries.len();
    if count <= LEAF {
        return;
    }
    let axis = centres.size().max_position();
    let key = |entry: &Entry| 0.5 * (entry.bounds.min[axis] + entry.bounds.max[axis]);
    let (_, middle, _) =
        entries.select_nth_unstable_by(count / 2, |a, b| key(a).total_cmp(&key(b)));
    let (mut first, mut second) = (centres, centres);
    (first.max[axis], second.min[axis]) = (key(middle), key(middle));
    let (low, high) = entries.split_at_mut(count / 2);
    if count < BULK {
        divide(low, first);
        divide(high, second);
    } else {
        work::both(|| divide(low, first), || divide(high, second));
    }
}

fn measure(entries: &[Entry], node: usize, nodes: &mut [(Bounds, u32)]) -> (Bounds, u32) {
    let join = |(a, first): (Bounds, u32), (b, second)| {
        (a.with(b), if first == second { first } else { MIXED })
    };
    nodes[node] = if entries.len() <= LEAF {
        let each = entries.iter().map(|entry| (entry.bounds, entry.label));
        each.reduce(join).unwrap_or(nodes[node])
    } else {
        let (low, high) = entries.split_at(entries.len() / 2);
        join(
            measure(low, 2 * node + 1, nodes),
            measure(high, 2 * node + 2, nodes),
        )
    };
    nodes[node]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn any_box() -> impl Strategy<Value = Bounds> {
        let point = || [0.0..9f32, 0.0..9f32, 0.0..9f32].prop_map(Vec3::from_array);
        (point(), point()).prop_map(|(at, size)| Bounds::around([at, at + size / 3.0]))
    }

    proptest! {
        #[test]
        fn a_search_finds_what_trying_every_box_does(
            boxes in prop::collection::vec((any_box(), 0..3u32), 0..200),
            asked in any_box(),
        ) {
            let entry = |(number, &(bounds, label))| Entry { bounds, number, label };
            let entries: Vec<_> = (0..).zip(&boxes).map(entry).collect();
            let mut found = Vec::new();
            _ = BoxTree::new(entries.clone()).search(Some(1), &|it| it.overlaps(asked), &mut |number| {
                found.push(number);
                ControlFlow::Continue(())
            });
            found.sort_unstable();
            let wanted = entries.iter().filter(|it| it.label != 1 && it.bounds.overlaps(asked));
            prop_assert_eq!(found, wanted.map(|it| it.number).collect::<Vec<_>>());
        }
    }
}
