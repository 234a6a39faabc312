//! What a figure holds while its lines are searched for.

use std::rc::Rc;

use glam::Affine2;
use godot::classes::TileMapLayer;
use godot::prelude::*;
use keyline_core::sprites::Bounds;
use keyline_core::sprites::gauge::{Finding, Question, to_square};
use smallvec::SmallVec;

use super::Shared;
use crate::scene2d::convert::zoom;
use crate::sprites::borrow::{Exposure, Socket, Sockets, Spread, Turn};
use crate::sprites::canvases::Canvas;
use crate::sprites::draw::nudge::{Nudges, OpenTies};
use crate::sprites::draw::rig::Rig;
use crate::sprites::draw::searched::{Searched, Sight};
use crate::sprites::extent::Extent;
use crate::sprites::read::kind::Kind;
use crate::sprites::read::parts::{Parts, Reading};
use crate::sprites::read::place::Place;
use crate::sprites::settings::{Settings, Visibility};
use crate::tiles::PlainLayer;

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
    lines: SmallVec<[Searched; 1]>,
    /// Where nothing can be borrowed, each tile layer among the parts gets a line of its own.
    layers: Vec<(Rid, PlainLayer)>,
    nudges: Nudges,
    extent: Extent,
    /// From the root's parent and from the canvas to the root's pixels.
    to_root: [Affine2; 2],
    sockets: Vec<Rc<Socket>>,
    spread: Option<Rc<Spread>>,
}

impl Searching {
    pub fn new(canvas: &Canvas) -> Self {
        Self {
            canvas: canvas.rid,
            host: canvas.host,
            bounds: Bounds::EMPTY,
            lines: SmallVec::new(),
            layers: Vec::new(),
            nudges: Nudges::default(),
            extent: Extent::default(),
            to_root: [Affine2::IDENTITY; 2],
            sockets: Vec::new(),
            spread: None,
        }
    }

    pub fn rest(&mut self) {
        self.lines.iter_mut().for_each(Searched::rest);
        (self.layers, self.nudges) = Default::default();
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
        let Visit {
            parts,
            is_new,
            target,
            place,
            canvas,
            ..
        } = *visit;
        let (root, can_borrow) = (parts.root(), shared.can_borrow == Some(true));
        let rig = shared
            .rigs
            .entry(self.host)
            .or_insert_with(|| Rig::new(self.host));
        let view = &canvas.views[0];
        if can_borrow && settings.silhouette.bounds.is_none() && reading.rectangle.is_none() {
            let pixel = 1.0 / zoom(view.to_screen * place.global).max(1e-3);
            if let Some(question) =
                self.extent
                    .widen(parts, &mut reading, pixel, &mut shared.waiting)
            {
                rig.queue.ask(root.node.instance_id(), question);
                self.to_root = [place.local.inverse(), place.global.inverse()];
            }
        } else if can_borrow
            && reading.rectangle.is_none()
            && root.art.quad.is_none()
            && reading.count == 0
        {
            // Its user says that it draws, so that must be on the server.
            (reading.can_be_copied, reading.changed) = (false, true);
        }
        self.bounds = reading.bounds;
        reading.changed |= is_new | self.nudges.follow(parts, place, view);

        let has_strangers = !parts.left_out.is_empty() || parts.all.iter().any(|it| it.is_muted);
        if !has_strangers || is_new || self.spread.is_none() {
            self.spread = has_strangers.then(|| shared.sockets.spread(&root.node));
        }
        // Godot would give a new anchor its place only in the next frame.
        let needs_socket = root.groups || visit.is_anchored;
        if (is_new && !self.sockets.is_empty()) || (needs_socket && self.sockets.is_empty()) {
            self.plug(parts, target, &mut shared.sockets);
        }
        self.lines.truncate(settings.lines.len());
        self.lines
            .extend((self.lines.len()..settings.lines.len()).map(Searched::new));
        let nudges = std::mem::take(&mut self.nudges);
        let sight = Sight {
            parts,
            reading: &reading,
            place,
            nudges: &nudges,
            silhouette: settings.silhouette,
            canvas,
            tick: shared.places.moment.map(|it| it.0),
            can_borrow,
            beside: self
                .sockets
                .first()
                .filter(|_| root.groups)
                .map(|it| it.rid()),
            is_spread: has_strangers,
            open_ties: match reading.fade.strength >= 1.0 {
                true => OpenTies::of(parts, place, view),
                false => OpenTies::None,
            },
            is_anchored: visit.is_anchored,
        };
        let mut is_due = false;
        for ((line, appearance), &unit) in
            self.lines.iter_mut().zip(&settings.lines).zip(visit.units)
        {
            is_due |= line.update(&sight, appearance, unit, rig);
        }
        if is_due {
            if self.sockets.is_empty() {
                self.plug(parts, target, &mut shared.sockets);
            }
            let (inks, nothing) = (self.inks(parts), shared.materials.nothing());
            self.lines
                .iter_mut()
                .for_each(|it| it.borrow(&sight, &inks, (&shared.sockets, nothing), rig));
        }
        self.nudges = nudges;
        if can_borrow || reading.rectangle.is_some() {
            self.layers.clear();
        } else {
            shared.misses_hooks |= self.make_do(parts, settings);
        }
    }

