//! Lines that stand by for art which may leave its bounds in this very frame.
//!
//! Only Godot's culling knows how far a script has drawn, and it tells in the middle of the frame, when
//! it is too late to plan. So a second set of lines is planned beforehand, for all that is in view. An
//! alarm swaps it in if probes see anything beyond the bounds. Until then its views are tiny.

use std::rc::Rc;

use glam::Affine2;
use godot::classes::RenderingServer;
use godot::prelude::*;
use keyline_core::sprites::Bounds;
use keyline_core::sprites::gauge::{Question, to_square};
use keyline_core::style::Units;

use super::lines::{Inks, Lines};
use crate::sprites::borrow::{Alarm, Exposure, Script, Setting, Sockets, Sought, Turn};
use crate::sprites::draw::rig::Rig;
use crate::sprites::draw::searched::Sight;
use crate::sprites::read::art::LEAST_BOX;
use crate::sprites::read::particles::Doubt;
use crate::sprites::read::parts::{Part, Parts, Reading};
use crate::sprites::settings::Settings;

/// For how many frames lines are kept after they were last wanted.
const PATIENCE: u8 = 16;

/// How likely a figure is to leave its bounds. It gets lines only while fewer figures have some than this
/// is worth, since each set takes seven small views in a frame, and the memory of a large one if it is needed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Risk {
    Slight = 2,
    Fair = 4,
    High = 8,
    /// It has done so before.
    Proven = 12,
}

/// Counts the figures that have lines standing by.
#[derive(Clone, Default)]
pub struct Seats(Rc<()>);

impl Seats {
    pub fn admit(&self, risk: Risk) -> bool {
        Rc::strong_count(&self.0) <= risk as usize
    }
}

struct Spare {
    lines: Lines,
    patience: u8,
    _seat: Seats,
}

#[derive(Default)]
pub struct Standby {
    spare: Option<Spare>,
    /// Its lines showed in the last frame.
    is_raised: bool,
    /// The figure has just been seen beyond its bounds, or ever has.
    is_beyond: bool,
    was_ever_beyond: bool,
}

/// One frame's lines, from [`Standby::plan`] until [`Standby::arm`].
pub struct Watch {
    exposure: Exposure,
    reading: Reading,
    /// What the usual lines hold, in the root's pixels.
    held: Bounds,
    script: Script,
    was_raised: bool,
}

impl Standby {
    pub fn expect_overflow(&mut self) {
        (self.is_beyond, self.was_ever_beyond) = (true, true);
    }

    pub fn raise(&mut self) {
        self.is_raised = true;
        self.expect_overflow();
    }

    pub fn is_raised(&self) -> bool {
        self.is_raised
    }

    /// Whether it has lines, which are being kept up.
    pub fn is_watching(&self) -> bool {
        self.spare
            .as_ref()
            .is_some_and(|it| it.patience == PATIENCE)
    }

    pub fn restyle(&mut self) {
        self.spare.iter_mut().for_each(|it| it.lines.restyle());
    }

    pub fn inks(&self, root: Rid) -> Inks {
        self.spare
            .iter()
            .flat_map(|it| it.lines.inks(root))
            .collect()
    }

    /// Gives up its lines.
    pub fn rest(&mut self) {
        (self.spare, self.is_raised) = (None, false);
    }

    /// `is_settled` says that the gauge has nothing to add to the figure's bounds.
    pub fn risk(&self, parts: &Parts, reading: &Reading, is_settled: bool) -> Option<Risk> {
        let of_part = |part: &Part| {
            let is_news = part.is_art && part.art.is_unbounded && (part.is_fresh || !is_settled);
            let is_restless = reading.stirred || (part.art.is_live && part.art.grid.is_none());
            match part.doubt {
                _ if part.is_wild() && (is_news || (part.is_art && is_restless)) => {
                    Some(Risk::High)
                }
                _ if is_news => Some(Risk::Fair),
                Doubt::Left | Doubt::Stopped => Some(Risk::Fair),
                Doubt::Idle => Some(Risk::Slight),
                Doubt::Spent | Doubt::None => None,
            }
        };
        let risk = parts.all.iter().filter_map(of_part).max();
        match self.is_beyond || (self.was_ever_beyond && risk.is_some()) {
            true => Some(Risk::Proven),
            false => risk,
        }
    }

