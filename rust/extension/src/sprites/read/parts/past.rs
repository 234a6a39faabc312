//! What only time can tell of a figure's parts. It outlasts them, since they are often found anew.

use godot::prelude::*;
use keyline_core::sprites::Trail;

use super::{Part, Parts};
use crate::sprites::read::kind::Kind;

pub struct Past {
    /// The art was there before its line came on, and has not been read since.
    is_unknown: bool,
    /// Something draws on the server among its sprites.
    pub has_strays: bool,
    trails: Vec<(Rid, Trail)>,
}

impl Past {
    pub fn new(is_unknown: bool) -> Self {
        Self {
            is_unknown,
            has_strays: false,
            trails: Vec::new(),
        }
    }

    /// With `is_paused`, some frames will pass before the parts are read again.
    pub fn keep(&mut self, parts: &Parts, is_paused: bool) {
        let trail_of = |part: &Part| {
            let mut trail = part.trail;
            // Godot steps a GPU system only while it draws that.
            if is_paused && part.node.is_instance_valid() && part.node.is_class("CPUParticles2D") {
                trail.lose_track();
            }
            (part.item, trail)
        };
        let systems = parts.all.iter().filter(|it| it.kind == Kind::Particles);
        (self.trails, self.is_unknown) = (systems.map(trail_of).collect(), false);
    }

    pub(super) fn trail_of(&self, item: Rid) -> Trail {
        let known = self.trails.iter().find(|it| it.0 == item);
        let mut trail = known.map(|it| it.1).unwrap_or_default();
        if self.is_unknown {
            trail.lose_track();
        }
        trail
    }
}
