//! Finds how far figures draw, from the one thing that Godot tells of any canvas item in any build:
//! whether a view's culling left something to draw.
//!
//! Each figure of a batch is scaled so that the box that it is thought to fill lies on one square. A
//! probe is a view of all that lies beyond one side of that square. Four probes check a whole batch, and
//! a batch that fails is halved. A ladder of probes at growing distances then measures a figure.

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
const SHARED_AREA: f32 = 8.0;
const LARGEST_BATCH: usize = 64;
const SIDES: [Vec2; 4] = [Vec2::NEG_X, Vec2::NEG_Y, Vec2::X, Vec2::Y];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Question {
    /// Does it keep within its box?
    Check,
    /// How far beyond does it draw?
    Measure,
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
    /// All of it lies in this.
    Measured(Bounds),
}

/// One frame's question, and each figure's box.
pub struct Job<Id> {
    pub question: Question,
    pub figures: Vec<(Id, Bounds)>,
}

/// The figures that wait for the gauge.
pub struct Queue<Id> {
    /// Each figure stands in one batch at most.
    batches: VecDeque<(Question, Vec<Id>)>,
    /// Those that are not in a batch yet, by their question.
    new: [Vec<Id>; 2],
    waiting: FxHashSet<Id>,
    takes_new: bool,
}

impl<Id> Default for Queue<Id> {
    fn default() -> Self {
        Self {
            batches: VecDeque::new(),
            new: Default::default(),
            waiting: FxHashSet::default(),
            takes_new: false,
        }
    }
}

impl<Id: Copy + Eq + Hash> Queue<Id> {
    /// Does nothing for one that is waiting already, and returns whether it was not.
    pub fn ask(&mut self, id: Id, question: Question) -> bool {
        let is_new = self.waiting.insert(id);
        self.new[question as usize].extend(is_new.then_some(id));
        is_new
    }

    /// `box_of` gives a figure's box for a question, unless it can no longer be asked.
    pub fn next(
        &mut self,
        mut box_of: impl FnMut(Id, Question) -> Option<Bounds>,
    ) -> Option<Job<Id>> {
        loop {
            // New figures take turns with halved batches, so that neither starves the other.
            self.takes_new = !self.takes_new || self.batches.is_empty();
            let new = [Question::Measure, Question::Check]
                .into_iter()
                .find(|&it| !self.new[it as usize].is_empty());
            let (question, ids) = match new.filter(|_| self.takes_new) {
                Some(question) => {
                    let all = &mut self.new[question as usize];
                    (
                        question,
                        all.drain(..all.len().min(LARGEST_BATCH)).collect(),
                    )
                }
                None => self.batches.pop_front()?,
            };
            let mut figures = Vec::new();
            for id in ids {
                match box_of(id, question) {
                    Some(expected) => figures.push((id, expected)),
                    None => _ = self.waiting.remove(&id),
                }
            }
            if !figures.is_empty() {
                return Some(Job { question, figures });
            }
        }
    }

    /// `hits` says for each of [`Question::probes`] whether it drew, or is empty if none was run.
    pub fn answer(&mut self, job: Job<Id>, hits: &[bool]) -> Vec<(Id, Finding)> {
        let ids: Vec<_> = job.figures.iter().map(|(id, _)| *id).collect();
        if hits.is_empty() {
            self.batches.push_front((job.question, ids));
            return Vec::new();
        }
        let passed: Vec<_> = (hits.chunks(hits.len() / SIDES.len()))
            .map(|side| side.iter().filter(|hit| **hit).count())
            .collect();
        let [left, up, right, down] =
            [0, 1, 2, 3].map(|it| *RUNGS.get(passed[it]).unwrap_or(&SIGHT));
        let area = (1.0 + left + right) * (1.0 + up + down);
        let is_settled = match job.question {
            Question::Check => !hits.contains(&true),
            Question::Measure => area <= SHARED_AREA || ids.len() == 1,
        };
        let finding = |expected: Bounds| match job.question {
            Question::Check if is_settled => Finding::Within,
            Question::Check if ids.len() == 1 => Finding::Beyond,
            Question::Measure if is_settled => Finding::Measured(Bounds {
                min: expected.min - Vec2::new(left, up) * expected.size(),
                max: expected.max + Vec2::new(right, down) * expected.size(),
            }),
            _ => Finding::Doubted,
        };
        let findings = job
            .figures
            .iter()
            .map(|&(id, it)| (id, finding(it)))
            .collect();
        if is_settled {
            ids.iter().for_each(|id| _ = self.waiting.remove(id));
        } else if ids.len() == 1 {
            self.batches.push_front((Question::Measure, ids));
        } else {
            for half in ids.chunks(ids.len().div_ceil(2)) {
                self.batches.push_front((job.question, half.to_vec()));
            }
        }
        findings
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

    /// Culls as Godot does, until the queue is empty. Returns each figure's last finding, and the frames.
    fn run(truths: &[Bounds], question: Question) -> (Vec<Finding>, usize) {
        let mut queue = Queue::default();
        (0..truths.len()).for_each(|id| _ = queue.ask(id, question));
        let (mut findings, mut frames) = (vec![Finding::Doubted; truths.len()], 0);
        let box_of = |_, _| Some(BOX);
        while let Some(job) = queue.next(box_of) {
            let sees = |probe: Affine2| {
                let drawn = |&(id, it): &(usize, Bounds)| truths[id].through(probe * to_square(it));
                (job.figures.iter().map(drawn))
                    .any(|it| it.intersects(Bounds::new(Vec2::ZERO, Vec2::ONE)))
            };
            let hits: Vec<_> = job.question.probes().map(sees).collect();
            for (id, finding) in queue.answer(job, &hits) {
                findings[id] = finding;
            }
            frames += 1;
        }
        (findings, frames)
    }

    #[test]
    fn a_figure_is_measured_in_one_frame_and_to_within_a_few_times_its_reach() {
        for far in [vec2(17.0, 0.0), vec2(-300.0, 700.0), vec2(5.0, -1200.0)] {
            let truth = Bounds::around([far, Vec2::ONE]);
            let (findings, frames) = run(&[truth], Question::Measure);
            let Finding::Measured(found) = findings[0] else {
                panic!("{findings:?}");
            };
            assert!(frames == 1 && found.encloses(truth), "{found:?}");
            assert!(found.size().cmple(2.5 * truth.union(BOX).size()).all());
        }
    }

    #[test]
    fn one_stray_among_many_is_found_by_halving() {
        let mut truths = vec![BOX.grown(-1.0); 60];
        assert_eq!(
            run(&truths, Question::Check),
            (vec![Finding::Within; 60], 1)
        );
        truths[41].min.x = -90.0;
        let (mut findings, frames) = run(&truths, Question::Check);
        assert!(matches!(findings.remove(41), Finding::Measured(it) if it.encloses(truths[41])));
        assert!(frames <= 14 && findings.iter().all(|it| *it == Finding::Within));
    }
}
