//! Baked patches, shared by every block with the same surroundings.

use rustc_hash::FxHashMap;

use super::atlas::{Atlas, Lot};
use super::patch::{Footprint, Piece};

/// The most bytes that the patches of one layer may take.
pub const MEMORY_LIMIT: usize = 256 << 20;
/// Patches that no block uses are kept for reuse until they take this much, or a quarter of all.
const IDLE_ALLOWANCE: usize = 1 << 20;

pub(super) type PatchId = u32;

pub(super) struct StoredPiece {
    pub class: u16,
    pub footprint: Footprint,
    pub lot: Lot,
}

#[derive(Default)]
struct Patch {
    pieces: Box<[StoredPiece]>,
    users: u32,
    bytes: usize,
}

#[derive(Default)]
pub(super) struct PatchCache {
    pub atlas: Atlas,
    ids: FxHashMap<Box<[u8]>, PatchId>,
    patches: Vec<Patch>,
    free_ids: Vec<PatchId>,
    key_bytes: usize,
    bytes: usize,
    idle_bytes: usize,
}

impl PatchCache {
    pub fn find(&self, key: &[u8]) -> Option<PatchId> {
        self.ids.get(key).copied()
    }

    pub fn pieces(&self, id: PatchId) -> &[StoredPiece] {
        &self.patches[id as usize].pieces
    }

    pub fn patch_count(&self) -> usize {
        self.ids.len()
    }

    /// The bytes that pages and keys take.
    pub fn memory(&self) -> usize {
        self.atlas.bytes() + self.key_bytes
    }

    pub fn insert(&mut self, key: Box<[u8]>, pieces: &[Piece]) {
        let store = |piece: &Piece| StoredPiece {
            class: piece.class,
            footprint: piece.footprint,
            lot: self.atlas.insert(piece.texture_size(), &piece.texels),
        };
        let patch = Patch {
            pieces: pieces.iter().map(store).collect(),
            users: 0,
            bytes: key.len()
                + pieces
                    .iter()
                    .map(|piece| size_of_val(&*piece.texels))
                    .sum::<usize>(),
        };
        self.key_bytes += key.len();
        self.bytes += patch.bytes;
        self.idle_bytes += patch.bytes;
        let id = self.free_ids.pop().unwrap_or_else(|| {
            self.patches.push(Patch::default());
            self.patches.len() as PatchId - 1
        });
        self.patches[id as usize] = patch;
        self.ids.insert(key, id);
    }

    pub fn retain(&mut self, id: PatchId) {
        let patch = &mut self.patches[id as usize];
        if patch.users == 0 {
            self.idle_bytes -= patch.bytes;
        }
        patch.users += 1;
    }

    pub fn release(&mut self, id: PatchId) {
        let patch = &mut self.patches[id as usize];
        patch.users -= 1;
        if patch.users == 0 {
            self.idle_bytes += patch.bytes;
        }
    }

    /// Drops the unused patches if there are too many.
    pub fn trim(&mut self) {
        if self.idle_bytes <= IDLE_ALLOWANCE.max(self.bytes / 4) {
            return;
        }
        self.ids.retain(|key, &mut id| {
            let patch = &mut self.patches[id as usize];
            if patch.users > 0 {
                return true;
            }
            for piece in std::mem::take(patch).pieces {
                self.atlas.remove(piece.lot);
            }
            self.key_bytes -= key.len();
            self.free_ids.push(id);
            false
        });
        self.bytes -= std::mem::take(&mut self.idle_bytes);
    }
}
