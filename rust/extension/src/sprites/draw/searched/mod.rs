//! A figure whose art is drawn into a slot and searched for edges there, whenever it changes.

mod line;

use glam::{Affine2, Vec2};
use godot::classes::{CanvasItem, Engine};
use godot::prelude::*;
use keyline_core::sprites::{Bounds, Claim, Framing, Subject};
use keyline_core::style::Corners;

use self::line::Line;
use super::capture::{Capture, Shot, modulation};
use super::ink::Field;
use super::item::Order;
use super::layers::PrivateLayers;
use super::pages::Slot;
use super::stand_ins::StandIns;
use crate::scene2d::convert::snapped;
use crate::sprites::look::Look;
use crate::sprites::read::parts::{Parts, Reading};
use crate::sprites::read::textures::Watches;
use crate::sprites::stage::Stage;

/// What a slot's picture depends on, besides the parts.
#[derive(Clone, Copy, PartialEq)]
struct Recipe {
    framing: Framing,
    corners: Corners,
    alpha_cut: u8,
    setting: Option<Setting>,
}

/// What the nodes above a figure do to a capture of it.
#[derive(Clone, Copy, PartialEq)]
struct Setting {
    global: Affine2,
    modulation: Color,
    clip: Option<Bounds>,
}

/// What a frame found, for the rest of that frame.
#[derive(Clone, Copy)]
struct Plan {
    recipe: Recipe,
    reading: Reading,
    global: Affine2,
    /// Godot draws it a little off where its nodes say, by interpolation or snapping.
    is_adrift: bool,
    /// Where on the canvas it may be drawn.
    swept: Bounds,
}

/// Where a figure was at the last physics tick, from which Godot interpolates it.
struct Trail {
    first_tick: u64,
    tick: u64,
    now: Bounds,
    before: Bounds,
    last_change: u64,
}

pub struct Searched {
    pub canvas: Rid,
    stand_ins: Option<StandIns>,
    capture: Option<Capture>,
    slot: Option<Slot>,
    /// What the slot holds, and whether the parts have changed since.
    drawn: Option<(Recipe, Field)>,
    is_stale: bool,
    textures: Watches,
    plan: Option<Plan>,
    waited: u32,
    trail: Option<Trail>,
    /// These last, so that the line does not flicker between two ways of drawing it.
    has_left_grid: bool,
    has_stirred: bool,
    line: Line,
}

impl Searched {
    pub fn new(root: &Gd<CanvasItem>, canvas: Rid) -> Self {
        Self {
            canvas,
            stand_ins: None,
            capture: None,
            slot: None,
            drawn: None,
            is_stale: true,
            textures: Watches::default(),
            plan: None,
            waited: 0,
            trail: None,
            has_left_grid: false,
            has_stirred: false,
            line: Line::new(root),
        }
    }

    /// Draws nothing and gives up its slot, until the next update.
    pub fn rest(&mut self) {
        (self.slot, self.drawn) = (None, None);
        self.line.rest();
        (self.stand_ins, self.capture) = (None, None);
    }

    fn idle(&mut self) {
        self.stand_ins.iter_mut().for_each(|it| it.show(false));
        self.capture.iter_mut().for_each(Capture::rest);
    }

    /// `unit` is the style's, in the canvas's pixels. If it returns a claim, it waits for
    /// [`Self::capture`].
    pub fn update(
        &mut self,
        parts: &Parts,
        reading: Reading,
        look: &Look,
        unit: f32,
        interpolates: bool,
        stage: &mut Stage,
    ) -> Option<Claim> {
        let Some(plan) = self.plan(parts, reading, look, unit, interpolates, stage) else {
            self.rest();
            return None;
        };
        self.is_stale |= self.drawn.is_some_and(|(recipe, _)| recipe != plan.recipe);
        if reading.changed || self.drawn.is_none() || self.textures.have_changed() {
            (self.textures).follow(parts.shown().flat_map(|(part, _)| &part.art.textures));
            self.is_stale = true;
        }
        if !self.is_stale {
            self.idle();
        } else if plan.recipe.setting.is_some() {
            self.stand_ins.iter_mut().for_each(|it| it.show(false));
            self.capture.take_if(|it| !it.suits(parts));
            let capture = self
                .capture
                .get_or_insert_with(|| Capture::new(parts, stage));
            let shot = shot(&plan, parts);
            let seen = Bounds::new(Vec2::ZERO, capture.size_for(shot.size).as_vec2());
            self.plan = Some(plan);
            return Some(Claim {
                area: seen.grown(2.0).through(shot.from_canvas.inverse()),
                fenced: capture.is_fenced(),
                waited: self.waited,
            });
        } else {
            self.capture = None;
            self.copy(&plan, parts, look, stage);
        }
        self.ink(&plan, parts, look, stage);
        None
    }

