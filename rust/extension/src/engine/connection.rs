//! Ownership of signal connections.

use godot::prelude::*;

/// A callable that any thread may call, where there are threads.
pub fn closure(
    name: &'static str,
    handler: impl FnMut(&[&Variant]) + Send + Sync + 'static,
) -> Callable {
    #[cfg(any(not(target_family = "wasm"), target_feature = "atomics"))]
    return Callable::from_sync_fn(name, handler);
    #[cfg(all(target_family = "wasm", not(target_feature = "atomics")))]
    return Callable::from_fn(name, handler);
}

/// A connection to a closure, which ends with this handle.
///
/// Unlike a method, a closure can run while its node is bound and cannot be replaced by a script.
/// One that outlived the library would crash the editor after a hot reload.
pub struct Connection {
    source: InstanceId,
    signal: StringName,
    callable: Callable,
}

impl Connection {
    pub fn new<T: Inherits<Object>>(
        source: &Gd<T>,
        signal: &'static str,
        handler: impl FnMut(&[&Variant]) + Send + Sync + 'static,
    ) -> Self {
        let callable = closure(signal, handler);
        // `Object::connect` would list the closure with gdext, which never forgets it and warns of
        // it when the editor closes or reloads.
        source
            .clone()
            .upcast()
            .call("connect", vslice![signal, callable]);
        Self {
            source: source.instance_id(),
            signal: signal.into(),
            callable,
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        if let Ok(mut source) = Gd::<Object>::try_from_instance_id(self.source)
            && source.is_connected(&self.signal, &self.callable)
        {
            source.disconnect(&self.signal, &self.callable);
        }
    }
}
