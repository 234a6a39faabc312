//! When a figure sleeps, and what wakes it.

use godot::classes::{CanvasItem, TileMapLayer};
use godot::prelude::*;
use keyline_core::sprites::Bounds;

use crate::scene2d::convert::{affine, zoom};
use crate::sprites::canvases::{Canvas, Sleeper, WAKE_MARGIN};
use crate::sprites::notifier::Notifier;
use crate::sprites::read::art::{LEAST_BOX, cells_bounds};
use crate::sprites::read::parts::Parts;
use crate::sprites::read::place::Place;

/// How many frames a figure stays awake for the gauge, once Godot has seen some of its drawing.
const GRACE: u8 = 24;

pub struct Sleep {
    /// The figure's art and line, in the root's pixels.
    pub reach: Bounds,
    /// Held while it sleeps and is not hidden, with a notifier for each part that may draw anywhere.
    held: Option<(Sleeper, Vec<Notifier>)>,
    notifier: Notifier,
    grace: u8,
}

impl Sleep {
    pub fn new(root: &Gd<CanvasItem>) -> Self {
        Self {
            reach: Bounds::EMPTY,
            held: None,
            notifier: Notifier::new(root, root.instance_id()),
            grace: 0,
        }
    }

    /// Godot has found the figure near a view.
    pub fn sight(&mut self) {
        let has_wild_parts = self.held.as_ref().is_some_and(|it| !it.1.is_empty());
        self.grace = if has_wild_parts { GRACE } else { 0 };
    }

    /// Keeps the figure awake for the next frame too.
    pub fn put_off(&mut self) {
        self.grace = self.grace.max(2);
    }

    /// Returns whether the figure slept.
    pub fn end(&mut self) -> bool {
        self.held.take().is_some()
    }

    /// For a figure that sleeps. `layer` is its root, if that is one.
    pub fn is_near(
        &self,
        root: &Gd<CanvasItem>,
        layer: Option<&Gd<TileMapLayer>>,
        canvas: &Canvas,
    ) -> bool {
        if !(root.is_instance_valid() && root.is_inside_tree()) {
            return false;
        }
        // A layer reports no edits.
        let reach = layer.map_or(self.reach, |it| self.reach.union(cells_bounds(it)));
        canvas.is_near(reach.through(affine(root.get_global_transform())), 0.0)
    }

    /// Stops listening for the figure. A root that `draws_line` must be drawn when only that is in view.
    pub fn stay_awake(&mut self, draws_line: bool) {
        self.notifier.set(draws_line.then_some(self.reach), false);
    }

    /// Puts the figure to sleep if it is far from every view, and returns whether it did.
    pub fn begin_if_far(
        &mut self,
        (parts, is_new): (&Parts, bool),
        place: &Place,
        is_anchored: bool,
        canvas: &Canvas,
    ) -> bool {
        // Beyond where its notifier reports, and farther still for one that was awake.
        let margin = WAKE_MARGIN * if is_new { 1.5 } else { 2.0 };
        self.grace = self.grace.saturating_sub(1);
        let is_wanted =
            (place.repeats || self.grace > 0 || is_anchored) && !canvas.views.is_empty();
        if is_wanted || canvas.is_near(self.reach.through(place.global), margin) {
            return false;
        }
        let area = self.reach.grown(WAKE_MARGIN / zoom(place.global).max(1e-3));
        self.notifier.set(Some(area), true);
        let root = parts.root().node.instance_id();
        let wild = parts.all.iter().enumerate().filter(|(_, it)| it.is_wild());
        let notifiers = wild.map(|(index, part)| {
            let mut notifier = Notifier::new(&part.node, root);
            notifier.set((index > 0).then_some(LEAST_BOX), index > 0);
            notifier
        });
        self.held = Some((canvas.add_sleeper(root), notifiers.collect()));
        true
    }
}
