//! The strokes of a surface of lines.

use super::edges::{Edge, Flags, Kind};
use super::vertices::{Added, Role, Vertices};
use crate::mesh::Fault;

/// An edge for each segment. Those that follow on from one another know their neighbours, and how
/// far along the whole line they are.
pub fn find(vertices: &mut Vertices, number: usize, is_strip: bool) -> Result<Vec<Edge>, Fault> {
    let surface = &vertices.mesh.surfaces[number];
    surface.check()?;
    let vertex_count = surface.vertex_count;
    let indices = match surface.indices.first() {
        Some(bytes) => surface.decode_indices(bytes),
        None => (0..vertex_count as u32).collect(),
    };
    if let Some(&index) = indices.iter().find(|&&it| it as usize >= vertex_count) {
        return Err(Fault::IndexOutOfRange {
            index,
            vertex_count,
        });
    }
    let position = |vertex: u32| surface.position(&surface.vertices, vertex as usize);
    let segments: Vec<_> = (indices.windows(2).step_by(if is_strip { 1 } else { 2 }))
        .filter(|ends| position(ends[0]).distance(position(ends[1])).is_normal())
        .collect();
    let mut edges = Vec::new();
    for chain in segments.chunk_by(|a, b| position(a[1]) == position(b[0])) {
        let stops = std::iter::once(chain[0][0]).chain(chain.iter().map(|ends| ends[1]));
        let (mut last, mut distance) = (position(chain[0][0]), 0.0);
        let add = |like| {
            distance += std::mem::replace(&mut last, position(like)).distance(position(like));
            vertices.add(Added {
                position: last,
                surface: number,
                like: like as usize,
                role: Role::OnLine { distance },
            })
        };
        let stops: Vec<_> = stops.map(add).collect();
        let count = chain.len();
        let (before, after) = match count > 2 && last == position(chain[0][0]) {
            true => (stops[count - 1], stops[1]),
            false => (stops[0], stops[count]),
        };
        let all = [&[before], &stops[..], &[after]].concat();
        edges.extend(all.windows(4).map(|it| Edge {
            corners: [it[1], it[2], it[0], it[3]],
            kind: Kind::Line,
            flags: Flags::empty(),
        }));
    }
    Ok(edges)
}
