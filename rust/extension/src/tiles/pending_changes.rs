//! What has changed since a layer was last brought up to date.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::engine::connection::Connection;
use crate::engine::frame::{self, BeforeDraw, Phase};

/// The layer's method that catches up with its changes.
const UPDATE: &str = "_update_outline";

/// Reading one cell costs about as much as reading this many in bulk.
pub const BULK_ADVANTAGE: usize = 8;

/// The cells of one layer that must be read again.
pub enum Edits {
    Cells(Vec<Vector2i>),
    All,
}

#[derive(Default)]
pub struct Changes {
    pub edits: FxHashMap<InstanceId, Edits>,
    pub tiles_changed: bool,
}

#[derive(Default)]
struct State {
    changes: Changes,
    is_queued: bool,
    /// Whether that is for more than a poll.
    has_news: bool,
    is_drawing: bool,
    /// About how many cells each layer has.
    sizes: FxHashMap<InstanceId, usize>,
}

/// Can be added to from any thread, without binding the layer that it belongs to.
pub struct PendingChanges {
    /// With none, whoever holds this takes the changes before each frame.
    owner: Option<InstanceId>,
    state: Mutex<State>,
}

impl PendingChanges {
    pub fn new(owner: Option<InstanceId>) -> Arc<Self> {
        Arc::new(Self {
            owner,
            state: Mutex::default(),
        })
    }

    /// Has the layer updated on the main thread, before the next frame is drawn.
    pub fn queue_update(&self) {
        self.state().has_news = true;
        self.queue();
    }

    fn queue(&self) {
        if std::mem::replace(&mut self.state().is_queued, true) {
            return;
        }
        // A deferred closure would still be queued when a hot reload unloads its code.
        match self.owner() {
            Some(mut owner) => _ = owner.call_deferred(UPDATE, &[]),
            None => frame::request(),
        }
    }

    pub fn add_cells(&self, layer: InstanceId, cells: &AnyArray) {
        let mut state = self.state();
        let size = state.sizes.get(&layer).copied().unwrap_or(0);
        let edits = state.changes.edits.entry(layer);
        match edits.or_insert(Edits::Cells(Vec::new())) {
            Edits::Cells(known) if (known.len() + cells.len()) * BULK_ADVANTAGE <= size => {
                let cells = cells.iter_shared();
                known.extend(cells.filter_map(|cell| cell.try_to_relaxed::<Vector2i>().ok()));
            }
            edits => *edits = Edits::All,
        }
        drop(state);
        self.queue_update();
    }

    /// Tells how many cells a layer has, which decides how edits to it are best read.
    pub fn set_size(&self, layer: InstanceId, cells: usize) {
        self.state().sizes.insert(layer, cells);
    }

    pub fn forget_sizes(&self) {
        self.state().sizes.clear();
    }

    /// Tells whether the layer has drawing left for later frames.
    pub fn set_drawing(&self, is_drawing: bool) {
        self.state().is_drawing = is_drawing;
    }

    /// Whether the layer has changes to catch up with, or drawing left.
    pub fn is_busy(&self) -> bool {
        let state = self.state();
        state.has_news || state.is_drawing
    }

    /// Queues an update at each emission of a signal.
    pub fn update_on<T: Inherits<Object>>(
        self: &Arc<Self>,
        source: &Gd<T>,
        signal: &'static str,
    ) -> Connection {
        let pending = Arc::clone(self);
        Connection::new(source, signal, move |_| pending.queue_update())
    }

    /// Updates the layer in every frame, and again just before it is drawn, when all scripts have
    /// run.
    pub fn poll(self: &Arc<Self>, tree: &Gd<SceneTree>) -> (Connection, BeforeDraw) {
        let (early, late) = (Arc::clone(self), Arc::clone(self));
        let update = move || _ = late.owner().map(|mut owner| owner.call(UPDATE, &[]));
        (
            Connection::new(tree, "process_frame", move |_| early.queue()),
            BeforeDraw::new(Phase::Scene, update),
        )
    }

    /// Has the layer read its tiles anew whenever `source` changes.
    pub fn watch_tiles<T: Inherits<Object>>(self: &Arc<Self>, source: &Gd<T>) -> Connection {
        let pending = Arc::clone(self);
        Connection::new(source, "changed", move |_| {
            pending.state().changes.tiles_changed = true;
            pending.queue_update();
        })
    }

    pub fn take(&self) -> Changes {
        let mut state = self.state();
        (state.is_queued, state.has_news) = (false, false);
        std::mem::take(&mut state.changes)
    }

    fn owner(&self) -> Option<Gd<Object>> {
        Gd::try_from_instance_id(self.owner?).ok()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
