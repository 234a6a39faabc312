//! A map that forgets what recent frames have not asked for.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Lets a frame be described from scratch while its GPU objects are kept between frames.
#[derive(Debug)]
pub struct FrameCache<K, V> {
    entries: FxHashMap<K, (u64, V)>,
    frame: u64,
}

impl<K, V> Default for FrameCache<K, V> {
    fn default() -> Self {
        Self {
            entries: FxHashMap::default(),
            frame: 0,
        }
    }
}

impl<K: Hash + Eq, V> FrameCache<K, V> {
    /// The value for `key`, made if it is missing.
    pub fn keep(&mut self, key: K, make: impl FnOnce() -> V) -> &mut V {
        let frame = self.frame;
        let entry = self.entries.entry(key).or_insert_with(|| (frame, make()));
        entry.0 = frame;
        &mut entry.1
    }

    /// The value for `key`, made from its last value by `update` on the first call of each frame.
    pub fn refresh(&mut self, key: K, update: impl FnOnce(Option<&V>) -> V) -> &V {
        use std::collections::hash_map::Entry;
        match self.entries.entry(key) {
            Entry::Occupied(entry) => {
                let entry = entry.into_mut();
                if entry.0 != self.frame {
                    *entry = (self.frame, update(Some(&entry.1)));
                }
                &entry.1
            }
            Entry::Vacant(entry) => &entry.insert((self.frame, update(None))).1,
        }
    }

    /// The value for `key`, if this frame has asked for it.
    pub fn of_this_frame(&self, key: &K) -> Option<&V> {
        let (used, value) = self.entries.get(key)?;
        (*used == self.frame).then_some(value)
    }

    pub fn values(&self) -> impl Iterator<Item = &V> {
        self.entries.values().map(|(_, value)| value)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.entries.values_mut().map(|(_, value)| value)
    }

    pub fn remove(&mut self, key: &K) -> Option<V> {
        self.entries.remove(key).map(|(_, value)| value)
    }

    /// Drops the values that neither this frame nor the `grace` frames before it asked for. A long
    /// grace may last an eighth longer, which spares most frames a look at every value.
    pub fn end_frame(&mut self, grace: u64) {
        let frame = self.frame;
        if frame.is_multiple_of(grace / 8 + 1) {
            self.entries.retain(|_, (used, _)| frame - *used <= grace);
        }
        self.frame += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_outlive_their_last_use_by_the_grace() {
        let mut cache = FrameCache::default();
        cache.keep("a", || 1);
        cache.end_frame(1);
        cache.end_frame(1);
        assert_eq!(*cache.keep("a", || 2), 1);
        for _ in 0..3 {
            cache.end_frame(1);
        }
        assert_eq!(*cache.keep("a", || 3), 3);
    }

    #[test]
    fn a_value_is_refreshed_once_a_frame() {
        let mut cache = FrameCache::default();
        let count = |last: Option<&i32>| last.map_or(1, |last| last + 1);
        cache.refresh("a", count);
        assert_eq!(*cache.refresh("a", count), 1);
        cache.end_frame(0);
        assert_eq!(*cache.refresh("a", count), 2);
    }
}
