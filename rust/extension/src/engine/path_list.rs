//! The value of a target's `exclude`.

use std::sync::Arc;

use godot::prelude::*;
use godot::register::property::SimpleVar;

/// An `Array[NodePath]` that can be set from any array, as a script with no types makes them.
#[derive(Clone, Debug, GodotConvert)]
#[godot(transparent)]
pub struct PathList(AnyArray);

impl SimpleVar for PathList {}

impl Default for PathList {
    fn default() -> Self {
        Self(Array::<NodePath>::new().upcast_any_array())
    }
}

impl PathList {
    /// Itself if it has the type already, so that a script can go on appending to it.
    pub fn typed(self) -> Self {
        let path = |entry: Variant| {
            let path = entry.try_to_relaxed::<NodePath>().ok();
            if path.is_none() {
                godot_error!("exclude takes node paths, not {:?}.", entry.get_type());
            }
            path
        };
        let paths: Array<NodePath> = (self.0.to_variant().try_to())
            .unwrap_or_else(|_| self.0.iter_shared().filter_map(path).collect());
        Self(paths.upcast_any_array())
    }

    /// As any thread can read them, without the inspector's empty rows.
    pub fn texts(&self) -> Arc<[String]> {
        let texts = self
            .0
            .iter_shared()
            .map(|path| path.stringify().to_string());
        texts.filter(|text| !text.is_empty()).collect()
    }
}
