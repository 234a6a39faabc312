//! Noticing that a resource has changed.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::prelude::*;

use crate::engine::connection::Connection;

pub struct Watch {
    changed: Arc<AtomicBool>,
    _connection: Connection,
}

impl Watch {
    pub fn new<T: Inherits<Object>>(resource: &Gd<T>) -> Self {
        let changed = Arc::new(AtomicBool::new(false));
        let flag = changed.clone();
        Self {
            changed,
            _connection: Connection::new(resource, "changed", move |_| {
                flag.store(true, Ordering::Relaxed)
            }),
        }
    }

    pub fn has_changed(&self) -> bool {
        self.changed.load(Ordering::Relaxed)
    }
}
