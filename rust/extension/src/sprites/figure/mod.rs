//! One silhouette: when it sleeps, and which way its lines are drawn.

mod searching;

use std::rc::Rc;

use glam::{Affine2, Vec2};
use godot::classes::TileMapLayer;
use godot::prelude::*;
use keyline_core::sprites::{Bounds, Lighting};
use keyline_core::style::{Style, Unit};
use rustc_hash::FxHashMap;

use self::searching::Searching;
use super::borrow::Sockets;
use super::canvases::{Canvas, Canvases, Sleeper, WAKE_MARGIN};
use super::draw::lone::Lone;
use super::draw::rig::Rig;
use super::inbox;
use super::notifier::Notifier;
use super::read::art::{LEAST_BOX, cells_bounds};
use super::read::materials::Materials;
use super::read::parts::Parts;
use super::read::place::{Place, Places};
use super::read::pose::Pose;
use super::read::scope::Scope;
use super::settings::{Settings, Visibility};
use crate::engine::connection::Connection;
use crate::scene2d::convert::{affine, zoom};
use crate::tiles::PlainLayer;

/// A lone sprite is looked at once in this many frames, unless it reports a change.
const LONE_PATIENCE: u8 = 61;
/// The widest line that the tile path draws.
const TILE_WIDTH: f32 = 32.0;
/// How many frames a figure stays awake for the gauge, once Godot has seen some of its drawing.
const GRACE: u8 = 24;

/// What all figures share.
#[derive(Default)]
pub struct Shared {
    pub materials: Materials,
    pub places: Places,
    pub sockets: Sockets,
    /// By the viewport that they draw before.
    pub rigs: FxHashMap<Rid, Rig>,
    /// Read when it is first needed in a frame.
    pub can_borrow: Option<bool>,
    /// Some line of this frame is wrong for want of that.
    pub misses_hooks: bool,
    /// How many figures wait for the gauge with room to spare.
    pub waiting: u32,
}

enum Drawing {
    None,
    Lone(Lone),
    Searched(Box<Searching>),
    Tiles(Box<PlainLayer>),
}

pub struct Figure {
    scope: Scope,
    /// The target that it is drawn for.
    target: InstanceId,
    /// The root, if it is one.
    layer: Option<Gd<TileMapLayer>>,
    settings: Rc<Settings>,
    /// Held while it is awake.
    parts: Option<Parts>,
    must_find_parts: bool,
    drawing: Drawing,
    /// Its art and line, in the root's pixels.
    reach: Bounds,
    /// Held while it sleeps and is not hidden, with a notifier for each part that may draw anywhere.
    sleep: Option<(Sleeper, Vec<Notifier>)>,
    notifier: Notifier,
    patience: u8,
    grace: u8,
    _connections: [Connection; 3],
}

impl Figure {
    pub fn new(scope: Scope, target: InstanceId, settings: Rc<Settings>) -> Self {
        let id = scope.root.instance_id();
        let wake = move |_: &[&Variant]| inbox::note(|changes| changes.woken.insert(id));
        Self {
            // The last is how Godot reports a new material.
            _connections: [
                "visibility_changed",
                "child_order_changed",
                "property_list_changed",
            ]
            .map(|signal| Connection::new(&scope.root, signal, wake)),
            notifier: Notifier::new(&scope.root, id),
            layer: scope.root.clone().try_cast().ok(),
            scope,
            target,
            settings,
            parts: None,
            must_find_parts: false,
            drawing: Drawing::None,
            reach: Bounds::EMPTY,
            sleep: None,
            patience: 0,
            grace: 0,
        }
    }

    pub fn has_scope(&self, scope: &Scope) -> bool {
        self.scope == *scope
    }

    pub fn forget_parts(&mut self) {
        (self.must_find_parts, self.patience) = (true, 0);
    }

    /// Godot has found it near a view.
    pub fn sight(&mut self) {
        self.grace = if self.sleep.as_ref().is_some_and(|it| !it.1.is_empty()) {
            GRACE
        } else {
            0
        };
    }

