//! Signed distances to the figure's edge, and which tile's line each pixel belongs to.

use glam::{IVec2, ivec2};

use super::Area;
use super::distance::{nearest_seeds, squared_length};
use super::raster::{Painter, Raster, Stamp};
use crate::style::Placement;

/// Steps to a pixel in a smooth field.
pub(super) const SMOOTH_STEPS: f32 = 128.0;
/// How far past the edge, on the side that has no line, a smooth line's fringe may fall.
const FRINGE: i16 = (1.5 * SMOOTH_STEPS) as i16;

#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    /// Negative inside. In a hard field, the square of the distance to the nearest pixel across
    /// the edge; in a smooth one, the distance to the edge itself in [`SMOOTH_STEPS`].
    pub value: i16,
    /// The class of the stamp that inks the pixel, if any may.
    pub class: Option<u16>,
}

/// Samples of `area`, row by row.
pub(super) struct Field {
    pub area: Area,
    pub samples: Vec<Sample>,
}

impl Field {
    pub fn at(&self, point: IVec2) -> Sample {
        self.samples[self.area.index(point)]
    }
}

/// The fields of `area`: that of the figure's edge and, for an outside line, that of the seams
/// between groups. Other placements count seams as edges.
pub(super) fn fields(painter: Painter, stamps: &[Stamp], area: Area, reach: i32) -> Vec<Field> {
    let raster = painter.paint(stamps, None);
    let figure = Figure {
        painter,
        stamps,
        raster: &raster,
        area,
        reach,
    };
    let style = painter.style;
    let outside_only = style.placement == Placement::Outside;
    let grouped = stamps.iter().any(|stamp| !stamp.joins(0));
    let mut groups: Vec<_> = (stamps.iter().filter(|stamp| stamp.class < Stamp::PEER))
        .map(|stamp| stamp.group)
        .collect();
    groups.sort_unstable();
    groups.dedup();

    let mut edge = figure.blank_field();
    if grouped && !outside_only {
        for &group in &groups {
            let seeds = figure.seeds(|top| !top.is_some_and(|top| top.joins(group)));
            figure.measure_solid(&mut edge, &seeds, Some(group), -1);
        }
    } else if style.smooth || !outside_only {
        let seeds: Vec<_> = raster
            .alpha
            .iter()
            .map(|&alpha| alpha < style.alpha_cut)
            .collect();
        figure.measure_solid(&mut edge, &seeds, None, -1);
    }
    if style.smooth || style.placement != Placement::Inside {
        figure.measure_clear(&mut edge);
    }
    if style.smooth {
        let unlined = |value| match style.placement {
            Placement::Inside => value > FRINGE,
            Placement::Outside => value < -FRINGE,
            Placement::Centered => false,
        };
        for sample in edge
            .samples
            .iter_mut()
            .filter(|sample| unlined(sample.value))
        {
            sample.class = None;
        }
    }

    let mut fields = vec![edge];
    if grouped && outside_only {
        let mut seams = figure.blank_field();
        seams
            .samples
            .iter_mut()
            .for_each(|sample| sample.value = sample.value.abs());
        for &group in &groups {
            let seeds = figure.seeds(|top| top.is_some_and(|top| !top.joins(group)));
            figure.measure_solid(&mut seams, &seeds, Some(group), 1);
        }
        fields.push(seams);
    }
    fields
}

struct Figure<'a> {
    painter: Painter<'a>,
    stamps: &'a [Stamp],
    raster: &'a Raster,
    area: Area,
    reach: i32,
}

