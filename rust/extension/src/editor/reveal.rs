//! Opens the inspector's groups that hold the colour and width of a node that an action added.

use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::{EditorInspector, EditorProperty};
use godot::prelude::*;

const LOOK: [&str; 5] = [
    "outline_style",
    "outline_color",
    "outline_width",
    "wire_color",
    "wire_width",
];

static IS_AWAITED: AtomicBool = AtomicBool::new(false);

/// The inspector follows the selection a frame late.
pub fn look_once_inspected() {
    IS_AWAITED.store(true, Ordering::Relaxed);
}

/// Call it when the inspector has taken up another object.
pub fn if_awaited(inspector: &Gd<EditorInspector>) {
    if inspector.get_edited_object().is_none() || !IS_AWAITED.swap(false, Ordering::Relaxed) {
        return;
    }
    // Scripts have no name for the class of a group, and a closed one keeps its rows out of the tree.
    let search = inspector.find_children_ex("*").owned(false);
    for mut group in search.type_("EditorInspectorSection").done().iter_shared() {
        let rows = group.try_call("get_vbox", &[]).ok();
        let Some(rows) = rows.and_then(|it| it.try_to::<Gd<Node>>().ok()) else {
            continue;
        };
        let rows = rows.get_children();
        let mut rows = (rows.iter_shared()).filter_map(|it| it.try_cast::<EditorProperty>().ok());
        if rows.any(|row| LOOK.contains(&&*row.get_edited_property().to_string())) {
            group.call("unfold", &[]);
        }
    }
}
