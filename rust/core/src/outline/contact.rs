//! Which of two silhouettes that only touch has the line between them.
//!
//! Depth cannot tell, since along a foot or a seam it favours either side from pixel to pixel. So the
//! silhouettes that may touch are put in one order, which their ids have no part in.

use glam::Vec3;

use super::ids::OutlineId;
use crate::scene3d::lens::Lens;

/// No more pairs than this are compared in a frame. Past it, everything may touch.
const MOST_PAIRS: usize = 1 << 18;

/// The world's box around a silhouette, or around a part of one.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub id: OutlineId,
    pub pen: usize,
    /// Tells apart the surfaces of one mesh, which share its box.
    pub surface: usize,
    /// How many pixels its ink reaches. A floor that is as close as that may be nearer than its edge.
    pub reach: f32,
    pub min: Vec3,
    pub max: Vec3,
}

impl Body {
    fn centre(&self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    fn area(&self) -> f32 {
        self.min.distance_squared(self.max)
    }

    /// Whether it stands on a smaller body, whose top the eye looks down on.
    fn has_as_plinth(&self, other: &Self, eye: Vec3) -> bool {
        let over = self.centre().with_y(other.max.y);
        self.area() > 1.25 * other.area()
            && (self.min.y - other.max.y).abs() < 0.25 * (self.max.y - self.min.y)
            && self.min.y >= other.min.y
            && over == over.clamp(other.min, other.max)
            && eye.y > other.max.y
    }
}

/// Areas within a factor of two share a class. No round number lies on the border of two.
fn class_of(area: f32) -> i32 {
    (area.log2() + 0.37).floor() as i32
}

/// The rank of each id, from 1, or 0 if it touches nothing. Of two that touch, the lower has the line:
///
/// 1. What stands on a plinth comes just before that.
/// 2. The pen with less area in all comes first, so a highlight outranks a level, however that is split.
/// 3. Then the smaller silhouette, and then the one whose centre is nearer.
pub fn ranks(parts: &[Body], lens: &Lens) -> Vec<u16> {
    let ids = parts.iter().map(|it| it.id.0 as usize + 1).max();
    let mut wholes = vec![None; ids.unwrap_or(0)];
    for part in parts.iter().filter(|it| (it.max - it.min).is_finite()) {
        let whole: &mut Body = wholes[part.id.0 as usize].get_or_insert(*part);
        (whole.min, whole.max) = (whole.min.min(part.min), whole.max.max(part.max));
        whole.reach = whole.reach.max(part.reach);
        whole.pen = whole.pen.min(part.pen);
    }
    let mut ranks = vec![0; wholes.len()];
    let mut bodies: Vec<Body> = wholes.into_iter().flatten().collect();
    let (touches, mut plinths) = find_contacts(&mut bodies, lens);
    if !touches.contains(&true) {
        return ranks;
    }

    let mut areas = vec![0.0; bodies.iter().map(|it| it.pen + 1).max().unwrap_or(0)];
    bodies.iter().for_each(|it| areas[it.pen] += it.area());
    let classes = |it: &Body| [class_of(areas[it.pen]), class_of(it.area()), 0];
    let mut classes: Vec<_> = bodies.iter().map(classes).collect();
    plinths.sort_by(|a, b| bodies[a.0].area().total_cmp(&bodies[b.0].area()));
    for (standing, plinth) in plinths {
        let [pen, own, storey] = classes[plinth];
        classes[standing] = classes[standing].min([pen, own, storey - 1]);
    }

    // Depths are coarse and leave out the camera's place, so that tiles in a row stay tied in a pan.
    let ahead = (lens.ahead() * 256.0).round();
    let key = |index: usize| {
        let grain = 2f64.powi(class_of(bodies[index].area()).clamp(-40, 40) / 2 - 10);
        let centre = (bodies[index].centre().as_dvec3() / grain).round() * grain * 2f64.powi(24);
        let depth = centre.dot(ahead.as_dvec3()) as i64;
        let place = (-centre).as_i64vec3().to_array();
        (classes[index], depth, place, bodies[index].surface)
    };
    let touching = (0..bodies.len()).filter(|&it| touches[it]);
    let mut order: Vec<_> = touching.map(|it| (key(it), bodies[it].id)).collect();
    order.sort_unstable_by_key(|it| it.0);
    for (tied, rank) in order.chunk_by(|a, b| a.0 == b.0).zip(1..) {
        tied.iter().for_each(|(_, id)| ranks[id.0 as usize] = rank);
    }
    ranks
}

/// Sorts the bodies. Returns whether each may touch another, and the pairs of a body and its plinth.
fn find_contacts(bodies: &mut [Body], lens: &Lens) -> (Vec<bool>, Vec<(usize, usize)>) {
    let slack = |it: &Body| it.reach / lens.pixels_per_metre(lens.depth(it.centre()));
    let mut grown: Vec<_> = (bodies.iter().map(|it| (slack(it), it)))
        .map(|(slack, it)| (it.min - slack, it.max + slack, *it))
        .collect();
    grown.sort_unstable_by(|a, b| a.0.x.total_cmp(&b.0.x));
    (bodies.iter_mut().zip(&grown)).for_each(|(body, it)| *body = it.2);
    let (mut touches, mut plinths, mut pairs) = (vec![false; bodies.len()], Vec::new(), 0);
    for (first, (min, max, _)) in grown.iter().enumerate() {
        let later = grown[first + 1..].iter().zip(first + 1..);
        for (other, second) in later.take_while(|(it, _)| it.0.x <= max.x) {
            pairs += 1;
            if (min.cmple(other.1) & other.0.cmple(*max)).all() {
                (touches[first], touches[second]) = (true, true);
                let stands =
                    |&(a, b): &(usize, usize)| bodies[a].has_as_plinth(&bodies[b], lens.eye());
                plinths.extend(
                    [(first, second), (second, first)]
                        .into_iter()
                        .filter(stands),
                );
            }
        }
        if pairs > MOST_PAIRS {
            return (vec![true; bodies.len()], Vec::new());
        }
    }
    (touches, plinths)
}
