//! The surfaces of a mesh as one, joined wherever their vertices lie at one point.

use glam::Vec3;

use super::adjacency::{Adjacency, around};
use super::error::Error;
use super::junctions::Junctions;
use super::surface::{Level, Surface, Triangle};
use super::weld::{Precision, rounding, weld};
use super::work;

/// A mesh's surfaces with their triangles and welded points.
pub struct Welded<'a> {
    pub surfaces: &'a [Surface<'a>],
    pub levels: Vec<Vec<Level<'a>>>,
    /// Where each surface's vertices start in `positions` and `points`.
    pub first_vertex: Vec<usize>,
    pub positions: Vec<Vec3>,
    pub points: Vec<u32>,
    pub precision: Precision,
}

/// The whole mesh at one level of detail. A surface with fewer LODs takes part with its last.
pub struct Detail<'a> {
    precision: Precision,
    pub triangles: Vec<&'a [Triangle]>,
    /// Where each surface's triangles start in `adjacency`.
    pub first_triangle: Vec<usize>,
    pub adjacency: Adjacency<'a>,
}

impl<'a> Welded<'a> {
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
        };
        model.precision = model.measure_precision();
        model.points = weld(&model.positions, model.precision.tolerance);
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
            precision: self.precision,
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
}

impl Detail<'_> {
    pub fn junctions(&self) -> Junctions {
        Junctions::new(&self.adjacency, self.precision)
    }

    /// The surface that a triangle is on, and its number there.
    pub fn find(&self, triangle: usize) -> (usize, usize) {
        let surface = (self.first_triangle).partition_point(|&first| first <= triangle) - 1;
        (surface, triangle - self.first_triangle[surface])
    }

    /// The surface that a side is on, and that surface's vertices at its start and end.
    pub fn locate(&self, side: usize) -> (usize, [u32; 2]) {
        let (surface, own) = self.find(side / 3);
        let [from, to, _] = around(self.triangles[surface], 3 * own + side % 3);
        (surface, [from, to])
    }
}
