//! The vertices of all of a mesh's surfaces under one numbering, with more that strokes add.

use glam::{Vec2, Vec3};

use crate::mesh::welded::Welded;
use crate::mesh::{Attribute, Format, Surface};

/// A vertex's colour and UVs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint {
    pub uv: Vec2,
    pub uv2: Vec2,
    pub color: [u8; 4],
}

impl Paint {
    pub const NONE: Self = Self {
        uv: Vec2::ZERO,
        uv2: Vec2::ZERO,
        color: [u8::MAX; 4],
    };
}

/// A place that is no vertex of a triangle. It moves and is painted like one.
pub struct Added {
    pub position: Vec3,
    pub surface: usize,
    pub like: usize,
    /// On a line, how far along that it is. Otherwise the welded point whose normal it takes.
    pub role: Role,
}

#[derive(Clone, Copy)]
pub enum Role {
    OnLine { distance: f32 },
    OnFace { point: u32 },
}

pub struct Vertices<'a> {
    pub mesh: &'a Welded<'a>,
    added: Vec<Added>,
}

impl<'a> Vertices<'a> {
    pub fn new(mesh: &'a Welded<'a>) -> Self {
        Self {
            mesh,
            added: Vec::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.mesh.positions.len() + self.added.len()
    }

    pub fn add(&mut self, added: Added) -> u32 {
        self.added.push(added);
        self.count() as u32 - 1
    }

    /// A vertex at `position` that is otherwise like another.
    pub fn add_like(&mut self, other: u32, position: Vec3) -> u32 {
        if position == self.position(other) {
            return other;
        }
        let (surface, like) = self.source(other);
        self.add(Added {
            position,
            surface,
            like,
            role: self.role(other),
        })
    }

    fn added(&self, vertex: u32) -> Option<&Added> {
        let number = (vertex as usize).checked_sub(self.mesh.positions.len())?;
        Some(&self.added[number])
    }

    pub fn position(&self, vertex: u32) -> Vec3 {
        match self.added(vertex) {
            Some(added) => added.position,
            None => self.mesh.positions[vertex as usize],
        }
    }

    pub fn role(&self, vertex: u32) -> Role {
        match self.added(vertex) {
            Some(added) => added.role,
            None => Role::OnFace {
                point: self.mesh.points[vertex as usize],
            },
        }
    }

    /// The first vertex at the same place.
    pub fn welded(&self, vertex: u32) -> u32 {
        *self.mesh.points.get(vertex as usize).unwrap_or(&vertex)
    }

    /// The surface that has its data, and its number there.
    pub fn source(&self, vertex: u32) -> (usize, usize) {
        if let Some(added) = self.added(vertex) {
            return (added.surface, added.like);
        }
        let (firsts, vertex) = (&self.mesh.first_vertex, vertex as usize);
        let surface = firsts.partition_point(|&first| first <= vertex) - 1;
        (surface, vertex - firsts[surface])
    }

    fn data(&self, vertex: u32) -> (&'a Surface<'a>, usize) {
        let (surface, own) = self.source(vertex);
        (&self.mesh.surfaces[surface], own)
    }

    /// The normal that it is shaded with.
    pub fn normal(&self, vertex: u32) -> Option<Vec3> {
        let (surface, own) = self.data(vertex);
        surface.normal(own)
    }

    pub fn paint(&self, vertex: u32) -> Paint {
        let (surface, own) = self.data(vertex);
        let uv = |channel| match surface.format.holds(channel) {
            true => surface.uvs(channel)(own),
            false => Vec2::ZERO,
        };
        let color = surface.attribute(Attribute::Color)(own).first_chunk();
        Paint {
            uv: uv(Attribute::Uv),
            uv2: uv(Attribute::Uv2),
            color: color.copied().unwrap_or(Paint::NONE.color),
        }
    }

    /// The bones that move it, each with its weight.
    pub fn bones(&self, vertex: u32) -> impl Iterator<Item = (u16, f32)> + use<'a> {
        let (surface, own) = self.data(vertex);
        let is_skinned = surface.format.has(Format::BONES) && surface.format.has(Format::WEIGHTS);
        let record = is_skinned.then(|| surface.skin_block().record(own));
        let numbers = record.unwrap_or_default().as_chunks::<2>().0;
        let (bones, weights) = numbers.split_at(numbers.len() / 2);
        (bones.iter().zip(weights))
            .map(|(&bone, &weight)| [bone, weight].map(u16::from_le_bytes))
            .filter(|&[_, weight]| weight > 0)
            .map(|[bone, weight]| (bone, f32::from(weight) / 65535.0))
    }

    /// How far each blend shape moves it.
    pub fn shifts(&self, vertex: u32) -> impl Iterator<Item = Vec3> + use<'a> {
        let (surface, own) = self.data(vertex);
        let rest = match surface.relative_shapes || surface.blend_shapes.is_empty() {
            true => Vec3::ZERO,
            false => surface.position(&surface.vertices, own),
        };
        (surface.shapes()).map(move |shape| surface.position(shape, own) - rest)
    }

    /// Whether bones or blend shapes can move any of them.
    pub fn are_rigged(&self) -> bool {
        (self.mesh.surfaces.iter()).any(|it| !it.skin.is_empty() || !it.blend_shapes.is_empty())
    }
}
