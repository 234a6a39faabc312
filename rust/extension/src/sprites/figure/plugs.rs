//! What keeps a searched figure's place in the drawing order: its sockets, and room among its children.

use std::rc::Rc;

use godot::prelude::*;

use crate::sprites::borrow::{Socket, Sockets, Spread};
use crate::sprites::read::parts::Parts;

#[derive(Default)]
pub struct Plugs {
    /// One for each of the figure's tops, or none until it first needs them.
    sockets: Vec<Rc<Socket>>,
    spread: Option<Rc<Spread>>,
}

impl Plugs {
    /// Call it in each frame. `is_new` says that the parts were found anew.
    pub fn follow(&mut self, parts: &Parts, is_new: bool, target: InstanceId, all: &mut Sockets) {
        let has_strangers = !parts.left_out.is_empty() || parts.all.iter().any(|it| it.is_muted);
        if !has_strangers || is_new || self.spread.is_none() {
            self.spread = has_strangers.then(|| all.spread(&parts.root().node));
        }
        if is_new && !self.sockets.is_empty() {
            self.plug(parts, target, all);
        }
    }

    /// Gives the figure sockets, unless it has them.
    pub fn require(&mut self, parts: &Parts, target: InstanceId, all: &mut Sockets) {
        if self.sockets.is_empty() {
            self.plug(parts, target, all);
        }
    }

    fn plug(&mut self, parts: &Parts, target: InstanceId, all: &mut Sockets) {
        self.sockets = parts.tops().map(|it| all.plug(&it.node, target)).collect();
    }

    pub fn of_root(&self) -> Option<Rid> {
        self.sockets.first().map(|it| it.rid())
    }

    /// Whether the root's children have room between them.
    pub fn is_spread(&self) -> bool {
        self.spread.is_some()
    }
}
