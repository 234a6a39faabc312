//! Adds vertices part of the way along edges, for a wire that must stop there.

use bytemuck::pod_read_unaligned;
use smallvec::SmallVec;

use super::edges::{Stretch, SurfaceEdges};
use crate::mesh::error::Fault;
use crate::mesh::format::Format;
use crate::mesh::surface::{Surface, Triangle};

/// A place on the edge between two vertices, from 0 at the first to 1 at the second.
#[derive(Clone, Copy)]
pub struct Between {
    pub ends: [u32; 2],
    pub along: f32,
}

/// Splits each triangle that has an edge which shows only in part, so that none has.
pub fn split_triangles(surface: &mut Surface, edges: &mut SurfaceEdges) -> Result<(), Fault> {
    if edges.stretches.iter().all(Vec::is_empty) {
        return Ok(());
    }
    let mut levels: Vec<Vec<Triangle>> = (surface.levels()?.into_iter())
        .map(|level| level.into_owned())
        .collect();
    let mut added = Vec::new();
    for ((triangles, hidden), stretches) in
        (levels.iter_mut().zip(&mut edges.hidden)).zip(std::mem::take(&mut edges.stretches))
    {
        for own in stretches.chunk_by(|a, b| a.side / 3 == b.side / 3) {
            let original = triangles[own[0].side / 3];
            // The triangle that has each of the original's sides, opposite the same corner.
            let mut holders = [own[0].side / 3; 3];
            for side in own.chunk_by(|a, b| a.side == b.side) {
                let apex = side[0].side % 3;
                let (from, to) = ((apex + 1) % 3, (apex + 2) % 3);
                let mut rest = holders[apex];
                for (number, &Stretch { start, shows, .. }) in side.iter().enumerate() {
                    if number > 0 {
                        let vertex = (surface.vertex_count + added.len()) as u32;
                        let ends = [original[from], original[to]];
                        added.push(Between { ends, along: start });
                        let (behind, ahead) = (rest, triangles.len());
                        triangles.push(triangles[behind]);
                        hidden.push(hidden[behind].with(to, true));
                        hidden[behind] = hidden[behind].with(from, true);
                        (triangles[behind][to], triangles[ahead][from]) = (vertex, vertex);
                        if holders[from] == behind {
                            holders[from] = ahead;
                        }
                        rest = ahead;
                    }
                    hidden[rest] = hidden[rest].with(apex, !shows);
                }
            }
        }
    }
    add_vertices(surface, &added)?;
    surface.set_levels(&levels);
    Ok(())
}

/// Appends a vertex at each place, which moves with the edge's ends. Its normal and attributes are
/// those of the nearer end. The indices are left to the caller.
pub fn add_vertices(surface: &mut Surface, places: &[Between]) -> Result<(), Fault> {
    if places.is_empty() {
        return Ok(());
    }
    let first = surface.vertex_count;
    let nearer = |place: &Between| place.ends[usize::from(place.along > 0.5)];
    surface.append(&places.iter().map(nearer).collect::<Vec<_>>())?;

    let format = surface.format;
    let blend = |bytes: &mut [u8], stride: usize, mix: Mix| {
        let (old, new) = bytes.split_at_mut(first * stride);
        for (place, record) in places.iter().zip(new.chunks_exact_mut(stride)) {
            let ends = place
                .ends
                .map(|end| &old[end as usize * stride..][..stride]);
            mix(ends, place.along, record);
        }
    };
    let compressed = format.has(Format::COMPRESSED) && !format.has(Format::FLAT_VERTICES);
    let mix_positions = if compressed { mix_steps } else { mix_floats };
    let shape_size = surface.vertices.len();
    let shapes = surface.blend_shapes.to_mut().chunks_exact_mut(shape_size);
    for shape in shapes.chain([surface.vertices.to_mut().as_mut_slice()]) {
        blend(shape, format.position_stride(), mix_positions);
    }
    if format.has(Format::BONES) && format.has(Format::WEIGHTS) {
        blend(surface.skin.to_mut(), format.skin_stride(), mix_skins);
    }
    Ok(())
}

/// Writes the record that is some way from one to another.
type Mix = fn([&[u8]; 2], f32, &mut [u8]);

fn mix_floats(ends: [&[u8]; 2], along: f32, record: &mut [u8]) {
    for (axis, bytes) in record.as_chunks_mut().0.iter_mut().enumerate() {
        let [from, to]: [f32; 2] = ends.map(|end| pod_read_unaligned(&end[4 * axis..][..4]));
        *bytes = (from + (to - from) * along).to_le_bytes();
    }
}

fn mix_steps(ends: [&[u8]; 2], along: f32, record: &mut [u8]) {
    for (axis, bytes) in record[..6].as_chunks_mut().0.iter_mut().enumerate() {
        let [from, to] = ends.map(|end| f32::from(short(end, axis)));
        *bytes = ((from + (to - from) * along).round() as u16).to_le_bytes();
    }
}

/// A skin is 4 or 8 bones and then their weights. The heaviest of both ends' bones are kept.
fn mix_skins(ends: [&[u8]; 2], along: f32, record: &mut [u8]) {
    let count = record.len() / 4;
    let mut bones = SmallVec::<[(u16, f32); 16]>::new();
    for (end, share) in ends.into_iter().zip([1.0 - along, along]) {
        for slot in 0..count {
            let (bone, weight) = (
                short(end, slot),
                share * f32::from(short(end, count + slot)),
            );
            match bones.iter_mut().find(|known| known.0 == bone) {
                Some(known) => known.1 += weight,
                None => bones.push((bone, weight)),
            }
        }
    }
    let sum = |bones: &[(u16, f32)]| bones.iter().map(|bone| bone.1).sum::<f32>();
    let whole = sum(&bones);
    bones.sort_by(|a, b| b.1.total_cmp(&a.1));
    bones.resize(count, (bones[0].0, 0.0));
    let scale = whole / sum(&bones).max(1.0);
    let shorts = record.as_chunks_mut().0;
    for (slot, (bone, weight)) in bones.into_iter().enumerate() {
        shorts[slot] = bone.to_le_bytes();
        shorts[count + slot] = ((weight * scale).round() as u16).to_le_bytes();
    }
}

fn short(record: &[u8], number: usize) -> u16 {
    pod_read_unaligned(&record[2 * number..][..2])
}
