//! The views that draw just before one of the game's viewports, and their order.

use std::rc::Weak;

use godot::prelude::*;
use keyline_core::sprites::gauge::{Finding, Job, Queue};
use rustc_hash::FxHashMap;

use super::copies::Copies;
use super::cover::CoverView;
use super::pages::Pages;
use crate::engine::offscreen::Offscreen;
use crate::scene2d::ShadowItem;
use crate::sprites::borrow::{
    Census, Hooks, Loans, Probes, Report, Script, Setting, Sockets, TURNS, Turn,
};

pub struct Rig {
    pub host: Rid,
    pub script: Script,
    /// Those of each [`Turn`].
    pub loans: [Loans; TURNS],
    pub census: Census,
    pub queue: Queue<InstanceId>,
    /// What the probes are asked in this frame.
    pub job: Option<Job<InstanceId>>,
    pub probes: Probes,
    /// One set for each of a frame's alarms.
    alarm_probes: Vec<Probes>,
    pub(super) copies: Copies,
    pub(super) pages: Pages,
    pub(super) covers: Vec<Weak<CoverView>>,
    hooks: Hooks,
    /// How many viewports the tree had, and how many probes this, when it was put in order.
    pub ordered: Option<[usize; 2]>,
}

impl Rig {
    /// The rig of `host`, which is made if there is none.
    pub fn among(all: &mut FxHashMap<Rid, Self>, host: Rid) -> &mut Self {
        all.entry(host).or_insert_with(|| Self::new(host))
    }

    fn new(host: Rid) -> Self {
        Self {
            host,
            script: Script::default(),
            loans: Default::default(),
            queue: Queue::default(),
            job: None,
            probes: Probes::new(host),
            alarm_probes: Vec::new(),
            census: Census::new(host),
            copies: Copies::default(),
            pages: Pages::new(host),
            covers: Vec::new(),
            hooks: Hooks::new(host),
            ordered: None,
        }
    }

    pub fn take_report(&self) -> Report {
        self.hooks.take_report()
    }

    /// What the last frame's probes found, given their `hits`.
    pub fn take_findings(&mut self, hits: &[bool]) -> Vec<(InstanceId, Finding)> {
        (self.job.take()).map_or_else(Vec::new, |job| self.queue.answer(job, hits))
    }

    /// Probes for the next alarm that is added to the script, and what else its turn needs.
    pub fn for_next_alarm(&mut self) -> (&mut Probes, &mut Loans, &mut Script) {
        let index = self.script.alarms.len();
        if index == self.alarm_probes.len() {
            self.alarm_probes.push(Probes::new(self.host));
        }
        (
            &mut self.alarm_probes[index],
            &mut self.loans[Turn::Alarm as usize],
            &mut self.script,
        )
    }

    /// Hands the frame's work to Godot.
    pub fn finish(&mut self, sockets: &Sockets, viewport_count: usize) {
        let mut script = std::mem::take(&mut self.script);
        for (loans, turn) in self.loans.iter_mut().zip(Turn::ALL) {
            loans.finish(sockets, script.during(turn));
        }
        self.covers.retain(|it| it.strong_count() > 0);
        if !self.covers.is_empty() {
            ShadowItem::for_each(|item, layers| {
                let changes = script.during(Turn::Cover);
                changes.swap(item, Setting::Layers(0), Setting::Layers(layers));
            });
        }
        self.copies.finish();
        self.pages.finish();
        let has_new = self.hooks.run(script) | std::mem::take(&mut self.pages.has_new);
        let probes = self.alarm_probes.iter().chain([&self.probes]);
        let counts = [viewport_count, probes.flat_map(Probes::viewports).count()];
        if self.ordered.replace(counts) != Some(counts) || has_new {
            self.order();
        }
    }

    /// These follow any viewport of the game's whose picture a sprite shows, and none of those may come
    /// between two hooks.
    fn order(&self) {
        let hook = |turn| Vec::from_iter(self.hooks.viewport(turn));
        let steps = [
            hook(Some(Turn::Census)),
            self.census.viewports().collect(),
            hook(Some(Turn::Gauge)),
            self.probes.viewports().collect(),
            hook(Some(Turn::Alarm)),
            self.alarm_probes
                .iter()
                .flat_map(Probes::viewports)
                .collect(),
            hook(Some(Turn::Capture)),
            self.pages.viewports(0, |it| !it.is_second),
            hook(Some(Turn::SecondCapture)),
            self.pages.viewports(0, |it| it.is_second),
            hook(Some(Turn::Cover)),
            self.pages.viewports(1, |_| true),
            self.pages.viewports(2, |_| true),
            self.covers
                .iter()
                .filter_map(|it| Some(it.upgrade()?.rid))
                .collect(),
            hook(None),
        ];
        steps.into_iter().flatten().for_each(Offscreen::draw_last);
    }
}
