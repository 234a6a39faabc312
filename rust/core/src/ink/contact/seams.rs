//! Trims an edge where a neighbour carries on from it.

use glam::Vec3;
use smallvec::SmallVec;

use super::crossings::SHALLOW;
use super::scene::{Facet, Fitting, PARALLEL, Span, Stroke, uncovered};
use crate::ink::decals::ALIKE;
use crate::ink::edges::{BACK_TO_BACK, Edge, Flags, Kind, face_normals};
use crate::mesh::Bounds;

/// What takes the place of a crease or border of `body`, or `None` if it stays as it is.
///
/// It goes where a neighbour's face lies in the plane of one of its own, just beyond it. Either the
/// two are flush, or it rests on that face and a contact line runs there. A border that meets
/// another becomes an edge between their two faces. Only faces that move with `bone` count.
pub fn trim(
    fitting: &Fitting,
    (body, bone): (u32, Option<u16>),
    edge: Stroke,
    is_smooth: bool,
) -> Option<SmallVec<[Stroke; 2]>> {
    let Fitting { touch, rules, .. } = *fitting;
    let ends = [edge.corners[0], edge.corners[1]];
    let (way, length) = (ends[1] - ends[0]).normalize_and_length();
    let normals = face_normals(edge.corners);
    let beyond = [normals[0].cross(way), way.cross(normals[1])];
    let is_border = edge.kind == Kind::Border;
    let least = (6.0 * touch / length).min(0.5);
    let mut covered = SmallVec::<[Span; 8]>::new();
    let mut strokes = SmallVec::new();
    let reach = 4.0 * touch + if is_border { fitting.decal_gap } else { 0.0 };
    let bounds = Bounds::around(ends).grown(reach);
    fitting.scene.near(bounds, Some(body), &mut |other| {
        if bone.is_some() && other.face.bone != bone {
            return;
        }
        let probe = |step: Vec3| ends.map(|end| end + 3.0 * touch * step);
        for face in 0..if is_border { 1 } else { 2 } {
            let slant = other.normal.dot(normals[face]);
            if slant > PARALLEL || (slant < -PARALLEL && rules.contact_lines && !edge.is_two_sided)
            {
                covered.extend(other.span_on(probe(beyond[face]), touch, touch));
            }
        }
        if !is_border {
            return;
        }
        let slant = other.normal.dot(normals[0]);
        if slant > ALIKE {
            covered.extend(other.span_on(ends, touch, fitting.decal_gap).filter(|_| {
                other.span_inside(probe(beyond[0]), 0.0).is_some()
                    && (fitting.decal_gap > touch || slant > SHALLOW)
            }));
        } else if rules.contact_lines && !edge.is_two_sided && other.normal.dot(beyond[0]) < -0.3 {
            // It stands on that face.
            let ahead = normals[0].reject_from_normalized(other.normal);
            covered.extend(other.span_on(probe(ahead.normalize_or_zero()), touch, touch));
        }
        for side in other.open_sides() {
            if let Some(span) = overlap(ends, side, touch).filter(|[a, b]| b - a > 0.1 * least) {
                covered.push(span);
                let is_drawn = (fitting.draws_for)(body, other.body);
                let join = joined(fitting, part(edge, span), (other, side[2]), is_smooth);
                strokes.extend(join.filter(|_| is_drawn));
            }
        }
    });
    let left = uncovered(&mut covered, least)?;
    strokes.extend(left.into_iter().map(|span| part(edge, span)));
    Some(strokes)
}

fn part(edge: Stroke, span: Span) -> Stroke {
    let [start, end, first, second] = edge.corners;
    let at = |along: f32| match along < 1.0 {
        true => start + (end - start) * along,
        false => end,
    };
    Stroke {
        corners: [at(span[0]), at(span[1]), first, second],
        like: span.map(|along| edge.like[usize::from(along > 0.5)]),
        ..edge
    }
}

/// The stretch of a segment along which a side runs back the other way.
fn overlap([start, end]: [Vec3; 2], side: [Vec3; 3], touch: f32) -> Option<Span> {
    let way = end - start;
    let [to, from] = [side[0], side[1]].map(|it| (it - start).dot(way) / way.length_squared());
    let span = [from.max(0.0), to.min(1.0)];
    let is_on_side = |along: f32| {
        let on_side = side[1].lerp(side[0], (along - from) / (to - from));
        on_side.distance(start + way * along) <= 2.0 * touch
    };
    (span[0] < span[1] && span.into_iter().all(is_on_side)).then_some(span)
}

/// The edge that a border makes with another face, if that could ever show.
fn joined(
    fitting: &Fitting,
    mut stroke: Stroke,
    (other, apex): (&Facet, Vec3),
    is_smooth: bool,
) -> Option<Stroke> {
    stroke.corners[3] = apex;
    stroke.partner = Some(other.as_partner(stroke.corners[0]));
    let [first, second] = face_normals(stroke.corners);
    if first.dot(second) < BACK_TO_BACK {
        stroke.corners[3] = stroke.corners[2];
        stroke.is_two_sided = true;
        return Some(stroke);
    }
    let looks_smooth = fitting.rules.creases_follow_normals && is_smooth && other.face.is_smooth;
    stroke.kind = match first.dot(second) < fitting.rules.crease_cosine && !looks_smooth {
        true => Kind::Crease,
        false => Kind::Smooth,
    };
    let mut edge = Edge {
        corners: [0; 4],
        kind: stroke.kind,
        flags: Flags::empty(),
    };
    edge.flags.set(Flags::TWO_SIDED, stroke.is_two_sided);
    edge.can_show(stroke.corners).then_some(stroke)
}