    /// Returns whether some of its line is missing all the same.
    fn make_do(&mut self, parts: &Parts, settings: &Settings) -> bool {
        let mut old = std::mem::take(&mut self.layers);
        let mut is_wanting = settings
            .lines
            .iter()
            .any(|it| it.visibility != Visibility::Visible);
        for (part, _) in parts.art().filter(|(it, _)| it.kind != Kind::Sprite) {
            let Ok(layer) = part.node.clone().try_cast::<TileMapLayer>() else {
                is_wanting = true;
                continue;
            };
            let known = old
                .iter()
                .position(|it| it.0 == part.item)
                .map(|it| old.swap_remove(it).1);
            let mut plain = known.unwrap_or_else(|| PlainLayer::new(&layer));
            plain.draw(Some(settings.of_tiles()));
            self.layers.push((part.item, plain));
        }
        is_wanting
    }

    fn plug(&mut self, parts: &Parts, target: InstanceId, sockets: &mut Sockets) {
        self.sockets = parts
            .tops()
            .map(|it| sockets.plug(&it.node, target))
            .collect();
    }

    fn inks(&self, parts: &Parts) -> SmallVec<[(Rid, Option<Rid>); 3]> {
        self.lines
            .iter()
            .flat_map(|it| it.inks(parts.root().item))
            .collect()
    }

    /// The box that the gauge is to ask about. With `None`, it cannot be gauged and is taken as it is.
    pub fn box_for(&mut self, question: Question, parts: &Parts) -> Option<Bounds> {
        let exposure = Exposure::of(parts);
        if exposure.is_none() {
            self.extent.hear(Finding::Within);
        }
        Some(self.extent.box_for(question, exposure?.expected))
    }

    /// Has the probes draw it in this frame. Returns whether its line waits for their answer.
    pub fn expose(
        &mut self,
        expected: Bounds,
        (parts, target): (&Parts, InstanceId),
        sockets: &mut Sockets,
        rig: &mut Rig,
    ) -> bool {
        if self.sockets.is_empty() {
            self.plug(parts, target, sockets);
        }
        let (changes, probes) = (rig.script.during(Turn::Gauge), &mut rig.probes);
        let holder_of = |item| {
            probes
                .holder(to_square(expected) * self.to_root[usize::from(item != parts.root().item)])
        };
        rig.loans[Turn::Gauge as usize].lend(
            (parts, &self.inks(parts)),
            sockets,
            changes,
            holder_of,
        );
        Exposure::of(parts)
            .iter()
            .for_each(|it| it.apply(parts, rig.probes.skeleton.rid(), changes));
        !self.extent.is_settled()
    }

    pub fn hear(&mut self, finding: Finding) {
        self.extent.hear(finding);
    }
}
