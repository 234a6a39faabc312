//! All that decides how a slot is drawn and searched.

use glam::{Affine2, IVec2, Vec2};
use keyline_core::sprites::{Bounds, Framing};
use keyline_core::style::Corners;

use crate::sprites::read::views::Manner;

/// What all the art in one page has in common.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Flavour {
    pub manner: Manner,
    /// It holds figures' second lines.
    pub is_second: bool,
    /// A black light shines on it, for shaders that draw nothing unlit.
    pub is_lit: bool,
    /// It holds one line of an alarm's.
    pub is_spare: bool,
}

/// How a slot's art is placed and searched.
#[derive(Clone, Copy, PartialEq)]
pub struct Recipe {
    pub flavour: Flavour,
    pub framing: Framing,
    pub corners: Corners,
    pub alpha_cut: u8,
    /// The search finds out how far a shader has faded the art.
    pub may_fade: bool,
    /// It finds out whether all the art is too faint for the threshold.
    pub may_be_faint: bool,
    /// The art's level, unless most of the picture is far stronger.
    pub rival: Option<f32>,
    /// Where the level is looked for first, in the slot's pixels.
    pub body: Option<Bounds>,
    /// What the art must keep within, in the slot's pixels.
    pub clip: Option<Bounds>,
}

impl Recipe {
    /// From the root's pixels to the slot's.
    pub fn to_art(self) -> Affine2 {
        Affine2::from_scale(Vec2::splat(self.framing.samples as f32)) * self.framing.to_texels
    }

    pub fn size(&self) -> IVec2 {
        self.framing.size * self.framing.samples
    }

    /// As search.gdshaderinc unpacks it.
    pub fn task(&self) -> i32 {
        let bits = self.framing.search[0]
            | self.framing.search[1] << 6
            | (self.corners as i32) << 12
            | (self.framing.samples - 1) << 14
            | i32::from(self.may_fade) << 15
            | i32::from(self.alpha_cut) << 16;
        if self.may_be_faint { -bits } else { bits }
    }

    /// The body and the rival, as level.gdshaderinc unpacks them.
    pub fn hints(&self) -> IVec2 {
        let shares = |at: Vec2| (at / self.size().as_vec2()).clamp(Vec2::ZERO, Vec2::ONE) * 1023.0;
        let [min, max] = self.body.map_or([IVec2::ZERO, IVec2::splat(1023)], |it| {
            [it.min, it.max].map(|at| shares(at).round().as_ivec2())
        });
        let rival = self.rival.map_or(0, |it| (it * 255.0).round() as i32);
        min | max << 10 | IVec2::new(rival & 15, rival >> 4) << 20
    }
}
