//! The settings that patches depend on.

use crate::style::{Corners, Placement};

/// Width and colour are not among them.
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
}

impl BakeStyle {
    /// The [`Self::alpha_cut`] for a threshold from 0 to 1. A clear pixel is never solid.
    pub fn cut_at(threshold: f32) -> u8 {
        ((threshold * 255.0 - 1e-3).ceil() as u8).max(1)
    }

    /// How much farther than its reach a patch looks, in texels.
    pub(crate) fn slack(self) -> i32 {
        if self.smooth { 2 } else { 0 }
    }

    /// How far patches must reach for a line `width` wide.
    pub(crate) fn reach_for(self, width: f32) -> i32 {
        let reach = self.placement.reach(width, self.smooth);
        // A smooth line is measured from the edge, half a pixel short, and fades over one more.
        reach.inside.max(reach.outside).ceil() as i32 + i32::from(self.smooth)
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
        (self.reach + style.slack()) * self.stride
    }
}
