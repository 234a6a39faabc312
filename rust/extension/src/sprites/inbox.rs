//! What has changed since the last frame. Targets and signals write here from any thread, so a frame
//! never has to visit a target.

use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::engine::exclusion::Exclusion;
use crate::engine::frame;
use crate::style::LookSource;

/// The values are those of the public constants.
#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    Visible = 0,
    All = 1,
    Hidden = 2,
}

/// What a target that is on asks for.
#[derive(Clone)]
pub struct Request {
    pub parent: InstanceId,
    pub look: LookSource,
    pub alpha_threshold: f32,
    pub visibility: Visibility,
    pub splits: bool,
    pub exclude: Exclusion,
    pub bounds: Rect2,
}

#[derive(Default)]
pub struct Changes {
    /// By target: `None` for one that is off or gone.
    pub requests: FxHashMap<InstanceId, Option<Request>>,
    /// Targets whose `OutlineStyle` was edited.
    pub restyled: FxHashSet<InstanceId>,
    /// Parents of targets, whose children came, went or moved.
    pub regrouped: FxHashSet<InstanceId>,
    /// Nodes with new names, which an `exclude` may have gained or lost.
    pub renamed: FxHashSet<InstanceId>,
    /// The roots of figures that need a visit.
    pub woken: FxHashSet<InstanceId>,
}

struct Inbox {
    changes: Option<Changes>,
    /// The targets whose requests frames have taken. A server draws no frames, and must not keep a
    /// note of every target that was ever freed.
    known: FxHashSet<InstanceId>,
}

static INBOX: Mutex<Inbox> = Mutex::new(Inbox {
    changes: None,
    known: FxHashSet::with_hasher(FxBuildHasher),
});

fn inbox() -> MutexGuard<'static, Inbox> {
    INBOX.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn note(change: impl FnOnce(&mut Changes) -> bool) {
    if change(inbox().changes.get_or_insert_default()) {
        frame::request();
    }
}

pub fn post(target: InstanceId, request: Option<Request>) {
    let is_news = request.is_some() || inbox().known.contains(&target);
    note(|changes| {
        match is_news {
            true => changes.requests.insert(target, request),
            false => changes.requests.remove(&target),
        };
        is_news
    });
}

pub fn take() -> Changes {
    let mut inbox = inbox();
    let changes = inbox.changes.take().unwrap_or_default();
    for (target, request) in &changes.requests {
        match request {
            Some(_) => inbox.known.insert(*target),
            None => inbox.known.remove(target),
        };
    }
    changes
}

/// For when the last target has left.
pub fn clear() {
    let mut inbox = inbox();
    (inbox.changes, inbox.known) = Default::default();
}
