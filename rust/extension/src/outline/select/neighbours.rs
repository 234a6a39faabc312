//! What the things around a shape ask of its line, as far as their bounds tell.

use std::rc::Rc;

use glam::{Vec2, Vec3};
use keyline_core::outline::pen::{Parts, Pen};
use keyline_core::scene3d::boxes::PlacedBox;
use keyline_core::scene3d::lens::Footprint;

use super::sight::Sight;
use super::sorter::Outlined;
use crate::scene3d::materials::Extent;
use crate::scene3d::math::vec3;
use crate::scene3d::piece::{Base, Piece};

/// No more pairs of pieces than this are compared in a frame.
const MOST_PAIRS: usize = 1 << 18;
/// Surfaces that are this many pixels apart count as touching, as `is_covered` in shapes.gdshaderinc has it.
const NEAR_PIXELS: f32 = 3.0;

/// Whether `piece`, which lies at `at`, may be in front of a shape or of its line.
fn may_hide(piece: &Piece, at: &Footprint, shape: &Outlined, eye: Vec3) -> bool {
    let lies_beyond = || {
        Some(
            piece
                .placed_box()?
                .lies_beyond(&shape.piece.placed_box()?, eye),
        )
    };
    at.near <= shape.footprint.far
        && at.overlaps(&shape.footprint.grown(shape.reach))
        && lies_beyond() != Some(true)
}

/// Draws uncut lines as plain ones while nothing can cut them off, which spares the x-ray view. And
/// notes whether they may go into something, which takes one more search.
pub fn simplify_uncut(
    outlined: &[Outlined],
    occluders: &[Rc<Piece>],
    pens: &mut [Pen],
    sight: &Sight,
) {
    let is_uncut = |pen: &Pen| pen.parts == Parts::Uncut;
    if !pens.iter().any(is_uncut) {
        return;
    }
    let (uncut, others): (Vec<_>, Vec<_>) = outlined.iter().partition(|it| is_uncut(&pens[it.pen]));
    let is_solid = |piece: &Piece| (0..piece.surfaces.len()).any(|it| !piece.shows_through(it));
    let solid = occluders.iter().filter(|it| is_solid(it));
    let rivals = (solid.filter_map(|it| Some((it, it.footprint(&sight.lens)?))))
        .chain(others.iter().map(|it| (&it.piece, it.footprint)));
    // Among themselves they cut each other off alike in both views, unless more than depth orders them.
    let is_ordered = |it: &&Outlined| {
        it.piece.is_sorted() || pens[it.pen].priority != pens[uncut[0].pen].priority
    };
    let (mut is_cut, mut is_touched) = (uncut.len() > 1 && uncut.iter().any(is_ordered), false);
    let eye = vec3(sight.camera.transform.origin);
    for (count, (piece, at)) in rivals.enumerate() {
        let mut hidden = uncut
            .iter()
            .filter(|shape| may_hide(piece, &at, shape, eye))
            .peekable();
        is_cut |= hidden.peek().is_some();
        let touches = |shape: &&Outlined| {
            let slack = NEAR_PIXELS / sight.lens.pixels_per_metre(shape.footprint.far);
            let boxes = piece.placed_box().zip(shape.piece.placed_box());
            boxes.is_none_or(|(one, other)| one.may_touch(&other, slack))
        };
        if hidden.any(touches) || count * uncut.len() > MOST_PAIRS {
            (is_cut, is_touched) = (true, true);
            break;
        }
    }
    for pen in pens.iter_mut().filter(|it| is_uncut(it)) {
        pen.parts = if is_cut { Parts::Uncut } else { Parts::Visible };
        pen.is_touched = is_touched;
    }
}

/// Whether the middle of a shape is in front of `piece`, as that of a wader is of the water.
fn is_mostly_before(shape: &Outlined, piece: &Piece, eye: Vec3) -> bool {
    let boxes = piece.placed_box().zip(shape.piece.placed_box());
    boxes.is_some_and(|(other, own)| {
        other.lies_beyond(
            &PlacedBox {
                half: Vec3::ZERO,
                ..own
            },
            eye,
        )
    })
}

/// Decides for each shape whether its ink enters the scene after the blended surfaces, or before them.
///
/// Ink that is not opaque can only lie over them all or under them all. So it comes late where they
/// are all behind it, or where one would erase it by drawing the screen's picture again. Faint ink
/// would be lost under what is behind it, so it also comes late where that covers far more of it than
/// what is in front.
pub fn order_ink(outlined: &mut [Outlined], occluders: &[Rc<Piece>], pens: &[Pen], sight: &Sight) {
    let eye = vec3(sight.camera.transform.origin);
    let place = |piece: &Piece| match piece.extent() {
        Extent::Screen => Some(Footprint::EVERYWHERE),
        _ => piece.footprint(&sight.lens),
    };
    let all = (outlined.iter().map(|it| &it.piece)).chain(occluders);
    let blended = all.filter(|it| it.is_blended() && !it.is_text);
    let mut blended: Vec<_> = (blended.filter_map(|it| Some((it.clone(), place(it)?)))).collect();
    if blended.len() * outlined.len() > 16 * MOST_PAIRS {
        blended.retain(|(piece, _)| piece.erases_ink());
    }
    for shape in outlined {
        let inked = shape.footprint.grown(shape.reach);
        let is_faint = pens[shape.pen].is_faint() || shape.piece.opacity < 1.0;
        let (min, max) = (
            inked.min.max(Vec2::ZERO),
            inked.max.min(sight.camera.size.as_vec2()),
        );
        let area = |at: &Footprint| {
            (at.max.min(max) - at.min.max(min))
                .max(Vec2::ONE)
                .element_product()
        };
        let (mut behind, mut before, mut is_erased) = (0.0, 0.0, false);
        for (piece, at) in blended.iter().filter(|(_, at)| at.overlaps(&inked)) {
            is_erased |= piece.erases_ink();
            if piece.key == shape.piece.key
                || !may_hide(piece, at, shape, eye)
                || (is_faint && is_mostly_before(shape, piece, eye))
            {
                behind += area(at);
            } else if !(is_faint && matches!(piece.base, Base::Other(_))) {
                // Particles are left out above: they may be anywhere, and cover little.
                before += area(at);
            }
        }
        let outweighs = match is_faint {
            true => area(&inked).min(behind) > 2.0 * before,
            false => behind > 0.0 && before == 0.0,
        };
        shape.is_inked_late = is_erased || outweighs;
    }
}
