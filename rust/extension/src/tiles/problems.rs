//! What is wrong with a layer at present.

use godot::classes::Engine;
use godot::prelude::*;

use crate::engine::warning::Warning;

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
            let name = layer.get_name();
            warning.raise_if(logs, &format!("OutlineTileMapLayer \"{name}\": {problem}"));
            self.0.push((problem, warning));
        }
        true
    }

    pub fn messages(&self) -> impl Iterator<Item = &String> {
        self.0.iter().map(|(message, _)| message)
    }
}
