//! Compositing the shapes around a block, as the renderer would: with the "over" of Porter and
//! Duff, "Compositing Digital Images", 1984.

use glam::{IVec2, ivec2};

use super::recipe::Shape;
use super::style::BakeStyle;
use crate::raster::{Area, Mask};
use crate::tiles::map::lattice::QUARTERS;
use crate::tiles::map::layers::Map;
use crate::tiles::map::palette::NONE;

/// Where the pixels of a raster sample the art.
#[derive(Clone, Copy)]
pub(super) enum Sampling {
    /// At this many quarter pixels from their corners.
    At(IVec2),
    /// At this many points on each axis, which are averaged.
    Average(IVec2),
    /// A block of `pixels` has only `texels` of them, which sample at their centres.
    Coarse { pixels: IVec2, texels: IVec2 },
}

/// What shapes are painted with, and where.
#[derive(Clone, Copy)]
pub(super) struct Painter<'a> {
    pub map: &'a Map,
    pub style: BakeStyle,
    /// From the bottom up.
    pub shapes: &'a [Shape],
    /// In the raster's pixels, from the block's corner.
    pub window: Area,
    pub sampling: Sampling,
}

/// The window's pixels, row by row.
pub(super) struct Raster {
    pub alpha: Vec<u8>,
    /// The index of the shape that shows in each solid pixel.
    pub top: Vec<u16>,
}

/// Into how many parts, on each axis, the edges of the shapes' texels cut a pixel: 1, 2 or 4.
pub(super) fn parts_of_a_pixel(shapes: &[Shape]) -> IVec2 {
    let pictures = shapes.iter().filter(|shape| shape.mask != NONE);
    let bits = pictures.fold(IVec2::splat(QUARTERS), |bits, shape| {
        bits | IVec2::from(shape.corner)
    });
    bits.map(|bits| QUARTERS >> bits.trailing_zeros())
}