    /// Answers its claim. Returns whether it has to keep its last shape, for want of a layer.
    pub fn capture(
        &mut self,
        layer: Option<u32>,
        parts: &Parts,
        look: &Look,
        stage: &mut Stage,
        layers: &mut PrivateLayers,
    ) -> bool {
        let Some(plan) = self.plan.take() else {
            return false;
        };
        if let Some(layer) = layer {
            let slot = self.take_slot(&plan, stage);
            if let (Some(capture), Some(setting)) = (&mut self.capture, plan.recipe.setting) {
                let texture = capture.draw(&shot(&plan, parts), layer, parts, stage, layers);
                slot.redraw(
                    &plan.recipe.framing,
                    look,
                    Some((texture, setting.modulation)),
                );
            }
            self.slot = Some(slot);
        } else {
            self.idle();
            if plan.reading.can_be_copied {
                self.copy(&plan, parts, look, stage);
            } else {
                self.waited += 1;
            }
            self.drawn
                .iter_mut()
                .for_each(|(_, field)| field.from_canvas = None);
        }
        self.ink(&plan, parts, look, stage);
        self.waited > 0
    }

    fn copy(&mut self, plan: &Plan, parts: &Parts, look: &Look, stage: &mut Stage) {
        let (framing, slot) = (&plan.recipe.framing, self.take_slot(plan, stage));
        slot.redraw(framing, look, None);
        let clip =
            (framing.cropped || plan.reading.may_spill).then_some(framing.size * framing.samples);
        let stand_ins = self.stand_ins.get_or_insert_with(|| StandIns::new(&slot));
        stand_ins.draw(
            parts,
            &slot,
            to_art(framing),
            clip,
            &stage.views[0].viewport,
        );
        self.slot = Some(slot);
    }

    fn plan(
        &mut self,
        parts: &Parts,
        reading: Reading,
        look: &Look,
        unit: f32,
        interpolates: bool,
        stage: &Stage,
    ) -> Option<Plan> {
        let view = stage.views.first()?;
        let global = parts.global();
        // Copies of sprites would not be interpolated as those are.
        self.has_stirred = interpolates && (self.has_stirred || reading.stirred);
        let tick = || Engine::singleton().get_physics_frames();
        let is_new = || self.trail.as_ref().is_none_or(|it| tick() <= it.first_tick);
        let may_stir = self.has_stirred || (interpolates && !parts.is_single() && is_new());
        let is_captured = !reading.can_be_copied || may_stir;
        let is_adrift = is_captured && (interpolates || view.snaps_transforms) && !parts.repeats();
        let mut swept = reading.bounds.through(global);
        if interpolates {
            swept = self.sweep(swept, reading.changed && is_captured, is_captured);
        }
        let bounds = if is_adrift {
            swept.grown(2.0).through(global.inverse())
        } else {
            reading.bounds
        };
        self.has_left_grid |= reading.grid.is_none() && !reading.bounds.is_empty();

        let to_screen = view.to_screen * global;
        let lag = swept.size() - reading.bounds.through(global).size();
        // A far view must not stretch the crop over all that lies between.
        let near = swept.grown(look.style.extent(unit, 1.0 / view.zoom).outside + 2.0 / view.zoom);
        let seen = stage
            .views
            .iter()
            .map(|it| it.area.grown(lag.max_element()));
        let seen = seen.filter(|it| it.intersects(near.grown(near.size().max_element())));
        let subject = Subject {
            bounds,
            seen: (!parts.repeats()).then(|| {
                seen.fold(Bounds::EMPTY, Bounds::union)
                    .through(global.inverse())
            }),
            to_screen: if view.snaps_transforms && view.zoom == 1.0 {
                snapped(to_screen)
            } else {
                to_screen
            },
            unit: unit * view.zoom,
            grid: reading.grid.filter(|_| !self.has_left_grid && !is_adrift),
            filtered: reading.filtered,
            drifts: interpolates && !is_adrift,
        };
        let framing = Framing::new(&subject, &look.style)?;
        let recipe = Recipe {
            framing,
            corners: look.style.corners,
            alpha_cut: look.alpha_cut,
            setting: is_captured.then(|| Setting {
                global,
                modulation: modulation(parts),
                clip: parts.clip(),
            }),
        };
        Some(Plan {
            recipe,
            reading,
            global,
            is_adrift,
            swept,
        })
    }

