//! The bodies of property setters. Each returns whether the property changed.

use std::ops::RangeInclusive;

use godot::prelude::*;

/// Sets a property that takes any value.
pub fn assign<T: PartialEq>(property: &mut T, value: T) -> bool {
    let changed = *property != value;
    *property = value;
    changed
}

/// Sets a number, brought into `range`. NaN becomes the start of the range.
pub fn clamp<T: Copy + PartialOrd>(property: &mut T, value: T, range: RangeInclusive<T>) -> bool {
    let (min, max) = range.into_inner();
    let at_least = if value > min { value } else { min };
    assign(property, if at_least < max { at_least } else { max })
}

/// Sets a property to one of its constants, 0 to `last`, or reports the value and leaves it as it
/// is.
pub fn choose<T: Copy + Into<i64>>(property: &mut T, value: T, last: T, name: &str) -> bool {
    let (number, last) = (value.into(), last.into());
    if !(0..=last).contains(&number) {
        godot_error!("{name} must be one of its constants, 0 to {last}, not {number}.");
        return false;
    }
    std::mem::replace(property, value).into() != number
}

/// Has the inspector list a node's properties again. It is told later, when the node is no longer
/// bound: whoever listens may be a script that frees it.
pub fn relist(node: &mut Node) {
    node.call_deferred("notify_property_list_changed", &[]);
}

/// Like [`relist`], for the editor's warnings about a node.
pub fn recheck(node: &mut Node) {
    if godot::classes::Engine::singleton().is_editor_hint() {
        node.call_deferred("update_configuration_warnings", &[]);
    }
}