impl Painter<'_> {
    pub fn sampling_at(self, sample: IVec2) -> Self {
        Self {
            sampling: Sampling::At(sample),
            ..self
        }
    }

    /// With a `group`, the alpha is what shows of that group.
    pub fn paint(&self, group: Option<u16>) -> Raster {
        if let Sampling::Average(parts) = self.sampling {
            return self.paint_average(parts, group);
        }
        let mut raster = self.clear_raster();
        let mut source = Vec::new();
        for (index, shape) in self.shapes.iter().enumerate() {
            let corner = IVec2::from(shape.corner);
            let mask = self.map.palette.mask(shape.mask);
            let part = self.covered_by(shape).intersection(self.window);
            let shows = group.is_none_or(|group| shape.joins(group));
            if part.is_empty() || (mask.is_none() && !shows) {
                continue;
            }
            source.resize(part.size().x as usize, 0);
            for y in part.min.y..part.max.y {
                let start = ivec2(part.min.x, y);
                let at = self.window.index(start);
                let alpha = &mut raster.alpha[at..][..source.len()];
                let top = &mut raster.top[at..][..source.len()];
                match (self.sampling, mask) {
                    (Sampling::Coarse { pixels, texels }, _) => {
                        for (x, out) in (start.x..).zip(&mut source) {
                            let at = centre_in_quarters(ivec2(x, y), pixels, texels);
                            *out = self.sample_point(mask, at - corner);
                        }
                    }
                    (Sampling::At(sample), Some(mask)) => {
                        self.sample_mask(mask, start * QUARTERS + sample - corner, &mut source);
                    }
                    _ => self.sample_cell(corner, start, &mut source),
                }
                let cut = self.style.alpha_cut;
                for ((top, &below), &new) in top.iter_mut().zip(&*alpha).zip(&source) {
                    let wins = (new >= cut) | ((new > 0) & (below < cut));
                    *top = if wins { index as u16 } else { *top };
                }
                let pixels = alpha.iter_mut().zip(&source);
                match mask {
                    // Cells share out the plane, so their coverages add up and leave no seam.
                    None => pixels.for_each(|(below, &new)| *below = below.saturating_add(new)),
                    Some(_) => pixels.for_each(|(below, &new)| {
                        let through = (u16::from(*below) * u16::from(!new) + 127) / 255;
                        *below = through as u8 + new * u8::from(shows);
                    }),
                }
            }
        }
        raster
    }

    /// The pixels whose samples may lie on a shape. For a picture, they all do.
    pub fn covered_by(&self, shape: &Shape) -> Area {
        let mask = self.map.palette.mask(shape.mask);
        let size = mask.map_or(self.map.lattice.cell_box().size(), |it| {
            it.size() * QUARTERS
        });
        let quarters = Area::new(shape.corner.into(), size);
        match (self.sampling, mask) {
            (Sampling::At(sample), Some(mask)) => {
                let first =
                    (quarters.min - sample + QUARTERS - 1).div_euclid(IVec2::splat(QUARTERS));
                Area::new(first, mask.size())
            }
            (Sampling::Coarse { pixels, texels }, _) => Area {
                min: quarters.min * texels,
                max: quarters.max * texels,
            }
            .coarse(pixels * QUARTERS),
            _ => quarters.coarse(IVec2::splat(QUARTERS)),
        }
    }

    fn clear_raster(&self) -> Raster {
        Raster {
            alpha: vec![0; self.window.len()],
            top: vec![0; self.window.len()],
        }
    }

    fn paint_average(&self, parts: IVec2, group: Option<u16>) -> Raster {
        let mut unfiltered = *self;
        unfiltered.style.linear = false;
        let mut average = self.clear_raster();
        let mut sums = vec![0; self.window.len()];
        for part in Area::new(IVec2::ZERO, parts).points() {
            let raster = unfiltered.sampling_at(part * QUARTERS / parts).paint(group);
            for (index, &alpha) in raster.alpha.iter().enumerate() {
                sums[index] += u16::from(alpha);
                if alpha > average.alpha[index] {
                    (average.alpha[index], average.top[index]) = (alpha, raster.top[index]);
                }
            }
        }
        let count = parts.element_product() as u16;
        for (alpha, sum) in average.alpha.iter_mut().zip(sums) {
            *alpha = ((sum + count / 2) / count) as u8;
        }
        average
    }

    /// The alpha of a shape at a point, in quarter pixels from its corner.
    fn sample_point(&self, mask: Option<&Mask>, at: IVec2) -> u8 {
        if let Some(mask) = mask {
            return mask.get(at.div_euclid(IVec2::splat(QUARTERS)));
        }
        let eighths = (at - self.map.lattice.cell_box().max) * 2;
        u8::MAX * u8::from(self.map.lattice.cell_span(eighths.y).contains(&eighths.x))
    }

    /// A row of samples, of which the first lies at `first`, in quarter pixels on the mask.
    fn sample_mask(&self, mask: &Mask, first: IVec2, out: &mut [u8]) {
        let quarters = IVec2::splat(QUARTERS);
        let from_centre = first - QUARTERS / 2;
        let weight = from_centre.rem_euclid(quarters);
        if !self.style.linear || weight == IVec2::ZERO {
            let texel = first / QUARTERS;
            out.copy_from_slice(&mask.row(texel.y)[texel.x as usize..][..out.len()]);
            return;
        }
        // A tile's padding repeats its edge, which clamping stands for.
        let (texel, last) = (from_centre.div_euclid(quarters), mask.size() - 1);
        let rows = [0, 1].map(|y| mask.row((texel.y + y).clamp(0, last.y)));
        let mix = |[a, b]: [i32; 2], weight| a * (QUARTERS - weight) + b * weight;
        let column = |x: i32| {
            mix(
                rows.map(|row| row[x.clamp(0, last.x) as usize].into()),
                weight.y,
            )
        };
        let mut left = column(texel.x);
        for (x, out) in (texel.x + 1..).zip(out) {
            let right = column(x);
            *out = ((mix([left, right], weight.x) + 8) / 16) as u8;
            left = right;
        }
    }

    fn sample_cell(&self, corner: IVec2, start: IVec2, out: &mut [u8]) {
        let lattice = &self.map.lattice;
        // Sample positions, in eighths of a pixel.
        let (samples, weight): (&[i32], u8) = if self.style.smooth && !lattice.is_square() {
            (&[1, 3, 5, 7], 16)
        } else {
            (&[4], u8::MAX)
        };
        let origin = start * 8 - (corner + lattice.cell_box().max) * 2;
        let width = out.len() as i32;
        out.fill(0);
        for sample_y in samples {
            let span = lattice.cell_span(origin.y + sample_y);
            for sample_x in samples {
                let pixel = |x: i32| ((x - origin.x - sample_x + 7) >> 3).clamp(0, width) as usize;
                for out in &mut out[pixel(span.start)..pixel(span.end)] {
                    *out = out.saturating_add(weight);
                }
            }
        }
    }
}

/// The centre of a texel in quarter pixels, if a block of `pixels` has `texels` of them.
pub(super) fn centre_in_quarters(texel: IVec2, pixels: IVec2, texels: IVec2) -> IVec2 {
    ((2 * texel + 1) * pixels * (QUARTERS / 2)).div_euclid(texels)
}
