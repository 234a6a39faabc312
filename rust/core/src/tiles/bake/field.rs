//! Signed distances to the figure's edge, and which tile's line each pixel belongs to.
//!
//! A smooth field reads the edge's place within a pixel from its coverage, after Gustavson and
//! Strand, "Anti-aliased Euclidean distance transform", 2011.

use glam::{I8Vec2, IVec2, ivec2};

use super::paint::{Painter, Raster};
use super::recipe::Shape;
use super::style::{Detail, Effects};
use crate::raster::{Area, nearest_seeds, small_holes, squared_length};
use crate::style::Placement;

/// Steps to a pixel in a smooth field.
pub(super) const SMOOTH_STEPS: f32 = 128.0;
/// How far past the edge, on the side that has no line, a smooth line's fringe may fall.
const FRINGE: i16 = (1.5 * SMOOTH_STEPS) as i16;
/// The size of a hard value that is out of reach.
pub(super) const HARD_FAR: i16 = 1024;
/// Marks a smooth sample whose edge is a border between two groups.
const SEAM: u8 = 1;

#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    /// Negative inside. In a hard field, the square of the distance to the nearest pixel across
    /// the edge; in a smooth one, the distance to the edge itself in [`SMOOTH_STEPS`].
    pub value: i16,
    /// The index of the shape whose line the pixel belongs to, or [`Self::UNOWNED`].
    pub owner: u16,
    /// Leads to the nearest pixel of that shape.
    pub to_owner: I8Vec2,
    /// In a smooth field, [`SEAM`]. In a hard one, see [`super::contact`].
    pub marks: u8,
}

impl Sample {
    pub const UNOWNED: u16 = u16::MAX;

    pub fn unowned(value: i16) -> Self {
        Self {
            value,
            owner: Self::UNOWNED,
            to_owner: I8Vec2::ZERO,
            marks: 0,
        }
    }
}

/// Samples of `area`, row by row.
#[derive(Clone)]
pub(super) struct Field {
    pub area: Area,
    pub samples: Vec<Sample>,
    /// Whether it holds only the seams of an outside line, which lie over the figure's own field.
    pub is_of_seams: bool,
}

impl Field {
    pub fn at(&self, point: IVec2) -> Sample {
        self.samples[self.area.index(point)]
    }

    pub fn at_mut(&mut self, point: IVec2) -> &mut Sample {
        &mut self.samples[self.area.index(point)]
    }
}

/// The painted shapes around a block, to be measured in `area` up to `reach`.
pub(super) struct Figure<'a> {
    pub painter: Painter<'a>,
    pub raster: Raster,
    pub area: Area,
    pub reach: i32,
    /// The pixels of the small holes, which the raster has as solid. Empty if none were sought.
    holes: Vec<bool>,
}

impl<'a> Figure<'a> {
    pub fn new(painter: Painter<'a>, area: Area, detail: Detail) -> Self {
        let Painter { style, window, .. } = painter;
        let mut raster = painter.paint(None);
        let (span, mut holes) = (style.hole_span(detail.stride), Vec::new());
        if span > 0 {
            let is_solid = |&alpha| alpha >= style.alpha_cut;
            let solid: Vec<_> = raster.alpha.iter().map(is_solid).collect();
            let pixels = usize::from(style.min_hole).div_ceil(detail.stride.pow(2) as usize);
            holes = small_holes(&solid, window, pixels, span);
            // A hole joins the tile to its left.
            for (index, _) in holes.iter().enumerate().filter(|&(_, &hole)| hole) {
                (raster.alpha[index], raster.top[index]) = (u8::MAX, raster.top[index - 1]);
            }
        }
        Self {
            painter,
            raster,
            area,
            reach: detail.reach,
            holes,
        }
    }

    /// Whether a pixel lies in or beside a small hole.
    pub fn is_by_hole(&self, pixel: IVec2) -> bool {
        let mut around = Area::point(pixel).grown(1).points();
        !self.holes.is_empty() && around.any(|it| self.holes[self.painter.window.index(it)])
    }

