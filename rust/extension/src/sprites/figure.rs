//! One silhouette: when it sleeps, and which way its line is drawn.

use glam::{Affine2, Vec2};
use godot::classes::TileMapLayer;
use godot::prelude::*;
use keyline_core::sprites::{Bounds, Claim};
use keyline_core::style::Unit;

use super::alarm::{Alarm, wake};
use super::draw::layers::PrivateLayers;
use super::draw::lone::Lone;
use super::draw::searched::Searched;
use super::inbox::Visibility;
use super::look::Look;
use super::read::art::{GUESSED_REACH, cells_bounds};
use super::read::parts::Parts;
use super::read::scope::Scope;
use super::read::shaders::Shaders;
use super::stage::{Bed, Stage, Stages, WAKE_MARGIN};
use crate::engine::connection::Connection;
use crate::scene2d::convert::{affine, zoom};
use crate::tiles::PlainLayer;

/// A lone sprite is looked at once in this many frames, unless it reports a change.
const LONE_PATIENCE: u8 = 61;
/// The widest line that the tile path draws.
const TILE_WIDTH: f32 = 32.0;

/// What all figures share.
#[derive(Default)]
pub struct Shared {
    pub shaders: Shaders,
}

pub enum Visit {
    /// It needs no more visits until it is woken.
    Asleep,
    Done,
    /// It waits for [`Figure::capture`].
    Claims(Claim),
}

enum Drawing {
    None,
    Lone(Lone),
    Searched(Box<Searched>),
    Tiles(Box<PlainLayer>),
}

pub struct Figure {
    scope: Scope,
    /// The root, if it is one.
    layer: Option<Gd<TileMapLayer>>,
    look: Look,
    /// Held while it is awake.
    parts: Option<Parts>,
    drawing: Drawing,
    /// Its art and line, in the root's pixels.
    reach: Bounds,
    /// Held while it sleeps and is not hidden.
    bed: Option<Bed>,
    alarm: Alarm,
    patience: u8,
    has_warned: bool,
    _connections: [Connection; 3],
}

impl Figure {
    pub fn new(scope: Scope, look: Look) -> Self {
        let id = scope.root.instance_id();
        let wake_on = |signal| Connection::new(&scope.root, signal, move |_| wake(id));
        Self {
            // The last is how Godot reports a new material.
            _connections: [
                "visibility_changed",
                "child_order_changed",
                "property_list_changed",
            ]
            .map(wake_on),
            alarm: Alarm::new(&scope.root),
            layer: scope.root.clone().try_cast().ok(),
            scope,
            look,
            parts: None,
            drawing: Drawing::None,
            reach: Bounds::EMPTY,
            bed: None,
            patience: 0,
            has_warned: false,
        }
    }

    pub fn has_scope(&self, scope: &Scope) -> bool {
        self.scope == *scope
    }

    pub fn forget_parts(&mut self) {
        self.parts = None;
    }

    /// Returns whether it needs a visit.
    pub fn restyle(&mut self, look: Look) -> bool {
        let reaches_as_far = |old: &Look| {
            let extent = |it: &Look| (it.style.extent(1.0, 1.0), it.style.unit, it.bounds);
            extent(old) == extent(&look)
        };
        let mut is_done = reaches_as_far(&self.look);
        self.look = look;
        if let Drawing::Lone(lone) = &mut self.drawing {
            is_done &= lone.restyle(&self.look);
        }
        self.patience *= u8::from(is_done);
        !is_done
    }

    /// For one that sleeps.
    pub fn is_near(&self, stage: &Stage) -> bool {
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
        stage.is_near(reach.through(affine(root.get_global_transform())), 0.0)
    }

    pub fn visit(
        &mut self,
        stages: &mut Stages,
        shared: &mut Shared,
        is_claimed: &dyn Fn(InstanceId) -> bool,
    ) -> Visit {
        let root = &self.scope.root;
        let is_valid = root.is_instance_valid();
        if is_valid
            && self.patience > 0
            && self.parts.as_ref().is_some_and(Parts::is_same_sprite)
            && !root.get_use_parent_material()
        {
            self.patience -= 1;
            return Visit::Done;
        }
        (self.bed, self.patience) = (None, 0);
        if !(is_valid && root.is_inside_tree()) {
            (self.parts, self.drawing) = (None, Drawing::None);
            return Visit::Asleep;
        }
        if !root.is_visible_in_tree() {
            // One that blinks is soon wanted again.
            if let Drawing::Searched(searched) = &mut self.drawing {
                searched.rest();
            }
            self.parts = None;
            return Visit::Asleep;
        }

        let interpolates = stages.interpolates;
        let stage = stages.of(root);
        let is_new = !self.parts.as_ref().is_some_and(Parts::is_current);
        if is_new {
            self.parts = None;
        }
        let parts = self
            .parts
            .get_or_insert_with(|| Parts::find(&self.scope, is_claimed));
        if let Some(layer) = self.layer.clone()
            && parts.is_single()
            && self.look.visibility == Visibility::Visible
            && self.look.style.width <= TILE_WIDTH
        {
            return self.visit_tiles(&layer, is_new, stage);
        }
        if matches!(self.drawing, Drawing::Tiles(_)) {
            self.drawing = Drawing::None;
        }
        let reading = parts.read(
            stage.views.first(),
            self.look.bounds.map(|it| self.scope.to_root(it)),
            &mut shared.shaders,
        );
        if self.look.bounds.is_none()
            && let Some(node) = parts.stray()
            && !std::mem::replace(&mut self.has_warned, true)
        {
            godot_warn!(
                "OutlineTarget2D: {} draws more than {GUESSED_REACH} pixels from its origin, where an \
                 exported game cannot find it. Set the target's bounds.",
                node.get_path()
            );
        }
        let global = affine(root.get_global_transform());
        let unit = self.unit_on_canvas(global, stage);
        self.reach = self.reach_of(reading.bounds, global, unit, stage);
        let is_lone = self.show_lone(is_new, (unit - zoom(global)).abs() <= 1e-4 * unit);
        if !self.stays_awake(global, is_new, stage) {
            return Visit::Asleep;
        }
        let Some(parts) = &mut self.parts else {
            return Visit::Asleep;
        };
        parts.listen();
        // Its line must be drawn when only that is in view.
        self.alarm.set(is_lone.then_some(self.reach), false);
        if is_lone {
            // Spread over the frames, since a crowd is often made in one.
            let turn = self.scope.root.instance_id().to_i64() as u8 % LONE_PATIENCE;
            self.patience = if is_new { turn } else { LONE_PATIENCE };
            self.patience *= u8::from(self.scope.is_own_parent());
            return Visit::Done;
        }
        if !matches!(&self.drawing, Drawing::Searched(it) if it.canvas == stage.canvas) {
            self.drawing =
                Drawing::Searched(Box::new(Searched::new(&self.scope.root, stage.canvas)));
        }
        let Drawing::Searched(searched) = &mut self.drawing else {
            return Visit::Done;
        };
        let claim = searched.update(parts, reading, &self.look, unit, interpolates, stage);
        claim.map_or(Visit::Done, Visit::Claims)
    }

