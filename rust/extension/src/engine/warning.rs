//! Warnings about states that last for many frames.

use godot::prelude::*;

/// Warns when a problem begins, and not again until it has ended.
#[derive(Default)]
pub struct Warning {
    given: bool,
}

impl Warning {
    /// Returns `problem`.
    pub fn raise_if(&mut self, problem: bool, message: &str) -> bool {
        if problem && !self.given {
            godot_warn!("{message}");
        }
        self.given = problem;
        problem
    }
}