    /// Call it in each frame, after the usual lines' update.
    pub fn plan(
        &mut self,
        risk: Option<Risk>,
        sight: &Sight,
        (settings, units): (&Settings, Units),
        (seats, rig): (&Seats, &mut Rig),
    ) -> Option<Watch> {
        let was_raised = std::mem::take(&mut self.is_raised);
        self.is_beyond = false;
        let is_wanted = risk.is_some_and(|it| self.spare.is_some() || seats.admit(it));
        let exposure =
            (is_wanted && !sight.place.repeats).then(|| Exposure::of(sight.parts, Sought::InDoubt));
        let Some(exposure) = exposure.flatten() else {
            self.spare.take_if(|it| {
                it.patience -= 1;
                was_raised || it.patience == 0
            });
            return None;
        };
        let make = || Spare {
            lines: Lines::default(),
            patience: 0,
            _seat: seats.clone(),
        };
        let spare = self.spare.get_or_insert_with(make);
        spare.patience = PATIENCE;
        let reading = everything_in_view(sight);
        let usual = std::mem::replace(&mut rig.script, Script::for_alarm());
        spare
            .lines
            .update(&spare_sight(sight, &reading), settings, units, rig);
        Some(Watch {
            held: sight.reading.bounds.union(exposure.expected),
            exposure,
            reading,
            script: std::mem::replace(&mut rig.script, usual),
            was_raised,
        })
    }

    /// `usual` are the inks of the usual lines. The figure must have sockets.
    pub fn arm(
        &mut self,
        watch: Watch,
        sight: &Sight,
        usual: &[(Rid, Option<Rid>)],
        (sockets, nothing): (&Sockets, Rid),
        rig: &mut Rig,
    ) {
        let (parts, place, own) = (sight.parts, sight.place, self.inks(sight.parts.root().item));
        let Some(spare) = &mut self.spare else { return };
        let inks: Inks = usual.iter().chain(&own).copied().collect();
        let outer = std::mem::replace(&mut rig.script, watch.script);
        (spare.lines).borrow(
            &spare_sight(sight, &watch.reading),
            &inks,
            (sockets, nothing),
            rig,
        );
        let script = std::mem::replace(&mut rig.script, outer);
        script.size_spares(watch.was_raised);
        show(&own, false);

        let (probes, loans, outer) = rig.for_next_alarm();
        let held = if watch.held.is_empty() {
            LEAST_BOX
        } else {
            watch.held
        };
        let asked = probes.ask(Question::Check, to_square(held) * place.global.inverse());
        let holder_of = |item| match item == parts.root().item {
            true => probes.holder(place.of_parent()),
            false => probes.holder(Affine2::IDENTITY),
        };
        let changes = outer.during(Turn::Alarm);
        loans.lend((parts, &inks), sockets, changes, holder_of);
        watch.exposure.apply(parts, probes.skeleton.rid(), changes);
        let shown = own.iter().map(|it| (it.0, showing(true)));
        outer.alarms.push(Alarm {
            root: parts.root().node.instance_id(),
            probes: asked,
            script,
            lasting: shown
                .chain(usual.iter().map(|it| (it.0, showing(false))))
                .collect(),
        });
    }
}

/// The hooks hide and show inks for their own ends, so this goes by their modulation.
fn showing(shows: bool) -> Setting {
    Setting::Modulate(Color::WHITE.with_alpha(f32::from(shows)))
}

pub fn show(inks: &[(Rid, Option<Rid>)], shows: bool) {
    let mut server = RenderingServer::singleton();
    inks.iter()
        .for_each(|it| showing(shows).apply(it.0, &mut server));
}

fn everything_in_view(sight: &Sight) -> Reading {
    // With room for art just outside, whose line is in view.
    let areas = sight
        .canvas
        .views
        .iter()
        .map(|it| it.area.grown(64.0 / it.zoom));
    let area = areas.fold(Bounds::EMPTY, Bounds::union);
    let has_particles = sight.parts.all.iter().any(|it| it.doubt != Doubt::None);
    Reading {
        bounds: area.through(sight.place.global.inverse()),
        changed: true,
        can_be_copied: false,
        may_spill: true,
        needs_world: sight.reading.needs_world || has_particles,
        grid: sight.reading.grid.filter(|_| !has_particles),
        ..*sight.reading
    }
}

fn spare_sight<'a>(sight: &Sight<'a>, reading: &'a Reading) -> Sight<'a> {
    Sight {
        reading,
        is_spare: true,
        ..*sight
    }
}
