//! Poses the points of strokes by blend shapes and bones, as the engine poses their mesh.
//!
//! A vertex shader would pose each point about fifty times: for the four corners of every edge that
//! it is an end or a wing of. Here it is posed once, and only when the pose has changed.

use glam::{Affine3A, Vec3, Vec3A};

use super::tables::{Table, Texel, packed_normal, point_texels};
use super::vertices::Vertices;
use crate::mesh::Bounds;

pub struct Rig {
    /// Each point's position and tag at rest, and where its bones end in `bones`.
    points: Vec<(Vec3, u32, u32)>,
    /// Zero on a line.
    normals: Vec<Vec3>,
    bones: Vec<(u16, f32)>,
    /// For each blend shape, the points that it moves and how far.
    shapes: Vec<Vec<(u32, Vec3)>>,
}

impl Rig {
    /// `sources` has the vertex that each of `points` is.
    pub(super) fn new(
        vertices: &Vertices,
        sources: &[u32],
        points: &[(Vec3, u32)],
        normals: Vec<Vec3>,
    ) -> Self {
        let mut rig = Self {
            points: Vec::new(),
            normals,
            bones: Vec::new(),
            shapes: Vec::new(),
        };
        for ((number, &vertex), &(position, tag)) in (0..).zip(sources).zip(points) {
            rig.bones.extend(vertices.bones(vertex));
            rig.points.push((position, tag, rig.bones.len() as u32));
            for (shape, shift) in vertices.shifts(vertex).enumerate() {
                rig.shapes
                    .resize_with(rig.shapes.len().max(shape + 1), Vec::new);
                if shift != Vec3::ZERO {
                    rig.shapes[shape].push((number, shift));
                }
            }
        }
        rig
    }

    /// The table of points in a pose, and their bounds. With no `bones` the skin is left at rest.
    /// Normals turn with the bones only if `turns_normals`.
    pub fn pose(
        &self,
        weights: &[f32],
        bones: &[Affine3A],
        turns_normals: bool,
    ) -> (Table, Bounds) {
        let mut positions: Vec<_> = self.points.iter().map(|it| Vec3A::from(it.0)).collect();
        let shapes = self.shapes.iter().zip(weights);
        for (shifts, &weight) in shapes.filter(|(_, weight)| **weight != 0.0) {
            for &(point, shift) in shifts {
                positions[point as usize] += Vec3A::from(shift) * weight;
            }
        }
        let mut texels = Vec::<Texel>::with_capacity(2 * positions.len() + 4096);
        let (mut first, mut min, mut max) = (0, Vec3A::MAX, Vec3A::MIN);
        for ((&(_, mut tag, end), mut position), &normal) in
            self.points.iter().zip(positions).zip(&self.normals)
        {
            let own = &self.bones[std::mem::replace(&mut first, end as usize)..end as usize];
            if !own.is_empty() && !bones.is_empty() {
                let mut blend = Affine3A::ZERO;
                for &(bone, weight) in own {
                    let bone = bones.get(usize::from(bone)).unwrap_or(&Affine3A::IDENTITY);
                    blend.matrix3 += bone.matrix3 * weight;
                    blend.translation += bone.translation * weight;
                }
                position = blend.transform_point3a(position);
                if turns_normals && normal != Vec3::ZERO {
                    tag = packed_normal(blend.transform_vector3(normal));
                }
            }
            (min, max) = (min.min(position), max.max(position));
            texels.extend(point_texels(position.into(), tag));
        }
        let [min, max] = [min, max].map(Vec3::from);
        (Table::new(texels), Bounds { min, max })
    }
}
