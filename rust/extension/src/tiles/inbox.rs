//! Word of what has changed since a layer was last brought up to date.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use godot::classes::RenderingServer;
use godot::prelude::*;
use keyline_core::tiles::Region;
use rustc_hash::FxHashMap;

use crate::engine::connection::Connection;

/// Tells a layer to read its inbox. It lies far from Godot's own notifications.
pub const NOTIFICATION_UPDATE: i32 = 0x4B4C_0001;

/// Tells a layer that polls, or has parts undrawn, that a frame is about to be drawn.
pub const NOTIFICATION_DRAWING: i32 = 0x4B4C_0002;

/// Reading one cell costs about as much as reading this many in bulk.
const BULK_ADVANTAGE: usize = 8;

/// The cells of one layer that must be read again.
pub enum Edits {
    Cells(Vec<Vector2i>),
    All,
}

#[derive(Default)]
pub struct Mail {
    pub edits: FxHashMap<InstanceId, Edits>,
    pub tiles_changed: bool,
    /// The dormant regions that some viewport has seen.
    pub seen: Vec<Region>,
}

#[derive(Default)]
struct State {
    mail: Mail,
    queued: bool,
    /// About how many cells each layer has.
    sizes: FxHashMap<InstanceId, usize>,
}

/// Can be posted to from anywhere, without borrowing the layer that it belongs to.
pub struct Inbox {
    owner: InstanceId,
    state: Mutex<State>,
}

impl Inbox {
    pub fn new(owner: InstanceId) -> Arc<Self> {
        Arc::new(Self {
            owner,
            state: Mutex::default(),
        })
    }

    /// Has the layer updated before the next frame is drawn.
    pub fn wake(&self) {
        if std::mem::replace(&mut self.state().queued, true) {
            return;
        }
        // A deferred closure would still be queued when a hot reload unloads its code.
        if let Ok(mut owner) = Gd::<Object>::try_from_instance_id(self.owner) {
            owner.call_deferred("notification", vslice![NOTIFICATION_UPDATE]);
        }
    }

    pub fn post_cells(&self, layer: InstanceId, cells: &AnyArray) {
        let mut state = self.state();
        let size = state.sizes.get(&layer).copied().unwrap_or(0);
        let edits = state
            .mail
            .edits
            .entry(layer)
            .or_insert(Edits::Cells(Vec::new()));
        match edits {
            Edits::Cells(known) if (known.len() + cells.len()) * BULK_ADVANTAGE <= size => {
                known.extend(
                    cells
                        .iter_shared()
                        .filter_map(|cell| cell.try_to_relaxed::<Vector2i>().ok()),
                );
            }
            _ => *edits = Edits::All,
        }
        drop(state);
        self.wake();
    }

    pub fn post_seen(&self, region: Region) {
        self.state().mail.seen.push(region);
        self.wake();
    }

    /// Tells how many cells a layer has, which decides how edits to it are best read.
    pub fn set_size(&self, layer: InstanceId, cells: usize) {
        self.state().sizes.insert(layer, cells);
    }

    pub fn forget_sizes(&self) {
        self.state().sizes.clear();
    }

    /// Wakes the layer at each emission of a signal.
    pub fn wake_on<T: Inherits<Object>>(
        self: &Arc<Self>,
        source: &Gd<T>,
        signal: &'static str,
    ) -> Connection {
        let inbox = Arc::clone(self);
        Connection::new(source, signal, move |_| inbox.wake())
    }

    /// Notifies the layer just before each frame is drawn, when cameras have moved.
    pub fn notify_before_draw(&self) -> Connection {
        let owner = self.owner;
        Connection::new(&RenderingServer::singleton(), "frame_pre_draw", move |_| {
            if let Ok(mut owner) = Gd::<Object>::try_from_instance_id(owner) {
                owner.notify(NOTIFICATION_DRAWING.into());
            }
        })
    }

    /// Has the layer read its tiles anew whenever `source` changes.
    pub fn watch_tiles<T: Inherits<Object>>(self: &Arc<Self>, source: &Gd<T>) -> Connection {
        let inbox = Arc::clone(self);
        Connection::new(source, "changed", move |_| {
            inbox.state().mail.tiles_changed = true;
            inbox.wake();
        })
    }

    pub fn take(&self) -> Mail {
        let mut state = self.state();
        state.queued = false;
        std::mem::take(&mut state.mail)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
