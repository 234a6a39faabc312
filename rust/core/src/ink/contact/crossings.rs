//! The lines along which a face crosses or touches those of other bodies.
//!
//! Two triangles are held against each other's planes as in Möller, "A Fast Triangle-Triangle
//! Intersection Test", 1997. Each plane is first raised a little, so that resting on it counts.

use glam::Vec3;
use smallvec::SmallVec;

use super::scene::{Facet, Fitting, PARALLEL, Span, Stroke, uncovered};
use crate::ink::edges::{Kind, face_normals};
use crate::mesh::Bounds;

/// The cosine of 20 degrees. Faces that meet at less are one piece of ground, and get no line.
pub const SHALLOW: f32 = 0.94;

/// The contact lines that `own` draws.
pub fn crossings(fitting: &Fitting, own: &Facet) -> Vec<Stroke> {
    let mut found = Vec::new();
    let bounds = Bounds::around(own.corners).grown(2.0 * fitting.touch);
    fitting.scene.near(bounds, Some(own.body), &mut |other| {
        if (fitting.draws_for)(own.body, other.body) {
            found.extend(crossing(own, other, fitting.touch));
        }
    });
    let in_the_open = |stroke| unpressed(fitting, stroke);
    found.into_iter().flat_map(in_the_open).collect()
}

fn crossing(own: &Facet, other: &Facet, touch: f32) -> Option<Stroke> {
    let slant = own.normal.dot(other.normal);
    if !(-PARALLEL..SHALLOW).contains(&slant) {
        return None;
    }
    let way = own.normal.cross(other.normal).try_normalize()?;
    let origin = own.corners[0];
    let ours = through(own, other, touch)?.map(|it| way.dot(it - origin));
    let theirs = through(other, own, touch)?.map(|it| way.dot(it - origin));
    let [ours, theirs] = [ours, theirs].map(|[a, b]| [a.min(b), a.max(b)]);
    let [from, to] = [ours[0].max(theirs[0]), ours[1].min(theirs[1])];
    // Corners that only graze each other would leave a dot.
    let shortest = (ours[1] - ours[0]).min(theirs[1] - theirs[0]);
    if to - from <= (0.25 * shortest).clamp(0.1 * touch, 2.0 * touch) {
        return None;
    }
    let lies_on = |facet: &Facet, plane: &Facet| {
        let is_on = |point: Vec3| plane.height(point).abs() <= 2.0 * touch;
        facet
            .open_sides()
            .any(|side| is_on(side[0]) && is_on(side[1]))
    };
    // Two borders that meet are joined as an edge.
    if lies_on(own, other) && lies_on(other, own) {
        return None;
    }
    let wings = [way.cross(own.normal), other.normal.cross(way)];
    let on_line = origin - wings[0] * other.height(origin) / wings[0].dot(other.normal);
    let [start, end] = [from, to].map(|along| on_line + way * along);
    let [first, second] = wings.map(|wing| start + wing * (to - from).max(16.0 * touch));
    Some(Stroke {
        corners: [start, end, first, second],
        kind: Kind::Contact,
        is_two_sided: false,
        like: [start, end].map(|end| own.nearest_vertex(end)),
        partner: Some(other.as_partner(start)),
    })
}

/// The two points at which a triangle's sides pass through the raised plane of another.
fn through(facet: &Facet, plane: &Facet, touch: f32) -> Option<[Vec3; 2]> {
    let heights = facet.corners.map(|corner| plane.height(corner));
    let mut points = [(0, 1), (1, 2), (2, 0)].into_iter().filter_map(|(a, b)| {
        let (low, high) = if heights[a] < heights[b] {
            (a, b)
        } else {
            (b, a)
        };
        // A side that rises well clear is followed down to the plane itself. A triangle that rests on
        // one corner then has no line, and its neighbours' lines reach that corner.
        let level = if heights[high] > 8.0 * touch {
            heights[low].max(0.0)
        } else {
            touch
        };
        let along = (level - heights[low]) / (heights[high] - heights[low]);
        (heights[low] <= touch && heights[high] > touch)
            .then(|| facet.corners[low].lerp(facet.corners[high], along))
    });
    Some([points.next()?, points.next()?])
}

/// The parts of a contact line where neither of its faces is pressed against a third, as those
/// between the tiles of a floor are.
fn unpressed(fitting: &Fitting, stroke: Stroke) -> SmallVec<[Stroke; 2]> {
    let ([start, end, first, second], touch) = (stroke.corners, fitting.touch);
    let normals = face_normals(stroke.corners);
    let steps = [first, second].map(|wing| 3.0 * touch * (wing - start).normalize_or_zero());
    let mut covered = SmallVec::<[Span; 8]>::new();
    let bounds = Bounds::around([start, end]).grown(4.0 * touch);
    fitting.scene.near(bounds, None, &mut |third| {
        for (normal, step) in normals.into_iter().zip(steps) {
            if third.normal.dot(normal) < -PARALLEL {
                covered.extend(third.span_on([start + step, end + step], touch, touch));
            }
        }
    });
    let least = (6.0 * touch / start.distance(end)).min(0.5);
    let left = uncovered(&mut covered, least).unwrap_or([[0.0, 1.0]][..].into());
    let part = |[from, to]: Span| Stroke {
        corners: [start.lerp(end, from), start.lerp(end, to), first, second],
        ..stroke
    };
    left.into_iter().map(part).collect()
}
