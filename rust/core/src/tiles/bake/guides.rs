//! What effects need beside a pixel's distance: a distance with no creases, for a glow, and the
//! direction of the edge, for dashes.
//!
//! Both come from blurring the signed distance, with the "à trous" filters of Holschneider et al.,
//! "A real-time algorithm for signal analysis with the help of the wavelet transform", 1989. The
//! blur grows with the distance, and depends on nothing else, so any two patches agree.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2, ivec2, vec2};

use super::field::{Field, Figure, SMOOTH_STEPS, Sample};
use super::style::{DIRECTION_SPREAD, Effects, SPREADS, blur_margin};
use crate::raster::{Area, nearest_seeds, squared_length};
use crate::style::Placement;

/// A soft distance is at least this share of the true one.
pub(crate) const LEAST_SOFT: f32 = 0.8;

#[derive(Clone, Copy, Default)]
pub(super) struct Guide {
    /// The distance from the edge, without creases. Negative inside.
    pub soft: f32,
    /// The direction in which it grows, in 256ths of a turn.
    pub outward: u8,
    /// Whether the edge is a border between two groups.
    pub is_seam: bool,
}

/// The guides of a block's fields.
pub(super) struct Guides<'a> {
    figure: Figure<'a>,
    has_groups: bool,
    /// Of the whole figure, and of single groups.
    blurs: Vec<(Option<u16>, Blur)>,
}

impl<'a> Guides<'a> {
    /// The figure's area is its block, grown by [`blur_margin`].
    pub fn new(figure: Figure<'a>) -> Self {
        Self {
            has_groups: figure.painter.shapes.iter().any(|shape| !shape.joins(0)),
            figure,
            blurs: Vec::new(),
        }
    }

    /// A guide for each sample of a field that has `scale` of them to a pixel.
    pub fn of(&mut self, field: &Field, scale: IVec2) -> Vec<Guide> {
        let guide = |(texel, &sample): (IVec2, _)| {
            let at = (texel.as_vec2() + 0.5) / scale.as_vec2() - 0.5;
            self.guide(at, sample, field.is_of_seams)
        };
        field.area.points().zip(&field.samples).map(guide).collect()
    }

    fn guide(&mut self, at: Vec2, sample: Sample, is_of_seams: bool) -> Guide {
        let style = self.figure.painter.style;
        let is_owned = sample.owner != Sample::UNOWNED;
        let pixel = (at + 0.5).floor().as_ivec2();
        let is_by_group = match style.placement {
            Placement::Outside => is_of_seams,
            _ => self.has_groups && (sample.value < 0 || (style.smooth && sample.marks > 0)),
        };
        let owner = is_owned.then_some(sample.owner);
        let group = (is_by_group.then(|| owner.or(self.figure.owner_at(pixel))))
            .flatten()
            .map(|owner| self.figure.painter.shapes[usize::from(owner)].group);
        let known = self.blurs.iter().position(|(of, _)| *of == group);
        let index = known.unwrap_or_else(|| {
            self.blurs.push((group, Blur::new(&self.figure, group)));
            self.blurs.len() - 1
        });
        let blur = &self.blurs[index].1;

        let sign = if is_of_seams { -1.0 } else { 1.0 };
        let mut soft = sign * blur.read(&blur.soft, at);
        let size = f32::from(sample.value.abs());
        let distance = match style.smooth {
            true => size / SMOOTH_STEPS,
            false => size.sqrt() - 0.5,
        };
        if is_owned && sample.marks == 0 && soft.abs() < LEAST_SOFT * (distance - 1.0) {
            soft = (LEAST_SOFT * (distance - 1.0)).copysign(sample.value.into());
        }
        let mut outward = 0;
        if style.effects.contains(Effects::DIRECTION) {
            let rise =
                |step: Vec2| blur.read(&blur.even, at + step) - blur.read(&blur.even, at - step);
            let angle = (sign * vec2(rise(Vec2::X), rise(Vec2::Y))).to_angle();
            outward = (angle / TAU * 256.0).round() as i32 as u8;
        }
        Guide {
            soft,
            outward,
            is_seam: blur.seams[blur.area.index(pixel)],
        }
    }
}

/// The signed distance to the edge of the figure or of one group, blurred.
struct Blur {
    area: Area,
    soft: Vec<f32>,
    /// Blurred alike everywhere, by [`DIRECTION_SPREAD`].
    even: Vec<f32>,
    seams: Vec<bool>,
}

impl Blur {
    fn new(figure: &Figure, group: Option<u16>) -> Self {
        let (area, window, style) = (figure.area, figure.painter.window, figure.painter.style);
        let off = match group {
            Some(group) => figure.seeds_around(group),
            None => figure.seeds(|top| top.is_none()),
        };
        let on: Vec<_> = off.iter().map(|off| !off).collect();
        let far = figure.reach as f32 + 0.5;
        let side = |pixel| if on[window.index(pixel)] { -far } else { far };
        let mut distances: Vec<_> = area.points().map(side).collect();
        let mut seams = vec![false; area.len()];
        for (seeds, sign) in [(&on, 1.0), (&off, -1.0)] {
            nearest_seeds(
                seeds,
                window,
                area,
                figure.reach,
                style.corners,
                |pixel, offset| {
                    let distance = (squared_length(offset, style.corners) as f32).sqrt() - 0.5;
                    distances[area.index(pixel)] = sign * distance;
                    seams[area.index(pixel)] = group.is_some()
                        && figure.owner_at(pixel).is_some()
                        && figure.owner_at(pixel + offset).is_some();
                },
            );
        }

        let (mut soft, mut even) = (distances.clone(), Vec::new());
        let margin = blur_margin(style.effects, figure.reach);
        for spread in SPREADS
            .into_iter()
            .take_while(|spread| spread + 3 <= margin)
        {
            let step = (spread as usize).div_ceil(2);
            blur(&mut distances, step);
            blur(&mut distances, step * area.size().x as usize);
            for (soft, &blurred) in soft.iter_mut().zip(&distances) {
                let part = ((blurred.abs() / spread as f32 - 0.8) / 0.9).clamp(0.0, 1.0);
                *soft += (blurred - *soft) * part * part * (3.0 - 2.0 * part);
            }
            if spread == DIRECTION_SPREAD {
                even.clone_from(&distances);
            }
        }
        Self {
            area,
            soft,
            even,
            seams,
        }
    }

    /// Interpolates between pixels, whose centres lie on whole numbers.
    fn read(&self, values: &[f32], at: Vec2) -> f32 {
        let (first, weight) = (at.floor().as_ivec2(), at - at.floor());
        let value = |x, y| {
            values[self
                .area
                .index((first + ivec2(x, y)).min(self.area.max - 1))]
        };
        if weight == Vec2::ZERO {
            return value(0, 0);
        }
        let row = |y| value(0, y) + (value(1, y) - value(0, y)) * weight.x;
        row(0) + (row(1) - row(0)) * weight.y
    }
}

/// Mixes each value with those `step` before and after it. What comes out within `step` of the ends
/// of a row or a column means nothing.
fn blur(values: &mut [f32], step: usize) {
    let old = values.to_vec();
    let around = old.iter().zip(&old[2 * step..]);
    for (value, (before, after)) in values[step..].iter_mut().zip(around) {
        *value = 0.5 * *value + 0.25 * (before + after);
    }
}
