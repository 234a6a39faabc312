//! A searched figure's dealings with the gauge, from asking to the answer.

use glam::Affine2;
use godot::prelude::*;
use keyline_core::sprites::Bounds;
use keyline_core::sprites::gauge::{Finding, Question, to_square};

use super::extent::Extent;
use crate::scene2d::convert::zoom;
use crate::sprites::borrow::{Exposure, Sockets, Sought, Turn};
use crate::sprites::draw::rig::Rig;
use crate::sprites::read::parts::{Parts, Reading};
use crate::sprites::read::place::Place;
use crate::sprites::read::views::View;

#[derive(Default)]
pub struct Gauging {
    extent: Extent,
    /// From the root's pixels to its parent's, and to the canvas.
    from_root: [Affine2; 2],
    /// Held from [`Self::box_for`] until [`Self::expose`].
    exposure: Option<Exposure>,
}

impl Gauging {
    /// Adds to a reading what the nodes do not tell, and asks about that when it is due.
    pub fn widen(
        &mut self,
        reading: &mut Reading,
        (parts, place, view): (&Parts, &Place, &View),
        waiting: &mut [u32; 2],
        rig: &mut Rig,
    ) {
        let pixel = 1.0 / zoom(view.to_screen * place.global).max(1e-3);
        if let Some(question) = self.extent.widen(parts, reading, pixel, waiting) {
            rig.queue.ask(parts.root().node.instance_id(), question);
        }
        // The answer to an earlier question may be sought in this frame.
        self.from_root = [place.local, place.global];
    }

    pub fn is_settled(&self) -> bool {
        self.extent.is_settled()
    }

    /// The box that the gauge is to ask about. With `None`, it cannot be gauged and is taken as it is.
    pub fn box_for(&mut self, question: Question, parts: &Parts, sought: Sought) -> Option<Bounds> {
        self.exposure = Exposure::of(parts, sought);
        let Some(exposure) = &self.exposure else {
            self.extent.hear(Finding::Within);
            return None;
        };
        Some(self.extent.box_for(question, exposure.expected))
    }

    /// Has the probes draw the figure in this frame. Returns whether its line waits for their answer.
    pub fn expose(
        &mut self,
        expected: Bounds,
        (parts, inks): (&Parts, &[(Rid, Option<Rid>)]),
        sockets: &Sockets,
        rig: &mut Rig,
    ) -> bool {
        let (changes, probes) = (rig.script.during(Turn::Gauge), &mut rig.probes);
        let holder_of = |item| {
            let from_root = self.from_root[usize::from(item != parts.root().item)];
            probes.holder(to_square(expected) * from_root.inverse())
        };
        rig.loans[Turn::Gauge as usize].lend((parts, inks), sockets, changes, holder_of);
        if let Some(exposure) = self.exposure.take() {
            exposure.apply(parts, rig.probes.skeleton.rid(), changes);
        }
        !self.extent.is_settled()
    }

    pub fn hear(&mut self, finding: Finding) {
        self.extent.hear(finding);
    }
}
