//! What overlays tell the user at the end of a frame's work: their signal and their warnings.

use godot::classes::Engine;
use godot::prelude::*;
use rustc_hash::FxHashSet;

use super::membership::{GRID_STAYS, Membership};
use super::wired_node::Wires;
use crate::engine::property::recheck;
use crate::scene3d::tree::in_tree;

/// Has each of `finished` emit `unwrapped`, unless it waits for more meshes. The handlers run later,
/// when nothing is borrowed.
pub fn signal(all: &Membership, finished: FxHashSet<InstanceId>) {
    for id in finished {
        if !all.wires_of(id).any(Wires::lacks_wires)
            && let Some(mut overlay) = in_tree::<Node>(id)
        {
            overlay.call_deferred("emit_signal", vslice!["unwrapped"]);
        }
    }
}

pub fn warn(all: &mut Membership) {
    for id in std::mem::take(&mut all.touched) {
        if let Some(mut node) = in_tree::<Node>(id) {
            recheck(&mut node);
        }
        // The editor shows configuration warnings instead.
        let is_game = !Engine::singleton().is_editor_hint();
        if let Some(overlay) = all.overlays.get_mut(&id).filter(|_| is_game) {
            let overruled = overlay.overrules_style();
            overlay.grid_warning.raise_if(overruled, GRID_STAYS);
        }
    }
}
