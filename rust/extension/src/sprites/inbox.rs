//! What has changed since the last frame. Targets and signals write here from any thread, so a frame
//! never has to visit a target.

use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::settings::Request;
use crate::engine::frame;

#[derive(Default)]
pub struct Changes {
    /// By target: `None` for one that is off or gone.
    pub requests: FxHashMap<InstanceId, Option<Request>>,
    /// Targets whose `OutlineStyle` was edited.
    pub restyled: FxHashSet<InstanceId>,
    /// Parents of targets, whose children came, went or moved.
    pub regrouped: FxHashSet<InstanceId>,
    /// Nodes with new names or groups, which a target may now leave out or take in.
    pub renamed: FxHashSet<InstanceId>,
    /// The roots of figures that need a visit.
    pub woken: FxHashSet<InstanceId>,
    /// Those of sleeping figures that Godot has found near a view.
    pub sighted: FxHashSet<InstanceId>,
    /// Targets that heard Godot number the items at the top of a canvas anew.
    pub renumbered: FxHashSet<InstanceId>,
    /// Parents of targets, whose physics interpolation was reset.
    pub teleported: FxHashSet<InstanceId>,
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
