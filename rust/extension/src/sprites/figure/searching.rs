//! What a figure holds while its lines are searched for.

use godot::prelude::*;
use keyline_core::sprites::Bounds;
use smallvec::SmallVec;

use super::Shared;
use super::gauging::Gauging;
use super::layers::LayerLines;
use super::plugs::Plugs;
use crate::sprites::borrow::Sockets;
use crate::sprites::canvases::Canvas;
use crate::sprites::draw::bias::Biases;
use crate::sprites::draw::nudge::{Nudges, OpenTies};
use crate::sprites::draw::rig::Rig;
use crate::sprites::draw::searched::{Searched, Sight};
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
    /// Each line's unit, in the canvas's pixels.
    pub units: &'a [f32],
}

pub struct Searching {
    pub canvas: Rid,
    pub host: Rid,
    /// Those of its art in the last frame, in the root's pixels.
    pub bounds: Bounds,
    pub gauging: Gauging,
    lines: SmallVec<[Searched; 1]>,
    layers: LayerLines,
    nudges: Nudges,
    biases: Biases,
    plugs: Plugs,
}

impl Searching {
    pub fn new(canvas: &Canvas) -> Self {
        Self {
            canvas: canvas.rid,
            host: canvas.host,
            bounds: Bounds::EMPTY,
            gauging: Gauging::default(),
            lines: SmallVec::new(),
            layers: LayerLines::default(),
            nudges: Nudges::default(),
            biases: Biases::default(),
            plugs: Plugs::default(),
        }
    }

    pub fn rest(&mut self) {
        self.lines.iter_mut().for_each(Searched::rest);
        (self.layers, self.nudges, self.biases) = Default::default();
    }

    pub fn restyle(&mut self) {
        self.lines.iter_mut().for_each(Searched::restyle);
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
            open_ties: match reading.fade.level >= 1.0 {
                true => OpenTies::of(parts, place, &canvas.views[0]),
                false => OpenTies::None,
            },
            is_anchored: visit.is_anchored,
        };
        let (rig, lines) = (Rig::among(&mut shared.rigs, self.host), &mut self.lines);
        lines.truncate(settings.lines.len());
        lines.extend((lines.len()..settings.lines.len()).map(Searched::new));
        let mut is_due = false;
        for ((line, appearance), &unit) in lines.iter_mut().zip(&settings.lines).zip(visit.units) {
            is_due |= line.update(&sight, appearance, unit, rig);
        }
        if is_due {
            self.plugs.require(parts, visit.target, &mut shared.sockets);
            let (inks, nothing) = (inks_of(lines, parts), shared.materials.nothing());
            for line in lines {
                line.borrow(&sight, &inks, (&shared.sockets, nothing), rig);
            }
        }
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
        let inks = inks_of(&self.lines, parts);
        self.gauging.expose(expected, (parts, &inks), sockets, rig)
    }
}

fn inks_of(lines: &[Searched], parts: &Parts) -> SmallVec<[(Rid, Option<Rid>); 3]> {
    let root = parts.root().item;
    lines.iter().flat_map(|it| it.inks(root)).collect()
}
