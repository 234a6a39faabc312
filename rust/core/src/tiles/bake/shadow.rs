//! What a shadow's patches leave out.

use glam::{IVec2, Vec2};

use super::field::{Field, Sample};
use super::paint::Painter;
use crate::raster::{Area, nearest_seeds};

/// How a shadow comes to lie under its art.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shadow {
    /// It is drawn before all of the art.
    Whole,
    /// It is drawn among the art, and leaves out what falls on that, or within `reach` pixels of it, once
    /// it is moved. A pixel that is moved by part of one falls on several, to which `offsets` lead.
    Hollow { offsets: Area, reach: i32 },
}

impl Shadow {
    /// A patch's key lists all tiles this near, so a shadow that is moved farther is drawn whole.
    const MAX_OFFSET: f32 = 128.0;
    const MAX_REACH: i32 = 32;

    pub fn hollow(offset: Vec2, reach: f32) -> Self {
        match offset.abs().max_element() <= Self::MAX_OFFSET {
            true => Self::Hollow {
                offsets: Area {
                    min: offset.floor().as_ivec2(),
                    max: offset.ceil().as_ivec2() + 1,
                },
                reach: (reach as i32).clamp(0, Self::MAX_REACH),
            },
            false => Self::Whole,
        }
    }

    pub(super) fn margin(self) -> i32 {
        match self {
            Self::Whole => 0,
            Self::Hollow { offsets, reach } => {
                (-offsets.min).max(offsets.max - 1).max_element() + reach
            }
        }
    }

    /// Disowns the samples that it leaves out. The field has `scale` of them to a pixel of the painter's,
    /// and such a pixel spans `stride` of the layer's.
    pub(super) fn cut_out(self, field: &mut Field, painter: Painter, scale: IVec2, stride: i32) {
        let Self::Hollow { offsets, reach } = self else {
            return;
        };
        let (offsets, own) = (
            offsets.coarse(IVec2::splat(stride)),
            field.area.coarse(scale),
        );
        let area = Area {
            min: own.min + offsets.min,
            max: own.max + offsets.max - 1,
        };
        let (reach, style) = (reach / stride, painter.style);
        let window = area.grown(reach);
        let alpha = Painter { window, ..painter }.paint(None).alpha;
        let solid: Vec<_> = alpha.iter().map(|&it| it >= style.alpha_cut).collect();
        let mut covered = solid.clone();
        if reach > 0 {
            nearest_seeds(&solid, window, area, reach, style.corners, |pixel, _| {
                covered[window.index(pixel)] = true;
            });
        }
        for (texel, sample) in field.area.points().zip(&mut field.samples) {
            let falls_on = offsets.moved(texel.div_euclid(scale));
            if falls_on.points().all(|it| covered[window.index(it)]) {
                sample.owner = Sample::UNOWNED;
            }
        }
    }
}
