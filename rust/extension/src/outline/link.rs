//! Signal connections that end with their handle.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::prelude::*;

/// A connection to a closure. Unlike a method, a closure can run while its node is bound, cannot be
/// replaced by a script, and is gone before a hot reload.
pub struct Link {
    source: InstanceId,
    signal: StringName,
    callable: Callable,
}

impl Link {
    pub fn new<T: Inherits<Object>>(
        source: &Gd<T>,
        signal: &'static str,
        handler: impl FnMut(&[&Variant]) + Send + Sync + 'static,
    ) -> Self {
        let callable = Callable::from_sync_fn(signal, handler);
        source.clone().upcast().connect(signal, &callable);
        Self {
            source: source.instance_id(),
            signal: signal.into(),
            callable,
        }
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        if let Ok(mut source) = Gd::<Object>::try_from_instance_id(self.source)
            && source.is_connected(&self.signal, &self.callable)
        {
            source.disconnect(&self.signal, &self.callable);
        }
    }
}

/// Notices when a resource changes.
pub struct Watch {
    changed: Arc<AtomicBool>,
    _link: Link,
}

impl Watch {
    pub fn new<T: Inherits<Object>>(resource: &Gd<T>) -> Self {
        let changed = Arc::new(AtomicBool::new(false));
        let flag = changed.clone();
        Self {
            changed,
            _link: Link::new(resource, "changed", move |_| {
                flag.store(true, Ordering::Relaxed)
            }),
        }
    }

    pub fn has_changed(&self) -> bool {
        self.changed.load(Ordering::Relaxed)
    }
}
