//! What tells one build of a line shader from another.

use bitflags::bitflags;

use super::Style;

bitflags! {
    /// Each is a define of the same name. A shader's head says which of them it reads.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Features: u32 {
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
        Self::EFFECTS.when(style.has_effects() || is_painted)
            | Self::WEIGHT.when(style.has_weight())
            | Self::MOVES.when(style.moves())
            | Self::ADDS.when(style.adds && !style.has_flash())
            | Self::PREMULTIPLIED.when(style.adds && style.has_flash())
            | Self::PAINTED.when(is_painted)
            | Self::SMOOTH.when(style.smooth)
    }

    /// Itself, or none.
    pub fn when(self, is_on: bool) -> Self {
        if is_on { self } else { Self::empty() }
    }

    pub fn defines(self) -> impl Iterator<Item = &'static str> {
        self.iter_names().map(|(name, _)| name)
    }
}
