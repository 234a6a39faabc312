//! What tells one build of a line shader from another.

use bitflags::bitflags;

use super::Style;

bitflags! {
    /// Each is a define of the same name. A shader's head says which of them it reads.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Features: u64 {
        /// The line is more than a band of one colour.
        const EFFECTS = 1;
        /// It changes with time. A shader that reads the time keeps the editor drawing.
        const MOVES = 1 << 1;
        const ADDS = 1 << 2;
        /// Some of the ink adds, and a flash does not.
        const PREMULTIPLIED = 1 << 3;
        /// The style has a material.
        const PAINTED = 1 << 4;
        const SMOOTH = 1 << 5;
        const UNSHADED = 1 << 6;
        const LIGHT_ONLY = 1 << 7;
        /// The line is thinner on one side of its shape.
        const WEIGHT = 1 << 31;
        /// The style has a gap or further lines.
        const LAYERS = 1 << 32;
        const PATTERN = 1 << 33;
        /// A smooth line is drawn from the search of a hard one.
        const MIXED = 1 << 34;
        /// Each further line is a band of one colour.
        const PLAIN_FURTHER = 1 << 35;
        const SHADOW = 1 << 36;

        // Tiles.
        const MAY_BE_FINE = 1 << 8;
        const SEAMS = 1 << 9;
        const UNDER_ART = 1 << 10;
        const ONTO_ART = 1 << 11;
        const FILL = 1 << 12;
        const GLOW = 1 << 13;
        const WOBBLE = 1 << 14;
        const DIRECTION = 1 << 15;
        const ART = 1 << 16;

        // Sprites.
        const HIDDEN = 1 << 17;
        const DASHES = 1 << 30;
        const WITHIN_2 = 1 << 18;
        const WITHIN_4 = 1 << 19;
        const WITHIN_9 = 1 << 20;

        // Models.
        const IN_SCENE = 1 << 21;
    }
}

impl Features {
    /// Those that a style asks of any shader that draws it alone.
    pub fn of(style: &Style, is_painted: bool) -> Self {
        Self::on_search(style, is_painted, style.searches_smoothly())
    }

    /// The same, where the search was made for another style.
    pub fn on_search(style: &Style, is_painted: bool, is_smooth: bool) -> Self {
        let adds = style.any_line(|it| it.adds);
        let covers = style.has_flash() || style.any_line(|it| !it.adds);
        let is_plain_further = !style.further().any(|it| it.has_effects());
        let is_mixed = !is_smooth && style.any_line(|it| it.smooth);
        let layers = Self::LAYERS
            | Self::MIXED.when(is_mixed)
            | Self::PLAIN_FURTHER.when(is_plain_further)
            | Self::SHADOW.when(style.is_shadow);
        Self::EFFECTS.when(style.has_effects() || is_painted)
            | Self::WEIGHT.when(style.has_weight())
            | Self::MOVES.when(style.moves())
            | Self::ADDS.when(adds && !covers)
            | Self::PREMULTIPLIED.when(adds && covers)
            | Self::PAINTED.when(is_painted)
            | Self::SMOOTH.when(is_smooth)
            | Self::PATTERN.when(style.has_pattern())
            | layers.when(style.is_layered() || is_mixed)
    }

    /// Itself, or none.
    pub fn when(self, is_on: bool) -> Self {
        if is_on { self } else { Self::empty() }
    }

    pub fn defines(self) -> impl Iterator<Item = &'static str> {
        self.iter_names().map(|(name, _)| name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::style::{Pattern, Placement};

    #[test]
    fn layers_that_leave_no_mark_ask_nothing_of_a_shader() {
        let idle = Style {
            placement: Placement::Centered,
            gap: 3.0,
            fill_pattern: Pattern::Dots,
            pattern_speed: 2.0,
            shadow_size: 4.0,
            ..Style::default()
        };
        assert_eq!(Features::of(&idle, false), Features::empty());
    }
}