    /// Adds where it was at the last tick. A capture changes until Godot has caught up with it.
    fn sweep(&mut self, now: Bounds, changed: bool, is_captured: bool) -> Bounds {
        let tick = Engine::singleton().get_physics_frames();
        let trail = self.trail.get_or_insert(Trail {
            first_tick: tick,
            tick,
            now: now.grown(16.0),
            before: now.grown(16.0),
            last_change: tick,
        });
        if std::mem::replace(&mut trail.tick, tick) != tick {
            trail.before = trail.now;
        }
        if std::mem::replace(&mut trail.now, now) != now || changed {
            trail.last_change = tick;
        }
        self.is_stale |= is_captured && tick <= trail.last_change + 1;
        now.union(trail.before)
    }

    /// Takes out a slot that is about to be drawn as planned.
    fn take_slot(&mut self, plan: &Plan, stage: &mut Stage) -> Slot {
        let framing = plan.recipe.framing;
        let size = framing.size * framing.samples;
        let kept = self.slot.take().filter(|it| it.suits(size));
        let slot = kept.unwrap_or_else(|| stage.pages.take(size, &mut stage.offscreens));
        let field = Field {
            framing,
            textures: slot.textures(),
            corner: slot.corner(),
            from_canvas: plan
                .is_adrift
                .then(|| framing.to_texels * plan.global.inverse()),
        };
        (self.drawn, self.is_stale, self.waited) = (Some((plan.recipe, field)), false, 0);
        slot
    }

    fn ink(&mut self, plan: &Plan, parts: &Parts, look: &Look, stage: &mut Stage) {
        if let Some((_, field)) = self.drawn {
            self.line.draw(field, plan, parts, look, stage);
        }
    }
}

/// From the root's pixels to the texels of its art.
fn to_art(framing: &Framing) -> Affine2 {
    Affine2::from_scale(Vec2::splat(framing.samples as f32)) * framing.to_texels
}

fn shot(plan: &Plan, parts: &Parts) -> Shot {
    let framing = &plan.recipe.framing;
    Shot {
        from_canvas: to_art(framing) * plan.global.inverse(),
        size: framing.size * framing.samples,
        area: framing.area(),
        orders: orders(&plan.reading, parts),
    }
}

/// Just before all of a figure's art, and just after it.
fn orders(reading: &Reading, parts: &Parts) -> [Order; 2] {
    let root = &parts.root().node;
    let [top, bottom] = match root.is_y_sort_enabled() {
        // Whole numbers, which snapping leaves alone.
        true => [reading.y[0].ceil() - 1.0, reading.y[1].ceil()],
        false => [0.0; 2],
    };
    let escapes = parts.root_clips();
    [
        Order {
            z: Some(reading.z[0]),
            index: i32::MIN,
            y: top,
            escapes,
        },
        Order {
            z: Some(reading.z[1]),
            index: parts.after_art,
            y: bottom,
            escapes,
        },
    ]
}
