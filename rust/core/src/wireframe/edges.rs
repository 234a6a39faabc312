//! Chooses the edges that show, over all the surfaces of a mesh at once.

use std::sync::OnceLock;

use glam::Vec2;

use super::channels;
use super::faces::{self, Seam};
use crate::mesh::adjacency::Adjacency;
use crate::mesh::error::Error;
use crate::mesh::folds::Folds;
use crate::mesh::format::Attribute;
use crate::mesh::junctions::Junctions;
use crate::mesh::surface::Surface;
use crate::mesh::weld::NOWHERE;
use crate::mesh::welded::{Detail, Welded};
use crate::mesh::work;

/// A fold counts as a crease only this many degrees past the limit, so that rounding cannot split
/// folds that were modelled at exactly the limit.
const ANGLE_SLACK: f32 = 0.1;

/// Which edges show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edges {
    All,
    /// All but those that triangulating quads and flat polygons seems to have added.
    Quads,
    /// Folds of more than this many degrees, borders, and edges where more than two faces meet.
    Creases(f32),
}

/// The hidden edges of a triangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hidden(u8);

impl Hidden {
    pub const NONE: Self = Self(0);

    /// Whether the edge opposite a corner is hidden.
    pub fn opposite(self, corner: usize) -> bool {
        self.0 >> corner & 1 != 0
    }

    /// The same, with the edge opposite a corner hidden or not.
    pub fn with(self, corner: usize, hidden: bool) -> Self {
        Self(self.0 & !(1 << corner) | u8::from(hidden) << corner)
    }
}

/// The edges that show at one level of detail.
pub struct Choice {
    /// The hidden sides of each of the adjacency's triangles. A side that shows in part is not hidden.
    pub hidden: Vec<Hidden>,
    /// Whether each piece of a side at a junction shows.
    pub piece_shows: Vec<bool>,
}

/// The edges that show on one surface, by level.
#[derive(Clone, Default)]
pub struct SurfaceEdges {
    pub hidden: Vec<Vec<Hidden>>,
    /// The stretches of each side that shows only in part, in order.
    pub stretches: Vec<Vec<Stretch>>,
}

/// A part of a side, which lasts until the next begins.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub side: usize,
    /// From 0 at the side's start to 1 at its end.
    pub start: f32,
    pub shows: bool,
}

/// A welded mesh, with what tells where its faces end.
pub struct Model<'a> {
    pub welded: Welded<'a>,
    /// Whether a point has several vertices, without which no seam can pass through it.
    shared: Vec<bool>,
    /// The UVs of each surface, read when first wanted.
    uvs: OnceLock<Vec<Option<Vec<Vec2>>>>,
}

impl<'a> Model<'a> {
    pub fn new(surfaces: &'a [Surface<'a>]) -> Result<Self, Error> {
        let welded = Welded::new(surfaces)?;
        let mut shared = vec![false; welded.points.len()];
        for (vertex, &point) in (0..).zip(&welded.points) {
            if point != vertex && point != NOWHERE {
                shared[point as usize] = true;
            }
        }
        Ok(Self {
            welded,
            shared,
            uvs: OnceLock::new(),
        })
    }

    /// Stacked UVs break at every edge, which says nothing of the faces.
    fn read_uvs(&self) -> Vec<Option<Vec<Vec2>>> {
        (self.welded.surfaces.iter().zip(&self.welded.levels))
            .map(|(surface, levels)| {
                let mapped = !levels.is_empty()
                    && surface.format.holds(Attribute::Uv)
                    && !channels::is_stacked(surface, Attribute::Uv);
                let read = || surface.uvs(Attribute::Uv);
                mapped.then(|| work::map(surface.vertex_count, read()))
            })
            .collect()
    }

    /// The edges that show on each surface.
    pub fn choose(&self, edges: Edges) -> Vec<SurfaceEdges> {
        let mut by_surface = vec![SurfaceEdges::default(); self.welded.surfaces.len()];
        for (level, detail) in self.welded.details().enumerate() {
            // A junction is never inside a quad.
            let junctions = match edges {
                Edges::Creases(_) => detail.junctions(),
                _ => Junctions::default(),
            };
            let choice = self.choose_in(&detail, edges, &junctions);
            let all_stretches = choice.stretches(&junctions);
            for (surface, own) in by_surface.iter_mut().enumerate() {
                if level >= self.welded.levels[surface].len() {
                    continue;
                }
                let first = detail.first_triangle[surface];
                let end = first + detail.triangles[surface].len();
                own.hidden.push(choice.hidden[first..end].to_vec());
                let stretches = (all_stretches.iter())
                    .filter(|stretch| (first..end).contains(&(stretch.side / 3)))
                    .map(|&stretch| Stretch {
                        side: stretch.side - 3 * first,
                        ..stretch
                    });
                own.stretches.push(stretches.collect());
            }
        }
        by_surface
    }
}

