//! Baking a block into pieces of texture.

use glam::{IVec2, ivec2};
use smallvec::SmallVec;

use super::contact::{mark_quarters, mark_ties};
use super::field::{Field, Figure, HARD_FAR, SMOOTH_STEPS, Sample};
use super::guides::{Guide, Guides};
use super::paint::{Painter, Sampling, centre_in_quarters, parts_of_a_pixel};
use super::recipe::{Recipe, Shape};
use super::style::{BakeStyle, Effects, blur_margin};
use crate::raster::{Area, Bitmap};
use crate::tiles::map::art::Rgb;
use crate::tiles::map::lattice::QUARTERS;
use crate::tiles::map::layers::Map;

/// Large blocks are cut into squares of this many pixels, so that a thin line fills few pixels.
const PIECE_SIZE: i32 = 32;
/// A texel has this bit if its piece may ink it. `outline.gdshaderinc` describes the rest.
const OWNED: u16 = 0x8000;
/// Steps to a pixel in a soft distance.
const SOFT_STEPS: f32 = 256.0;

/// How a piece's texels compare to the layer's pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Resolution {
    /// This many texels to a pixel on each axis: 1, or 2 or 4 where art lies between pixels.
    Exact([u8; 2]),
    /// About this many pixels to a texel.
    Coarse(u8),
}

/// Where a piece lies in its block, and how the shader may shrink it to fit a thin line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Footprint {
    /// In pixels from the block's corner.
    pub corner: [u16; 2],
    pub size: [u16; 2],
    /// Its size in texels, without their border.
    pub texels: [u8; 2],
    pub resolution: Resolution,
    /// A line narrower than this inks nothing here.
    pub nearest: u8,
    /// Left, top, right, bottom: a line `w` wide leaves `inset - w` pixels of that side clear.
    pub insets: [u8; 4],
    /// Whether it may lie over another piece.
    pub is_on_top: bool,
}

/// The pixels of one class in one square of a block.
#[derive(Debug)]
pub(crate) struct Piece {
    pub class: u16,
    pub footprint: Footprint,
    /// In texels, with a border of one pixel.
    pub size: IVec2,
    /// The distances and what the effects need, and for tiles with normal maps their normals and
    /// specular.
    pub planes: Vec<Vec<u8>>,
}

/// Bakes the patch that a key of the cache describes.
pub(crate) fn bake(map: &Map, style: BakeStyle, key: &[u8]) -> Vec<Piece> {
    let recipe = Recipe::read(key);
    let (pixels, detail) = (recipe.size, recipe.detail);
    let block = Area::new(IVec2::ZERO, (pixels + detail.stride - 1) / detail.stride);
    let parts = parts_of_a_pixel(&recipe.shapes);
    let painter = Painter {
        map,
        style,
        shapes: &recipe.shapes,
        // A hard patch's border looks one pixel past the shapes that were gathered. What it finds
        // there is as far off as the patch reaches, which the shader makes no use of.
        window: block.grown((detail.measured_margin(style) / detail.stride).max(detail.reach + 1)),
        sampling: match detail.stride {
            1 => Sampling::At(IVec2::splat(QUARTERS / 2)),
            _ => Sampling::Coarse {
                pixels,
                texels: block.size(),
            },
        },
    };
    let figure = |sampling| {
        let painter = Painter {
            sampling,
            ..painter
        };
        Figure::new(painter, block.grown(1), detail)
    };

    let mut scale = IVec2::ONE;
    let mut fields = if detail.stride > 1 {
        figure(painter.sampling).fields()
    } else if !style.smooth && !style.linear {
        // Zoomed in, art between pixels shows its offset. Each part of a pixel gets a transform of
        // its own, so that the line is exact wherever in its pixel the screen samples it.
        scale = parts;
        let phases = Area::new(IVec2::ZERO, parts).points().map(|part| {
            let sample = part * QUARTERS / parts;
            let figure = figure(Sampling::At(sample));
            let mut fields = figure.fields();
            mark_ties(&figure, &mut fields[0], sample);
            fields
        });
        interleave(phases.collect(), parts)
    } else if parts == IVec2::ONE {
        figure(painter.sampling).fields()
    } else if style.smooth {
        figure(Sampling::Average(parts)).fields()
    } else {
        let figure = figure(painter.sampling);
        let mut fields = figure.fields();
        mark_quarters(&figure, &mut fields[0]);
        fields
    };

    if let Some(shadow) = style.shadow {
        shadow.cut_out(&mut fields[0], painter, scale, detail.stride);
    }

    let blurred = blur_margin(style.effects, detail.reach);
    let mut guides =
        (blurred > 0).then(|| Guides::new(Figure::new(painter, block.grown(blurred), detail)));
    let mut pieces = Vec::new();
    let is_inked = |field: &&Field| field.samples.iter().any(|it| it.owner != Sample::UNOWNED);
    for field in fields.iter().filter(is_inked) {
        let cutter = Cutter {
            map,
            style,
            recipe: &recipe,
            block,
            scale,
            field,
            guides: (guides.as_mut()).map_or(Vec::new(), |it| it.of(field, scale)),
        };
        for square in block.coarse(IVec2::splat(PIECE_SIZE)).points() {
            let square = Area::point(square).scaled(PIECE_SIZE).intersection(block);
            let extents = cutter.measure_classes(square);
            pieces.extend(extents.iter().map(|extent| cutter.cut(extent)));
        }
    }
    pieces
}

