//! One silhouette, and its visit in each frame: its parts are read, and it either falls asleep
//! ([`sleep`]) or has its lines drawn ([`drawing`]).

mod drawing;
mod extent;
mod gauging;
mod layers;
mod lines;
mod plugs;
mod searching;
mod sleep;
mod standby;
mod units;

use std::rc::Rc;

use glam::Vec2;
use godot::classes::TileMapLayer;
use godot::prelude::*;
use keyline_core::sprites::Bounds;
use rustc_hash::FxHashMap;

use self::drawing::{Drawing, Tiles};
use self::searching::{Searching, Visit};
use self::sleep::Sleep;
use self::standby::{Risk, Seats};
use super::borrow::{self, Count, Script, Sockets};
use super::canvases::{Canvas, Canvases, Presence};
use super::draw::rig::Rig;
use super::inbox;
use super::read::art::cells_bounds;
use super::read::materials::Materials;
use super::read::parts::{Part, Parts, Past};
use super::read::place::Places;
use super::read::scope::Scope;
use super::settings::Settings;
use crate::engine::connection::Connection;
use crate::scene2d::convert::zoom;

/// A lone sprite is looked at once in this many frames, unless it reports a change.
const LONE_PATIENCE: u8 = 61;
/// Any other figure's sprites are counted once in this many frames. Those of a lone one are at each look.
const CENSUS: u8 = 32;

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
    pub waiting: [u32; 2],
    seats: Seats,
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
    /// Held while it is awake, since a lone sprite is seldom visited.
    presence: Option<Presence>,
    past: Past,
    must_find_parts: bool,
    drawing: Drawing,
    sleep: Sleep,
    patience: u8,
    /// The frames until it is next counted.
    uncounted: u8,
    _connections: [Connection; 3],
}

impl Figure {
    /// `is_late` says that its art may have been drawn before.
    pub fn new(
        scope: Scope,
        (target, is_late): (InstanceId, bool),
        settings: Rc<Settings>,
    ) -> Self {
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
            sleep: Sleep::new(&scope.root),
            layer: scope.root.clone().try_cast().ok(),
            scope,
            target,
            settings,
            parts: None,
            presence: None,
            past: Past::new(is_late),
            must_find_parts: false,
            drawing: Drawing::None,
            patience: 0,
            uncounted: 0,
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
        self.sleep.sight();
    }

    /// Returns whether it needs a visit.
    pub fn restyle(&mut self, target: InstanceId, settings: Rc<Settings>) -> bool {
        let extent = |it: &Settings| {
            let styles = it.lines.iter().map(|it| &it.look.style);
            let lines =
                styles.map(|it| (it.extent(1.0, 1.0), it.farthest(1.0, 1.0), it.unit, it.next));
            (Vec::from_iter(lines), it.silhouette)
        };
        let mut is_done = extent(&self.settings) == extent(&settings);
        self.must_find_parts |=
            self.settings.silhouette != settings.silhouette || self.target != target;
        (self.target, self.settings) = (target, settings);
        is_done &= self.drawing.restyle(&self.settings);
        self.patience *= u8::from(is_done && !self.must_find_parts);
        !is_done
    }

