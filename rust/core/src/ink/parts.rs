//! The loose parts of a mesh, and whether they stay together when it is posed.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::contact::Stroke;
use super::edges::Found;
use super::vertices::Vertices;
use crate::mesh::welded::Detail;

/// A vertex whose first bone has this weight moves with that alone.
const RIGID_WEIGHT: f32 = 0.9;
/// Two vertices move alike if this much of their bones' weight is the same.
const SHARED_WEIGHT: f32 = 0.8;
/// Two parts keep their lines if they move alike along this share of them.
const MOSTLY: f32 = 0.8;

/// For each vertex, a number that is the same for all whose faces are joined by edges.
pub fn parts(full: &Detail, edges: &[Found], vertices: &Vertices) -> Vec<u32> {
    fn root(parents: &mut [u32], mut vertex: u32) -> u32 {
        while parents[vertex as usize] != vertex {
            parents[vertex as usize] = parents[parents[vertex as usize] as usize];
            vertex = parents[vertex as usize];
        }
        vertex
    }
    let count = vertices.count() as u32;
    let mut parents: Vec<_> = (0..count).collect();
    let mut join = |a, b| {
        let (a, b) = (root(&mut parents, a), root(&mut parents, b));
        parents[a.max(b) as usize] = a.min(b);
    };
    for (triangles, &first) in full.triangles.iter().zip(&vertices.mesh.first_vertex) {
        for [a, b, c] in triangles.iter().map(|it| it.map(|own| first as u32 + own)) {
            join(a, b);
            join(a, c);
        }
    }
    (edges.iter()).for_each(|found| join(found.joins[0], found.joins[1]));
    // A repeated triangle has no edges of its own.
    let vertex_of = |side: usize| {
        let (surface, [vertex, _]) = full.locate(side);
        vertices.mesh.first_vertex[surface] as u32 + vertex
    };
    for side in
        (0..full.adjacency.side_count()).filter(|&it| full.adjacency.mutual_twin(it).is_none())
    {
        (full.adjacency.twin(side).iter()).for_each(|&twin| join(vertex_of(side), vertex_of(twin)));
    }
    (0..count)
        .map(|vertex| root(&mut parents, vertex))
        .collect()
}

/// The one bone that moves a vertex, if no other does and no blend shape.
pub fn sole_bone(vertices: &Vertices, vertex: u32) -> Option<u16> {
    let heaviest = vertices.bones(vertex).max_by(|a, b| a.1.total_cmp(&b.1));
    let (bone, weight) = heaviest.unwrap_or((0, 1.0));
    let is_still = vertices.shifts(vertex).all(|shift| shift == Vec3::ZERO);
    (weight >= RIGID_WEIGHT && is_still).then_some(bone)
}

/// Drops the contact lines that a pose would leave hanging in the air. Two parts keep all of theirs
/// or none, so that no line is broken.
pub fn keep_lasting(lines: &mut Vec<Stroke>, vertices: &Vertices, parts: &[u32]) {
    if !vertices.are_rigged() {
        return;
    }
    let pair = |line: &Stroke| (parts[line.like[0] as usize], line.partner.map(|it| it.body));
    let mut votes = FxHashMap::<_, f32>::default();
    for line in lines.iter() {
        let lasts = (line.partner).is_some_and(|it| move_alike(vertices, line.like[0], it.vertex));
        let length = line.corners[0].distance(line.corners[1]);
        *votes.entry(pair(line)).or_default() += length * (f32::from(lasts) - MOSTLY);
    }
    lines.retain(|line| votes[&pair(line)] > 0.0);
}

fn move_alike(vertices: &Vertices, one: u32, other: u32) -> bool {
    let unshared = vertices.bones(one).map(|(bone, weight)| {
        let theirs = vertices.bones(other).filter(|it| it.0 == bone);
        (weight - theirs.map(|it| it.1).sum::<f32>()).max(0.0)
    });
    let is_near =
        |(a, b): (Vec3, Vec3)| a.distance(b) <= (1.0 - SHARED_WEIGHT) * a.length().max(b.length());
    unshared.sum::<f32>() <= 1.0 - SHARED_WEIGHT
        && vertices
            .shifts(one)
            .zip(vertices.shifts(other))
            .all(is_near)
}