/// Weaves the fields of each part of a pixel, row by row, into fields `parts` times as fine.
fn interleave(mut phases: Vec<Vec<Field>>, parts: IVec2) -> Vec<Field> {
    if parts == IVec2::ONE {
        return phases.swap_remove(0);
    }
    let weave = |index: usize| {
        let coarse = phases[0][index].area;
        let area = scaled(coarse, parts);
        let mut samples = Vec::with_capacity(area.len());
        for y in 0..area.size().y {
            let of_row = &phases[(y % parts.y * parts.x) as usize..][..parts.x as usize];
            let start = (y / parts.y * coarse.size().x) as usize;
            for at in start..start + coarse.size().x as usize {
                samples.extend(of_row.iter().map(|fields| fields[index].samples[at]));
            }
        }
        Field {
            area,
            samples,
            is_of_seams: phases[0][index].is_of_seams,
        }
    };
    (0..phases[0].len()).map(weave).collect()
}

fn scaled(area: Area, by: IVec2) -> Area {
    Area {
        min: area.min * by,
        max: area.max * by,
    }
}

/// The pixels of a class.
struct Extent {
    class: u16,
    /// One of its shapes.
    shape: Shape,
    pixels: Area,
    /// The same with each pixel moved inward by its distance, so usually inside out.
    core: Area,
    nearest: i32,
}

/// Cuts a field into pieces. Its pixels are those of the raster, so coarse ones in a coarse patch.
struct Cutter<'a> {
    map: &'a Map,
    style: BakeStyle,
    recipe: &'a Recipe,
    block: Area,
    /// Texels to a pixel.
    scale: IVec2,
    field: &'a Field,
    /// One for each sample, if the effects need any.
    guides: Vec<Guide>,
}

