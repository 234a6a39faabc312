//! What is wrong with a layer at present.

use godot::classes::Engine;
use godot::prelude::*;
use keyline_core::tiles::{MEMORY_LIMIT, Status};

use crate::engine::warning::Warning;

pub fn out_of_memory(status: Status) -> Option<String> {
    let limit = MEMORY_LIMIT >> 20;
    status.is_out_of_memory.then(|| format!(
        "The line of what is in view needs more than {limit} MiB, so parts are missing. Show fewer tiles at once."
    ))
}

#[derive(Default)]
pub struct Problems(Vec<(String, Warning)>);

impl Problems {
    /// Replaces the list, and logs the problems that begin. Returns whether it changed.
    pub fn set(&mut self, current: Vec<String>, layer: &Gd<Node>) -> bool {
        if self.messages().eq(&current) {
            return false;
        }
        let mut old = std::mem::take(&mut self.0);
        // The editor shows them on the node, and would log each half-typed name.
        let logs = !Engine::singleton().is_editor_hint();
        for problem in current {
            let lasting = old.iter().position(|(message, _)| *message == problem);
            let mut warning = lasting.map_or_else(Warning::default, |at| old.swap_remove(at).1);
            let (class, name) = (layer.get_class(), layer.get_name());
            warning.raise_if(logs, &format!("{class} \"{name}\": {problem}"));
            self.0.push((problem, warning));
        }
        true
    }

    pub fn messages(&self) -> impl Iterator<Item = &String> {
        self.0.iter().map(|(message, _)| message)
    }
}
