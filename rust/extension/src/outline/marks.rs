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

/// What one target asks for.
#[derive(Default)]
pub struct Mark(Mutex<Option<Arc<Outline>>>);

impl Mark {
    /// `None` while it is off, or is not for this view.
    pub fn outline(&self, view_mask: u32) -> Option<Arc<Outline>> {
        let is_on = |it: &&Arc<Outline>| it.is_enabled && it.view_mask & view_mask != 0;
        locked(&self.0).as_ref().filter(is_on).cloned()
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

/// What the targets in the tree ask for, on or off.
pub fn all() -> Vec<Arc<Outline>> {
    let all = locked(&BY_PARENT);
    all.values()
        .flatten()
        .filter_map(|mark| locked(&mark.0).clone())
        .collect()
}

/// The targets that decide a node's line.
#[derive(Clone)]
pub struct Claim {
    pub outline: Arc<Outline>,
    /// The next on the same parent, while the first lets it show.
    pub under: Option<Arc<Outline>>,
    /// The child of that parent which the node is under, or else the parent.
    pub child: i64,
}

impl Claim {
    pub fn of(outline: Arc<Outline>) -> Self {
        Self {
            outline,
            under: None,
            child: 0,
        }
    }
}

/// That of the first node of `lineage` with a target that is on, and does not exclude it.
pub fn nearest(lineage: &[InstanceId], view_mask: u32) -> Option<Claim> {
    let node_of = |outline: &Outline| Gd::<Node>::try_from_instance_id(outline.target?).ok();
    let excludes = |outline: &Outline| {
        let mut nodes =
            (outline.excluded.iter()).filter_map(|path| node_of(outline)?.get_node_or_null(path));
        nodes.any(|node| lineage.contains(&node.instance_id()))
    };
    let all = locked(&BY_PARENT);
    lineage.iter().enumerate().find_map(|(level, node)| {
        let on = all
            .get(node)?
            .iter()
            .filter_map(|mark| mark.outline(view_mask));
        let mut on: SmallVec<[_; 2]> = on.filter(|outline| !excludes(outline)).collect();
        on.sort_by_key(|outline| {
            let index = node_of(outline).map(|it| it.get_index_ex().include_internal(true).done());
            let pen = &outline.ink.pen;
            (pen.opacity == 0.0, std::cmp::Reverse(pen.priority), index)
        });
        let mut on = on.into_iter();
        let outline = on.next()?;
        Some(Claim {
            under: on.next().filter(|_| outline.ink.pen.opacity < 1.0),
            outline,
            child: lineage[level.saturating_sub(1)].to_i64(),
        })
    })
}
