//! What a figure holds while its lines are searched for.

use godot::prelude::*;
use keyline_core::sprites::Bounds;
use keyline_core::sprites::gauge::{Finding, Question};
use keyline_core::style::Units;

use super::Shared;
use super::gauging::Gauging;
use super::layers::LayerLines;
use super::lines::{Inks, Lines};
use super::plugs::Plugs;
use super::standby::{self, Standby};
use crate::sprites::borrow::{Sockets, Sought};
use crate::sprites::canvases::Canvas;
use crate::sprites::draw::bias::Biases;
use crate::sprites::draw::nudge::{Nudges, OpenTies};
use crate::sprites::draw::rig::Rig;
use crate::sprites::draw::searched::Sight;
use crate::sprites::read::parts::{Parts, Reading};
use crate::sprites::read::place::Place;
use crate::sprites::settings::Settings;

pub struct Visit<'a> {
    pub parts: &'a Parts,
    /// The parts were found anew.
    pub is_new: bool,
    pub is_anchored: bool,
    pub target: InstanceId,
    pub place: &'a Place,
    pub canvas: &'a Canvas,
    /// In the canvas's pixels.
    pub units: Units,
}

pub struct Searching {
    pub canvas: Rid,
    pub host: Rid,
    /// Those of its art in the last frame, in the root's pixels.
    pub bounds: Bounds,
    /// The root's item.
    root: Rid,
    gauging: Gauging,
    lines: Lines,
    standby: Standby,
    layers: LayerLines,
    nudges: Nudges,
    biases: Biases,
    plugs: Plugs,
}

impl Searching {
    pub fn new(root: Rid, canvas: &Canvas) -> Self {
        Self {
            canvas: canvas.rid,
            host: canvas.host,
            bounds: Bounds::EMPTY,
            gauging: Gauging::default(),
            root,
            lines: Lines::default(),
            standby: Standby::default(),
            layers: LayerLines::default(),
            nudges: Nudges::default(),
            biases: Biases::default(),
            plugs: Plugs::default(),
        }
    }

    pub fn rest(&mut self) {
        standby::show(&self.lines.inks(self.root), true);
        self.lines.rest();
        self.standby.rest();
        (self.layers, self.nudges, self.biases) = Default::default();
    }

    pub fn restyle(&mut self) {
        self.lines.restyle();
        self.standby.restyle();
    }

    /// The items of all its lines.
    pub fn inks(&self) -> Inks {
        let spare = self.standby.inks(self.root);
        self.lines
            .inks(self.root)
            .into_iter()
            .chain(spare)
            .collect()
    }

    /// Whether its art was seen beyond its bounds in the last frame.
    pub fn has_overflowed(&self) -> bool {
        self.standby.is_raised()
    }

    pub fn draw(
        &mut self,
        visit: &Visit,
        mut reading: Reading,
        settings: &Settings,
        shared: &mut Shared,
    ) {
        let (parts, view) = (visit.parts, &visit.canvas.views[0]);
        let (root, can_borrow) = (parts.root(), shared.can_borrow == Some(true));
        if can_borrow && reading.rectangle.is_none() {
            if settings.silhouette.bounds.is_none() {
                let rig = Rig::among(&mut shared.rigs, self.host);
                let seen = (parts, visit.place, view);
                (self.gauging).widen(&mut reading, seen, &mut shared.waiting, rig);
            } else if root.art.quad.is_none() && reading.count == 0 {
                // Its user says that it draws, so that must be on the server.
                (reading.can_be_copied, reading.changed) = (false, true);
            }
        }
        self.bounds = reading.bounds;
        if self.standby.is_raised() {
            // The usual lines were hidden, and their slots left empty.
            standby::show(&self.lines.inks(self.root), true);
            reading.changed = true;
        }
        reading.changed |= visit.is_new | self.nudges.follow(parts, visit.place, view);
        reading.changed |= (self.biases).follow((parts, visit.place, view), &mut shared.materials);

        (self.plugs).follow(parts, visit.is_new, visit.target, &mut shared.sockets);
        // Godot would give a new anchor its place only in the next frame.
        if root.groups || visit.is_anchored {
            self.plugs.require(parts, visit.target, &mut shared.sockets);
        }
        self.draw_lines(visit, &reading, settings, shared);
        if can_borrow || reading.rectangle.is_some() {
            self.layers = LayerLines::default();
        } else {
            shared.misses_hooks |= self.layers.draw(parts, settings);
        }
    }

    fn draw_lines(
        &mut self,
        visit: &Visit,
        reading: &Reading,
        settings: &Settings,
        shared: &mut Shared,
    ) {
        let (parts, place, canvas) = (visit.parts, visit.place, visit.canvas);
        let sight = Sight {
            parts,
            reading,
            place,
            nudges: &self.nudges,
            silhouette: settings.silhouette,
            canvas,
            tick: shared.places.moment.map(|it| it.0),
            can_borrow: shared.can_borrow == Some(true),
            beside: self.plugs.of_root().filter(|_| parts.root().groups),
            is_spread: self.plugs.is_spread(),
            open_ties: match reading.fade.level >= 1.0 && reading.fade.rival.is_none() {
                true => OpenTies::of(parts, place, &canvas.views[0]),
                false => OpenTies::None,
            },
            is_anchored: visit.is_anchored,
            is_spare: false,
        };
        let rig = Rig::among(&mut shared.rigs, self.host);
        let is_due = self.lines.update(&sight, settings, visit.units, rig);
        let is_measured =
            sight.can_borrow && reading.rectangle.is_none() && settings.silhouette.bounds.is_none();
        let risk = self
            .standby
            .risk(parts, reading, self.gauging.is_settled())
            .filter(|_| is_measured);
        let watch =
            (self.standby).plan(risk, &sight, (settings, visit.units), (&shared.seats, rig));
        if is_due || watch.is_some() {
            self.plugs.require(parts, visit.target, &mut shared.sockets);
            let lent = (&shared.sockets, shared.materials.nothing());
            let inks = [self.lines.inks(self.root), self.standby.inks(self.root)];
            self.lines
                .borrow(&sight, &inks.iter().flatten().copied().collect(), lent, rig);
            if let Some(watch) = watch {
                self.standby.arm(watch, &sight, &inks[0], lent, rig);
            }
        }
    }

    /// The box that the gauge is to ask about, unless it has nothing to look for.
    pub fn box_for(&mut self, question: Question, parts: &Parts) -> Option<Bounds> {
        let sought = match question == Question::Check && !self.standby.is_watching() {
            true => Sought::Idle,
            false => Sought::Nothing,
        };
        self.gauging.box_for(question, parts, sought)
    }

    /// Has the gauge's probes draw it in this frame. Returns whether its line waits for their answer.
    pub fn expose(
        &mut self,
        expected: Bounds,
        (parts, target): (&Parts, InstanceId),
        sockets: &mut Sockets,
        rig: &mut Rig,
    ) -> bool {
        self.plugs.require(parts, target, sockets);
        let inks = self.inks();
        self.gauging.expose(expected, (parts, &inks), sockets, rig)
    }

    pub fn hear(&mut self, finding: Finding) {
        self.gauging.hear(finding);
        if finding == Finding::Beyond {
            self.standby.expect_overflow();
        }
    }

    pub fn hear_alarm(&mut self) {
        self.standby.raise();
    }
}
