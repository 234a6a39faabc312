//! Numbers for the silhouettes on screen.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// What the ID view holds at a pixel: 14 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct OutlineId(pub u16);

impl OutlineId {
    /// Hides outlines and has none, like the background.
    pub const OCCLUDER: Self = Self(0);
    /// Is not drawn at all.
    pub const SKIP: Self = Self(16_383);
    /// Text, which no line is drawn over.
    pub const TEXT: Self = Self(16_384);
    /// How many silhouettes can be on screen at once.
    pub const LIMIT: usize = 16_382;
}

/// Gives each key an id that it keeps for as long as every frame asks for it. Ids break ties in
/// depth, so lines between coplanar shapes would flicker if they changed.
#[derive(Debug)]
pub struct IdPool<K> {
    taken: FxHashMap<K, (OutlineId, bool)>,
    free: Vec<OutlineId>,
}

impl<K> Default for IdPool<K> {
    fn default() -> Self {
        Self {
            taken: FxHashMap::default(),
            free: Vec::new(),
        }
    }
}

impl<K: Hash + Eq> IdPool<K> {
    /// The key's id, or `None` when all are taken.
    pub fn id(&mut self, key: K) -> Option<OutlineId> {
        if let Some((id, used)) = self.taken.get_mut(&key) {
            *used = true;
            return Some(*id);
        }
        if self.taken.len() == OutlineId::LIMIT {
            return None;
        }
        let next = OutlineId(self.taken.len() as u16 + 1);
        let id = self.free.pop().unwrap_or(next);
        self.taken.insert(key, (id, true));
        Some(id)
    }

    /// Frees the ids that this frame did not ask for, and says whether there were any.
    pub fn end_frame(&mut self) -> bool {
        let before = self.taken.len();
        self.taken.retain(|_, (id, used)| {
            if !*used {
                self.free.push(*id);
            }
            std::mem::take(used)
        });
        self.taken.len() < before
    }
}
