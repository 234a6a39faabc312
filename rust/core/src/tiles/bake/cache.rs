//! Baked patches, shared by every block with the same surroundings.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::patch::{Footprint, Piece};
use crate::raster::{Atlas, Page, Placed};

/// The most bytes that the patches of one layer may take.
pub const MEMORY_LIMIT: usize = 256 << 20;
/// Patches that no block uses are kept for reuse until they take this much.
const IDLE_ALLOWANCE: usize = 1 << 20;

pub(crate) type PatchId = u32;

/// Names a page of patches. It has the same size whenever it exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PageId {
    shaded: bool,
    index: u16,
}

/// The textures that quads are cut from. A page begins with the planes that the shader reads, of
/// two bytes a texel. For tiles with normal maps, two more have their normals and their specular.
pub struct Pages {
    /// Without those two, and with them.
    atlases: [Atlas; 2],
    own_planes: usize,
}

impl Pages {
    fn new(own_planes: usize) -> Self {
        let own = vec![2; own_planes];
        Self {
            atlases: [Atlas::new(&own), Atlas::new(&[&own[..], &[2, 4]].concat())],
            own_planes,
        }
    }

    /// How many planes the shader reads.
    pub fn own_planes(&self) -> usize {
        self.own_planes
    }

    /// `None` if the page has been dropped.
    pub fn get(&self, id: PageId) -> Option<&Page> {
        self.atlases[usize::from(id.shaded)].page(id.index)
    }

    /// The pages that were written to or dropped since the last call.
    pub(crate) fn take_changed(&mut self) -> Vec<PageId> {
        let changed = |shaded| {
            let indices = self.atlases[usize::from(shaded)].take_changed();
            indices
                .into_iter()
                .map(move |index| PageId { shaded, index })
        };
        [false, true].into_iter().flat_map(changed).collect()
    }
}

pub(crate) struct StoredPiece {
    pub class: u16,
    pub footprint: Footprint,
    pub placed: Placed,
    shaded: bool,
}

impl StoredPiece {
    pub fn page(&self) -> PageId {
        PageId {
            shaded: self.shaded,
            index: self.placed.page,
        }
    }
}

#[derive(Default)]
struct Patch {
    key: Arc<[u8]>,
    pieces: Box<[StoredPiece]>,
    users: u32,
    bytes: usize,
    is_queued: bool,
}

impl Patch {
    /// The bytes that it takes beside its texels.
    fn overhead(&self) -> usize {
        self.key.len() + size_of_val(&*self.pieces) + 2 * size_of::<Self>()
    }
}

pub(crate) struct PatchCache {
    pub pages: Pages,
    ids: FxHashMap<Arc<[u8]>, PatchId>,
    patches: Vec<Patch>,
    free_ids: Vec<PatchId>,
    /// Every unused patch, the longest unused first, and some that are in use again.
    idle: VecDeque<PatchId>,
    overhead: usize,
    bytes: usize,
    idle_bytes: usize,
}

impl PatchCache {
    pub fn new(own_planes: usize) -> Self {
        Self {
            pages: Pages::new(own_planes),
            ids: FxHashMap::default(),
            patches: Vec::new(),
            free_ids: Vec::new(),
            idle: VecDeque::new(),
            overhead: 0,
            bytes: 0,
            idle_bytes: 0,
        }
    }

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
        self.pages.atlases.iter().map(Atlas::bytes).sum::<usize>() + self.overhead
    }

    /// Whether it takes over `limit`, unless most of that is gaps which new patches can fill.
    pub fn exceeds(&self, limit: usize) -> bool {
        self.memory() > limit && self.bytes > limit / 4
    }

    pub fn insert(&mut self, key: Arc<[u8]>, pieces: &[Piece]) {
        let store = |piece: &Piece| {
            let shaded = piece.planes.len() > self.pages.own_planes;
            StoredPiece {
                class: piece.class,
                footprint: piece.footprint,
                placed: self.pages.atlases[usize::from(shaded)].insert(piece.size, &piece.planes),
                shaded,
            }
        };
        let mut patch = Patch {
            key: Arc::clone(&key),
            pieces: pieces.iter().map(store).collect(),
            is_queued: true,
            ..Patch::default()
        };
        let planes = pieces.iter().flat_map(|piece| &piece.planes);
        patch.bytes = patch.overhead() + planes.map(Vec::len).sum::<usize>();
        self.overhead += patch.overhead();
        self.bytes += patch.bytes;
        self.idle_bytes += patch.bytes;
        let id = self.free_ids.pop().unwrap_or_else(|| {
            self.patches.push(Patch::default());
            self.patches.len() as PatchId - 1
        });
        self.patches[id as usize] = patch;
        self.ids.insert(key, id);
        self.idle.push_back(id);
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
            if !std::mem::replace(&mut patch.is_queued, true) {
                self.idle.push_back(id);
            }
        }
    }

    /// Drops the patches that have been unused longest, if there are too many. Their ids may be
    /// given to others.
    pub fn trim(&mut self) {
        while self.idle_bytes > IDLE_ALLOWANCE
            && let Some(id) = self.idle.pop_front()
        {
            let patch = &mut self.patches[id as usize];
            patch.is_queued = false;
            if patch.users > 0 {
                continue;
            }
            let patch = std::mem::take(patch);
            for piece in &patch.pieces {
                self.pages.atlases[usize::from(piece.shaded)].remove(piece.placed);
            }
            self.ids.remove(&patch.key);
            self.free_ids.push(id);
            self.overhead -= patch.overhead();
            self.bytes -= patch.bytes;
            self.idle_bytes -= patch.bytes;
        }
    }
}
