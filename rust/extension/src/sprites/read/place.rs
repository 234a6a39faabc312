//! Where Godot draws a node in this frame, which is not quite where the node says that it is: Controls
//! are rounded to pixels, and physics interpolation lags behind.

use std::rc::Rc;

use glam::{Affine2, Vec2};
use godot::classes::{CanvasItem, Control, Engine};
use godot::prelude::*;
use keyline_core::sprites::Bounds;
use rustc_hash::FxHashMap;

use super::scope::ancestors;
use crate::scene2d::convert::{affine, point, snapped, transform};

pub struct Place {
    pub node: Gd<CanvasItem>,
    pub above: Option<Rc<Place>>,
    /// From its pixels to its parent's, as it is drawn and as it was last set.
    pub local: Affine2,
    pub latest: Affine2,
    /// From its pixels to the canvas.
    pub global: Affine2,
    /// The part of the canvas that Controls above it leave to it, if any of them clips.
    pub clip: Option<Bounds>,
    /// The same for its children.
    inner_clip: Option<Bounds>,
    /// A parallax node draws copies of it.
    pub repeats: bool,
}

impl Place {
    pub fn of_parent(&self) -> Affine2 {
        self.above
            .as_ref()
            .map_or(Affine2::IDENTITY, |it| it.global)
    }

    /// Those above it, nearest first.
    pub fn ancestors(&self) -> impl Iterator<Item = &Place> {
        std::iter::successors(self.above.as_deref(), |it| it.above.as_deref())
    }
}

/// A node's transform at the last two physics ticks, between which Godot draws it.
struct Motion {
    tick: u64,
    before: Affine2,
    latest: Affine2,
    is_used: bool,
}

/// Reads each node's place once in a frame.
#[derive(Default)]
pub struct Places {
    known: FxHashMap<InstanceId, Rc<Place>>,
    motions: FxHashMap<InstanceId, Motion>,
    /// The physics tick and how far the frame lies past it, where interpolation is on.
    pub moment: Option<(u64, f32)>,
}

impl Places {
    pub fn begin_frame(
        &mut self,
        interpolates: bool,
        teleported: impl Iterator<Item = InstanceId>,
    ) {
        let engine = Engine::singleton();
        self.known.clear();
        self.motions.retain(|_, it| std::mem::take(&mut it.is_used));
        teleported.for_each(|node| _ = self.motions.remove(&node));
        self.moment = interpolates.then(|| {
            (
                engine.get_physics_frames(),
                engine.get_physics_interpolation_fraction() as f32,
            )
        });
    }

    pub fn of(&mut self, node: &Gd<CanvasItem>) -> Rc<Place> {
        if let Some(known) = self.known.get(&node.instance_id_unchecked()) {
            return known.clone();
        }
        let control = node.clone().try_cast::<Control>().ok();
        let place = Rc::new(self.read(node, control.as_ref(), is_parallax(node)));
        self.known
            .insert(node.instance_id_unchecked(), place.clone());
        place
    }

    /// The same, for a node whose class is known and that no other will ask for.
    pub fn read(
        &mut self,
        node: &Gd<CanvasItem>,
        control: Option<&Gd<Control>>,
        is_parallax: bool,
    ) -> Place {
        let above = ancestors(node).next().map(|it| self.of(&it));
        let latest = drawn_transform(node, control);
        let local = self.interpolated(node, latest);
        let global = above.as_ref().map_or(local, |it| it.global * local);
        let clip = above.as_ref().and_then(|it| it.inner_clip);
        let own_clip = control
            .filter(|it| clips(it))
            .map(|it| Bounds::new(Vec2::ZERO, point(it.get_size())).through(global));
        Place {
            node: node.clone(),
            local,
            latest,
            global,
            clip,
            inner_clip: clip
                .into_iter()
                .chain(own_clip)
                .reduce(Bounds::intersection),
            repeats: above.as_ref().is_some_and(|it| it.repeats) || (is_parallax && repeats(node)),
            above,
        }
    }

    /// Godot keeps the earlier transform to itself, so it is remembered from frame to frame. Over
    /// several ticks in one frame, the node is taken to have moved evenly.
    fn interpolated(&mut self, node: &Gd<CanvasItem>, now: Affine2) -> Affine2 {
        let Some((tick, fraction)) = self.moment.filter(|_| node.is_physics_interpolated()) else {
            return now;
        };
        let between = |from: Affine2, share: f32| match from == now {
            true => now,
            false => affine(transform(from).interpolate_with(&transform(now), share)),
        };
        let fresh = Motion {
            tick,
            before: now,
            latest: now,
            is_used: true,
        };
        let motion = self
            .motions
            .entry(node.instance_id_unchecked())
            .or_insert(fresh);
        if tick > motion.tick {
            motion.before = between(motion.latest, 1.0 - 1.0 / (tick - motion.tick) as f32);
        }
        (motion.tick, motion.latest, motion.is_used) = (tick, now, true);
        between(motion.before, fraction)
    }
}

pub fn is_parallax(node: &Gd<CanvasItem>) -> bool {
    node.is_class("Parallax2D") || node.is_class("ParallaxLayer")
}

pub fn repeats(parallax: &Gd<CanvasItem>) -> bool {
    let is_set = |name: &str| parallax.get(name).booleanize();
    is_set("repeat_size") || is_set("motion_mirroring")
}

/// How far apart a Parallax2D has Godot draw copies, and how many. A ParallaxLayer does not tell.
pub fn repeat_of(parallax: &Gd<CanvasItem>) -> Option<(Vector2, i32)> {
    let step = parallax.get("repeat_size").try_to().ok()?;
    Some((step, parallax.get("repeat_times").try_to().ok()?))
}

/// The transform that a node gives its canvas item. `control` is the same node, if it is one.
pub fn drawn_transform(node: &Gd<CanvasItem>, control: Option<&Gd<Control>>) -> Affine2 {
    let own = affine(node.get_transform());
    control.map_or(own, |control| {
        let own = if is_rounded(control) {
            snapped(own)
        } else {
            own
        };
        visual_offset(control).map_or(own, |it| own * it)
    })
}

/// From Godot 4.7 on, a Control may be drawn at an offset that its transform does not show.
fn visual_offset(control: &Gd<Control>) -> Option<Affine2> {
    let is_on = |name: &str| control.get(name).booleanize();
    if !(is_on("offset_transform_enabled") && is_on("offset_transform_visual_only")) {
        return None;
    }
    let get = |name: &str| control.get(&format!("offset_transform_{name}"));
    let vector = |name: &str| get(name).try_to().ok().map(point);
    let size = point(control.get_size());
    let with_ratio = |name: &str| Some(vector(name)? + vector(&format!("{name}_ratio"))? * size);
    let (pivot, angle) = (with_ratio("pivot")?, get("rotation").try_to().ok()?);
    let shift = pivot + with_ratio("position")?;
    Some(
        Affine2::from_scale_angle_translation(vector("scale")?, angle, shift)
            * Affine2::from_translation(-pivot),
    )
}

/// Whether Godot draws it on a whole pixel of its parent's.
fn is_rounded(control: &Gd<Control>) -> bool {
    let snaps =
        || (control.get_viewport()).is_some_and(|it| it.is_snap_controls_to_pixels_enabled());
    (control.get_rotation() * 4.0).sin().abs() < 1e-5 && snaps()
}

/// Whether it keeps its children within its rectangle.
pub fn clips(control: &Gd<Control>) -> bool {
    control.is_clipping_contents()
        || (control.is_class("Label") && control.get("clip_text").booleanize())
}