    /// Answers its claim with a layer, if there is one to spare. Returns whether it has to wait.
    pub fn capture(
        &mut self,
        layer: Option<u32>,
        stages: &mut Stages,
        layers: &mut PrivateLayers,
    ) -> bool {
        match (&mut self.drawing, &self.parts) {
            (Drawing::Searched(searched), Some(parts)) if parts.is_current() => searched.capture(
                layer,
                parts,
                &self.look,
                stages.of(&self.scope.root),
                layers,
            ),
            _ => false,
        }
    }

    fn visit_tiles(&mut self, layer: &Gd<TileMapLayer>, is_new: bool, stage: &Stage) -> Visit {
        let global = affine(layer.get_global_transform());
        // After an edit, Godot goes through every cell to find their bounds.
        if !stage.is_near(self.reach.through(global), 0.0) {
            let unit = self.unit_on_canvas(global, stage);
            self.reach = self.reach_of(cells_bounds(layer), global, unit, stage);
        }
        if !self.stays_awake(global, is_new, stage) {
            return Visit::Asleep;
        }
        self.parts.iter_mut().for_each(Parts::listen);
        self.alarm.set(None, false);
        if !matches!(self.drawing, Drawing::Tiles(_)) {
            self.drawing = Drawing::Tiles(Box::new(PlainLayer::new(layer)));
        }
        if let Drawing::Tiles(plain) = &mut self.drawing {
            plain.draw(Some(self.look.of_tiles.clone()));
        }
        Visit::Done
    }

    /// Has the root draw its own line if it can, and returns whether it does.
    fn show_lone(&mut self, is_new: bool, is_own_pixel: bool) -> bool {
        let Some(parts) = &self.parts else {
            return false;
        };
        let was_touched = parts.take_touched() || is_new;
        let old = match std::mem::replace(&mut self.drawing, Drawing::None) {
            Drawing::Lone(lone) => Some(lone),
            other => {
                self.drawing = other;
                None
            }
        };
        let root = &self.scope.root;
        let centre = parts.lone_centre().filter(|_| is_own_pixel);
        let lone = centre.and_then(|it| Lone::show(old, root, it, &self.look, was_touched));
        lone.map(|lone| self.drawing = Drawing::Lone(lone))
            .is_some()
    }

    /// Puts it to sleep if it is far from every view. A lone sprite keeps its line meanwhile.
    fn stays_awake(&mut self, global: Affine2, is_new: bool, stage: &Stage) -> bool {
        // Beyond where its alarm rings, and farther still for one that was awake.
        let margin = WAKE_MARGIN * if is_new { 1.5 } else { 2.0 };
        let repeats = || !stage.views.is_empty() && self.parts.as_ref().is_some_and(Parts::repeats);
        if stage.is_near(self.reach.through(global), margin) || repeats() {
            return true;
        }
        self.parts = None;
        if matches!(self.drawing, Drawing::Searched(_)) {
            self.drawing = Drawing::None;
        }
        let area = self.reach.grown(WAKE_MARGIN / zoom(global).max(1e-3));
        self.alarm.set(Some(area), true);
        self.bed = Some(stage.bed(self.scope.root.instance_id()));
        false
    }

    /// One with no art yet is taken to be at its origin.
    fn reach_of(&self, art: Bounds, global: Affine2, unit: f32, stage: &Stage) -> Bounds {
        let pixel = 1.0 / stage.views.first().map_or(1.0, |it| it.zoom);
        let thinnest = global.x_axis.length().min(global.y_axis.length()).max(1e-3);
        let art = if art.is_empty() {
            Bounds::around([Vec2::ZERO])
        } else {
            art
        };
        art.grown(self.look.style.extent(unit, pixel).outside / thinnest + 1.0)
    }

    /// The style's unit, in the canvas's pixels.
    fn unit_on_canvas(&self, global: Affine2, stage: &Stage) -> f32 {
        match self.look.style.unit {
            Unit::Pixels if self.scope.is_own_parent() => zoom(global),
            Unit::Pixels => zoom(affine(self.scope.parent.get_global_transform())),
            Unit::World => 1.0,
            Unit::Screen => stage
                .views
                .first()
                .map_or(1.0, |it| it.screen_unit / it.zoom),
        }
    }
}