    /// Returns whether it needs a visit.
    pub fn restyle(&mut self, target: InstanceId, settings: Rc<Settings>) -> bool {
        let extent = |it: &Settings| {
            let lines = it
                .lines
                .iter()
                .map(|it| (it.look.style.extent(1.0, 1.0), it.look.style.unit));
            (Vec::from_iter(lines), it.silhouette)
        };
        let mut is_done = extent(&self.settings) == extent(&settings);
        self.must_find_parts |=
            self.settings.silhouette != settings.silhouette || self.target != target;
        (self.target, self.settings) = (target, settings);
        match &mut self.drawing {
            Drawing::Lone(lone) => is_done &= lone.restyle(&self.settings),
            Drawing::Searched(searching) => searching.restyle(),
            _ => {}
        }
        self.patience *= u8::from(is_done && !self.must_find_parts);
        !is_done
    }

    /// For one that sleeps.
    pub fn is_near(&self, canvas: &Canvas) -> bool {
        let root = &self.scope.root;
        if !(root.is_instance_valid() && root.is_inside_tree()) {
            return false;
        }
        // A layer reports no edits.
        let reach = self
            .layer
            .iter()
            .map(cells_bounds)
            .fold(self.reach, Bounds::union);
        canvas.is_near(reach.through(affine(root.get_global_transform())), 0.0)
    }

    /// For the gauge, if it was visited in this frame and is drawn before `host`.
    pub fn gauged(&mut self, host: Rid) -> Option<(&mut Searching, &Parts, InstanceId)> {
        match &mut self.drawing {
            Drawing::Searched(searching) if searching.host == host => {
                Some((searching, self.parts.as_ref()?, self.target))
            }
            _ => None,
        }
    }

    /// Returns whether it stays awake.
    pub fn visit(
        &mut self,
        canvases: &mut Canvases,
        shared: &mut Shared,
        is_claimed: &dyn Fn(InstanceId) -> bool,
    ) -> bool {
        let root = &self.scope.root;
        let is_valid = root.is_instance_valid();
        if is_valid
            && self.patience > 0
            && self.parts.as_ref().is_some_and(Parts::is_same_sprite)
            && !root.get_use_parent_material()
        {
            self.patience -= 1;
            return true;
        }
        (self.sleep, self.patience) = (None, 0);
        if !(is_valid && root.is_inside_tree()) || self.settings.lines.is_empty() {
            (self.parts, self.drawing) = (None, Drawing::None);
            self.notifier.set(None, false);
            return false;
        }
        if !root.is_visible_in_tree() {
            // One that blinks is soon wanted again.
            if let Drawing::Searched(searching) = &mut self.drawing {
                searching.rest();
            }
            self.parts = None;
            return false;
        }

        let is_new = std::mem::take(&mut self.must_find_parts)
            || !self.parts.as_ref().is_some_and(Parts::is_current);
        let mut parts = match self.parts.take() {
            Some(parts) if !is_new => parts,
            old => Parts::find(&self.scope, is_claimed, old),
        };
        let is_awake = match self.as_tiles(&parts, &mut shared.materials) {
            Some((layer, is_unshaded)) => self.visit_tiles(
                &layer,
                is_unshaded,
                (&parts, is_new),
                canvases.of(&layer.clone().upcast()),
                &mut shared.places,
            ),
            None => self.visit_art(&mut parts, is_new, canvases, shared),
        };
        if is_awake {
            parts.listen();
            self.parts = Some(parts);
        }
        is_awake
    }

