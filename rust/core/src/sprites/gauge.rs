//! Finds how far figures draw, from the one thing that Godot tells of any canvas item in any build:
//! whether a view's culling left something to draw.
//!
//! Each figure of a batch is scaled so that the box that it is thought to fill lies on one square. A
//! probe is a view of all that lies beyond one side of that square. Four probes check a whole batch. A
//! ladder of probes at growing distances bounds all of a batch at once, by its farthest figure, so lines
//! are right in the next frame. Halving the batch then trims those bounds, at leisure.

use std::collections::VecDeque;
use std::hash::Hash;

use glam::{Affine2, Mat2, Vec2};
use rustc_hash::FxHashSet;

use super::Bounds;

/// How far beyond a side each probe of a ladder begins, in sizes of the box. What reaches past the last
/// one is taken to reach as far as [`SIGHT`].
const RUNGS: [f32; 8] = [0.0, 0.25, 0.5, 1.25, 3.0, 7.0, 17.0, 40.0];
/// How far a probe sees.
const SIGHT: f32 = 4096.0;
/// A batch that reaches over no more than this many boxes, in area, is not worth telling apart.
const SHARED_AREA: f32 = 4.0;
/// How many pixels a batch may be given beyond that, until it is trimmed.
const SPARE_AREA: f32 = 1e6;
/// The least and the most frames from one trimming to the next.
const TRIM_PERIOD: [u8; 2] = [4, 16];
const LARGEST_BATCH: usize = 64;
const SIDES: [Vec2; 4] = [Vec2::NEG_X, Vec2::NEG_Y, Vec2::X, Vec2::Y];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Question {
    /// Does it keep within its box?
    Check,
    /// How far beyond that box does it draw, now that its batch has failed a check?
    Extend,
    /// How far does it draw beyond what its nodes tell?
    Measure,
    /// The same, for one whose bounds are known and may be too large.
    Trim,
}

impl Question {
    /// For each probe, the way from the square to a view of size 1.
    pub fn probes(self) -> impl Iterator<Item = Affine2> {
        let rungs = &RUNGS[..if self == Self::Check { 1 } else { RUNGS.len() }];
        SIDES.into_iter().flat_map(move |side| {
            let turn = Mat2::from_cols(side, side.perp()).transpose() / SIGHT;
            // The near edge lies at 0, where floats are finest.
            let shift = |rung: &f32| Vec2::new(-(0.5 + rung) / SIGHT, 0.5);
            (rungs.iter()).map(move |rung| Affine2::from_mat2_translation(turn, shift(rung)))
        })
    }
}

