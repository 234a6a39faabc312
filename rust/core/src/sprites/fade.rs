//! Tells a figure's fade from its shape.
//!
//! The strongest part sets the level. The silhouette is found as if that part were opaque, and the line
//! is faded instead. A part that is far fainter, such as a shadow, is left out whole: were it only
//! thresholded, the places where two faint parts overlap would get a line.

/// How much of a part its nodes let through.
#[derive(Clone, Copy, Debug)]
pub struct Alpha {
    pub modulation: f32,
    /// That of a polygon's, a line's or a rectangle's own colour. Above the threshold it is no fade.
    pub color: f32,
    /// A name tag or a bar beside the art, which stays while the art fades.
    pub is_caption: bool,
}

impl Alpha {
    fn whole(self) -> f32 {
        (self.modulation * self.color).min(1.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fade {
    /// The alpha of the strongest part.
    pub level: f32,
    /// What is left of the line.
    pub strength: f32,
}

impl Fade {
    pub fn of(parts: &[Alpha], threshold: f32) -> Self {
        let has_body = parts.iter().any(|it| !it.is_caption);
        let counted = parts.iter().filter(|it| !(has_body && it.is_caption));
        let strength =
            |it: &Alpha| it.modulation.min(1.0) * (it.color / threshold.max(1e-3)).min(1.0);
        Self {
            level: counted.clone().map(|it| it.whole()).fold(0.0, f32::max),
            strength: counted.map(strength).fold(0.0, f32::max),
        }
    }

    /// Whether a part is in the silhouette.
    pub fn keeps(self, part: Alpha, threshold: f32) -> bool {
        self.level > 0.004 && part.whole() > 0.0 && part.whole() >= threshold * self.level - 1e-6
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn part(modulation: f32, color: f32, is_caption: bool) -> Alpha {
        Alpha {
            modulation,
            color,
            is_caption,
        }
    }

    #[test]
    fn art_that_fades_together_keeps_its_shape_and_its_shadow_stays_out() {
        for alpha in [1.0, 0.6, 0.3, 0.02] {
            let parts = [alpha, alpha, 0.3 * alpha].map(|it| part(it, 1.0, false));
            let fade = Fade::of(&parts, 0.5);
            assert_eq!(fade.strength, alpha);
            assert_eq!(parts.map(|it| fade.keeps(it, 0.5)), [true, true, false]);
        }
    }

    #[test]
    fn a_caption_counts_only_when_it_is_all_there_is() {
        let [body, name] = [part(0.25, 1.0, false), part(1.0, 1.0, true)];
        assert_eq!(Fade::of(&[body, name], 0.5).strength, 0.25);
        assert_eq!(Fade::of(&[name], 0.5).strength, 1.0);
    }

    #[test]
    fn a_translucent_colour_fades_the_line_only_below_the_threshold() {
        let strengths = [0.6, 0.25].map(|it| Fade::of(&[part(1.0, it, false)], 0.5).strength);
        assert_eq!(strengths, [1.0, 0.5]);
        assert_eq!(Fade::of(&[part(3.0, 1.0, false)], 0.5).level, 1.0);
    }
}
