//! Chooses the edges that show, over all the surfaces of a mesh at once.

use std::sync::OnceLock;

use glam::{Vec2, Vec3};

use super::adjacency::{Adjacency, around};
use super::error::Error;
use super::faces::{self, Seam};
use super::folds::Folds;
use super::format::Attribute;
use super::junctions::Junctions;
use super::surface::{Level, Surface, Triangle};
use super::weld::{NOWHERE, Precision, rounding, weld};
use super::{channels, work};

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
    /// For each of the adjacency's triangles. A side that shows in part is not hidden.
    pub hidden: Vec<Hidden>,
    /// For each piece at a junction.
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

/// A mesh's surfaces with their triangles and welded points.
pub struct Model<'a> {
    surfaces: &'a [Surface<'a>],
    pub levels: Vec<Vec<Level<'a>>>,
    /// Where each surface's vertices start in `positions` and `points`.
    first_vertex: Vec<usize>,
    positions: Vec<Vec3>,
    points: Vec<u32>,
    precision: Precision,
    /// Whether a point has several vertices, without which no seam can pass through it.
    shared: Vec<bool>,
    /// Those of each surface, read when first wanted.
    uvs: OnceLock<Vec<Option<Vec<Vec2>>>>,
}

/// The whole mesh at one level of detail. A surface with fewer LODs takes part with its last.
pub struct Detail<'a> {
    model: &'a Model<'a>,
    triangles: Vec<&'a [Triangle]>,
    /// Where each surface's triangles start in `adjacency`.
    first_triangle: Vec<usize>,
    pub adjacency: Adjacency<'a>,
}

