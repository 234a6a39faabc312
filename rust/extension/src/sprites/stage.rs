//! A canvas that has figures: the views that show it, and the textures that its lines share.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use godot::classes::{CanvasItem, CanvasLayer, SceneTree};
use godot::prelude::*;
use keyline_core::sprites::Bounds;
use rustc_hash::FxHashMap;

use super::draw::layers::PrivateLayers;
use super::draw::offscreen::Offscreens;
use super::draw::pages::Pages;
use super::read::views::{self, View};
use crate::scene2d::Viewports;

/// How near to a view a figure wakes, in the canvas's pixels. It is then ready when it comes in.
pub const WAKE_MARGIN: f32 = 96.0;
/// For how many frames a stage outlasts its last figure, so that a line that follows the mouse does
/// not make textures at each turn.
const PATIENCE: u32 = 600;

type Sleepers = Rc<RefCell<BTreeSet<InstanceId>>>;

pub struct Stage {
    pub canvas: Rid,
    layer: Option<Gd<CanvasLayer>>,
    /// The one that shows it largest comes first.
    pub views: Vec<View>,
    /// What they showed in the last frame.
    shown: Vec<Bounds>,
    pub pages: Pages,
    pub offscreens: Offscreens,
    /// Something on it is meant for only some viewports in this frame.
    pub uses_layers: bool,
    sleepers: Sleepers,
    /// The last sleepers that were looked for, and read anew.
    cursors: [Option<InstanceId>; 2],
    unused_for: u32,
}

/// Lists a figure among a stage's sleepers until it is dropped.
pub struct Bed(Sleepers, InstanceId);

impl Drop for Bed {
    fn drop(&mut self) {
        self.0.borrow_mut().remove(&self.1);
    }
}

impl Stage {
    pub fn bed(&self, root: InstanceId) -> Bed {
        self.sleepers.borrow_mut().insert(root);
        Bed(self.sleepers.clone(), root)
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

    fn look(&mut self, viewports: &Viewports) {
        self.shown = self.views.iter().map(|view| view.area).collect();
        self.views = views::of(self.canvas, self.layer.as_ref(), viewports);
    }
}

#[derive(Default)]
pub struct Stages {
    all: FxHashMap<Rid, Stage>,
    viewports: Viewports,
    /// Physics interpolation is on.
    pub interpolates: bool,
}

impl Stages {
    pub fn begin(&mut self, tree: &Gd<SceneTree>) {
        self.viewports = Viewports::of(tree);
        self.interpolates = tree.is_physics_interpolation_enabled();
        self.all.retain(|_, stage| {
            stage.look(&self.viewports);
            let is_used = Rc::strong_count(&stage.sleepers) > 1 || stage.pages.is_used();
            stage.unused_for = if is_used { 0 } else { stage.unused_for + 1 };
            stage.unused_for < PATIENCE && (is_used || !stage.views.is_empty())
        });
    }

    pub fn of(&mut self, item: &Gd<CanvasItem>) -> &mut Stage {
        let canvas = item.get_canvas();
        self.all.entry(canvas).or_insert_with(|| {
            let mut stage = Stage {
                canvas,
                layer: item.get_canvas_layer_node(),
                views: Vec::new(),
                shown: Vec::new(),
                pages: Pages::default(),
                offscreens: Offscreens::default(),
                uses_layers: false,
                sleepers: Sleepers::default(),
                cursors: [None; 2],
                unused_for: 0,
            };
            stage.look(&self.viewports);
            stage
        })
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Stage> {
        self.all.values_mut()
    }

    pub fn finish(&mut self, layers: &mut PrivateLayers) {
        for stage in self.all.values_mut() {
            stage.pages.finish();
            stage
                .offscreens
                .precede(&stage.views, self.viewports.count());
            if std::mem::take(&mut stage.uses_layers) {
                stage
                    .views
                    .iter()
                    .for_each(|view| layers.shield(&view.viewport));
            }
        }
    }
}
