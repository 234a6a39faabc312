//! A main part that is too faint for the threshold, and bears stronger art: a ghost with opaque eyes, or
//! glass with text on it. It is drawn stronger for the search, or the line would run inside it.

use keyline_core::sprites::{Alpha, Bounds, Fade, Role};
use smallvec::{SmallVec, smallvec};

use super::choice::HAZE;
use super::{Part, Parts};
use crate::sprites::read::peaks::Peaks;

/// A body is at least this many times thicker than a detail within it, and than one that sticks out.
const DETAIL: [f32; 2] = [5.0, 3.0];
/// A Control's box is raised to this many times the threshold. More would take its shadow in.
const BOX_MARGIN: f32 = 1.25;

/// A part's index, and how it draws.
type Weighed<'a> = (usize, &'a Alpha);

impl Parts {
    /// What the alpha of each of these parts is multiplied by for the search.
    pub(super) fn boosts(
        &self,
        (indices, alphas): (&[usize], &[Alpha]),
        (fade, threshold): (Fade, f32),
        peaks: &mut Peaks,
    ) -> SmallVec<[f32; 8]> {
        let mut boosts = smallvec![1.0; alphas.len()];
        let Some(at) = fade.main_part(alphas, threshold) else {
            return boosts;
        };
        let (main, is_kept) = (&alphas[at], |it: &Alpha| fade.keeps(*it, threshold));
        if !is_kept(main) {
            let all = indices.iter().copied().zip(alphas);
            let strong =
                Vec::from_iter(all.filter(|it| it.1.role != Role::Caption && is_kept(it.1)));
            if main.role != Role::Body || !self.bears((indices[at], main), &strong, peaks) {
                return boosts;
            }
            for (boost, _) in (boosts.iter_mut().zip(alphas)).filter(|it| it.1.fades_with(main)) {
                *boost = fade.level / main.value;
            }
        }
        let part = &self.all[indices[at]];
        if let Some((ground, pose)) = part.art.ground.zip(part.pose.as_ref()) {
            let seen = ground * pose.color.a * boosts[at] / fade.level;
            if seen < threshold {
                boosts[at] *= (BOX_MARGIN * threshold).min(1.0) / seen;
            }
        }
        boosts
    }

    fn bears(&self, (index, faint): Weighed, strong: &[Weighed], peaks: &mut Peaks) -> bool {
        let part = &self.all[index];
        let (own, place) = (place_of(part), |it: &Weighed| place_of(&self.all[it.0]));
        let holds = |it: &Weighed| own.grown(0.5).encloses(place(it));
        let is_carried = |it: &Weighed| {
            let mut lineage = std::iter::successors(Some(it.0), |it| self.all[*it].parent);
            let is_on_panel =
                part.control.is_some() && self.all[it.0].control.is_some() && holds(it);
            is_on_panel || lineage.any(|it| it == index)
        };
        let is_detail = |it: &Weighed| DETAIL[usize::from(!holds(it))] * it.1.girth <= faint.girth;
        // A range circle has its hero in the middle, and a beam has him outside.
        let middle = Bounds::around([(own.min + own.max) / 2.0]);
        let is_eye =
            |it: &Weighed| holds(it) && !place(it).grown(it.1.girth / 2.0).encloses(middle);
        let mut is_shaded =
            || (part.art.quad.as_ref()).is_some_and(|it| peaks.is_shaded(&it.texture));
        let has_details = !faint.is_dark && strong.iter().all(is_detail);
        let carries = strong.iter().all(is_carried)
            || (has_details && (strong.iter().all(is_eye) || is_shaded()));
        carries && part.peak(peaks).flatten().is_none_or(|it| it > HAZE)
    }
}

fn place_of(part: &Part) -> Bounds {
    (part.pose.as_ref()).map_or(Bounds::EMPTY, |it| part.art.body().through(it.transform))
}
