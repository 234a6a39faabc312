//! What the things around a shape ask of its line, as far as their bounds tell.

use std::rc::Rc;

use glam::Vec3;
use keyline_core::outline::coverage::Coverage;
use keyline_core::outline::pen::{Parts, Pen, contact_ranks};
use keyline_core::scene3d::lens::Footprint;
use keyline_core::style::Placement;

use super::sight::Sight;
use super::sorter::Outlined;
use crate::scene3d::materials::Extent;
use crate::scene3d::math::vec3;
use crate::scene3d::piece::Piece;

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

fn area_of(piece: &Piece) -> f32 {
    let rest = || Some(piece.base.mesh()?.aabb);
    let bounds = piece.bounds.or_else(rest).unwrap_or_default();
    (piece.transform.basis * bounds.size).length_squared()
}

/// Marks the floors and walls among the shapes of each styled pen. Else they and what stands on them would
/// share its foot's line pixel by pixel, which shows unless the line is the same on both sides.
pub fn find_grounds(outlined: &mut [Outlined], pens: &[Pen]) {
    /// How many times the median area of its pen's pieces a ground has.
    const LEAST: f32 = 9.0;
    let is_lopsided = |pen: &Pen| {
        pen.is_styled() && (pen.style.placement != Placement::Centered || pen.style.is_layered())
    };
    let is_lopsided: Vec<_> = pens.iter().map(is_lopsided).collect();
    let counted = outlined.iter_mut().filter(|it| is_lopsided[it.pen]);
    let mut sized: Vec<_> = counted.map(|it| (area_of(&it.piece), it)).collect();
    sized.sort_unstable_by(|a, b| a.1.pen.cmp(&b.1.pen).then(a.0.total_cmp(&b.0)));
    for alike in sized.chunk_by_mut(|a, b| a.1.pen == b.1.pen) {
        let median = alike[(alike.len() - 1) / 2].0;
        (alike.iter_mut()).for_each(|(area, it)| it.is_ground = *area > LEAST * median);
    }
}

/// Gives pens their [`Pen::contact_rank`], if a larger shape may touch a smaller one from the front.
pub fn rank_contacts(outlined: &[Outlined], pens: &mut [Pen], sight: &Sight) {
    if pens.len() < 2 {
        return;
    }
    let mut areas = vec![0.0; pens.len()];
    for it in outlined {
        areas[it.pen] += area_of(&it.piece);
    }
    let ranks = contact_ranks(&areas);
    let mut by_rank: Vec<_> = outlined.iter().collect();
    by_rank.sort_by_key(|it| ranks[it.pen]);
    let mut smaller = Coverage::new(sight.camera.size);
    for alike in by_rank.chunk_by(|a, b| ranks[a.pen] == ranks[b.pen]) {
        if (alike.iter()).any(|it| smaller.may_be_hidden_by(&it.footprint)) {
            return (pens.iter_mut().zip(&ranks)).for_each(|(pen, rank)| pen.contact_rank = *rank);
        }
        alike.iter().for_each(|it| smaller.add(&it.footprint));
    }
}

/// Decides for each shape whether its ink enters the scene after the blended surfaces, or before them.
///
/// Ink that is not opaque can only lie over them all or under them all. So it comes late where they
/// are all behind it, or where one would erase it by drawing the screen's picture again.
pub fn order_ink(outlined: &mut [Outlined], occluders: &[Rc<Piece>], sight: &Sight) {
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
        let mut near = blended.iter().filter(|(_, at)| at.overlaps(&inked));
        let is_behind = |(piece, at): &(Rc<Piece>, Footprint)| {
            piece.key == shape.piece.key || !may_hide(piece, at, shape, eye)
        };
        shape.is_inked_late = near.clone().any(|(piece, _)| piece.erases_ink())
            || (near.next().is_some_and(is_behind) && near.all(is_behind));
    }
}
