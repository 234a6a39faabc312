//! Chooses how a figure's art gets into a slot in this frame, and the slot's texels.

use std::hash::BuildHasher;

use glam::{Affine2, Vec2};
use keyline_core::sprites::{Bounds, Framing, Subject};
use keyline_core::style::Units;
use rustc_hash::FxBuildHasher;

use super::Sight;
use crate::scene2d::convert::snapped;
use crate::sprites::draw::nudge::OpenTies;
use crate::sprites::draw::recipe::{Flavour, Recipe};
use crate::sprites::settings::Appearance;

/// The cut for art that a pattern dims, as a multiple of what that leaves: four fifths, in a byte.
const DIM_CUT: f32 = 204.0;

#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub recipe: Recipe,
    pub is_borrowed: bool,
    /// Its art is drawn at its true place in the world.
    pub is_in_world: bool,
    /// Godot draws it a little off where its nodes say, by interpolation or snapping. Its texels then keep
    /// to the screen, and its line finds them by its own place there.
    pub is_adrift: bool,
    /// Godot's interpolation has yet to catch up with its nodes.
    pub is_moving: bool,
    /// Where on the canvas its art and line may be drawn.
    pub swept: Bounds,
}

/// Where a figure was at the last physics tick, from which Godot interpolates it.
struct Wake {
    first_tick: u64,
    tick: u64,
    now: Bounds,
    before: Bounds,
    last_change: u64,
}

#[derive(Default)]
pub(super) struct Planner {
    wake: Option<Wake>,
    /// These last, so that the line does not flicker between two ways of drawing it.
    has_left_grid: bool,
    has_stirred: bool,
    /// A hash of which parts drew the art. With other parts, the grid gets a new chance.
    members: u64,
}

impl Planner {
    pub fn plan(
        &mut self,
        sight: &Sight,
        appearance: &Appearance,
        units: Units,
        rank: usize,
    ) -> Option<Plan> {
        let Sight {
            parts,
            reading,
            place,
            canvas,
            tick,
            ..
        } = *sight;
        let (view, own) = (canvas.views.first()?, &appearance.look.style);
        let (style, unit) = (&own.in_unit(own.unit, units), units.of(own.unit));
        let to_screen = view.to_screen * place.global;
        // Copies of sprites would not be interpolated as those are, nor snapped between two pixels.
        self.has_stirred = tick.is_some() && (self.has_stirred || reading.stirred);
        let is_new =
            |tick| !parts.is_single() && self.wake.as_ref().is_none_or(|it| tick <= it.first_tick);
        let is_whole = |it: Affine2| {
            it.matrix2
                .to_cols_array()
                .iter()
                .all(|it| (it - it.round()).abs() < 1e-4)
        };
        let snaps = view.manner.snaps_transforms;
        let is_off_pixel = snaps
            && !(is_whole(view.to_screen * place.of_parent())
                && (parts.is_single() || is_whole(to_screen)));
        let is_unlike = self.has_stirred || tick.is_some_and(is_new) || is_off_pixel;
        let is_borrowed = sight.can_borrow
            && reading.rectangle.is_none()
            && (!reading.can_be_copied || is_unlike);
        let is_adrift = is_borrowed && (tick.is_some() || snaps) && !place.repeats;

        let on_canvas = reading.bounds.through(place.global);
        let (mut swept, mut is_moving) = (on_canvas, false);
        if let Some(tick) = tick {
            let latest = reading.bounds.through(place.of_parent() * place.latest);
            (swept, is_moving) = self.sweep(on_canvas.union(latest), tick, reading.changed);
        }
        let bounds = match is_adrift {
            true => swept.grown(2.0).through(place.global.inverse()),
            false => reading.bounds,
        };
        let members = parts
            .art()
            .fold(0, |all, (part, _)| FxBuildHasher.hash_one((all, part.item)));
        self.has_left_grid &= std::mem::replace(&mut self.members, members) == members;
        self.has_left_grid |= reading.grid.is_none() && !reading.bounds.is_empty();

        // A far view must not stretch the crop over all that lies between.
        let near = swept.grown(style.farthest(unit, 1.0 / view.zoom) + 2.0 / view.zoom);
        let lag = (swept.size() - on_canvas.size()).max_element();
        let seen = canvas.views.iter().map(|it| it.area.grown(lag));
        let seen = seen.filter(|it| it.intersects(near.grown(near.size().max_element())));
        let subject = Subject {
            bounds,
            seen: (!place.repeats).then(|| {
                seen.fold(Bounds::EMPTY, Bounds::union)
                    .through(place.global.inverse())
            }),
            to_screen: match (snaps, is_adrift) {
                (true, true) => snapped(view.to_screen) * place.global,
                (true, false) => snapped(to_screen),
                _ => to_screen,
            },
            unit: unit * view.zoom,
            has_one_unit: own.has_one_unit(),
            grid: reading.grid.filter(|_| !self.has_left_grid),
            filtered: reading.filtered,
            drifts: tick.is_some() && !is_adrift,
            keeps_to_screen: is_adrift,
            has_loose_edge: reading.has_bare_text || sight.open_ties != OpenTies::None,
        };
        let framing = Framing::new(&subject, style)?;
        let mut manner = view.manner;
        manner.snaps_transforms &= is_adrift;
        manner.snaps_vertices &= framing.is_flush;
        let flavour = Flavour {
            manner,
            is_second: rank > 0,
            is_lit: reading.needs_light,
            is_spare: sight.is_spare,
        };
        let mut recipe = Recipe {
            flavour: if is_borrowed {
                flavour
            } else {
                Flavour::default()
            },
            framing,
            corners: sight
                .open_ties
                .corners(style, style.breadth() * framing.unit),
            alpha_cut: match reading.dimmest < 1.0 {
                true => (sight.silhouette.alpha_cut()).min((reading.dimmest * DIM_CUT) as u8),
                false => sight.silhouette.alpha_cut(),
            },
            may_fade: reading.may_fade,
            may_be_faint: reading.may_be_faint && !reading.may_fade,
            rival: reading.fade.rival,
            body: None,
            clip: None,
        };
        let body = reading.body.filter(|_| reading.may_fade);
        recipe.body = body.map(|it| it.through(recipe.to_art()));
        let whole = Bounds::new(Vec2::ZERO, recipe.size().as_vec2());
        // A line that leaves a list goes round what the list shows of the art.
        recipe.clip = match place.clip.filter(|_| appearance.on_top) {
            Some(clip) => {
                Some(whole.intersection(clip.through(recipe.to_art() * place.global.inverse())))
            }
            None => (framing.cropped || reading.may_spill).then_some(whole),
        };
        let is_in_world = is_borrowed && (is_adrift || reading.needs_world);
        Some(Plan {
            recipe,
            is_borrowed,
            is_in_world,
            is_adrift,
            is_moving,
            swept: near,
        })
    }

    /// Adds where it was at the last tick.
    fn sweep(&mut self, now: Bounds, tick: u64, changed: bool) -> (Bounds, bool) {
        let unknown = now.grown(16.0);
        let wake = self.wake.get_or_insert(Wake {
            first_tick: tick,
            tick,
            now: unknown,
            before: unknown,
            last_change: tick,
        });
        if std::mem::replace(&mut wake.tick, tick) != tick {
            wake.before = wake.now;
        }
        if std::mem::replace(&mut wake.now, now) != now || changed {
            wake.last_change = tick;
        }
        (now.union(wake.before), tick <= wake.last_change + 1)
    }
}