impl Figure<'_> {
    /// The stamp that shows at an index of the window, if the pixel is solid.
    fn top(&self, index: usize) -> Option<&Stamp> {
        (self.raster.alpha[index] >= self.painter.style.alpha_cut)
            .then(|| &self.stamps[usize::from(self.raster.top[index])])
    }

    fn top_at(&self, pixel: IVec2) -> Option<&Stamp> {
        self.top(self.painter.window.index(pixel))
    }

    fn seeds(&self, is_seed: impl Fn(Option<&Stamp>) -> bool) -> Vec<bool> {
        (0..self.raster.alpha.len())
            .map(|index| is_seed(self.top(index)))
            .collect()
    }

    /// A field in which every pixel is out of reach.
    fn blank_field(&self) -> Field {
        let value = ((self.reach + 1) as f32 * SMOOTH_STEPS) as i16;
        let mut samples = vec![Sample { value, class: None }; self.area.len()];
        if self.painter.style.smooth {
            for (pixel, sample) in self.area.points().zip(&mut samples) {
                sample.value = if self.top_at(pixel).is_some() {
                    -value
                } else {
                    value
                };
            }
        }
        Field {
            area: self.area,
            samples,
        }
    }

    /// Measures the solid pixels, or those of one group, to `seeds`. Each is inked by its own tile.
    fn measure_solid(&self, field: &mut Field, seeds: &[bool], group: Option<u16>, sign: i16) {
        let Painter { style, window, .. } = self.painter;
        let of_group = (group.filter(|_| style.smooth))
            .map(|group| self.painter.paint(self.stamps, Some(group)));
        let alpha = &of_group.as_ref().unwrap_or(self.raster).alpha;
        nearest_seeds(
            seeds,
            window,
            self.area,
            self.reach,
            style.corners,
            |pixel, offset| {
                let top = self.top_at(pixel);
                if let Some(top) = top.filter(|top| group.is_none_or(|group| top.group == group)) {
                    field.samples[self.area.index(pixel)] = Sample {
                        value: sign * self.distance(alpha, pixel, offset, true),
                        class: drawn_class(top),
                    };
                }
            },
        );
    }

    /// Measures the clear pixels. Each is inked by the tile nearest to it.
    fn measure_clear(&self, field: &mut Field) {
        let Painter { style, window, .. } = self.painter;
        let alpha = &self.raster.alpha;
        let seeds = if self
            .stamps
            .iter()
            .any(|stamp| stamp.class == Stamp::PASSIVE)
        {
            self.seeds(|top| top.is_some_and(|top| top.class != Stamp::PASSIVE))
        } else {
            alpha
                .iter()
                .map(|&alpha| alpha >= style.alpha_cut)
                .collect()
        };
        nearest_seeds(
            &seeds,
            window,
            self.area,
            self.reach,
            style.corners,
            |pixel, offset| {
                if self.top_at(pixel).is_none() {
                    field.samples[self.area.index(pixel)] = Sample {
                        value: self.distance(alpha, pixel, offset, false),
                        class: self.top_at(pixel + offset).and_then(drawn_class),
                    };
                }
            },
        );
    }

    /// The size of a [`Sample::value`], given the offset to the nearest pixel across the edge.
    fn distance(&self, alpha: &[u8], pixel: IVec2, offset: IVec2, from_inside: bool) -> i16 {
        let Painter { style, window, .. } = self.painter;
        let squared = |offset| squared_length(offset, style.corners);
        if !style.smooth {
            return squared(offset) as i16;
        }
        // A partly covered pixel tells how far into it the edge lies. The threshold is half cover.
        let cut = f32::from(style.alpha_cut) - 0.5;
        let mut least = (squared(offset) as f32).sqrt();
        for step in (0..9).map(|i| offset + ivec2(i % 3 - 1, i / 3 - 1)) {
            let past_cut = f32::from(alpha[window.index(pixel + step)]) - cut;
            let cover = past_cut / if past_cut < 0.0 { cut } else { 255.0 - cut };
            let across = if from_inside { -cover } else { cover };
            if across > -1.0 {
                least = least.min((squared(step) as f32).sqrt() - across / 2.0);
            }
        }
        (least.max(0.0) * SMOOTH_STEPS + 0.5) as i16
    }
}

fn drawn_class(stamp: &Stamp) -> Option<u16> {
    (stamp.class < Stamp::PEER).then_some(stamp.class)
}
