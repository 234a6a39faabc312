//! Compositing the shapes around a block, as the renderer would.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, ivec2};

use super::palette::{Palette, ShapeId};
use super::{Area, BakeStyle, Lattice, Mask, QUARTERS};

/// A shape at its place by a block. Groups and classes are numbered afresh for each block, so that
/// blocks which differ only in colour share a patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Stamp {
    pub shape: ShapeId,
    /// The shape's corner, in quarter pixels from the block's.
    pub corner: [i32; 2],
    pub group: u16,
    /// Stamps of one class are inked by the same quads.
    pub class: u16,
}

impl Stamp {
    /// The group that joins every other.
    pub const ANY_GROUP: u16 = u16::MAX;
    /// The class of a shape whose line someone else draws.
    pub const PEER: u16 = u16::MAX - 1;
    /// The class of a shape that has no line.
    pub const PASSIVE: u16 = u16::MAX;

    pub fn joins(&self, group: u16) -> bool {
        self.group == group || self.group == Self::ANY_GROUP
    }
}

/// What stamps are painted with, and where.
#[derive(Clone, Copy)]
pub(super) struct Painter<'a> {
    pub lattice: &'a Lattice,
    pub palette: &'a Palette,
    pub style: BakeStyle,
    /// In pixels from the block's corner.
    pub window: Area,
    /// Where a pixel samples art, in quarter pixels from its corner.
    pub sample: IVec2,
}

/// The window's pixels, row by row.
pub(super) struct Raster {
    pub alpha: Vec<u8>,
    /// The index of the stamp that shows in each solid pixel.
    pub top: Vec<u16>,
}

impl Painter<'_> {
    /// Paints `stamps` from the first up. With a `group`, the alpha is what shows of that group.
    pub fn paint(&self, stamps: &[Stamp], group: Option<u16>) -> Raster {
        let mut raster = Raster {
            alpha: vec![0; self.window.len()],
            top: vec![0; self.window.len()],
        };
        let mut source = Vec::new();
        for (index, stamp) in stamps.iter().enumerate() {
            let corner = IVec2::from(stamp.corner);
            let mask = self.palette.mask(stamp.shape);
            let covered = match mask {
                Some(mask) => Area::new(self.first_pixel(corner), mask.size()),
                None => {
                    Area::new(corner, self.lattice.cell_box().size()).coarse(IVec2::splat(QUARTERS))
                }
            };
            let part = covered.intersection(self.window);
            let shows = group.is_none_or(|group| stamp.joins(group));
            if part.is_empty() || (mask.is_none() && !shows) {
                continue;
            }
            source.resize(part.size().x as usize, 0);
            for y in part.min.y..part.max.y {
                let start = ivec2(part.min.x, y);
                let at = self.window.index(start);
                let alpha = &mut raster.alpha[at..][..source.len()];
                let top = &mut raster.top[at..][..source.len()];
                match mask {
                    Some(mask) => self.sample_mask(mask, corner, start, &mut source),
                    None => self.sample_cell(corner, start, &mut source),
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

    /// The first pixel whose sample lies in a rectangle with this corner.
    fn first_pixel(&self, corner: IVec2) -> IVec2 {
        (corner - self.sample + QUARTERS - 1).div_euclid(IVec2::splat(QUARTERS))
    }

    fn sample_mask(&self, mask: &Mask, corner: IVec2, start: IVec2, out: &mut [u8]) {
        if !self.style.linear || corner % QUARTERS == IVec2::ZERO {
            let texel = start - self.first_pixel(corner);
            out.copy_from_slice(&mask.row(texel.y)[texel.x as usize..][..out.len()]);
            return;
        }
        // A tile's padding repeats its edge, which clamping stands for.
        let position = start * QUARTERS - corner;
        let quarters = IVec2::splat(QUARTERS);
        let (texel, weight) = (position.div_euclid(quarters), position.rem_euclid(quarters));
        let last = mask.size() - 1;
        let rows = [0, 1].map(|y| mask.row((texel.y + y).clamp(0, last.y)));
        let mix = |[a, b]: [i32; 2], weight| a * (QUARTERS - weight) + b * weight;
        for (x, out) in (texel.x..).zip(out) {
            let along = |row: &[u8]| {
                mix(
                    [x, x + 1].map(|x| row[x.clamp(0, last.x) as usize].into()),
                    weight.x,
                )
            };
            *out = ((mix(rows.map(along), weight.y) + 8) / 16) as u8;
        }
    }

    fn sample_cell(&self, corner: IVec2, start: IVec2, out: &mut [u8]) {
        // Sample positions, in eighths of a pixel.
        let (samples, weight): (&[i32], u8) = if self.style.smooth && !self.lattice.is_square() {
            (&[1, 3, 5, 7], 16)
        } else {
            (&[4], u8::MAX)
        };
        let origin = start * 8 - (corner + self.lattice.cell_box().max) * 2;
        let width = out.len() as i32;
        out.fill(0);
        for sample_y in samples {
            let span = self.lattice.cell_span(origin.y + sample_y);
            for sample_x in samples {
                let pixel = |x: i32| ((x - origin.x - sample_x + 7) >> 3).clamp(0, width) as usize;
                for out in &mut out[pixel(span.start)..pixel(span.end)] {
                    *out = out.saturating_add(weight);
                }
            }
        }
    }
}