/// The way from a figure's pixels to the square.
pub fn to_square(expected: Bounds) -> Affine2 {
    let middle = (expected.min + expected.max) / 2.0;
    Affine2::from_scale(expected.size().recip()) * Affine2::from_translation(-middle)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finding {
    Within,
    /// It or another of its batch has left its box.
    Doubted,
    /// It has. It is measured next.
    Beyond,
    /// This holds whatever it draws beyond what its nodes tell.
    Measured(Bounds),
}

/// Figures that are asked together.
struct Batch<Id> {
    question: Question,
    ids: Vec<Id>,
    /// The area that it may reach over, in boxes, without being told apart.
    tolerance: f32,
    /// No ladder has failed to find what its checks do, as it does for particles.
    may_extend: bool,
}

impl<Id: Copy> Batch<Id> {
    fn new(question: Question, ids: Vec<Id>) -> Self {
        Self {
            question,
            ids,
            tolerance: SHARED_AREA,
            may_extend: true,
        }
    }

    fn halves(&self, question: Question) -> impl Iterator<Item = Self> {
        let halves = self.ids.chunks(self.ids.len().div_ceil(2));
        halves.map(move |half| Self {
            question,
            ids: half.to_vec(),
            ..*self
        })
    }
}

/// One frame's question, and each figure's box.
pub struct Job<Id> {
    pub figures: Vec<(Id, Bounds)>,
    batch: Batch<Id>,
}

impl<Id> Job<Id> {
    pub fn question(&self) -> Question {
        self.batch.question
    }
}

/// Batches in their order. Each figure stands in one at most.
struct Lane<Id> {
    batches: VecDeque<Batch<Id>>,
    members: FxHashSet<Id>,
}

impl<Id> Default for Lane<Id> {
    fn default() -> Self {
        Self {
            batches: VecDeque::new(),
            members: FxHashSet::default(),
        }
    }
}

impl<Id: Copy + Eq + Hash> Lane<Id> {
    fn join(&mut self, mut batch: Batch<Id>) {
        batch.ids.retain(|id| self.members.insert(*id));
        self.batches
            .extend(Some(batch).filter(|it| !it.ids.is_empty()));
    }

    fn release(&mut self, ids: &[Id]) {
        ids.iter().for_each(|id| _ = self.members.remove(id));
    }

    fn put_first(&mut self, batches: impl IntoIterator<Item = Batch<Id>>) {
        (batches.into_iter()).for_each(|it| self.batches.push_front(it));
    }
}

/// The figures that wait for the gauge.
pub struct Queue<Id> {
    /// Those whose lines may be wrong meanwhile, and those whose bounds may only be too large.
    urgent: Lane<Id>,
    loose: Lane<Id>,
    /// Those that are in a lane and in no batch yet, by their question.
    new: [Vec<Id>; 4],
    takes_new: bool,
    /// Which new question goes first when both wait.
    checks_first: bool,
    /// The frames since the last trimming.
    untrimmed: u8,
}

impl<Id> Default for Queue<Id> {
    fn default() -> Self {
        Self {
            urgent: Lane::default(),
            loose: Lane::default(),
            new: Default::default(),
            takes_new: false,
            checks_first: false,
            untrimmed: 0,
        }
    }
}

impl<Id: Copy + Eq + Hash> Queue<Id> {
    /// Does nothing for one that is waiting already.
    pub fn ask(&mut self, id: Id, question: Question) {
        let is_new = self.lane(question).members.insert(id);
        self.new[question as usize].extend(is_new.then_some(id));
    }

    fn lane(&mut self, question: Question) -> &mut Lane<Id> {
        match question {
            Question::Trim => &mut self.loose,
            _ => &mut self.urgent,
        }
    }

    fn take_new(&mut self, question: Question) -> Option<Batch<Id>> {
        let all = &mut self.new[question as usize];
        let ids = Vec::from_iter(all.drain(..all.len().min(LARGEST_BATCH)));
        (!ids.is_empty()).then(|| Batch::new(question, ids))
    }

    fn take_batch(&mut self) -> Option<Batch<Id>> {
        let is_calm = self.urgent.batches.is_empty();
        let has_time = is_calm && self.new[Question::Measure as usize].is_empty();
        if self.untrimmed >= TRIM_PERIOD[usize::from(!has_time)] {
            let loose = self.loose.batches.pop_front();
            if let Some(batch) = loose.or_else(|| self.take_new(Question::Trim)) {
                self.untrimmed = 0;
                return Some(batch);
            }
        }
        // Each source of batches takes turns with the others, so that none starves.
        self.takes_new = !self.takes_new || is_calm;
        let mut order = [Question::Measure, Question::Check];
        order.rotate_left(usize::from(self.checks_first));
        let new = (self.takes_new).then(|| order.into_iter().find_map(|it| self.take_new(it)));
        let new =
            (new.flatten()).inspect(|it| self.checks_first = it.question == Question::Measure);
        new.or_else(|| self.urgent.batches.pop_front())
    }

    /// Call it once in each frame. `box_of` gives a figure's box for a question, unless that cannot be asked.
    pub fn next(
        &mut self,
        mut box_of: impl FnMut(Id, Question) -> Option<Bounds>,
    ) -> Option<Job<Id>> {
        self.untrimmed = self.untrimmed.saturating_add(1);
        loop {
            let mut batch = self.take_batch()?;
            let (question, mut figures) = (batch.question, Vec::new());
            batch.ids.retain(|&id| {
                let found = box_of(id, question);
                figures.extend(found.map(|it| (id, it)));
                // One that no ladder looks at may yet be the one that failed the check.
                let stays = found.is_some() || question == Question::Extend;
                if !stays {
                    self.lane(question).release(&[id]);
                }
                stays
            });
            if !figures.is_empty() {
                return Some(Job { figures, batch });
            } else if !batch.ids.is_empty() {
                batch.may_extend = false;
                self.urgent.put_first(batch.halves(Question::Check));
            }
        }
    }

    /// `hits` says for each of [`Question::probes`] whether it drew, or is empty if none was run.
    pub fn answer(&mut self, job: Job<Id>, hits: &[bool]) -> Vec<(Id, Finding)> {
        let Job { figures, batch } = job;
        if hits.is_empty() {
            self.lane(batch.question).put_first([batch]);
            return Vec::new();
        }
        let to_all = |finding| figures.iter().map(|it| (it.0, finding)).collect();
        if batch.question == Question::Check {
            return to_all(self.hear_check(batch, hits.contains(&true)));
        }
        let passed = (hits.chunks(RUNGS.len())).map(|side| side.iter().filter(|it| **it).count());
        let reach = Vec::from_iter(passed.map(|it| *RUNGS.get(it).unwrap_or(&SIGHT)));
        let [before, after] = [0, 2].map(|it| Vec2::from_slice(&reach[it..]));
        let area = (1.0 + before + after).element_product();
        let boxes: f32 = figures.iter().map(|it| it.1.size().element_product()).sum();
        if !self.hear_ladder(batch, area, boxes) {
            return to_all(Finding::Doubted);
        }
        let bounds = |expected: Bounds| match area > 1.0 {
            true => Bounds {
                min: expected.min - before * expected.size(),
                max: expected.max + after * expected.size(),
            },
            false => Bounds::EMPTY,
        };
        let found = |&(id, expected)| (id, Finding::Measured(bounds(expected)));
        figures.iter().map(found).collect()
    }

    fn hear_check(&mut self, mut batch: Batch<Id>, has_failed: bool) -> Finding {
        if !has_failed {
            self.urgent.release(&batch.ids);
            return Finding::Within;
        }
        let finding = match batch.ids.len() {
            1 => Finding::Beyond,
            _ => Finding::Doubted,
        };
        if finding == Finding::Doubted && !batch.may_extend {
            self.urgent.put_first(batch.halves(Question::Check));
        } else {
            batch.question = match finding {
                Finding::Beyond => Question::Measure,
                _ => Question::Extend,
            };
            self.urgent.put_first([batch]);
        }
        finding
    }

    /// For a batch that reaches over `area` times its `boxes`. Returns whether its figures take those bounds.
    fn hear_ladder(&mut self, mut batch: Batch<Id>, area: f32, boxes: f32) -> bool {
        let question = batch.question;
        let is_close = area <= batch.tolerance || batch.ids.len() == 1;
        let is_affordable = is_close || (area - 1.0) * boxes <= SPARE_AREA;
        let (is_taken, of_halves) = match question {
            Question::Extend => (is_affordable && area > 1.0, Question::Check),
            Question::Trim => (is_close, question),
            _ => (is_affordable, question),
        };
        let lane = self.lane(question);
        if !is_taken {
            batch.may_extend = area > 1.0;
            lane.put_first(batch.halves(of_halves));
            return false;
        }
        lane.release(&batch.ids);
        if question == Question::Extend || !is_close {
            // Most of a batch that was extended may draw nothing more, and then keeps no room.
            let tolerance = match question {
                Question::Extend => 1.0,
                _ => SHARED_AREA,
            };
            self.loose.join(Batch {
                tolerance,
                ..Batch::new(Question::Trim, batch.ids)
            });
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    const BOX: Bounds = Bounds {
        min: vec2(-16.0, -8.0),
        max: vec2(16.0, 24.0),
    };

    /// Culls as Godot does, and keeps each figure's findings as its extent does.
    #[derive(Default)]
    struct Scene {
        queue: Queue<usize>,
        truths: Vec<Bounds>,
        found: Vec<Bounds>,
        /// This one has particles far away, which only a check looks for.
        emitter: Option<usize>,
        named: Vec<usize>,
    }

    impl Scene {
        fn of(truths: Vec<Bounds>, question: Question) -> Self {
            let mut scene = Self {
                found: vec![Bounds::EMPTY; truths.len()],
                truths,
                ..Self::default()
            };
            scene.ask(question);
            scene
        }

        fn ask(&mut self, question: Question) {
            (0..self.truths.len()).for_each(|id| self.queue.ask(id, question));
        }

        fn frame(&mut self) {
            let job = self.queue.next(|id, question| match question {
                Question::Check => Some(BOX.union(self.found[id])),
                _ if self.emitter == Some(id) => None,
                Question::Extend => Some(BOX.union(self.found[id])),
                _ => Some(BOX),
            });
            let Some(job) = job else { return };
            let sees = |probe: Affine2| {
                let drawn =
                    |&(id, it): &(usize, Bounds)| self.truths[id].through(probe * to_square(it));
                (job.figures.iter().map(drawn))
                    .any(|it| it.intersects(Bounds::new(Vec2::ZERO, Vec2::ONE)))
            };
            let hits: Vec<_> = job.question().probes().map(sees).collect();
            for (id, finding) in self.queue.answer(job, &hits) {
                match finding {
                    Finding::Measured(bounds) => self.found[id] = bounds,
                    Finding::Beyond => self.named.push(id),
                    _ => {}
                }
            }
        }

        fn frames(&mut self, count: usize) {
            (0..count).for_each(|_| self.frame());
        }

        /// Whether each figure lies within `slack` of its bounds.
        fn is_held(&self, slack: f32) -> bool {
            let mut pairs = self.found.iter().zip(&self.truths);
            pairs.all(|(found, truth)| found.union(BOX).grown(slack).encloses(*truth))
        }

        fn is_idle(&self) -> bool {
            self.queue.urgent.members.is_empty() && self.queue.loose.members.is_empty()
        }
    }

    #[test]
    fn a_figure_is_measured_in_one_frame_and_to_within_a_few_times_its_reach() {
        for far in [vec2(17.0, 0.0), vec2(-300.0, 700.0), vec2(5.0, -1200.0)] {
            let truth = Bounds::around([far, Vec2::ONE]);
            let mut scene = Scene::of(vec![truth], Question::Measure);
            scene.frame();
            let found = scene.found[0];
            assert!(scene.is_idle() && found.encloses(truth), "{found:?}");
            assert!(found.size().cmple(2.5 * truth.union(BOX).size()).all());
        }
    }

    #[test]
    fn a_crowd_is_bounded_at_once_and_trimmed_later() {
        let truths = (0..60).map(|it| BOX.grown(it as f32 * 0.6 - 1.0));
        for (question, frames) in [(Question::Measure, 1), (Question::Check, 2)] {
            let mut scene = Scene::of(truths.clone().collect(), question);
            scene.frames(frames);
            for _ in 0..500 {
                assert!(scene.is_held(0.0));
                scene.frame();
            }
            assert!(scene.is_idle() && scene.found[0].size().x <= 2.0 * BOX.size().x);
        }
    }

    #[test]
    fn one_stray_among_many_leaves_the_others_no_room() {
        for (reach, frames) in [(-20.0, 2), (-90.0, 2), (-9000.0, 20)] {
            let mut truths = vec![BOX.grown(-1.0); 60];
            truths[41].min.x = reach;
            let mut scene = Scene::of(truths, Question::Check);
            scene.frames(frames);
            assert!(scene.is_held(0.0), "{reach}");
            scene.frames(60);
            assert!(scene.is_idle() && scene.is_held(0.0));
            scene.found.remove(41);
            assert!(scene.found.iter().all(|it| it.is_empty()));
        }
    }

    #[test]
    fn a_crowd_that_keeps_growing_is_never_more_than_three_frames_ahead() {
        let mut scene = Scene::of(vec![BOX.grown(-1.0); 20], Question::Measure);
        for _ in 0..100 {
            for (id, truth) in scene.truths.iter_mut().enumerate() {
                *truth = truth.grown(2.0 + id as f32 / 10.0);
            }
            scene.ask(Question::Check);
            scene.frame();
            assert!(scene.is_held(3.0 * 4.0));
        }
    }

    #[test]
    fn a_new_figure_in_every_frame_starves_no_other() {
        let mut scene = Scene::of(vec![BOX.grown(-1.0), BOX.grown(30.0)], Question::Check);
        for frame in 0..60 {
            scene.queue.ask(scene.truths.len(), Question::Measure);
            scene.truths.push(BOX.grown(-1.0));
            scene.found.push(Bounds::EMPTY);
            scene.frame();
            assert!(frame < 2 || scene.is_held(0.0), "{frame}");
        }
        assert!(scene.found[0].is_empty());
    }

    #[test]
    fn particles_that_no_ladder_sees_are_found_by_halving() {
        let mut truths = vec![BOX.grown(-1.0); 60];
        truths[41] = BOX.grown(1e4);
        let mut scene = Scene::of(truths, Question::Check);
        scene.emitter = Some(41);
        scene.frames(14);
        assert!(scene.named == [41] && scene.is_idle());
    }
}