impl Choice {
    /// The stretches of each side that shows only in part.
    fn stretches(&self, junctions: &Junctions) -> Vec<Stretch> {
        let mut all: Vec<_> = (junctions.pieces.iter().zip(&self.piece_shows))
            .map(|(piece, &shows)| Stretch {
                side: piece.side,
                start: piece.span[0],
                shows,
            })
            .collect();
        all.dedup_by_key(|stretch| (stretch.side, stretch.shows));
        let sides = all.chunk_by(|a, b| a.side == b.side);
        sides
            .filter(|own| own.len() > 1)
            .flatten()
            .copied()
            .collect()
    }
}

impl Model<'_> {
    /// The edges that show at one level of detail.
    pub fn choose_in(&self, detail: &Detail, edges: Edges, junctions: &Junctions) -> Choice {
        let mesh = &detail.adjacency;
        let mut piece_shows = vec![true; junctions.pieces.len()];
        let hidden = match edges {
            Edges::All => hide(mesh, |_| false),
            Edges::Creases(degrees) => {
                let limit = (degrees + ANGLE_SLACK).min(180.0).to_radians().cos() - f32::EPSILON;
                let folds = Folds::new(mesh, self.welded.precision);
                let mut hidden = hide(mesh, |side| folds.at(side) >= limit);
                for piece in &junctions.pieces {
                    let own = &mut hidden[piece.side / 3];
                    *own = own.with(piece.side % 3, true);
                }
                for (piece, shows) in junctions.pieces.iter().zip(&mut piece_shows) {
                    *shows =
                        (piece.across).is_none_or(|other| folds.across(piece.side, other) < limit);
                    if *shows {
                        let own = &mut hidden[piece.side / 3];
                        *own = own.with(piece.side % 3, false);
                    }
                }
                hidden
            }
            Edges::Quads => {
                let uvs = self.uvs.get_or_init(|| self.read_uvs());
                let inner = faces::inner_sides(
                    mesh,
                    self.welded.precision,
                    #[inline(always)]
                    |side, twin| self.seam(detail, uvs, side, twin),
                    #[inline(always)]
                    |triangle| {
                        let (surface, own) = detail.find(triangle);
                        let uv = uvs[surface].as_ref()?;
                        let [a, b, c] = detail.triangles[surface][own];
                        Some([uv[a as usize], uv[b as usize], uv[c as usize]])
                    },
                );
                hide(mesh, |side| mesh.twin(side).is_some_and(|twin| inner[twin]))
            }
        };
        Choice {
            hidden,
            piece_shows,
        }
    }

    /// What changes between a side and its twin.
    #[inline]
    fn seam(&self, detail: &Detail, uvs: &[Option<Vec<Vec2>>], side: usize, twin: usize) -> Seam {
        let [from, to, _] = detail.adjacency.points(side);
        if !self.shared[from as usize] && !self.shared[to as usize] {
            return Seam::None;
        }
        let ((number, near), (other, mut far)) = (detail.locate(side), detail.locate(twin));
        if number != other {
            return Seam::Mapping;
        }
        if from != detail.adjacency.points(twin)[0] {
            far.reverse();
        }
        if near == far {
            return Seam::None;
        }
        let (near, far) = (near.map(|v| v as usize), far.map(|v| v as usize));
        if (uvs[number].as_ref()).is_some_and(|uv| near.map(|v| uv[v]) != far.map(|v| uv[v])) {
            return Seam::Mapping;
        }
        let surface = &self.welded.surfaces[number];
        let [_, normals] = surface.shape_blocks(&surface.vertices);
        let normal = |vertex| normals.record(vertex).first_chunk::<4>();
        if near.map(normal) == far.map(normal) {
            Seam::None
        } else {
            Seam::Shading
        }
    }
}

fn hide(mesh: &Adjacency, hides: impl Fn(usize) -> bool + Sync) -> Vec<Hidden> {
    work::map(mesh.triangles.len(), |triangle| {
        let bit = |k| u8::from(hides(3 * triangle + k)) << k;
        Hidden(bit(0) | bit(1) | bit(2))
    })
}
