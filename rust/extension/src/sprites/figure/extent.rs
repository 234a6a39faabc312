//! How far a figure draws beyond what its nodes tell, and when to ask the gauge about that.

use keyline_core::sprites::Bounds;
use keyline_core::sprites::gauge::{Finding, Question};

use crate::sprites::read::art::LEAST_BOX;
use crate::sprites::read::parts::{Part, Parts, Reading};

/// An idle particle system is looked at once in this many frames.
const POLL: u32 = 4;
/// The room that a figure gets until the gauge has answered, in screen pixels. The second to wait in a
/// frame gets half of that area, the third a third, and so on. A Control gets a quarter of the room.
const ROOM: f32 = 224.0;
/// The room for what a script's redraw may have added since the last answer.
const GROWTH: f32 = 24.0;
/// Drawing on the server tells nobody, so it is looked for once in this many frames. What was measured is
/// measured anew at every eighth time, in case it has shrunk.
const AUDIT: u32 = 32;

#[derive(Default)]
pub struct Extent {
    found: Option<Bounds>,
    is_settled: bool,
    /// The frames since it was made, and since a script last redrew.
    age: u32,
    calm: u32,
}

impl Extent {
    pub fn is_settled(&self) -> bool {
        self.is_settled
    }

    /// Adds to a reading, and returns what to ask. `pixel` is a screen pixel in the root's, and `waiting`
    /// counts the Controls and the other figures that took room in this frame.
    pub fn widen(
        &mut self,
        parts: &Parts,
        reading: &mut Reading,
        pixel: f32,
        waiting: &mut [u32; 2],
    ) -> Option<Question> {
        let unbounded = || {
            parts
                .art()
                .map(|(part, _)| part)
                .filter(|it| it.art.is_unbounded)
        };
        let is_wild = unbounded().any(|it| it.is_wild());
        let has_unbounded = unbounded().next().is_some();
        let has_idle = parts.all.iter().any(|it| it.doubt.is_idle());
        if !(has_idle || parts.all.iter().any(Part::is_gauged)) {
            *self = Self::default();
            return None;
        }
        let has_redrawn = unbounded().any(|it| it.is_fresh);
        let is_audit = self.age.is_multiple_of(if has_idle { POLL } else { AUDIT });
        self.age += 1;
        self.calm = if has_redrawn && is_wild {
            0
        } else {
            self.calm.saturating_add(1)
        };
        reading.bounds = reading.bounds.union(self.found.unwrap_or(Bounds::EMPTY));
        if has_unbounded && !self.is_settled {
            let rank = &mut waiting[usize::from(is_wild)];
            *rank += 1;
            let room = ROOM / (*rank as f32).sqrt() / if is_wild { 1.0 } else { 4.0 };
            reading.bounds = reading.bounds.grown(room * pixel);
        } else if is_wild && self.calm < AUDIT {
            reading.bounds = reading.bounds.grown(GROWTH * pixel);
        }
        let reaches_out = self.found.is_some_and(|it| !it.is_empty());
        let may_have_grown =
            has_redrawn || is_audit || (reading.stirred && (is_wild || reaches_out));
        match self.found {
            None if is_wild => Some(Question::Measure),
            _ if reaches_out && self.age.is_multiple_of(8 * AUDIT) => Some(Question::Trim),
            _ => (may_have_grown || !self.is_settled).then_some(Question::Check),
        }
    }

    /// The box to ask about, for parts that are thought to fill `expected`.
    pub fn box_for(&self, question: Question, expected: Bounds) -> Bounds {
        let found = (self.found).filter(|_| matches!(question, Question::Check | Question::Extend));
        let expected = if expected.is_empty() {
            LEAST_BOX
        } else {
            expected
        };
        expected.union(found.unwrap_or(Bounds::EMPTY))
    }

    pub fn hear(&mut self, finding: Finding) {
        match finding {
            Finding::Within => self.is_settled = true,
            Finding::Doubted => {}
            Finding::Beyond => self.is_settled = false,
            Finding::Measured(bounds) => (self.is_settled, self.found) = (true, Some(bounds)),
        }
    }
}
