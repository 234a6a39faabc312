//! Finds the figures that draw more than their nodes tell. Godot counts only all that a view draws, so a
//! batch of figures is counted at once, and a batch whose count is off is halved.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashSet;

/// A new batch begins at most once in this many frames.
const PAUSE: u32 = 8;
const LARGEST_BATCH: usize = 128;

/// Figures that are counted together, each with the count that it should have.
pub type Batch<Id> = Vec<(Id, i32)>;

/// The figures that wait to be counted. Only those of one `Group` can be counted together.
pub struct Roll<Id, Group> {
    new: VecDeque<(Id, Group)>,
    listed: FxHashSet<Id>,
    halves: Vec<(Group, Vec<Id>)>,
    pause: u32,
}

impl<Id, Group> Default for Roll<Id, Group> {
    fn default() -> Self {
        Self {
            new: VecDeque::new(),
            listed: FxHashSet::default(),
            halves: Vec::new(),
            pause: 0,
        }
    }
}

impl<Id: Copy + Eq + Hash, Group: Copy + Eq> Roll<Id, Group> {
    pub fn add(&mut self, id: Id, group: Group) {
        if self.listed.insert(id) {
            self.new.push_back((id, group));
        }
    }

    /// Those to count in this frame. Call it once in each.
    pub fn take(&mut self) -> Option<(Group, Vec<Id>)> {
        self.pause = self.pause.saturating_sub(1);
        if let Some(half) = self.halves.pop() {
            return Some(half);
        }
        let group = self.new.front().filter(|_| self.pause == 0)?.1;
        let mut ids = Vec::new();
        self.new.retain(|&(id, own)| {
            let is_taken = own == group && ids.len() < LARGEST_BATCH;
            ids.extend(is_taken.then_some(id));
            !is_taken
        });
        ids.iter().for_each(|id| _ = self.listed.remove(id));
        self.pause = PAUSE;
        Some((group, ids))
    }

    /// Returns those of which it is now known whether they draw more than they should.
    pub fn answer(&mut self, group: Group, batch: &Batch<Id>, count: i32) -> Vec<(Id, bool)> {
        let excess = count - batch.iter().map(|it| it.1).sum::<i32>();
        let ids: Vec<_> = batch.iter().map(|it| it.0).collect();
        if excess == 0 || ids.len() <= 1 {
            return ids.into_iter().map(|id| (id, excess > 0)).collect();
        }
        let halves = ids.chunks(ids.len().div_ceil(2));
        self.halves.extend(halves.map(|it| (group, it.to_vec())));
        Vec::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strays_are_found_in_every_group_and_groups_are_never_mixed() {
        let (mut roll, mut found) = (Roll::default(), Vec::new());
        (0..200).chain(0..9).for_each(|id| roll.add(id, id % 2));
        let drawn = |id: &i32| 2 + i32::from([41, 43, 150].contains(id));
        for _ in 0..48 {
            if let Some((group, ids)) = roll.take() {
                assert!(ids.iter().all(|id| id % 2 == group));
                let batch = ids.iter().map(|&id| (id, 2)).collect();
                found.extend(roll.answer(group, &batch, ids.iter().map(drawn).sum()));
            }
        }
        found.sort_unstable();
        assert_eq!(
            found,
            Vec::from_iter((0..200).map(|id| (id, drawn(&id) > 2)))
        );
    }
}
