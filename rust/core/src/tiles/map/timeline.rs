//! Merging the animations of neighbouring tiles into one loop.

/// A loop may repeat an animation this many times to come round with the others.
const MAX_REPEATS: u32 = 64;
const MAX_SLICES: f64 = 1024.0;

/// When each frame of an animation ends, in seconds. The last is its period.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timing {
    pub ends: Vec<f32>,
}

impl Timing {
    fn period(&self) -> f64 {
        self.ends.last().map_or(0.0, |&end| end.into())
    }

    /// The frame shown at `time` by a tile that starts `phase` of a period late.
    pub(crate) fn frame_at(&self, time: f64, phase: f32) -> usize {
        let time = (time - f64::from(phase) * self.period()).rem_euclid(self.period());
        self.ends
            .iter()
            .position(|&end| time < end.into())
            .unwrap_or(0)
    }
}

/// A part of a loop, as `RenderingServer::canvas_item_add_animation_slice` takes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slice {
    pub period: f32,
    pub begin: f32,
    pub end: f32,
}

impl Slice {
    pub const ALWAYS: Self = Self {
        period: 1.0,
        begin: 0.0,
        end: 1.0,
    };
}

/// A loop cut wherever one of its animations changes frame.
#[derive(Debug)]
pub(crate) struct Timeline {
    pub slices: Vec<Slice>,
    /// For each animation, whether it is in the loop. One whose period fits no short loop is not.
    pub follows: Vec<bool>,
}

impl Timeline {
    /// Merges animations, each given with its phase.
    pub fn new(animations: &[(&Timing, f32)]) -> Self {
        let mut period = None;
        let mut members: Vec<(&Timing, f32)> = Vec::new();
        let mut changes_per_second = 0.0;
        let mut follows = Vec::new();
        for &animation in animations {
            let (timing, _) = animation;
            let rate = changes_per_second + timing.ends.len() as f64 / timing.period();
            if !members.contains(&animation)
                && let Some(common) =
                    common_period(period.unwrap_or(timing.period()), timing.period())
                && common * rate <= MAX_SLICES
            {
                (period, changes_per_second) = (Some(common), rate);
                members.push(animation);
            }
            follows.push(members.contains(&animation));
        }

        let period = period.unwrap_or(1.0);
        let mut cuts = vec![0.0, period as f32];
        for (timing, phase) in members {
            for repeat in 0..(period / timing.period()).round() as u32 {
                let start = (f64::from(repeat) + f64::from(phase)) * timing.period();
                let times = timing
                    .ends
                    .iter()
                    .map(|&end| (start + f64::from(end)) % period);
                cuts.extend(times.map(|time| time as f32));
            }
        }
        cuts.sort_by(f32::total_cmp);
        cuts.dedup();
        let slice = |cut: &[f32]| Slice {
            period: period as f32,
            begin: cut[0],
            end: cut[1],
        };
        Self {
            slices: cuts.windows(2).map(slice).collect(),
            follows,
        }
    }
}

/// The least common multiple, allowing for the rounding of single-precision durations.
fn common_period(a: f64, b: f64) -> Option<f64> {
    (1..=MAX_REPEATS)
        .map(|repeats| f64::from(repeats) * a)
        .find(|common| {
            let repeats = common / b;
            (repeats - repeats.round()).abs() < repeats * 1e-6
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timing(ends: &[f32]) -> Timing {
        Timing { ends: ends.into() }
    }

    #[test]
    fn no_frame_changes_within_a_slice() {
        let (a, b) = (timing(&[0.2, 0.8]), timing(&[0.25, 0.5, 1.0]));
        let animations = [(&a, 0.0), (&b, 0.37), (&a, 0.9)];
        let timeline = Timeline::new(&animations);
        assert_eq!(timeline.follows, [true; 3]);
        assert_eq!(timeline.slices.last().map(|slice| slice.end), Some(4.0));
        for slice in timeline
            .slices
            .iter()
            .filter(|slice| slice.end - slice.begin > 1e-3)
        {
            for (timing, phase) in animations {
                assert_eq!(
                    timing.frame_at(f64::from(slice.begin) + 1e-4, phase),
                    timing.frame_at(f64::from(slice.end) - 1e-4 + 40.0, phase),
                );
            }
        }
    }

    #[test]
    fn periods_that_never_meet_or_make_no_sense_are_left_out() {
        let timings = [1.0, std::f32::consts::SQRT_2, 0.0, f32::NAN, f32::INFINITY]
            .map(|period| timing(&[period / 2.0, period]));
        let timeline = Timeline::new(&timings.each_ref().map(|timing| (timing, 0.0)));
        assert_eq!(timeline.follows, [true, false, false, false, false]);
        assert_eq!(timeline.slices.len(), 2);
    }
}
