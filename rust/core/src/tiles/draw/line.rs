//! How far a style reaches in a view.

use crate::style::{Style, Unit};
use crate::tiles::bake::guides::LEAST_SOFT;
use crate::tiles::bake::style::{BakeStyle, DIRECTION_SPREAD, Effects, MAX_HARD_REACH};

/// Patches get coarser to hold a wide line, up to this many pixels a texel, or two screen pixels.
const COARSEST: i32 = 8;

/// A style's lengths on a layer. Its placement and smoothing are taken from the [`BakeStyle`], and its
/// lines are in one unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub style: Style,
    /// The layer's pixels to one of the world's.
    pub world_unit: f32,
    /// Rendered pixels to one of the project's base resolution.
    pub screen_unit: f32,
}

impl From<f32> for Line {
    /// A plain line, this many of the layer's pixels wide.
    fn from(width: f32) -> Self {
        Self {
            style: Style {
                width,
                ..Style::default()
            },
            world_unit: 1.0,
            screen_unit: 1.0,
        }
    }
}

/// What patches must be like to hold a line.
#[derive(Clone, Copy)]
pub(super) struct Need {
    /// In pixels.
    pub reach: i32,
    /// The least pixels to a texel.
    pub stride: i32,
}

impl Line {
    /// Whether its size on the layer depends on the zoom, or on the layer's scale.
    pub(super) fn follows_view(&self) -> bool {
        (self.style).any_line(|it| it.unit != Unit::Pixels || it.min_width > 0.0)
    }

    /// In a view where a screen pixel spans `footprint` of the layer's.
    pub(super) fn need(&self, bake: BakeStyle, footprint: f64) -> Need {
        let pixel = footprint as f32;
        let unit = match self.style.unit {
            Unit::Pixels => 1.0,
            Unit::World => self.world_unit,
            Unit::Screen => self.screen_unit * pixel,
        };
        let mut style = self.style;
        style.smooth |= bake.smooth;
        if bake.shadow.is_none() {
            style.placement = bake.placement;
        }
        if !self.follows_view() {
            style = style.with_lines(|it| it.max_width = Style::default().max_width);
        }
        let (line, whole) = (style.reach(unit, pixel), style.extent(unit, pixel));
        // Along a seam, a line is set back by as much as it wobbles.
        let set_back = style.lines().map(|it| it.wobble).sum::<f32>() * unit;
        let line = line.inside.max(line.outside) + 2.0 * set_back;
        let mut whole = whole.inside.max(whole.outside) + set_back;
        if style.has_glow() {
            whole = whole / LEAST_SOFT + 1.0;
        }
        // A smooth line is measured from the edge, half a pixel short, and fades over one more. So
        // is a hard one that is not made of the art's pixels.
        let from_edge = style.any_line(|it| it.smooth) || self.follows_view() || style.has_wobble();
        let turning = DIRECTION_SPREAD * i32::from(bake.effects.contains(Effects::DIRECTION));
        let reach = whole.min(1e6).ceil() as i32 + i32::from(from_edge) + turning;

        // With effects, the widest hard value stands for all that lies farther.
        let widest = MAX_HARD_REACH - i32::from(!bake.effects.is_empty());
        let fits = |stride: i32| {
            (bake.smooth || line <= (widest * stride) as f32)
                && reach <= (bake.max_reach() + i32::from(!bake.smooth)) * stride
        };
        let coarsest = COARSEST.max((2.0 * pixel).min(64.0) as i32);
        let mut stride = 1;
        while !fits(stride) && 2 * stride <= coarsest {
            stride *= 2;
        }
        Need { reach, stride }
    }
}
