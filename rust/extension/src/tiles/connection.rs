//! Ownership of signal connections.

use godot::prelude::*;

/// A connection that ends with this handle. One that outlived the library would crash the editor
/// after a hot reload.
pub struct Connection {
    source: InstanceId,
    signal: &'static str,
    callable: Callable,
}

impl Connection {
    pub fn new<T: Inherits<Object>>(
        source: &Gd<T>,
        signal: &'static str,
        handler: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let callable = Callable::from_sync_fn(signal, move |_| handler());
        // `Object::connect` would list the callable with gdext, which warns of it at a hot reload.
        source.clone().upcast::<Object>().call("connect", vslice![signal, callable]);
        Self {
            source: source.instance_id(),
            signal,
            callable,
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        if let Ok(mut source) = Gd::<Object>::try_from_instance_id(self.source)
            && source.is_connected(self.signal, &self.callable)
        {
            source.disconnect(self.signal, &self.callable);
        }
    }
}
