//! Tells a figure's fade from its shape.
//!
//! The strongest part sets the level. The silhouette is found as if that part were opaque, and the line
//! is faded instead. A part that is far fainter, such as a shadow, is left out whole: were it only
//! thresholded, the places where two faint parts overlap would get a line.

/// How much of a part its nodes let through.
#[derive(Clone, Copy, Debug)]
pub struct Alpha {
    /// That of its modulation and its own colours together.
    pub value: f32,
    /// A name tag or a bar beside the art, which stays while the art fades.
    pub is_caption: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fade {
    /// The alpha of the strongest part, and so of the line.
    pub level: f32,
}

impl Fade {
    pub const NONE: Self = Self { level: 1.0 };

    pub fn of(parts: &[Alpha]) -> Self {
        let has_body = parts.iter().any(|it| !it.is_caption);
        let counted = parts.iter().filter(|it| !(has_body && it.is_caption));
        Self {
            level: counted.map(|it| it.value.min(1.0)).fold(0.0, f32::max),
        }
    }

    /// Whether a part is in the silhouette.
    pub fn keeps(self, part: Alpha, threshold: f32) -> bool {
        self.level > 0.004 && part.value > 0.0 && part.value >= threshold * self.level - 1e-6
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn part(value: f32, is_caption: bool) -> Alpha {
        Alpha { value, is_caption }
    }

    #[test]
    fn art_that_fades_together_keeps_its_shape_and_its_shadow_stays_out() {
        for alpha in [1.0, 0.6, 0.3, 0.02] {
            let parts = [alpha, alpha, 0.3 * alpha].map(|it| part(it, false));
            let fade = Fade::of(&parts);
            assert_eq!(fade.level, alpha);
            assert_eq!(parts.map(|it| fade.keeps(it, 0.5)), [true, true, false]);
        }
    }

    #[test]
    fn a_caption_counts_only_when_it_is_all_there_is() {
        let [body, name] = [part(0.25, false), part(1.0, true)];
        assert_eq!(Fade::of(&[body, name]).level, 0.25);
        assert_eq!(Fade::of(&[name]).level, 1.0);
    }

    #[test]
    fn a_flash_brighter_than_white_is_no_fade() {
        assert_eq!(Fade::of(&[part(3.0, false)]), Fade::NONE);
    }
}
