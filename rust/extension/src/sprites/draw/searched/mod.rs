//! A line whose art is drawn into a slot and searched for edges there, whenever it changes.

mod line;
mod plan;
mod shadow;

use std::rc::Rc;

use glam::Affine2;
use godot::prelude::*;
use keyline_core::style::Units;

use self::line::Line;
use self::plan::{Plan, Planner};
use super::capture;
use super::copies::{Motif, Picture};
use super::ink::Field;
use super::nudge::{Nudges, OpenTies};
use super::page::Slot;
use super::recipe::Recipe;
use super::rig::Rig;
use crate::sprites::borrow::{Sockets, Turn, repaint};
use crate::sprites::canvases::Canvas;
use crate::sprites::read::parts::{Parts, Reading};
use crate::sprites::read::place::Place;
use crate::sprites::read::textures::Watches;
use crate::sprites::settings::{Appearance, Silhouette};

/// A figure, as this frame finds it.
pub struct Sight<'a> {
    pub parts: &'a Parts,
    pub reading: &'a Reading,
    pub place: &'a Place,
    pub nudges: &'a Nudges,
    pub silhouette: Silhouette,
    pub canvas: &'a Canvas,
    /// The physics tick, where interpolation is on.
    pub tick: Option<u64>,
    pub can_borrow: bool,
    /// The screen may show an edge of its art a pixel off where a capture does.
    pub open_ties: OpenTies,
    /// The root's socket, for a line that must stand beside it.
    pub beside: Option<Rid>,
    /// The root's children have room between them.
    pub is_spread: bool,
    /// The root draws nothing, and comes after all the art.
    pub is_anchored: bool,
    /// The line is an alarm's.
    pub is_spare: bool,
}

enum Source {
    None,
    Copied(Rc<Picture>),
    Borrowed(Slot, Watches),
}

pub struct Searched {
    /// Which of its figure's lines it is.
    rank: usize,
    planner: Planner,
    source: Source,
    /// What the slot holds, and where the figure stood if that matters.
    drawn: Option<(Recipe, Option<Affine2>)>,
    /// Held from an update that found a capture due until [`Self::borrow`].
    due: Option<Plan>,
    line: Line,
}

impl Searched {
    pub fn new(rank: usize) -> Self {
        Self {
            rank,
            planner: Planner::default(),
            source: Source::None,
            drawn: None,
            due: None,
            line: Line::new(rank),
        }
    }

    /// Draws nothing and gives up its slot, until the next update.
    pub fn rest(&mut self) {
        (self.source, self.drawn, self.due) = (Source::None, None, None);
        self.line.rest();
    }

    pub fn restyle(&mut self) {
        self.line.restyle();
    }

    /// Its items, as [`crate::sprites::borrow::Loans::lend`] takes them.
    pub fn inks(&self, root: Rid) -> impl Iterator<Item = (Rid, Option<Rid>)> {
        self.line.items().map(move |it| {
            (
                it.rid(),
                Some(it.stand().parent).filter(|it| *it != root && it.is_valid()),
            )
        })
    }

    /// `units` are in the canvas's pixels. Returns whether it waits for [`Self::borrow`].
    pub fn update(
        &mut self,
        sight: &Sight,
        appearance: &Appearance,
        units: Units,
        rig: &mut Rig,
    ) -> bool {
        let Some(plan) = self.planner.plan(sight, appearance, units, self.rank) else {
            self.rest();
            return false;
        };
        let (recipe, reading) = (&plan.recipe, sight.reading);
        let state = (*recipe, plan.is_in_world.then_some(sight.place.global));
        let is_same = self.drawn.replace(state) == Some(state) && !reading.changed;
        let old = std::mem::replace(&mut self.source, Source::None);
        let locate = |slot: &Slot| (slot.textures(), slot.corner());
        let (textures, corner) = if plan.is_borrowed {
            let (kept, mut textures) = match old {
                Source::Borrowed(slot, textures) => {
                    (Some(slot).filter(|it| it.suits(recipe)), textures)
                }
                _ => Default::default(),
            };
            if kept.is_none() || !is_same || plan.is_moving || textures.have_changed() {
                textures.follow(sight.parts.art().flat_map(|(part, _)| &part.art.textures));
                self.due = Some(plan);
            }
            let slot = kept.unwrap_or_else(|| rig.pages.take(recipe));
            let found = locate(&slot);
            self.source = Source::Borrowed(slot, textures);
            found
        } else {
            let old = if let Source::Copied(picture) = old {
                Some(picture)
            } else {
                None
            };
            let sampling = sight.canvas.views[0].manner.sampling;
            let motif = Motif {
                recipe,
                parts: sight.parts,
                reading,
                nudges: sight.nudges,
                sampling,
            };
            let picture = rig
                .copies
                .show(&motif, old, is_same, (&mut rig.pages, &mut rig.script));
            let found = locate(&picture.slot);
            self.source = Source::Copied(picture);
            found
        };
        let from_canvas = plan
            .is_adrift
            .then(|| recipe.framing.to_texels * sight.place.global.inverse());
        let field = Field {
            framing: recipe.framing,
            corners: recipe.corners,
            textures,
            corner,
            from_canvas,
        };
        self.line
            .draw(&field, plan.swept, sight, (appearance, units), rig);
        self.due.is_some()
    }

    /// Has the figure's own items drawn into its slot, if that is due. They must have sockets.
    pub fn borrow(
        &mut self,
        sight: &Sight,
        inks: &[(Rid, Option<Rid>)],
        (sockets, nothing): (&Sockets, Rid),
        rig: &mut Rig,
    ) {
        let (Some(plan), Source::Borrowed(slot, _)) = (self.due.take(), &self.source) else {
            return;
        };
        let [root, detached] = capture::holders(
            slot,
            &plan.recipe,
            (sight.place, sight.reading),
            plan.is_in_world,
            &mut rig.script,
        );
        let turn = [Turn::Capture, Turn::SecondCapture][self.rank];
        let (parts, changes) = (sight.parts, rig.script.during(turn));
        let holder_of = |item| {
            if item == parts.root().item {
                root
            } else {
                detached
            }
        };
        rig.loans[turn as usize].lend((parts, inks), sockets, changes, holder_of);
        repaint(parts, sight.reading.tint, nothing, changes);
    }
}