    /// The first field of a hard line is that of the figure's edge. An outside line has another
    /// for the seams between groups, which other placements count as edges.
    ///
    /// Smooth lines share the pixels along a seam, so each group has a field of its own.
    pub fn fields(&self) -> Vec<Field> {
        let Painter { style, shapes, .. } = self.painter;
        let outside_only = style.placement == Placement::Outside;
        let mut groups = Vec::new();
        if style.shadow.is_none() && shapes.iter().any(|shape| !shape.joins(0)) {
            groups.extend(shapes.iter().filter(|it| it.is_own()).map(|it| it.group));
            groups.sort_unstable();
            groups.dedup();
        }

        let mut edge = self.blank_field();
        if style.smooth || style.inks_clear() {
            self.measure_clear(&mut edge);
        }
        let mut fields = Vec::new();
        if groups.is_empty() || outside_only {
            if style.smooth || style.inks_solid() {
                let is_clear = |&alpha| alpha < style.alpha_cut;
                let seeds: Vec<_> = self.raster.alpha.iter().map(is_clear).collect();
                self.measure_solid(&mut edge, &seeds, None, &self.raster.alpha);
            }
            self.drop_unlined(&mut edge);
            fields.push(edge);
            if groups.is_empty() {
                return fields;
            }
            edge = self.blank_field();
        }

        let mut grouped = Vec::new();
        if style.smooth {
            grouped.extend(groups.iter().map(|&group| self.smooth_group(&edge, group)));
        } else {
            for &group in &groups {
                let seeds = self.seeds_around(group);
                self.measure_solid(&mut edge, &seeds, Some(group), &[]);
            }
            grouped.push(edge);
        }
        for mut field in grouped {
            if outside_only {
                // The line of a seam lies on its own group, and is drawn as if that were outside.
                for sample in &mut field.samples {
                    sample.value = -sample.value;
                }
                field.is_of_seams = true;
            }
            self.drop_unlined(&mut field);
            fields.push(field);
        }
        fields
    }

    /// The index of the shape that shows in a pixel, if that is solid.
    pub fn owner_at(&self, pixel: IVec2) -> Option<u16> {
        self.owner(self.painter.window.index(pixel))
    }

    fn owner(&self, index: usize) -> Option<u16> {
        (self.raster.alpha[index] >= self.painter.style.alpha_cut).then(|| self.raster.top[index])
    }

    fn shape(&self, index: u16) -> &Shape {
        &self.painter.shapes[usize::from(index)]
    }

    pub fn seeds(&self, is_seed: impl Fn(Option<&Shape>) -> bool) -> Vec<bool> {
        (0..self.raster.alpha.len())
            .map(|index| is_seed(self.owner(index).map(|owner| self.shape(owner))))
            .collect()
    }

    /// The pixels that a group's own line is measured to.
    pub fn seeds_around(&self, group: u16) -> Vec<bool> {
        let counts_air = self.painter.style.placement != Placement::Outside;
        self.seeds(|top| top.map_or(counts_air, |top| !top.joins(group)))
    }

    fn for_nearest(&self, seeds: &[bool], reach: i32, found: impl FnMut(IVec2, IVec2)) {
        let Painter { style, window, .. } = self.painter;
        nearest_seeds(seeds, window, self.area, reach, style.corners, found);
    }

    /// A field in which every pixel is out of reach.
    fn blank_field(&self) -> Field {
        let far = match self.painter.style.smooth {
            true => self.smooth_far(),
            false => HARD_FAR,
        };
        let mut samples = Vec::with_capacity(self.area.len());
        let cut = self.painter.style.alpha_cut;
        for y in self.area.min.y..self.area.max.y {
            let row = &self.raster.alpha[self.painter.window.index(self.area.min.with_y(y))..];
            let sample = |&alpha| Sample::unowned(if alpha < cut { far } else { -far });
            samples.extend(row[..self.area.size().x as usize].iter().map(sample));
        }
        Field {
            area: self.area,
            samples,
            is_of_seams: false,
        }
    }

    fn smooth_far(&self) -> i16 {
        ((self.reach + 1) as f32 * SMOOTH_STEPS) as i16
    }