    fn visit_art(
        &mut self,
        parts: &mut Parts,
        is_new: bool,
        canvases: &mut Canvases,
        shared: &mut Shared,
    ) -> bool {
        if matches!(self.drawing, Drawing::Tiles(_)) {
            self.drawing = Drawing::None;
        }
        let (canvas, viewports) = canvases.with_viewports(&self.scope.root);
        let (place, silhouette) = (parts.place(&mut shared.places), self.settings.silhouette);
        let mut reading = parts.read(
            canvas.views.first(),
            &place,
            silhouette,
            (&mut shared.materials, &mut shared.places),
        );
        if let Some(bounds) = silhouette.bounds.filter(|_| reading.rectangle.is_none()) {
            reading.bounds = self.scope.to_root(bounds);
        }
        let known = if let Drawing::Searched(it) = &self.drawing {
            it.bounds
        } else {
            Bounds::EMPTY
        };
        // Its parts may come back to it at any time.
        let home = Bounds::around((!parts.is_single()).then_some(Vec2::ZERO));
        self.reach = self.reach_of(
            reading.bounds.union(known).union(home),
            place.global,
            canvas,
        );
        let unit = self.unit_on_canvas(&self.settings.lines[0].look.style, place.global, canvas);
        let is_own_pixel = (unit - zoom(place.global)).abs() <= 1e-4 * unit;
        let is_lone = self.show_lone(parts, is_new, is_own_pixel && reading.rectangle.is_none());
        if !self.stays_awake(parts, &place, is_new, canvas) {
            return false;
        }
        // Its line must be drawn when only that is in view.
        self.notifier.set(is_lone.then_some(self.reach), false);
        if is_lone {
            // Spread over the frames, since a crowd is often made in one.
            let turn = self.scope.root.instance_id().to_i64() as u8 % LONE_PATIENCE;
            self.patience = if is_new { turn } else { LONE_PATIENCE };
            self.patience *= u8::from(self.scope.is_own_parent());
            return true;
        }
        if !matches!(&self.drawing, Drawing::Searched(it) if (it.canvas, it.host) == (canvas.rid, canvas.host))
        {
            self.drawing = Drawing::None;
            self.drawing = Drawing::Searched(Box::new(Searching::new(canvas)));
        }
        let units = self
            .settings
            .lines
            .iter()
            .map(|it| self.unit_on_canvas(&it.look.style, place.global, canvas));
        let units: smallvec::SmallVec<[_; 2]> = units.collect();
        let is_anchored = self.scope.is_anchored();
        if let Drawing::Searched(searching) = &mut self.drawing {
            shared
                .can_borrow
                .get_or_insert_with(|| super::borrow::is_available(viewports));
            let visit = searching::Visit {
                parts,
                is_new,
                is_anchored,
                target: self.target,
                place: &place,
                canvas,
                units: &units,
            };
            searching.draw(&visit, reading, &self.settings, shared);
        }
        true
    }

    /// The root, if the tile path can draw its line, and whether its art is unshaded.
    fn as_tiles(
        &self,
        parts: &Parts,
        materials: &mut Materials,
    ) -> Option<(Gd<TileMapLayer>, bool)> {
        let (layer, [line]) = (self.layer.as_ref()?, &self.settings.lines[..]) else {
            return None;
        };
        let lighting = Pose::of_root(&self.scope.root, [0; 2])
            .with_paint(Color::WHITE, materials)
            .paint
            .traits
            .lighting;
        let is_plain = line.visibility == Visibility::Visible
            && !line.on_top
            && line.look.style.width <= TILE_WIDTH;
        (is_plain && parts.is_single() && lighting != Lighting::LightOnly)
            .then(|| (layer.clone(), lighting == Lighting::Unshaded))
    }