    /// For one that sleeps.
    pub fn is_near(&self, canvas: &Canvas) -> bool {
        (self.sleep).is_near(&self.scope.root, self.layer.as_ref(), canvas)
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

    /// Adds it to a frame's census, if it is awake.
    pub fn be_counted(&self, count: &mut Count, script: &mut Script) {
        if let Some(parts) = &self.parts {
            let inks = self
                .drawing
                .searching()
                .into_iter()
                .flat_map(Searching::inks);
            count.add(parts, inks.map(|it| it.0), script);
        }
    }

    /// The census has found whether something draws on the server among its sprites.
    pub fn hear_census(&mut self, has_strays: bool) {
        if std::mem::replace(&mut self.past.has_strays, has_strays) != has_strays {
            self.forget_parts();
        }
    }

    /// For when it will not be visited for a while.
    fn put_parts_away(&mut self) {
        self.parts.take().inspect(|it| self.past.keep(it, true));
        self.presence = None;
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
        let has_slept = self.sleep.end();
        self.patience = 0;
        if !(is_valid && root.is_inside_tree()) || self.settings.lines.is_empty() {
            self.put_parts_away();
            (self.drawing, self.past) = (Drawing::None, Past::new(true));
            self.sleep.stay_awake(false);
            return false;
        }
        if !root.is_visible_in_tree() {
            self.drawing.rest();
            self.put_parts_away();
            return false;
        }

        let is_new = std::mem::take(&mut self.must_find_parts)
            || !self.parts.as_ref().is_some_and(Parts::is_current);
        let mut parts = match self.parts.take() {
            Some(parts) if !is_new => parts,
            old => {
                old.inspect(|it| self.past.keep(it, false));
                Parts::find(&self.scope, is_claimed, &self.past)
            }
        };
        let tiles = (self.layer.as_ref())
            .and_then(|it| Tiles::of(it, &parts, &self.settings, &mut shared.materials));
        let is_awake = match tiles {
            Some(tiles) => {
                let canvas = canvases.of(root);
                self.visit_tiles(&tiles, (&parts, is_new), canvas, &mut shared.places)
            }
            None => self.visit_art((&mut parts, is_new), has_slept, canvases, shared),
        };
        if is_awake {
            parts.listen();
            self.parts = Some(parts);
        } else {
            self.parts = Some(parts);
            self.put_parts_away();
            self.drawing.stop_searching();
        }
        is_awake
    }

    fn visit_art(
        &mut self,
        (parts, is_new): (&mut Parts, bool),
        has_slept: bool,
        canvases: &mut Canvases,
        shared: &mut Shared,
    ) -> bool {
        let (scope, settings) = (&self.scope, &*self.settings);
        let (canvas, viewports) = canvases.with_viewports(&scope.root);
        let (place, silhouette) = (parts.place(&mut shared.places), settings.silhouette);
        let mut reading = parts.read(
            canvas.views.first(),
            &place,
            silhouette,
            (&mut shared.materials, &mut shared.places),
        );
        if let Some(bounds) = silhouette.bounds.filter(|_| reading.rectangle.is_none()) {
            reading.bounds = scope.to_root(bounds);
        }
        // Its parts may come back to it at any time.
        let home = Bounds::around((!parts.is_single()).then_some(Vec2::ZERO));
        let searching = self.drawing.searching();
        let art =
            (reading.bounds.union(home)).union(searching.map_or(Bounds::EMPTY, |it| it.bounds));
        // Only an alarm can tell in this frame whether far art reaches into view.
        let is_unseen = is_new && !has_slept && parts.all.iter().any(Part::may_reach_far);
        if (is_unseen && shared.seats.admit(Risk::Fair))
            || searching.is_some_and(Searching::has_overflowed)
        {
            self.sleep.put_off();
        }
        let units = units::on_canvas(scope, place.global, canvas);
        self.sleep.reach = units::with_lines(art, (settings, units), place.global, canvas);
        let is_own_pixel = (units.pixels - zoom(place.global)).abs() <= 1e-4 * units.pixels;
        let may_be_lone = is_own_pixel && reading.rectangle.is_none();
        let is_lone = (self.drawing).show_lone((parts, is_new), settings, may_be_lone);
        let is_anchored = scope.is_anchored();
        if (self.sleep).begin_if_far((parts, is_new), &place, is_anchored, canvas) {
            return false;
        }
        self.sleep.stay_awake(is_lone);
        self.presence = Some(canvas.add_presence());
        let can_borrow =
            *(shared.can_borrow).get_or_insert_with(|| borrow::is_available(viewports));
        self.uncounted = self.uncounted.saturating_sub(1);
        if can_borrow
            && parts.root().is_plain
            && (is_lone && scope.is_own_parent() || is_new || self.uncounted == 0)
        {
            let rig = Rig::among(&mut shared.rigs, canvas.host);
            rig.census.enrol(&scope.root, canvas.rid);
            self.uncounted = CENSUS;
        }
        if is_lone {
            // Spread over the frames, since a crowd is often made in one.
            let turn = scope.root.instance_id().to_i64() as u8 % LONE_PATIENCE;
            self.patience = if is_new { turn } else { LONE_PATIENCE };
            self.patience *= u8::from(scope.is_own_parent());
            return true;
        }
        let visit = Visit {
            parts,
            is_new,
            is_anchored,
            target: self.target,
            place: &place,
            canvas,
            units,
        };
        (self.drawing.search_on(parts.root().item, canvas)).draw(&visit, reading, settings, shared);
        true
    }

    fn visit_tiles(
        &mut self,
        tiles: &Tiles,
        (parts, is_new): (&Parts, bool),
        canvas: &Canvas,
        places: &mut Places,
    ) -> bool {
        let (place, settings) = (parts.place(places), &*self.settings);
        // After an edit, Godot goes through every cell to find their bounds.
        if !canvas.is_near(self.sleep.reach.through(place.global), 0.0) {
            let units = units::on_canvas(&self.scope, place.global, canvas);
            let cells = cells_bounds(&tiles.layer);
            self.sleep.reach = units::with_lines(cells, (settings, units), place.global, canvas);
        }
        if (self.sleep).begin_if_far((parts, is_new), &place, self.scope.is_anchored(), canvas) {
            return false;
        }
        self.sleep.stay_awake(false);
        self.drawing.show_tiles(tiles, settings);
        true
    }
}
