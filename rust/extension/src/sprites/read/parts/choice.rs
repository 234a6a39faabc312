//! Which of a figure's parts draw its silhouette, and how far they are faded.

use keyline_core::sprites::{Alpha, Bounds, Fade, Role, clear_of};
use smallvec::SmallVec;

use super::{Part, Parts, Reading};
use crate::sprites::read::kind::Kind;
use crate::sprites::read::particles::Doubt;
use crate::sprites::read::peaks::{Peaks, WHOLE};
use crate::sprites::read::pose::Pose;
use crate::sprites::settings::Silhouette;

/// A texture with no greater alpha than this is translucent.
pub(super) const HAZE: f32 = 0.9;
/// A modulation with no brighter channel than this is black.
const DARK: f32 = 0.2;

impl Part {
    /// The alpha of its own colours, unless a shader or a script may draw with another.
    pub(super) fn own_alpha(&self, pose: &Pose) -> f32 {
        let is_trusted = !(pose.paint.traits.may_fade || self.is_scripted);
        self.art.alpha.filter(|_| is_trusted).unwrap_or(1.0)
    }

    fn alpha(&self, pose: &Pose, is_in_gui: bool) -> Alpha {
        let (art, color) = (&self.art, pose.color);
        let is_unknown = !self.kind.draws() || self.kind == Kind::Particles || art.alpha.is_none();
        let size = art.body().size();
        let axes = [pose.transform.x_axis, pose.transform.y_axis];
        Alpha {
            value: color.a * self.own_alpha(pose),
            role: match () {
                () if art.is_caption && !is_in_gui => Role::Caption,
                () if is_unknown => Role::Unknown,
                () if self.control.is_some() && !is_in_gui => Role::Trim,
                () => Role::Body,
            },
            girth: (size.x * axes[0].length()).min(size.y * axes[1].length()),
            is_sure: !(pose.paint.traits.may_fade || self.is_scripted),
            is_dark: color.r.max(color.g).max(color.b) <= DARK,
        }
    }

    /// The greatest alpha of the texture that is all it draws. The inner `None` is for one that cannot be read.
    pub(super) fn peak(&self, peaks: &mut Peaks) -> Option<Option<f32>> {
        match (&self.art.quad, &self.art.textures[..]) {
            (Some(quad), _) => Some(peaks.of(&quad.texture, quad.uv())),
            (_, [texture]) if self.art.is_picture => Some(peaks.of(texture, WHOLE)),
            _ => None,
        }
    }
}

impl Parts {
    /// Leaves out light, and what is far fainter than the rest.
    pub(super) fn choose_art(
        &mut self,
        silhouette: Silhouette,
        peaks: &mut Peaks,
        reading: &mut Reading,
    ) {
        let (is_in_gui, threshold) = (self.root().control.is_some(), silhouette.alpha_threshold);
        let drawn = || {
            let all = self.all.iter().enumerate();
            all.filter(|(_, it)| !(it.art.bounds.is_empty() || it.art.is_blank))
                .filter_map(|(index, it)| Some((index, it, it.pose.as_ref()?)))
        };
        let skips_light = silhouette.skips_additive && drawn().any(|it| !it.2.paint.traits.adds);
        let solid = drawn().filter(|it| !(skips_light && it.2.paint.traits.adds));
        let (indices, mut alphas): (SmallVec<[_; 8]>, SmallVec<[_; 8]>) = solid
            .map(|(index, part, pose)| (index, part.alpha(pose, is_in_gui)))
            .unzip();
        self.weigh_textures((&indices, &mut alphas), threshold, peaks);
        if !alphas.is_empty() {
            reading.fade = Fade::of(&mut alphas);
        }
        let boosts = self.boosts((&indices, &alphas), (reading.fade, threshold), peaks);
        let mut weighed = indices.iter().zip(alphas.iter().zip(boosts)).peekable();
        for (index, part) in self.all.iter_mut().enumerate() {
            let is_light =
                (part.pose.as_ref()).is_some_and(|it| skips_light && it.paint.traits.adds);
            let has_bounds = part.pose.is_some() && !part.art.bounds.is_empty();
            let own = weighed.next_if(|it| *it.0 == index).map(|it| it.1);
            let boost = own.map_or(1.0, |it| it.1);
            reading.changed |= std::mem::replace(&mut part.boost, boost) != boost;
            let is_kept = match own {
                Some((alpha, _)) => Some(boost > 1.0 || reading.fade.keeps(*alpha, threshold)),
                None if has_bounds => Some(!is_light),
                // Idle particles have no bounds to be judged by.
                None => (is_light && part.doubt != Doubt::None).then_some(false),
            };
            if part.pose.is_none() || is_kept == Some(false) {
                part.doubt = Doubt::None;
            }
            reading.changed |= part.is_art != (is_kept == Some(true));
            (part.is_art, part.is_muted) = (is_kept == Some(true), is_kept == Some(false));
        }
        self.leave_to_search(&indices, &alphas, reading);
    }

    /// Looks at the textures of the parts that seem stronger than another. Most figures have none.
    fn weigh_textures(
        &self,
        (indices, alphas): (&[usize], &mut [Alpha]),
        threshold: f32,
        peaks: &mut Peaks,
    ) {
        let shown = (alphas.iter()).filter(|it| it.shows() && it.role != Role::Caption);
        let least = shown.map(|it| it.value).fold(1.0, f32::min);
        for (index, alpha) in indices.iter().zip(alphas) {
            if !alpha.is_sure || alpha.value.min(1.0) <= least {
                continue;
            }
            match self.all[*index].peak(peaks) {
                Some(None) => alpha.is_sure = false,
                // None of it would be solid if the other were not faded.
                Some(Some(peak)) if peak < threshold => alpha.value = 0.0,
                Some(Some(peak)) if peak <= HAZE => alpha.role = Role::Haze,
                _ => {}
            }
        }
    }

    /// Says whether the search must find the level in the picture, and where.
    fn leave_to_search(&self, indices: &[usize], alphas: &[Alpha], reading: &mut Reading) {
        let kept = |is_caption: bool| {
            let all = indices.iter().map(|it| &self.all[*it]).zip(alphas);
            all.filter(move |(it, alpha)| it.is_art && (alpha.role == Role::Caption) == is_caption)
                .filter_map(|(it, _)| Some((it, it.pose.as_ref()?)))
        };
        let is_overdrawn = |it: &Part| it.is_scripted && it.art.alpha.is_some_and(|it| it < 1.0);
        // Only the picture tells what colours a script has drawn with.
        reading.may_fade |= reading.fade.is_doubted
            || kept(false).any(|(it, _)| is_overdrawn(it))
            || (kept(false).next().is_some() && kept(false).all(|(it, _)| !it.kind.draws()));
        if kept(true).next().is_some() {
            let place = |(it, pose): (&Part, &Pose)| it.art.bounds.through(pose.transform);
            let body = kept(false).map(place).fold(Bounds::EMPTY, Bounds::union);
            reading.body = (!body.is_empty()).then(|| kept(true).map(place).fold(body, clear_of));
        }
    }
}
