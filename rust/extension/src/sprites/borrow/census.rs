//! Counts what Godot draws of figures' sprites, since drawing on the server tells nobody.
//!
//! Nothing is moved for this, so a crowd needs no sockets. Two views draw the game's own canvas, each
//! through visibility layers that are lent for their turn. Both see the nodes above the figures, with all
//! that hangs from those on the server. Only the second sees the figures, so the difference is theirs.

use glam::Affine2;
use godot::classes::{CanvasItem, Control, RenderingServer};
use godot::prelude::*;
use keyline_core::sprites::Bounds;
use keyline_core::sprites::census::{Batch, Roll};
use rustc_hash::FxHashMap;

use super::gauge::PROBE_SIZE;
use super::loan::{hide, ungroup};
use super::script::{Changes, Script, Setting, Turn};
use crate::engine::offscreen::Offscreen;
use crate::scene2d::convert::{affine, transform};
use crate::sprites::read::parts::Parts;
use crate::sprites::read::place;
use crate::sprites::read::scope::ancestors;

const ABOVE: u32 = 1 << 30;
const COUNTED: u32 = 1 << 31;
/// Godot draws nothing that is fainter than 0.007. This leaves a margin.
const LEAST_ALPHA: f32 = 0.02;

/// A canvas, and how many items lie above a figure. So none of a batch lies above another.
type Group = (Rid, usize);

pub struct Census {
    host: Rid,
    roll: Roll<InstanceId, Group>,
    /// The two views of each canvas that has been counted.
    views: FxHashMap<Rid, [Offscreen; 2]>,
    /// What they are asked in this frame.
    job: Option<(Group, Batch<InstanceId>)>,
}

/// One frame's count, while its figures are added.
pub struct Count {
    group: Group,
    /// What the views show of the canvas.
    area: Bounds,
    batch: Batch<InstanceId>,
    /// The nodes above, each with the alpha that it passes on, or `None` if it cannot be drawn twice.
    above: FxHashMap<InstanceId, Option<f32>>,
}

impl Census {
    pub fn new(host: Rid) -> Self {
        Self {
            host,
            roll: Roll::default(),
            views: FxHashMap::default(),
            job: None,
        }
    }

    /// Has a figure counted soon.
    pub fn enrol(&mut self, root: &Gd<CanvasItem>, canvas: Rid) {
        self.roll
            .add(root.instance_id(), (canvas, ancestors(root).count()));
    }

    /// The figures to add to this frame's count. `area_of` gives what to look at of a canvas that is in use.
    pub fn begin(
        &mut self,
        area_of: impl Fn(Rid) -> Option<Bounds>,
    ) -> Option<(Count, Vec<InstanceId>)> {
        self.views.retain(|canvas, _| area_of(*canvas).is_some());
        let (group, roots) = self.roll.take()?;
        let area = area_of(group.0).filter(|it| !it.is_empty())?;
        Some((
            Count {
                group,
                area,
                batch: Batch::new(),
                above: FxHashMap::default(),
            },
            roots,
        ))
    }

    /// Has it drawn. Returns whether that took new views.
    pub fn finish(&mut self, count: Count, script: &mut Script) -> bool {
        let Count {
            group, area, batch, ..
        } = count;
        if batch.is_empty() {
            return false;
        }
        let (mut server, is_new) = (
            RenderingServer::singleton(),
            !self.views.contains_key(&group.0),
        );
        let make = |layers| {
            let view = Offscreen::flat(self.host);
            view.use_eight_bits();
            server.viewport_set_canvas_cull_mask(view.rid, layers);
            server.viewport_attach_canvas(view.rid, group.0);
            // A canvas layer that no light reaches.
            server.viewport_set_canvas_stacking(view.rid, group.0, i32::MAX, 0);
            view
        };
        let views = self
            .views
            .entry(group.0)
            .or_insert_with(|| [ABOVE, ABOVE | COUNTED].map(make));
        let to_pixels = Affine2::from_scale(PROBE_SIZE.as_vec2() / area.size())
            * Affine2::from_translation(-area.min);
        for view in views {
            server.viewport_set_global_canvas_transform(view.rid, transform(to_pixels));
            view.draw_once(PROBE_SIZE);
            script.counters.push(view.rid);
        }
        self.job = Some((group, batch));
        is_new
    }

    /// For figures of the last frame's count, whether they draw more than their sprites.
    pub fn take_findings(&mut self, counts: &[i32]) -> Vec<(InstanceId, bool)> {
        match (self.job.take(), counts) {
            (Some((group, batch)), [above, all]) => self.roll.answer(group, &batch, all - above),
            _ => Vec::new(),
        }
    }

    pub fn viewports(&self) -> impl Iterator<Item = Rid> {
        self.views.values().flatten().map(|it| it.rid)
    }
}

impl Count {
    /// Adds a figure, if it is certain what Godot will draw of its sprites. `inks` are its own lines.
    pub fn add(&mut self, parts: &Parts, inks: impl Iterator<Item = Rid>, script: &mut Script) {
        let (root, changes) = (&parts.root().node, script.during(Turn::Census));
        let above: Vec<_> = ancestors(root).collect();
        if (root.get_canvas(), above.len()) != self.group {
            return;
        }
        let passed = above.iter().map(|node| {
            *self
                .above
                .entry(node.instance_id())
                .or_insert_with(|| lay_open(node, changes))
        });
        let alpha = passed.product::<Option<f32>>().unwrap_or(0.0) * root.get_modulate().a;
        let (global, mut expected) = (affine(root.get_global_transform()), 0);
        let plain = parts.all.iter().filter(|it| it.is_plain);
        for (part, pose) in plain.filter_map(|it| Some((it, it.pose.as_ref()?))) {
            let is_seen = self
                .area
                .intersects(part.art.bounds.through(global * pose.transform));
            let draws = !part.art.textures.is_empty();
            if part.groups || (draws && !(is_seen && alpha * pose.modulate.a > LEAST_ALPHA)) {
                return;
            }
            expected += i32::from(draws);
        }
        for part in &parts.all {
            let is_counted = part.is_plain && (part.pose.is_some() || !part.matters);
            lend_layers(&part.node, if is_counted { COUNTED } else { 0 }, changes);
        }
        parts.left_out.iter().for_each(|it| hide(it, changes));
        inks.for_each(|it| changes.swap(it, Setting::Visible(false), Setting::Visible(true)));
        self.batch.push((root.instance_id(), expected));
    }
}

fn lend_layers(node: &Gd<CanvasItem>, layers: u32, changes: &mut Changes) {
    let own = node.get_visibility_layer();
    changes.swap(
        node.get_canvas_item(),
        Setting::Layers(layers),
        Setting::Layers(own),
    );
}

/// Has a node above the figures let them through as they are. Returns the alpha that it passes on.
fn lay_open(node: &Gd<CanvasItem>, changes: &mut Changes) -> Option<f32> {
    // Godot would pose a skin for these views, and keep that for the game's.
    let is_skin = node.is_class("Polygon2D") && node.get("skeleton").booleanize();
    let would_report = node.is_class("VisibleOnScreenNotifier2D");
    if is_skin || would_report || (place::is_parallax(node) && place::repeats(node)) {
        return None;
    }
    lend_layers(node, ABOVE, changes);
    ungroup(node, changes);
    if node
        .clone()
        .try_cast::<Control>()
        .is_ok_and(|it| place::clips(&it))
    {
        changes.swap(
            node.get_canvas_item(),
            Setting::Clip(false),
            Setting::Clip(true),
        );
    }
    Some(node.get_modulate().a)
}
