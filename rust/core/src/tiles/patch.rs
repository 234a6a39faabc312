//! Baking a block into pieces of texture.

use glam::{IVec2, ivec2};
use smallvec::SmallVec;

use super::field::{Field, SMOOTH_STEPS, Sample, fields};
use super::palette::CELL_SHAPE;
use super::raster::{Painter, Stamp};
use super::{Area, Map, QUARTERS};
use crate::style::{Corners, Placement};

/// Large blocks are cut into squares of this many pixels, so that a thin line fills few pixels.
const PIECE_SIZE: i32 = 32;
/// A texel is `OWNED` if its piece may ink it, plus `ZERO`, plus the sample's value.
const OWNED: u16 = 0x8000;
const ZERO: i16 = 0x4000;

/// The settings that patches depend on. Width and colour are not among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BakeStyle {
    pub placement: Placement,
    pub corners: Corners,
    pub smooth: bool,
    /// The least alpha of a solid pixel; at least 1.
    pub alpha_cut: u8,
    /// Whether art that lies between pixels is filtered linearly.
    pub linear: bool,
}

impl BakeStyle {
    /// How much farther than its reach a patch looks.
    pub(super) fn slack(self) -> i32 {
        if self.smooth { 2 } else { 0 }
    }
}

/// Where a piece lies in its block, and how the shader may shrink it to fit a thin line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Footprint {
    /// In pixels from the block's corner.
    pub corner: [u16; 2],
    pub size: [u8; 2],
    /// Texels to a pixel: 2 where art lies on half pixels, else 1.
    pub scale: u8,
    /// A line narrower than this inks nothing here.
    pub nearest: u8,
    /// Left, top, right, bottom: a line `w` wide leaves `inset - w` pixels of that side clear.
    pub insets: [u8; 4],
}

/// The pixels of one class in one square of a block.
#[derive(Debug)]
pub(super) struct Piece {
    pub class: u16,
    pub footprint: Footprint,
    /// Row by row, with a border of one texel.
    pub texels: Vec<u16>,
}

impl Piece {
    pub fn texture_size(&self) -> IVec2 {
        IVec2::from(self.footprint.size.map(i32::from)) * i32::from(self.footprint.scale) + 2
    }
}

/// Bakes a block of `size` pixels for lines of up to `reach` pixels.
pub(super) fn bake(
    map: &Map,
    style: BakeStyle,
    size: IVec2,
    reach: i32,
    stamps: &[Stamp],
) -> Vec<Piece> {
    let block = Area::new(IVec2::ZERO, size);
    let fields_at = |sample| {
        let painter = Painter {
            lattice: &map.lattice,
            palette: &map.palette,
            style,
            window: block.grown(reach + style.slack()),
            sample,
        };
        fields(painter, stamps, block.grown(style.smooth.into()), reach)
    };
    let between_pixels = |stamp: &Stamp| {
        stamp.shape != CELL_SHAPE && IVec2::from(stamp.corner) % QUARTERS != IVec2::ZERO
    };
    let (fields, scale) = if !style.linear && !style.smooth && stamps.iter().any(between_pixels) {
        // Zoomed in, such art shows its half pixels. Each quarter of a pixel gets a transform of
        // its own, so that the line is exact wherever in its pixel the screen samples it.
        let phases = [ivec2(0, 0), ivec2(2, 0), ivec2(0, 2), ivec2(2, 2)].map(fields_at);
        let interleaved = (0..phases[0].len()).map(|index| {
            let sample = |texel: IVec2| {
                phases[(texel.x % 2 + texel.y % 2 * 2) as usize][index].at(texel / 2)
            };
            Field {
                area: block.scaled(2),
                samples: block.scaled(2).points().map(sample).collect(),
            }
        });
        (interleaved.collect(), 2)
    } else {
        (fields_at(IVec2::splat(QUARTERS / 2)), 1)
    };

    let mut pieces = Vec::new();
    for field in &fields {
        for square in block.coarse(IVec2::splat(PIECE_SIZE)).points() {
            let square = Area::point(square).scaled(PIECE_SIZE).intersection(block);
            let extents = measure_classes(field, square, scale, style.smooth);
            pieces.extend(extents.iter().map(|extent| cut(field, extent, scale)));
        }
    }
    pieces
}

/// The pixels of a class.
struct Extent {
    class: u16,
    pixels: Area,
    /// The same with each pixel moved inward by its distance, so usually inside out.
    core: Area,
    nearest: i32,
}

fn measure_classes(field: &Field, square: Area, scale: i32, smooth: bool) -> SmallVec<[Extent; 4]> {
    let mut extents = SmallVec::<[Extent; 4]>::new();
    let texels = square.scaled(scale);
    for y in texels.min.y..texels.max.y {
        let row = &field.samples[field.area.index(texels.min.with_y(y))..];
        for (x, sample) in (texels.min.x..texels.max.x).zip(row) {
            let Some(class) = sample.class else { continue };
            let size = f32::from(sample.value.abs());
            let distance = if smooth {
                size / SMOOTH_STEPS
            } else {
                size.sqrt()
            } as i32;
            let pixel = Area::point(ivec2(x, y) >> (scale - 1));
            let core = pixel.grown(-distance);
            match extents.iter_mut().find(|extent| extent.class == class) {
                None => extents.push(Extent {
                    class,
                    pixels: pixel,
                    core,
                    nearest: distance,
                }),
                Some(extent) => {
                    for (all, one) in [(&mut extent.pixels, pixel), (&mut extent.core, core)] {
                        (all.min, all.max) = (all.min.min(one.min), all.max.max(one.max));
                    }
                    extent.nearest = extent.nearest.min(distance);
                }
            }
        }
    }
    extents
}

fn cut(field: &Field, extent: &Extent, scale: i32) -> Piece {
    let inner = extent.pixels.scaled(scale);
    let outer = inner.grown(1);
    let clamped = |texel: IVec2, area: Area| field.at(texel.clamp(area.min, area.max - 1));
    // The border is owned as the texel next to it is, since a sample may stray onto it. Smoothing
    // blends it in, and its field reaches that far; for a hard line it repeats that texel.
    let has_border = field.area.min.x < 0;
    let mut texels = Vec::with_capacity(outer.len());
    outer.points().for_each(|texel| {
        let Sample { mut value, class } = clamped(texel, inner);
        if has_border {
            value = field.at(texel).value;
        }
        let owned = if class == Some(extent.class) {
            OWNED
        } else {
            0
        };
        texels.push(owned | (ZERO + value) as u16);
    });
    let before = extent.core.min - extent.pixels.min;
    let after = extent.pixels.max - extent.core.max;
    Piece {
        class: extent.class,
        footprint: Footprint {
            corner: extent.pixels.min.as_u16vec2().into(),
            size: extent.pixels.size().as_u8vec2().into(),
            scale: scale as u8,
            nearest: extent.nearest as u8,
            insets: [before.x, before.y, after.x, after.y].map(|inset| inset as u8),
        },
        texels,
    }
}
