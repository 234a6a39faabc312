//! The work of a frame, for all 2D targets.

use std::cell::RefCell;
use std::rc::Rc;

use glam::Affine2;
use godot::classes::{Engine, RenderingServer};
use godot::prelude::*;

use super::borrow;
use super::canvases::Canvases;
use super::figure::Shared;
use super::inbox;
use super::targets::Targets;
use crate::engine::exclusion::GroupWatch;
use crate::engine::frame::{BeforeDraw, Phase, Reminder};
use crate::engine::singleton::Singleton;
use crate::scene3d::tree::{in_tree, lineage};

/// How many sleeping figures of a canvas are looked for in the views in each frame. Godot reports
/// the others, but only after it has drawn them once.
const SWEEP: usize = 128;

const NO_HOOK: &str = "OutlineTarget2D: only sprites and tile layers get lines here, and none through what \
    covers them. On the Compatibility renderer, the rest needs an export template with XR and a game that \
    does not use XR itself. Use such a template, or the Mobile renderer.";

thread_local! {
    static OUTLINES: Singleton<Outlines> = const { Singleton::new() };
}

/// It lasts for as long as any target is in the tree.
pub struct Outlines {
    _before_draw: BeforeDraw,
}

impl Outlines {
    pub fn shared() -> Rc<Self> {
        let make = || {
            inbox::clear();
            let state = RefCell::new(State::default());
            // A texture's script may force a frame in the midst of this one.
            let update = move || drop(state.try_borrow_mut().map(|mut state| state.update()));
            Self {
                _before_draw: BeforeDraw::new(Phase::Figures, update),
            }
        };
        OUTLINES.with(|it| it.get_or_make(make))
    }
}

#[derive(Default)]
struct State {
    targets: Targets,
    canvases: Canvases,
    shared: Shared,
    groups: GroupWatch,
    has_warned: bool,
    /// Godot forgets a request for a frame that is made just before one.
    reminder: Option<Reminder>,
    /// Dropped last.
    _settle: Settle,
}

/// Waits for a render thread to free what was dropped before it. Godot logs an uninitialized RID if the
/// game makes canvas items meanwhile.
#[derive(Default)]
struct Settle;

impl Drop for Settle {
    fn drop(&mut self) {
        RenderingServer::singleton().force_sync();
    }
}

impl State {
    fn update(&mut self) {
        let tree = Engine::singleton().get_main_loop();
        let Some(tree) = tree.and_then(|it| it.try_cast::<SceneTree>().ok()) else {
            return;
        };
        let mut changes = inbox::take();
        changes.renamed.extend(self.groups.take(&tree));
        let (renumbered, teleported) = (
            std::mem::take(&mut changes.renumbered),
            std::mem::take(&mut changes.teleported),
        );
        self.targets.take(changes);
        self.canvases.begin_frame(&tree);
        let shared = &mut self.shared;
        let teleported = teleported
            .into_iter()
            .filter_map(in_tree::<Node>)
            .flat_map(lineage);
        shared
            .places
            .begin_frame(self.canvases.viewports.interpolates, teleported);
        shared.materials.begin_frame();
        (shared.can_borrow, shared.waiting) = (None, [0; 2]);
        self.hear_hooks();
        self.wake_those_in_view();

        self.targets.visit(|figure, is_claimed| {
            figure.visit(&mut self.canvases, &mut self.shared, is_claimed)
        });

        self.ask_gauges(&tree);
        self.take_census();
        let Shared { rigs, sockets, .. } = &mut self.shared;
        sockets.follow_nodes(&renumbered);
        rigs.retain(|host, _| self.canvases.iter_mut().any(|it| it.host == *host));
        rigs.values_mut()
            .for_each(|it| it.finish(sockets, self.canvases.viewports.count()));
        if self.shared.misses_hooks && !std::mem::replace(&mut self.has_warned, true) {
            godot_warn!("{NO_HOOK}");
        }
    }

    fn hear_hooks(&mut self) {
        for rig in self.shared.rigs.values_mut() {
            let (report, host) = (rig.take_report(), rig.host);
            for (root, finding) in rig.take_findings(&report.hits) {
                let gauged = self.targets.figure(root).and_then(|it| it.gauged(host));
                gauged.into_iter().for_each(|it| it.0.hear(finding));
            }
            for root in report.raised {
                let gauged = self.targets.figure(root).and_then(|it| it.gauged(host));
                gauged.into_iter().for_each(|it| it.0.hear_alarm());
            }
            for (root, has_strays) in rig.census.take_findings(&report.counts) {
                self.targets
                    .figure(root)
                    .into_iter()
                    .for_each(|it| it.hear_census(has_strays));
            }
        }
    }

    fn take_census(&mut self) {
        for rig in self.shared.rigs.values_mut() {
            let Some((mut count, roots)) = rig.census.begin(|it| self.canvases.area_awake(it))
            else {
                continue;
            };
            let is_available = || borrow::is_available(&self.canvases.viewports);
            if !*self.shared.can_borrow.get_or_insert_with(is_available) {
                continue;
            }
            for root in roots {
                (self.targets.figure(root))
                    .inspect(|it| it.be_counted(&mut count, &mut rig.script));
            }
            if rig.census.finish(count, &mut rig.script) {
                rig.ordered = None;
            }
        }
    }

    fn ask_gauges(&mut self, tree: &Gd<SceneTree>) {
        let mut is_waiting = false;
        for rig in self
            .shared
            .rigs
            .values_mut()
            .filter(|_| self.shared.can_borrow == Some(true))
        {
            let job = rig.queue.next(|root, question| {
                let (searching, parts, _) = self.targets.figure(root)?.gauged(rig.host)?;
                searching.box_for(question, parts)
            });
            let Some(job) = job else { continue };
            rig.script.probes = rig.probes.ask(job.question(), Affine2::IDENTITY);
            for &(root, expected) in &job.figures {
                if let Some((searching, parts, target)) =
                    self.targets.figure(root).and_then(|it| it.gauged(rig.host))
                {
                    is_waiting |=
                        searching.expose(expected, (parts, target), &mut self.shared.sockets, rig);
                }
            }
            rig.job = Some(job);
        }
        if is_waiting {
            self.reminder
                .get_or_insert_with(|| Reminder::new(tree))
                .set(0);
        }
    }

    fn wake_those_in_view(&mut self) {
        for canvas in self.canvases.iter_mut() {
            let count = if canvas.has_jumped() {
                usize::MAX
            } else {
                SWEEP
            };
            let mut sleepers = canvas.next_sleepers(count);
            sleepers.retain(|root| {
                self.targets
                    .figure(*root)
                    .is_some_and(|it| it.is_near(canvas))
            });
            // One is read anew, in case a part of it has wandered off alone.
            self.targets
                .wake(sleepers.into_iter().chain(canvas.next_to_reread()));
        }
    }
}