impl Cutter<'_> {
    fn owner(&self, sample: Sample) -> Option<&Shape> {
        self.recipe.shapes.get(usize::from(sample.owner))
    }

    /// The least reach of a style that inks a texel.
    fn distance(&self, texel: IVec2, sample: Sample) -> i32 {
        let (effects, size) = (self.style.effects, f32::from(sample.value.abs()));
        let distance = match sample.marks {
            _ if effects.contains(Effects::FILL) && sample.value < 0 => return 0,
            _ if self.style.smooth => size / SMOOTH_STEPS,
            0 => size.sqrt(),
            _ => 1.0,
        };
        if !effects.intersects(Effects::GLOW) {
            return distance as i32;
        }
        distance.min(self.guides[self.field.area.index(texel)].soft.abs()) as i32
    }

    fn measure_classes(&self, square: Area) -> SmallVec<[Extent; 4]> {
        let field = self.field;
        let mut extents = SmallVec::<[Extent; 4]>::new();
        let texels = scaled(square, self.scale);
        let shift = self.scale.map(|scale| scale.ilog2() as i32);
        for y in texels.min.y..texels.max.y {
            let row = &field.samples[field.area.index(texels.min.with_y(y))..];
            for (x, &sample) in (texels.min.x..texels.max.x).zip(row) {
                let Some(shape) = self.owner(sample).filter(|shape| shape.is_own()) else {
                    continue;
                };
                let distance = self.distance(ivec2(x, y), sample);
                let pixel = Area::point(ivec2(x, y) >> shift);
                let core = pixel.grown(-distance);
                match extents.iter_mut().find(|it| it.class == shape.class) {
                    None => extents.push(Extent {
                        class: shape.class,
                        shape: *shape,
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

    fn cut(&self, extent: &Extent) -> Piece {
        let (field, palette) = (self.field, &self.map.palette);
        let inner = scaled(extent.pixels, self.scale);
        let outer = scaled(extent.pixels.grown(1), self.scale);
        // The border is owned as the texel next to it is, since a sample may stray onto it.
        let within = |texel: IVec2| texel.clamp(inner.min, inner.max - 1);
        let mut distances = Vec::with_capacity(2 * outer.len());
        outer.points().for_each(|texel| {
            let sample = field.at(within(texel));
            let is_owned = (self.owner(sample)).is_some_and(|shape| shape.class == extent.class);
            let (value, marks) = (field.at(texel).value, u16::from(sample.marks));
            let bits = if self.style.smooth {
                marks << 14 | (0x2000 + value) as u16
            } else {
                let value = value.clamp(-HARD_FAR, HARD_FAR);
                // No distance is 0, which makes room for both -1024 and 1024.
                marks << 11 | (0x400 + value - i16::from(value > 0)) as u16
            };
            distances.extend_from_slice(&((OWNED * u16::from(is_owned)) | bits).to_le_bytes());
        });
        let mut planes = vec![distances];
        let guide = |texel| self.guides[field.area.index(texel)];
        if self.style.effects.planes() > 1 {
            let bits = |Guide { soft, is_seam, .. }| {
                u16::from(is_seam) << 15 | (16384.5 + soft * SOFT_STEPS) as u16
            };
            let all = outer.points().map(guide).map(bits);
            planes.push(all.flat_map(u16::to_le_bytes).collect());
        }
        if self.style.effects.planes() > 2 {
            let color = |texel| self.nearest_art(within(texel), |it| palette.colors(it.colors));
            let colors: Vec<Rgb> = (outer.points().map(color))
                .map(|color| color.unwrap_or([u8::MAX; 3]))
                .collect();
            let first = |(texel, color): (IVec2, &Rgb)| [guide(texel).outward, color[0]];
            planes.push(outer.points().zip(&colors).flat_map(first).collect());
            planes.push(colors.iter().flat_map(|&[_, g, b]| [g, b]).collect());
        }
        if palette.shading(extent.shape.shading).is_some() {
            let shading = |texel| {
                let found = self.nearest_art(within(texel), |it| palette.shading(it.shading));
                found.unwrap_or_default()
            };
            let shadings: Vec<_> = outer.points().map(shading).collect();
            planes.push(shadings.iter().flat_map(|it| it.normal).collect());
            planes.push(shadings.iter().flat_map(|it| it.specular).collect());
        }
        Piece {
            class: extent.class,
            footprint: self.footprint(extent),
            size: outer.size(),
            planes,
        }
    }

    /// The pixel of art that is nearest to a texel, in one of its tile's maps.
    fn nearest_art<'m, T: Copy + Default + 'm>(
        &self,
        texel: IVec2,
        map_of: impl Fn(&Shape) -> Option<&'m (Bitmap<T>, IVec2)>,
    ) -> Option<T> {
        let sample = self.field.at(texel);
        let shape = self.owner(sample)?;
        let (map, corner) = map_of(shape)?;
        let on_art = texel + sample.to_owner.as_ivec2() * self.scale;
        let at = centre_in_quarters(on_art, self.recipe.size, self.block.size() * self.scale);
        let pixel = (at - IVec2::from(shape.corner) - corner) / QUARTERS;
        Some(map.nearest(pixel))
    }

    fn footprint(&self, extent: &Extent) -> Footprint {
        let in_layer = |corner: IVec2| corner * self.recipe.size / self.block.size();
        let [min, max] = [extent.pixels.min, extent.pixels.max].map(in_layer);
        let before = extent.core.min - extent.pixels.min;
        let after = extent.pixels.max - extent.core.max;
        let exact = Footprint {
            corner: min.as_u16vec2().into(),
            size: (max - min).as_u16vec2().into(),
            texels: (extent.pixels.size() * self.scale).as_u8vec2().into(),
            resolution: Resolution::Exact(self.scale.as_u8vec2().into()),
            nearest: extent.nearest as u8,
            insets: [before.x, before.y, after.x, after.y].map(|inset| inset as u8),
            is_on_top: self.field.is_of_seams,
        };
        match self.recipe.detail.stride {
            1 => exact,
            stride => Footprint {
                resolution: Resolution::Coarse(stride as u8),
                insets: [0; 4],
                ..exact
            },
        }
    }
}
