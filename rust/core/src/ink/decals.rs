//! Finds the open patches that lie just over a surface, such as eyes and road marks.

use rustc_hash::{FxHashMap, FxHashSet};

use super::contact::{Budget, Facet, Scene};
use super::edges::{Edge, Kind, face_normals};
use super::solid::Solid;
use super::vertices::Vertices;
use crate::mesh::{Bounds, work};

/// How far over a surface a decal may lie, in metres.
pub const GAP: f32 = 0.02;
/// The cosine of the widest angle between a decal and what it lies on.
pub const ALIKE: f32 = 0.7;
/// The share of its border that must lie so.
const MOSTLY: f32 = 0.6;

/// The parts whose borders mostly lie within `gap` over another part that faces the same way.
pub fn find(
    (solid, vertices): (&Solid, &Vertices),
    edges: &[Edge],
    parts: &[u32],
    gap: f32,
    budget: &Budget,
) -> FxHashSet<u32> {
    let borders: Vec<_> = edges.iter().filter(|it| it.kind == Kind::Border).collect();
    if borders.is_empty() {
        return FxHashSet::default();
    }
    let scene = Scene::of_parts(solid, budget);
    let votes = work::map(borders.len(), |number| {
        let corners = borders[number].corners;
        let places = corners.map(|vertex| vertices.position(vertex));
        let (part, normal) = (parts[corners[2] as usize], face_normals(places)[0]);
        let way = places[1] - places[0];
        let outward = normal.cross(way).normalize_or_zero();
        let lies_over = |along: &f32| {
            let probe = places[0] + way * *along + 0.05 * gap * outward;
            let mut is_over = false;
            let reach = Bounds::around([probe + 0.25 * gap * normal, probe - gap * normal]);
            scene.near(reach, Some(part), &mut |under: &Facet| {
                let slant = under.normal.dot(normal);
                let height = under.height(probe) / slant;
                // A neighbour that merely carries on from the border does not reach in under it.
                let within = probe - height * normal - 0.1 * gap * outward;
                is_over |= slant > ALIKE
                    && (-0.25 * gap..=gap).contains(&height)
                    && under
                        .span_inside([probe - height * normal; 2], 1e-3 * gap)
                        .is_some()
                    && (height.abs() > 0.01 * gap || under.span_inside([within; 2], 0.0).is_some());
            });
            is_over
        };
        let share = [0.15, 0.5, 0.85].iter().filter(|it| lies_over(it)).count() as f32 / 3.0;
        (part, way.length() * (share - MOSTLY))
    });
    let mut totals = FxHashMap::<u32, f32>::default();
    for (part, vote) in votes {
        *totals.entry(part).or_default() += vote;
    }
    let winners = totals.into_iter().filter(|&(_, total)| total > 0.0);
    winners.map(|(part, _)| part).collect()
}
