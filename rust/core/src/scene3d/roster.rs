//! What is known of the things that a frame lists, in the order of their keys.

use std::hash::Hash;

use super::cache::FrameCache;

/// A [`FrameCache`] for thousands of keys that change little between frames. Its values lie side by
/// side, where a map would miss the processor's cache for each.
#[derive(Debug)]
pub struct Roster<K, V> {
    listed: Vec<(K, V)>,
    absent: FrameCache<K, V>,
}

impl<K, V> Default for Roster<K, V> {
    fn default() -> Self {
        Self {
            listed: Vec::new(),
            absent: FrameCache::default(),
        }
    }
}

impl<K: Copy + Hash + Ord, V> Roster<K, V> {
    /// Makes these the keys of this frame, and returns each once with its value.
    pub fn list(&mut self, mut keys: Vec<K>, mut make: impl FnMut(K) -> V) -> &mut [(K, V)] {
        keys.sort_unstable();
        keys.dedup();
        if !keys.iter().eq(self.listed.iter().map(|(key, _)| key)) {
            let room = Vec::with_capacity(keys.len());
            let mut old = (std::mem::replace(&mut self.listed, room).into_iter()).peekable();
            for key in keys {
                while let Some((gone, value)) = old.next_if(|(other, _)| *other < key) {
                    self.absent.keep(gone, || value);
                }
                let kept = old.next_if(|(other, _)| *other == key);
                self.listed.push(kept.unwrap_or_else(|| {
                    (key, self.absent.remove(&key).unwrap_or_else(|| make(key)))
                }));
            }
            for (gone, value) in old {
                self.absent.keep(gone, || value);
            }
        }
        &mut self.listed
    }

    /// The values of those of `keys` that this frame has listed, each once.
    pub fn pick(&mut self, mut keys: Vec<K>) -> impl Iterator<Item = &mut V> {
        keys.sort_unstable();
        let mut rest = &mut self.listed[..];
        keys.into_iter().filter_map(move |key| {
            let index = rest.binary_search_by_key(&key, |(key, _)| *key).ok()?;
            let passed = rest.split_off_mut(..=index)?;
            Some(&mut passed[index].1)
        })
    }

    pub fn remove(&mut self, mut keys: Vec<K>) {
        if !keys.is_empty() {
            keys.sort_unstable();
            (self.listed).retain(|(key, _)| keys.binary_search(key).is_err());
            keys.iter().for_each(|key| drop(self.absent.remove(key)));
        }
    }

    /// Drops the values that left the list more than `grace` frames ago.
    pub fn end_frame(&mut self, grace: u64) {
        self.absent.end_frame(grace);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each value is the number of the frame that made it.
    fn frame(roster: &mut Roster<u8, u32>, number: u32, keys: &[u8]) -> Vec<(u8, u32)> {
        let listed = roster.list(keys.to_vec(), |_| number).to_vec();
        roster.end_frame(1);
        listed
    }

    #[test]
    fn values_last_while_they_are_listed_and_for_the_grace() {
        let roster = &mut Roster::default();
        assert_eq!(frame(roster, 0, &[9, 1, 5, 1]), [(1, 0), (5, 0), (9, 0)]);
        assert_eq!(frame(roster, 1, &[7, 5, 3]), [(3, 1), (5, 0), (7, 1)]);
        assert_eq!(frame(roster, 2, &[5, 1]), [(1, 0), (5, 0)]);
        roster.remove(vec![7, 1]);
        assert_eq!(frame(roster, 3, &[7, 1, 3]), [(1, 3), (3, 1), (7, 3)]);
        assert_eq!(frame(roster, 4, &[9, 5]), [(5, 0), (9, 4)]);
    }

    #[test]
    fn only_listed_values_are_picked_and_each_once() {
        let mut roster = Roster::default();
        roster.list(vec![1, 2, 3, 4], |key| key * 10);
        roster.list(vec![1, 3, 4], |_| 0);
        let picked: Vec<_> = roster.pick(vec![4, 2, 1, 4, 8]).map(|it| *it).collect();
        assert_eq!(picked, [10, 40]);
    }
}
