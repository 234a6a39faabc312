//! The settings that patches depend on.

use bitflags::bitflags;

use super::shadow::Shadow;
use crate::style::{Corners, Placement, Style};

/// The most texels that any patch reaches, and the most that a hard line can be wide.
const MAX_REACH: i32 = 62;
pub(crate) const MAX_HARD_REACH: i32 = 32;
/// A hole that is longer than this many pixels keeps its line, however few it has.
const MAX_HOLE_SPAN: i32 = 64;

bitflags! {
    /// What a style needs of patches, beyond the distances of a plain line.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Effects: u16 {
        const FILL = 1;
        const OUTER_GLOW = 2;
        const INNER_GLOW = 4;
        const WOBBLE = 8;
        /// The direction of the edge.
        const DIRECTION = 16;
        /// The colour of the nearest art.
        const ART = 32;
        const PATTERN = 64;
        /// A gap, further lines or a shadow.
        const LAYERS = 128;
        /// Further lines, which lie outside wherever the first does.
        const FURTHER = 256;
    }
}

impl Effects {
    pub const GLOW: Self = Self::OUTER_GLOW.union(Self::INNER_GLOW);
    /// Those that ink the shape itself, wherever the line lies.
    pub const ON_SHAPE: Self = Self::FILL.union(Self::INNER_GLOW).union(Self::WOBBLE);

    /// `painted` tells whether the style has a material.
    pub fn of(style: &Style, painted: bool) -> Self {
        let all = [
            (Self::FILL, style.fill_color[3] > 0.0 || style.has_flash()),
            (Self::OUTER_GLOW, style.any_line(|it| it.glow_width > 0.0)),
            (Self::INNER_GLOW, style.inner_glow_width > 0.0),
            (Self::WOBBLE, style.has_wobble()),
            (
                Self::DIRECTION,
                painted || style.has_dashes() || style.has_weight(),
            ),
            (Self::ART, painted || style.has_tint()),
            (
                Self::PATTERN,
                style.has_pattern() && style.fill_color[3] > 0.0,
            ),
            (Self::LAYERS, style.is_layered()),
            (Self::FURTHER, style.next[0].is_some()),
        ];
        let used = all.into_iter().filter(|&(_, is_used)| is_used);
        used.map(|(effect, _)| effect).collect()
    }

    /// How many planes of two bytes a texel has. `outline.gdshaderinc` describes them.
    pub fn planes(self) -> usize {
        match self {
            _ if self.intersects(Self::DIRECTION | Self::ART) => 4,
            _ if self.intersects(Self::GLOW | Self::WOBBLE) => 2,
            _ => 1,
        }
    }
}

/// How far each blur, with those before it, spreads a pixel.
pub(super) const SPREADS: [i32; 4] = [1, 3, 7, 15];
/// Directions are read from the blur of this spread, which evens out the stairs of pixel art.
pub(crate) const DIRECTION_SPREAD: i32 = SPREADS[1];

/// How far around a block distances are measured for its guides, in texels.
pub(super) fn blur_margin(effects: Effects, reach: i32) -> i32 {
    if effects.planes() == 1 {
        return 0;
    }
    let counts = |&spread: &i32| match spread {
        _ if effects.intersects(Effects::GLOW) && 10 * spread < 9 * reach => true,
        _ => spread == DIRECTION_SPREAD && effects.contains(Effects::DIRECTION),
    };
    // The piece's border, and the neighbours that a texel is interpolated from.
    SPREADS.into_iter().rfind(counts).unwrap_or(0) + 3
}

/// Lengths and colours are not among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BakeStyle {
    pub placement: Placement,
    pub corners: Corners,
    pub smooth: bool,
    /// The least alpha of a solid pixel; at least 1.
    pub alpha_cut: u8,
    /// Whether art that lies between pixels is filtered linearly.
    pub linear: bool,
    /// Whether the art's vertices are snapped to screen pixels.
    pub snapped: bool,
    pub effects: Effects,
    /// Holes of fewer pixels count as solid.
    pub min_hole: u16,
    /// Set if the patches are a shadow's, to which groups make no difference.
    pub shadow: Option<Shadow>,
}

impl BakeStyle {
    /// The [`Self::alpha_cut`] for a threshold from 0 to 1. A clear pixel is never solid.
    pub fn cut_at(threshold: f32) -> u8 {
        ((threshold * 255.0 - 1e-3).ceil() as u8).max(1)
    }

    /// How much farther than its reach a line looks, in texels.
    pub(crate) fn slack(self) -> i32 {
        if self.smooth { 2 } else { 0 }
    }

    pub(crate) fn inks_solid(self) -> bool {
        self.placement != Placement::Outside || self.effects.intersects(Effects::ON_SHAPE)
    }

    pub(crate) fn inks_clear(self) -> bool {
        self.placement != Placement::Inside
            || (self.effects).intersects(Effects::OUTER_GLOW | Effects::WOBBLE | Effects::FURTHER)
    }

    /// The most texels that a patch can reach.
    pub(crate) fn max_reach(self) -> i32 {
        if self.smooth || !self.effects.is_empty() {
            MAX_REACH
        } else {
            MAX_HARD_REACH
        }
    }

    /// The most texels across that a hole without a line can be.
    pub(crate) fn hole_span(self, stride: i32) -> i32 {
        (i32::from(self.min_hole) - 1).clamp(0, MAX_HOLE_SPAN) / stride
    }

    /// How many pixels around a block its shadow's [`Shadow::Hollow`] looks.
    pub(crate) fn hollow_margin(self) -> i32 {
        self.shadow.map_or(0, Shadow::margin)
    }

    /// Whether patches look so far that small blocks would hardly ever share one.
    pub(crate) fn looks_far(self) -> bool {
        self.effects.intersects(Effects::GLOW) || self.hole_span(1) > 8 || self.hollow_margin() > 8
    }
}

/// How fine a patch is, and how far it reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Detail {
    /// Pixels to a texel: a power of two. At 1 the patch is exact.
    pub stride: i32,
    /// In texels.
    pub reach: i32,
}

impl Detail {
    /// How many pixels beyond its block a patch looks.
    pub fn margin(self, style: BakeStyle) -> i32 {
        let hollow = style.hollow_margin();
        self.measured_margin(style)
            .max(hollow + hollow.min(2) * self.stride)
    }

    /// How many of those its distances depend on.
    pub fn measured_margin(self, style: BakeStyle) -> i32 {
        let slack = style.slack().max(blur_margin(style.effects, self.reach));
        let holes = style.hole_span(self.stride);
        (self.reach + slack + holes + holes.min(1)) * self.stride
    }
}
