//! The canvases that have figures: the views that show each, and the figures that sleep on it.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use godot::classes::{CanvasItem, CanvasLayer, SceneTree};
use godot::prelude::*;
use keyline_core::sprites::Bounds;
use rustc_hash::FxHashMap;

use super::read::views::{self, View};
use crate::scene2d::Viewports;

/// How near to a view a figure wakes, in the canvas's pixels. It is then ready when it comes in.
pub const WAKE_MARGIN: f32 = 96.0;

type Sleepers = Rc<RefCell<BTreeSet<InstanceId>>>;

pub struct Canvas {
    pub rid: Rid,
    layer: Option<Gd<CanvasLayer>>,
    /// The view that shows the canvas largest comes first.
    pub views: Vec<View>,
    /// The viewport among them that Godot draws first.
    pub host: Rid,
    /// What the views showed in the last frame.
    shown: Vec<Bounds>,
    sleepers: Sleepers,
    /// The last sleepers that were looked for, and read anew.
    cursors: [Option<InstanceId>; 2],
    is_used: bool,
}

/// Lists a figure among a canvas's sleepers until it is dropped.
pub struct Sleeper(Sleepers, InstanceId);

impl Drop for Sleeper {
    fn drop(&mut self) {
        self.0.borrow_mut().remove(&self.1);
    }
}

/// Keeps a canvas in use until it is dropped.
pub struct Presence(#[expect(dead_code, reason = "held to be counted")] Sleepers);

impl Canvas {
    pub fn add_presence(&self) -> Presence {
        Presence(self.sleepers.clone())
    }

    pub fn add_sleeper(&self, root: InstanceId) -> Sleeper {
        self.sleepers.borrow_mut().insert(root);
        Sleeper(self.sleepers.clone(), root)
    }

    pub fn is_near(&self, area: Bounds, margin: f32) -> bool {
        self.views
            .iter()
            .any(|view| view.area.grown(margin).intersects(area))
    }

    /// Whether a view shows something that was not near any in the last frame.
    pub fn has_jumped(&self) -> bool {
        let was_near = |view: &View| {
            self.shown
                .iter()
                .any(|it| it.grown(WAKE_MARGIN).encloses(view.area))
        };
        !self.views.iter().all(was_near)
    }

    pub fn next_sleepers(&mut self, count: usize) -> Vec<InstanceId> {
        self.advance(0, count)
    }

    pub fn next_to_reread(&mut self) -> Vec<InstanceId> {
        self.advance(1, 1)
    }

    fn advance(&mut self, cursor: usize, count: usize) -> Vec<InstanceId> {
        let (all, last) = (self.sleepers.borrow(), &mut self.cursors[cursor]);
        let Some(&from) = last
            .as_ref()
            .or(all.first())
            .filter(|_| !self.views.is_empty())
        else {
            return Vec::new();
        };
        let after = all.range(from..).filter(|it| **it != from);
        let next: Vec<_> = after
            .chain(all.range(..=from))
            .take(count)
            .copied()
            .collect();
        *last = next.last().copied();
        next
    }

    fn read_views(&mut self, viewports: &Viewports) {
        self.shown = self.views.iter().map(|view| view.area).collect();
        self.views = views::of(self.rid, self.layer.as_ref(), viewports);
        self.host = views::deepest(&self.views);
    }
}

#[derive(Default)]
pub struct Canvases {
    all: FxHashMap<Rid, Canvas>,
    pub viewports: Viewports,
}

impl Canvases {
    pub fn begin_frame(&mut self, tree: &Gd<SceneTree>) {
        self.viewports = Viewports::of(tree);
        self.all.retain(|_, canvas| {
            canvas.read_views(&self.viewports);
            std::mem::take(&mut canvas.is_used) || Rc::strong_count(&canvas.sleepers) > 1
        });
    }

    pub fn of(&mut self, item: &Gd<CanvasItem>) -> &Canvas {
        self.with_viewports(item).0
    }

    pub fn with_viewports(&mut self, item: &Gd<CanvasItem>) -> (&Canvas, &Viewports) {
        let rid = item.get_canvas();
        let canvas = self.all.entry(rid).or_insert_with(|| {
            let mut canvas = Canvas {
                rid,
                layer: item.get_canvas_layer_node(),
                views: Vec::new(),
                host: Rid::Invalid,
                shown: Vec::new(),
                sleepers: Sleepers::default(),
                cursors: [None; 2],
                is_used: true,
            };
            canvas.read_views(&self.viewports);
            canvas
        });
        canvas.is_used = true;
        (canvas, &self.viewports)
    }

    /// All of a canvas in which figures are awake, if it is in use.
    pub fn area_awake(&self, canvas: Rid) -> Option<Bounds> {
        let areas = self.all.get(&canvas)?.views.iter().map(|it| it.area);
        Some(
            areas
                .fold(Bounds::EMPTY, Bounds::union)
                .grown(2.0 * WAKE_MARGIN),
        )
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Canvas> {
        self.all.values_mut()
    }
}
