//! Properties whose values are constants.

use godot::prelude::*;

/// Sets a property to one of its constants, 0 to `last`, or reports the value and leaves it as it
/// is. Returns whether the property changed.
pub fn choose<T: Copy + Into<i64>>(property: &mut T, value: T, last: T, name: &str) -> bool {
    let (number, last) = (value.into(), last.into());
    if !(0..=last).contains(&number) {
        godot_error!("{name} must be one of its constants, 0 to {last}, not {number}.");
        return false;
    }
    std::mem::replace(property, value).into() != number
}
