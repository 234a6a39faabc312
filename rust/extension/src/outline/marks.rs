//! Which nodes have targets, and what those ask for. Targets write here from any thread, and frames
//! read, so a frame never has to visit a target.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use godot::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::settings::Outline;
use crate::engine::frame;

/// The marks among each node's children.
type ByParent = FxHashMap<InstanceId, SmallVec<[Arc<Mark>; 1]>>;

static BY_PARENT: Mutex<ByParent> = Mutex::new(FxHashMap::with_hasher(FxBuildHasher));
static GENERATION: AtomicU64 = AtomicU64::new(1);

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What one target asks for: `None` while it is off.
#[derive(Default)]
pub struct Mark(Mutex<Option<Arc<Outline>>>);

impl Mark {
    pub fn outline(&self) -> Option<Arc<Outline>> {
        locked(&self.0).clone()
    }

    pub fn set(&self, outline: Option<Outline>) {
        *locked(&self.0) = outline.map(Arc::new);
        note_change();
    }
}

/// Puts a mark on a node until it is dropped.
pub struct Attachment {
    parent: InstanceId,
    mark: Arc<Mark>,
    /// The node had a mark already.
    pub has_sibling: bool,
}

impl Attachment {
    pub fn new(parent: InstanceId, mark: Arc<Mark>) -> Self {
        let mut all = locked(&BY_PARENT);
        let siblings = all.entry(parent).or_default();
        siblings.push(mark.clone());
        note_change();
        Self {
            parent,
            mark,
            has_sibling: siblings.len() > 1,
        }
    }
}

impl Drop for Attachment {
    fn drop(&mut self) {
        let mut all = locked(&BY_PARENT);
        let siblings = all.entry(self.parent).or_default();
        siblings.retain(|mark| !Arc::ptr_eq(mark, &self.mark));
        if siblings.is_empty() {
            all.remove(&self.parent);
        }
        note_change();
    }
}

/// What [`nearest`] says holds for as long as this stays the same. It is never 0.
pub fn generation() -> u64 {
    GENERATION.load(Ordering::Acquire)
}

pub fn note_change() {
    GENERATION.fetch_add(1, Ordering::Release);
    frame::request();
}

/// The outline of the first target that is on, under the first node of `lineage` that has one.
pub fn nearest(lineage: &[InstanceId]) -> Option<Arc<Outline>> {
    let index = |outline: &Arc<Outline>| {
        let target = Gd::<Node>::try_from_instance_id(outline.target?).ok()?;
        Some(target.get_index_ex().include_internal(true).done())
    };
    let all = locked(&BY_PARENT);
    (lineage.iter().filter_map(|node| all.get(node))).find_map(|siblings| match &siblings[..] {
        [only] => only.outline(),
        _ => siblings
            .iter()
            .filter_map(|mark| mark.outline())
            .min_by_key(index),
    })
}