    /// Disowns the smooth samples that lie past the fringe on the side that has no line.
    fn drop_unlined(&self, field: &mut Field) {
        let style = self.painter.style;
        let lined = match (style.inks_solid() && !field.is_of_seams, style.inks_clear()) {
            _ if !style.smooth => return,
            (true, true) => return,
            (true, false) => i16::MIN..=FRINGE,
            (false, _) => -FRINGE..=i16::MAX,
        };
        for sample in &mut field.samples {
            if !lined.contains(&sample.value) {
                sample.owner = Sample::UNOWNED;
            }
        }
    }

    /// The smooth field of one group, given that of the clear pixels. Its fringe falls on the
    /// groups beside it, so that the shader can place the seam within a pixel.
    fn smooth_group(&self, clear: &Field, group: u16) -> Field {
        let mut field = clear.clone();
        let is_foreign = |owner: u16| !self.shape(owner).joins(group);
        for (pixel, sample) in self.area.points().zip(&mut field.samples) {
            match self.owner_at(pixel) {
                Some(owner) if is_foreign(owner) => sample.value = self.smooth_far(),
                // An outside line's seams are no edge toward the air.
                None if self.painter.style.placement == Placement::Outside => {
                    sample.value = -self.smooth_far();
                }
                None if sample.owner != Sample::UNOWNED && is_foreign(sample.owner) => {
                    sample.owner = Sample::UNOWNED;
                }
                _ => {}
            }
        }
        let alpha = self.painter.paint(Some(group)).alpha;
        self.measure_solid(&mut field, &self.seeds_around(group), Some(group), &alpha);
        let own = self.seeds(|top| top.is_some_and(|top| top.group == group));
        self.for_nearest(&own, 2, |pixel, offset| {
            if self.owner_at(pixel).is_some_and(is_foreign) {
                let value = self.distance(&alpha, pixel, offset, false);
                let owner = self.owner_at(pixel + offset).filter(|_| value <= FRINGE);
                *field.at_mut(pixel) = Sample {
                    value,
                    owner: owner.unwrap_or(Sample::UNOWNED),
                    to_owner: offset.as_i8vec2(),
                    marks: SEAM,
                };
            }
        });
        field
    }

    /// Measures the solid pixels, or those of one group, to `seeds`. Each is inked by its own tile.
    /// A smooth field needs the `alpha` of what is measured.
    fn measure_solid(&self, field: &mut Field, seeds: &[bool], group: Option<u16>, alpha: &[u8]) {
        let style = self.painter.style;
        let has_seams = style.smooth && group.is_some();
        let is_of_seams = style.placement == Placement::Outside && group.is_some();
        if style.effects.contains(Effects::FILL) && !is_of_seams {
            for (pixel, sample) in self.area.points().zip(&mut field.samples) {
                let is_measured =
                    |&owner: &u16| group.is_none_or(|it| self.shape(owner).group == it);
                sample.owner = (self.owner_at(pixel).filter(is_measured)).unwrap_or(sample.owner);
            }
        }
        self.for_nearest(seeds, self.reach, |pixel, offset| {
            if let Some(owner) = self.owner_at(pixel)
                && group.is_none_or(|group| self.shape(owner).group == group)
            {
                *field.at_mut(pixel) = Sample {
                    value: -self.distance(alpha, pixel, offset, true),
                    owner,
                    to_owner: I8Vec2::ZERO,
                    marks: SEAM * u8::from(has_seams && self.owner_at(pixel + offset).is_some()),
                };
            }
        });
    }

    /// Measures the clear pixels. Each is inked by the tile nearest to it.
    fn measure_clear(&self, field: &mut Field) {
        let Painter { style, shapes, .. } = self.painter;
        let alpha = &self.raster.alpha;
        let seeds = if shapes.iter().any(|shape| shape.class == Shape::PASSIVE) {
            self.seeds(|top| top.is_some_and(|top| top.class != Shape::PASSIVE))
        } else {
            let is_solid = |&alpha| alpha >= style.alpha_cut;
            alpha.iter().map(is_solid).collect()
        };
        self.for_nearest(&seeds, self.reach, |pixel, offset| {
            if self.owner_at(pixel).is_none() {
                *field.at_mut(pixel) = Sample {
                    value: self.distance(alpha, pixel, offset, false),
                    owner: self.owner_at(pixel + offset).unwrap_or(Sample::UNOWNED),
                    to_owner: offset.as_i8vec2(),
                    marks: 0,
                };
            }
        });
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
