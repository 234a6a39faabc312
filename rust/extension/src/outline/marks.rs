//! Which nodes have targets, and what those ask for. Targets write here from any thread, and frames
//! read, so a frame never has to visit a target.

use std::hash::BuildHasher;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use godot::prelude::*;
use keyline_core::style::{Rgba, over};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::settings::{Outline, Silhouettes};
use crate::engine::frame;

/// The marks among each node's children.
type ByParent = FxHashMap<InstanceId, SmallVec<[Arc<Mark>; 1]>>;

static BY_PARENT: Mutex<ByParent> = Mutex::new(FxHashMap::with_hasher(FxBuildHasher));
static CHANGES: AtomicU64 = AtomicU64::new(1);
static GAINS: AtomicU64 = AtomicU64::new(1);
/// Whether any target has ever left nodes out.
static EXCLUDES: AtomicBool = AtomicBool::new(false);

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
        if outline.as_ref().is_some_and(|it| !it.excluded.is_empty()) {
            EXCLUDES.store(true, Ordering::Release);
        }
        let new = outline.map(Arc::new);
        let old = std::mem::replace(&mut *locked(&self.0), new.clone());
        let claims_no_more = old.zip(new).is_some_and(|(old, new)| {
            old.is_enabled && old.view_mask == new.view_mask && old.excluded.is_empty()
        });
        match claims_no_more {
            true => note_change(),
            false => note_gain(),
        }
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
        note_gain();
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

/// Counts of changes to the marks. The default is older than any other.
#[derive(Clone, Copy, Default)]
pub struct Generation {
    changes: u64,
    /// The changes that may have claimed more nodes, which a fade or a new colour does not.
    gains: u64,
}

impl Generation {
    pub fn now() -> Self {
        Self {
            changes: CHANGES.load(Ordering::Acquire),
            gains: GAINS.load(Ordering::Acquire),
        }
    }

    /// Whether what [`nearest`] said `then` still holds.
    pub fn upholds(self, then: Self, was_claimed: bool) -> bool {
        self.gains == then.gains && (!was_claimed || self.changes == then.changes)
    }
}

pub fn note_change() {
    CHANGES.fetch_add(1, Ordering::Release);
    frame::request();
}

/// A target's `exclude` or `exclude_group` may now name other nodes.
pub fn note_exclusions() {
    if EXCLUDES.load(Ordering::Acquire) {
        note_gain();
    }
}

fn note_gain() {
    GAINS.fetch_add(1, Ordering::Release);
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
pub struct Claim {
    pub outline: Arc<Outline>,
    /// The next on the same parent, while the first lets it show.
    pub under: Option<Arc<Outline>>,
    /// The child of that parent which the node is under, or else the parent.
    pub child: i64,
    /// Copies of what every frame reads: the outlines lie far apart in memory, and claims do not.
    pub silhouettes: Silhouettes,
    /// The flashes of all that parent's targets, whichever of them has the line.
    pub flash_color: Rgba,
    pub ink_keys: [u64; 3],
}

impl Claim {
    pub fn of(outline: Arc<Outline>) -> Rc<Self> {
        let flash_color = outline.ink.pen.style.flash_color;
        Self::new(outline, None, 0, flash_color)
    }

    fn new(
        outline: Arc<Outline>,
        under: Option<Arc<Outline>>,
        child: i64,
        flash_color: Rgba,
    ) -> Rc<Self> {
        let flash_key = FxBuildHasher.hash_one(flash_color.map(f32::to_bits));
        let under_key = under.as_ref().map_or(0, |it| it.ink.key);
        Rc::new(Self {
            silhouettes: outline.silhouettes.clone(),
            flash_color,
            ink_keys: [outline.ink.key, under_key, flash_key],
            outline,
            under,
            child,
        })
    }
}

/// A target that is on, above a node that it does not exclude.
pub struct Candidate {
    pub outline: Arc<Outline>,
    /// The child of the target's parent which the node is under, or else that parent.
    child: i64,
    /// The target claims only the cells or instances that it names.
    pub picks: bool,
    /// How many steps up its parent is.
    level: usize,
}

/// The claim of the first of `candidates`, which are in the order of [`nearest`].
pub fn claim_of<'a>(candidates: impl Iterator<Item = &'a Candidate> + Clone) -> Option<Rc<Claim>> {
    let first = candidates.clone().next()?;
    let mut siblings = candidates.take_while(|it| it.level == first.level);
    let flashes = siblings
        .clone()
        .map(|it| it.outline.ink.pen.style.flash_color);
    let flash_color = flashes.fold([0.0; 4], over);
    let under = siblings
        .nth(1)
        .filter(|_| first.outline.ink.pen.style.opacity < 1.0);
    let under = under.map(|it| it.outline.clone());
    Some(Claim::new(
        first.outline.clone(),
        under,
        first.child,
        flash_color,
    ))
}

/// What the targets above a node claim of it.
#[derive(Clone, Default)]
pub struct Claims {
    /// The claim on all that no target picks.
    pub whole: Option<Rc<Claim>>,
    /// All its candidates, if some of them pick cells or instances.
    pub picking: Option<Rc<[Candidate]>>,
}

impl Claims {
    pub fn is_empty(&self) -> bool {
        self.whole.is_none() && self.picking.is_none()
    }
}

/// Goes up `lineage` to the first node with a target that claims all of it. On each node, the targets
/// come in the order in which they win.
pub fn nearest(lineage: &[InstanceId], view_mask: u32) -> Claims {
    let node_of =
        |outline: &Outline| Gd::<Node>::try_from_instance_id(outline.silhouettes.target?).ok();
    let excludes = |outline: &Outline| {
        let target = (outline.silhouettes.target).filter(|_| !outline.excluded.is_empty());
        target.is_some_and(|it| lineage.iter().copied().any(outline.excluded.names(it)))
    };
    let picks = |it: &Candidate| it.picks;
    // On a plain mesh a target has nothing to pick from.
    let has_parts = |node: InstanceId| {
        let node = Gd::<Node>::try_from_instance_id(node);
        node.is_ok_and(|it| it.is_class("MultiMeshInstance3D") || it.is_class("GridMap"))
    };
    let all = locked(&BY_PARENT);
    let mut found = SmallVec::<[Candidate; 2]>::new();
    for (level, node) in lineage.iter().enumerate() {
        let marks = all.get(node).into_iter().flatten();
        let on = marks.filter_map(|mark| mark.outline(view_mask));
        let mut on: SmallVec<[_; 2]> = on.filter(|outline| !excludes(outline)).collect();
        let does_pick = |it: &Outline| it.silhouettes.picks() && (level > 0 || has_parts(*node));
        on.sort_by_key(|outline| {
            let index = node_of(outline).map(|it| it.get_index_ex().include_internal(true).done());
            let pen = &outline.ink.pen;
            (
                pen.style.opacity == 0.0,
                std::cmp::Reverse(pen.priority),
                !does_pick(outline),
                index,
            )
        });
        let child = lineage[level.saturating_sub(1)].to_i64();
        found.extend(on.into_iter().map(|outline| Candidate {
            picks: does_pick(&outline),
            outline,
            child,
            level,
        }));
        if !found.iter().all(picks) {
            break;
        }
    }
    Claims {
        whole: claim_of(found.iter().filter(|it| !picks(it))),
        picking: found.iter().any(picks).then(|| found.into_iter().collect()),
    }
}