    fn visit_tiles(
        &mut self,
        layer: &Gd<TileMapLayer>,
        is_unshaded: bool,
        (parts, is_new): (&Parts, bool),
        canvas: &Canvas,
        places: &mut Places,
    ) -> bool {
        let place = parts.place(places);
        // After an edit, Godot goes through every cell to find their bounds.
        if !canvas.is_near(self.reach.through(place.global), 0.0) {
            self.reach = self.reach_of(cells_bounds(layer), place.global, canvas);
        }
        if !self.stays_awake(parts, &place, is_new, canvas) {
            return false;
        }
        self.notifier.set(None, false);
        if !matches!(self.drawing, Drawing::Tiles(_)) {
            self.drawing = Drawing::Tiles(Box::new(PlainLayer::new(layer)));
        }
        if let Drawing::Tiles(plain) = &mut self.drawing {
            let mut appearance = self.settings.of_tiles();
            appearance.unshaded |= is_unshaded;
            plain.draw(Some(appearance));
        }
        true
    }

    /// Has the root draw its own line if it can, and returns whether it does.
    fn show_lone(&mut self, parts: &Parts, is_new: bool, may: bool) -> bool {
        let was_touched = parts.take_touched() || is_new;
        let old = match std::mem::replace(&mut self.drawing, Drawing::None) {
            Drawing::Lone(lone) => Some(lone),
            other => {
                self.drawing = other;
                None
            }
        };
        let centre = parts.lone_centre().filter(|_| may);
        let lone = centre
            .and_then(|it| Lone::show(old, &self.scope.root, it, &self.settings, was_touched));
        lone.map(|lone| self.drawing = Drawing::Lone(lone))
            .is_some()
    }

    /// Puts it to sleep if it is far from every view. A lone sprite keeps its line meanwhile.
    fn stays_awake(&mut self, parts: &Parts, place: &Place, is_new: bool, canvas: &Canvas) -> bool {
        // Beyond where its notifier reports, and farther still for one that was awake.
        let margin = WAKE_MARGIN * if is_new { 1.5 } else { 2.0 };
        self.grace = self.grace.saturating_sub(1);
        let is_wanted = (place.repeats || self.grace > 0 || self.scope.is_anchored())
            && !canvas.views.is_empty();
        if is_wanted || canvas.is_near(self.reach.through(place.global), margin) {
            return true;
        }
        if matches!(self.drawing, Drawing::Searched(_)) {
            self.drawing = Drawing::None;
        }
        self.notifier.set(
            Some(self.reach.grown(WAKE_MARGIN / zoom(place.global).max(1e-3))),
            true,
        );
        let root = self.scope.root.instance_id();
        let wild = parts.all.iter().enumerate().filter(|(_, it)| it.is_wild());
        let notifiers = wild.map(|(index, part)| {
            let mut notifier = Notifier::new(&part.node, root);
            notifier.set((index > 0).then_some(LEAST_BOX), index > 0);
            notifier
        });
        self.sleep = Some((canvas.add_sleeper(root), notifiers.collect()));
        false
    }

    /// One with no art yet is taken to be at its origin.
    fn reach_of(&self, art: Bounds, global: Affine2, canvas: &Canvas) -> Bounds {
        let pixel = 1.0 / canvas.views.first().map_or(1.0, |it| it.zoom);
        let thinnest = global.x_axis.length().min(global.y_axis.length()).max(1e-3);
        let art = if art.is_empty() {
            Bounds::around([Vec2::ZERO])
        } else {
            art
        };
        let styles = self.settings.lines.iter().map(|it| &it.look.style);
        let farthest = styles.map(|it| {
            it.extent(self.unit_on_canvas(it, global, canvas), pixel)
                .outside
        });
        art.grown(farthest.fold(0.0, f32::max) / thinnest + 1.0)
    }

    /// A style's unit, in the canvas's pixels.
    fn unit_on_canvas(&self, style: &Style, global: Affine2, canvas: &Canvas) -> f32 {
        match style.unit {
            Unit::Pixels => {
                let parent = self
                    .scope
                    .parent
                    .as_ref()
                    .filter(|_| !self.scope.is_own_parent());
                zoom(parent.map_or(global, |it| affine(it.get_global_transform())))
            }
            Unit::World => 1.0,
            Unit::Screen => canvas
                .views
                .first()
                .map_or(1.0, |it| it.screen_unit / it.zoom),
        }
    }
}