impl<'a> Model<'a> {
    pub fn new(surfaces: &'a [Surface<'a>]) -> Result<Self, Error> {
        let (mut levels, mut first_vertex, mut positions) = (Vec::new(), Vec::new(), Vec::new());
        for (number, surface) in surfaces.iter().enumerate() {
            let own = surface.levels().map_err(|fault| fault.on(number))?;
            first_vertex.push(positions.len());
            if !own.is_empty() {
                work::extend(&mut positions, surface.vertex_count, |vertex| {
                    surface.position(&surface.vertices, vertex)
                });
            }
            levels.push(own);
        }
        let mut model = Self {
            surfaces,
            levels,
            first_vertex,
            positions,
            points: Vec::new(),
            precision: Precision::default(),
            shared: Vec::new(),
            uvs: OnceLock::new(),
        };
        model.precision = model.measure_precision();
        model.points = weld(&model.positions, model.precision.tolerance);
        model.shared = vec![false; model.points.len()];
        for (vertex, &point) in (0..).zip(&model.points) {
            if point != vertex && point != NOWHERE {
                model.shared[point as usize] = true;
            }
        }
        Ok(model)
    }

    /// The tolerance is enough for rounding, also far from the origin, and for surfaces that were
    /// compressed into different boxes.
    fn measure_precision(&self) -> Precision {
        const SAMPLES: usize = 256;
        const OF_TYPICAL_EDGE: f32 = 2e-4;
        const MOST_OF_TYPICAL_EDGE: f32 = 0.05;
        let (mut lengths, mut roundings) = (Vec::new(), Vec::new());
        for (levels, &first) in self.levels.iter().zip(&self.first_vertex) {
            let Some(full) = levels.first() else { continue };
            for triangle in full.iter().step_by(full.len() / SAMPLES + 1) {
                let [a, b, c] = triangle.map(|vertex| self.positions[first + vertex as usize]);
                lengths.push(a.distance(b).min(b.distance(c)).min(c.distance(a)));
                roundings.push(rounding(a));
            }
        }
        let median = |mut values: Vec<f32>| {
            values.retain(|value| value.is_normal());
            values.sort_by(f32::total_cmp);
            values.get(values.len() / 2).copied()
        };
        let typical = median(lengths).unwrap_or(1e-3);
        let compression = (self.surfaces.iter().map(Surface::position_error))
            .filter(|error| error.is_finite())
            .fold(0.0, f32::max);
        let tolerance = (median(roundings).unwrap_or(0.0))
            .clamp(typical * OF_TYPICAL_EDGE, typical * MOST_OF_TYPICAL_EDGE)
            .max(compression * 1.05);
        Precision {
            tolerance,
            compression,
        }
    }

    /// Stacked UVs break at every edge, which says nothing of the faces.
    fn read_uvs(&self) -> Vec<Option<Vec<Vec2>>> {
        (self.surfaces.iter().zip(&self.levels))
            .map(|(surface, levels)| {
                let mapped = !levels.is_empty()
                    && surface.format.holds(Attribute::Uv)
                    && !channels::is_stacked(surface, Attribute::Uv);
                let read = || channels::uvs(surface, Attribute::Uv);
                mapped.then(|| work::map(surface.vertex_count, read()))
            })
            .collect()
    }

    /// Each level of detail in turn, from the full mesh down.
    pub fn details(&self) -> impl Iterator<Item = Detail<'_>> {
        (0..self.levels.iter().map(Vec::len).max().unwrap_or(0)).map(|level| self.detail(level))
    }

    fn detail(&self, level: usize) -> Detail<'_> {
        let (mut triangles, mut first_triangle, mut count) = (Vec::new(), Vec::new(), 0);
        for levels in &self.levels {
            let own: &[Triangle] = levels
                .get(level)
                .or(levels.last())
                .map_or(&[], AsRef::as_ref);
            first_triangle.push(count);
            count += own.len();
            triangles.push(own);
        }
        let adjacency = Adjacency::new(&self.positions, self.welded(&triangles));
        Detail {
            model: self,
            triangles,
            first_triangle,
            adjacency,
        }
    }

    /// The triangles of all surfaces, as points.
    fn welded<'b>(&self, triangles: &[&'b [Triangle]]) -> Level<'b> {
        let is_own_point = |(vertex, &point)| point == vertex;
        if let [only] = triangles
            && (0..).zip(&self.points).all(is_own_point)
        {
            return Level::Borrowed(only);
        }
        let mut welded = Vec::new();
        for (own, &first) in triangles.iter().zip(&self.first_vertex) {
            let points = &self.points[first..];
            work::extend(&mut welded, own.len(), |triangle| {
                let [a, b, c] = own[triangle];
                [points[a as usize], points[b as usize], points[c as usize]]
            });
        }
        welded.into()
    }

    /// The edges that show on each surface.
    pub fn choose(&self, edges: Edges) -> Vec<SurfaceEdges> {
        let mut by_surface = vec![SurfaceEdges::default(); self.surfaces.len()];
        for (level, detail) in self.details().enumerate() {
            // A junction is never inside a quad.
            let junctions = match edges {
                Edges::Creases(_) => detail.junctions(),
                _ => Junctions::default(),
            };
            let choice = detail.choose(edges, &junctions);
            let all_stretches = choice.stretches(&junctions);
            for (surface, own) in by_surface.iter_mut().enumerate() {
                if level >= self.levels[surface].len() {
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

impl Detail<'_> {
    pub fn junctions(&self) -> Junctions {
        Junctions::new(&self.adjacency, self.model.precision)
    }

    pub fn choose(&self, edges: Edges, junctions: &Junctions) -> Choice {
        let mesh = &self.adjacency;
        let mut piece_shows = vec![true; junctions.pieces.len()];
        let hidden = match edges {
            Edges::All => self.hide(|_| false),
            Edges::Creases(degrees) => {
                let limit = (degrees + ANGLE_SLACK).min(180.0).to_radians().cos() - f32::EPSILON;
                let folds = Folds::new(mesh, self.model.precision);
                let mut hidden = self.hide(|side| folds.at(side) >= limit);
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
                let uvs = self.model.uvs.get_or_init(|| self.model.read_uvs());
                let inner = faces::inner_sides(
                    mesh,
                    self.model.precision,
                    #[inline(always)]
                    |side, twin| self.seam(uvs, side, twin),
                    #[inline(always)]
                    |triangle| {
                        let (surface, own) = self.find(triangle);
                        let uv = uvs[surface].as_ref()?;
                        let [a, b, c] = self.triangles[surface][own];
                        Some([uv[a as usize], uv[b as usize], uv[c as usize]])
                    },
                );
                self.hide(|side| mesh.twin(side).is_some_and(|twin| inner[twin]))
            }
        };
        Choice {
            hidden,
            piece_shows,
        }
    }

    fn hide(&self, hides: impl Fn(usize) -> bool + Sync) -> Vec<Hidden> {
        work::map(self.adjacency.triangles.len(), |triangle| {
            let bit = |k| u8::from(hides(3 * triangle + k)) << k;
            Hidden(bit(0) | bit(1) | bit(2))
        })
    }

    /// The surface that a triangle is on, and its number there.
    fn find(&self, triangle: usize) -> (usize, usize) {
        let surface = (self.first_triangle).partition_point(|&first| first <= triangle) - 1;
        (surface, triangle - self.first_triangle[surface])
    }

    /// The surface that a side is on, and that surface's vertices at its start and end.
    pub fn locate(&self, side: usize) -> (usize, [u32; 2]) {
        let (surface, own) = self.find(side / 3);
        let [from, to, _] = around(self.triangles[surface], 3 * own + side % 3);
        (surface, [from, to])
    }

    /// What changes between a side and its twin.
    #[inline]
    fn seam(&self, uvs: &[Option<Vec<Vec2>>], side: usize, twin: usize) -> Seam {
        let [from, to, _] = self.adjacency.points(side);
        if !self.model.shared[from as usize] && !self.model.shared[to as usize] {
            return Seam::None;
        }
        let ((number, near), (other, mut far)) = (self.locate(side), self.locate(twin));
        if number != other {
            return Seam::Mapping;
        }
        if from != self.adjacency.points(twin)[0] {
            far.reverse();
        }
        if near == far {
            return Seam::None;
        }
        let (near, far) = (near.map(|v| v as usize), far.map(|v| v as usize));
        if (uvs[number].as_ref()).is_some_and(|uv| near.map(|v| uv[v]) != far.map(|v| uv[v])) {
            return Seam::Mapping;
        }
        let surface = &self.model.surfaces[number];
        let [_, normals] = surface.shape_blocks(&surface.vertices);
        let normal = |vertex| normals.record(vertex).first_chunk::<4>();
        if near.map(normal) == far.map(normal) {
            Seam::None
        } else {
            Seam::Shading
        }
    }
}
