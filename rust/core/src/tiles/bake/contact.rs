//! Marks that keep a hard line on its art where a pixel's one sample does not settle the edge.
//!
//! Each is a bit of [`Sample::marks`], and has the shader ink the texel whatever its distance. Its
//! number is 1 for x plus 2 for y.
//!
//! - Unfiltered, a screen pixel that samples exactly between two texels shows either, as the GPU's
//!   rounding falls. The number tells on which of the texel's borders, left and top, the screen
//!   pixel lies. The line covers all that either choice would have it touch.
//! - Filtered, art that lies between pixels has its edge in the midst of one. The number tells in
//!   which quarter of the texel the screen pixel lies.

use glam::{BVec2, IVec2, ivec2};

use super::field::{Field, Figure, HARD_FAR, Sample};
use super::recipe::Shape;
use crate::raster::Area;
use crate::style::Placement;
use crate::tiles::map::lattice::QUARTERS;
use crate::tiles::map::palette::NONE;

/// Marks the field of a figure whose pixels were sampled at `sample`, in quarters.
pub(super) fn mark_ties(figure: &Figure, field: &mut Field, sample: IVec2) {
    let painter = figure.painter;
    if painter.shapes.iter().all(|shape| shape.mask == NONE) {
        return;
    }
    let (window, cut) = (painter.window, painter.style.alpha_cut);
    let inks_clear = painter.style.placement == Placement::Outside;
    for (back, marks) in [(IVec2::X, 0b1010), (IVec2::Y, 0b1100), (IVec2::ONE, 0b1000)] {
        let area = figure.area;
        for y in area.min.y..area.max.y {
            let start = area.min.with_y(y);
            let row = |start| &figure.raster.alpha[window.index(start)..][..area.size().x as usize];
            let pairs = row(start).iter().zip(row(start - back));
            for (x, _) in (start.x..)
                .zip(pairs)
                .filter(|&(_, (&here, &before))| (here >= cut) != (before >= cut))
            {
                let pixel = ivec2(x, y);
                let (solid, clear) = match figure.owner_at(pixel) {
                    Some(_) => (pixel, pixel - back),
                    None => (pixel - back, pixel),
                };
                let owner = figure.raster.top[window.index(solid)];
                let shape = &painter.shapes[usize::from(owner)];
                let on_border =
                    ((IVec2::from(shape.corner) - sample) % QUARTERS).cmpeq(IVec2::ZERO);
                // The edge of a tile's own rectangle is settled by the rules of rasterisation,
                // unless snapping rounds it first.
                if shape.mask == NONE
                    || on_border | back.cmpeq(IVec2::ZERO) != BVec2::TRUE
                    || !(painter.style.snapped || painter.covered_by(shape).contains(clear))
                {
                    continue;
                }
                mark(figure, field, pixel, owner, marks);
                for beside in IVec2::AXES
                    .map(|it| [pixel + it, pixel - it])
                    .as_flattened()
                {
                    match figure.owner_at(*beside) {
                        None if inks_clear => mark(figure, field, *beside, owner, marks),
                        Some(owner) if !inks_clear => mark(figure, field, *beside, owner, marks),
                        _ => {}
                    }
                }
            }
        }
    }
}

/// Marks the quarters of pixels that lie on the line's side of the edge, though their centres do
/// not.
pub(super) fn mark_quarters(figure: &Figure, field: &mut Field) {
    let mut painter = figure.painter;
    painter.window = figure.area;
    let inks_clear = painter.style.placement == Placement::Outside;
    for (number, quarter) in Area::new(IVec2::ZERO, IVec2::splat(2)).points().enumerate() {
        let raster = painter.sampling_at(2 * quarter + 1).paint(None);
        for (index, pixel) in figure.area.points().enumerate() {
            let is_solid = raster.alpha[index] >= painter.style.alpha_cut;
            let owner = match figure.owner_at(pixel) {
                Some(owner) if inks_clear && !is_solid && !figure.is_by_hole(pixel) => owner,
                None if !inks_clear && is_solid => raster.top[index],
                _ => continue,
            };
            mark(figure, field, pixel, owner, 1 << number);
        }
    }
}

/// A pixel that is in no one's line yet joins that of `owner`.
fn mark(figure: &Figure, field: &mut Field, pixel: IVec2, owner: u16, marks: u8) {
    let class = figure.painter.shapes[usize::from(owner)].class;
    if !field.area.contains(pixel) || class == Shape::PASSIVE {
        return;
    }
    let sample = field.at_mut(pixel);
    if sample.owner == Sample::UNOWNED {
        sample.value = figure.owner_at(pixel).map_or(HARD_FAR, |_| -HARD_FAR);
        sample.owner = owner;
    }
    sample.marks |= marks;
}
