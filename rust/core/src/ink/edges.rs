//! The edges of a mesh at one level of detail, and the kind of each.

use bitflags::bitflags;
use glam::Vec3;

use super::recipe::{Recipe, Sides, Treatment};
use super::vertices::Vertices;
use crate::mesh::adjacency::around;
use crate::mesh::sidedness::{Sidedness, sidedness};
use crate::mesh::welded::Detail;
use crate::mesh::work;

/// The cosine of a fold so sharp that its two faces lie back to back.
pub const BACK_TO_BACK: f32 = -0.999;
/// The sine of a fold that is too slight ever to be seen as a contour.
const FLAT: f32 = 1e-3;
/// Of the faces on one edge, only this many are tried as a partner for another.
const MOST_FACES: usize = 16;

/// When an edge shows. The values are those of the constants in `tables.gdshaderinc`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// While it is a contour: one of its faces looks at the camera and the other away.
    Smooth = 0,
    /// Also while both do.
    Crease = 1,
    /// It has one face, and shows with that.
    Border = 2,
    /// Two surfaces cross there. It shows while both look at the camera.
    Contact = 3,
    /// It has no faces, and always shows.
    Line = 4,
}

bitflags! {
    /// The values are those of the constants in `tables.gdshaderinc`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Flags: u8 {
        /// The backs of its faces can be seen.
        const TWO_SIDED = 8;
        /// The second face has other vertices at the ends.
        const SPLIT = 16;
        /// The second face is on another surface, which draws the contour when that face is seen.
        const FIRST_FACE_ONLY = 32;
        /// It is that other surface's edge.
        const CONTOUR_ONLY = 64;
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    /// Its start and end in the first face's winding, and then a point in each face. A border has
    /// its one face twice. A line has the points before and after it, or its own ends.
    pub corners: [u32; 4],
    pub kind: Kind,
    pub flags: Flags,
}

/// The normals of the faces at an edge with these corners. Godot's triangles run clockwise.
pub fn face_normals([start, end, first, second]: [Vec3; 4]) -> [Vec3; 2] {
    let way = end - start;
    [(first - start).cross(way), way.cross(second - start)].map(Vec3::normalize_or_zero)
}

impl Edge {
    /// Whether some camera would see it, with its corners at these places.
    pub fn can_show(&self, corners: [Vec3; 4]) -> bool {
        let [first, second] = face_normals(corners);
        let convexity = second
            .cross(first)
            .dot((corners[1] - corners[0]).normalize());
        // A concave contour is behind its own back face, unless that face is drawn.
        let convexity = match self.flags.contains(Flags::TWO_SIDED) {
            true => convexity.abs(),
            false => convexity,
        };
        self.kind != Kind::Smooth || convexity > FLAT
    }
}

/// An edge, or the part of one that lies between two T-junctions.
pub struct Found {
    pub edge: Edge,
    /// From 0 at the edge's start to 1 at its end.
    pub span: [f32; 2],
    /// A vertex of each of the triangles that it joins.
    pub joins: [u32; 2],
}

/// Finds each edge once. Where more than two faces meet, they pair up, the flattest pair first.
pub fn find(detail: &Detail, vertices: &Vertices, recipe: &Recipe) -> Vec<Found> {
    let (mesh, junctions) = (&detail.adjacency, detail.junctions());
    let finder = Finder {
        detail,
        vertices,
        recipe,
        crease_cosine: recipe.crease_cosine(),
        sidedness: sidedness(mesh, &junctions),
    };
    let is_first = |&side: &usize| mesh.mutual_twin(side).is_some_and(|twin| side < twin);
    let firsts: Vec<_> = (0..mesh.side_count()).filter(is_first).collect();
    let mut found = work::map(firsts.len(), |number| {
        finder.whole(firsts[number], mesh.twin(firsts[number]))
    });
    for piece in junctions.pieces.iter().filter(|piece| piece.leads) {
        found.push(Found {
            span: piece.span,
            ..finder.whole(piece.side, piece.across)
        });
    }
    let is_loose = |&side: &usize| {
        mesh.twin(side).is_none() && !mesh.is_collapsed(side) && junctions.of(side).is_empty()
    };
    let ends = |side| {
        let [from, to, _] = mesh.points(side);
        (from.min(to), from.max(to))
    };
    let loose = (0..mesh.side_count()).filter(is_loose);
    let mut loose: Vec<_> = loose.map(|side| (ends(side), side)).collect();
    loose.sort_unstable();
    for group in loose.chunk_by(|a, b| a.0 == b.0) {
        let sides = group.iter().take(MOST_FACES).map(|&(_, side)| side);
        finder.pair_up(sides.collect(), &mut found);
    }
    found
}

struct Finder<'a> {
    detail: &'a Detail<'a>,
    vertices: &'a Vertices<'a>,
    recipe: &'a Recipe,
    crease_cosine: f32,
    sidedness: Vec<Sidedness>,
}

impl Finder<'_> {
    /// A side's surface, and the vertices at its start, end and apex.
    fn locate(&self, side: usize) -> (usize, [u32; 3]) {
        let (surface, own) = self.detail.find(side / 3);
        let first = self.vertices.mesh.first_vertex[surface] as u32;
        let corners = around(self.detail.triangles[surface], 3 * own + side % 3);
        (surface, corners.map(|vertex| first + vertex))
    }

    fn is_two_sided(&self, side: usize, surface: usize) -> bool {
        let Treatment::Faces { sides, is_cut, .. } = self.recipe.surfaces[surface] else {
            return false;
        };
        match self.sidedness[side / 3] {
            Sidedness::Doubled => true,
            Sidedness::Shell => sides == Sides::Both,
            Sidedness::Closed => sides == Sides::Both && is_cut,
        }
    }

    /// The cosine of the fold between two sides.
    fn fold(&self, side: usize, other: usize) -> f32 {
        let [start, end, apex] = self.detail.adjacency.corners(side);
        let [first, second] =
            face_normals([start, end, apex, self.detail.adjacency.corners(other)[2]]);
        first.dot(second)
    }

    fn whole(&self, side: usize, other: Option<usize>) -> Found {
        let edge = self.edge(side, other);
        let far = match other {
            Some(other) if edge.kind == Kind::Border => self.locate(other).1[2],
            _ => edge.corners[3],
        };
        Found {
            edge,
            span: [0.0, 1.0],
            joins: [edge.corners[2], far],
        }
    }

    fn edge(&self, side: usize, other: Option<usize>) -> Edge {
        let (surface, [start, end, apex]) = self.locate(side);
        let mut edge = Edge {
            corners: [start, end, apex, apex],
            kind: Kind::Border,
            flags: Flags::empty(),
        };
        (edge.flags).set(Flags::TWO_SIDED, self.is_two_sided(side, surface));
        let Some(other) = other else { return edge };
        let fold = self.fold(side, other);
        if fold < BACK_TO_BACK {
            edge.flags |= Flags::TWO_SIDED;
            return edge;
        }
        let (far_surface, [mut far_end, mut far_start, far_apex]) = self.locate(other);
        if self.detail.adjacency.run_together(side, other) {
            std::mem::swap(&mut far_start, &mut far_end);
            edge.flags |= Flags::TWO_SIDED;
        }
        let ends = [[start, far_start], [end, far_end]];
        let is_split_by_normals = |pair: &[u32; 2]| match pair.map(|it| self.vertices.normal(it)) {
            [Some(near), Some(far)] => near.dot(far) < self.crease_cosine,
            _ => true,
        };
        let is_crease = fold < self.crease_cosine
            && (!self.recipe.creases_follow_normals || ends.iter().any(is_split_by_normals));
        edge.corners[3] = far_apex;
        edge.kind = if is_crease {
            Kind::Crease
        } else {
            Kind::Smooth
        };
        (edge.flags).set(Flags::SPLIT, ends.iter().any(|[near, far]| near != far));
        (edge.flags).set(Flags::FIRST_FACE_ONLY, surface != far_surface);
        edge
    }

    /// `sides` all lie on one edge.
    fn pair_up(&self, mut sides: Vec<usize>, found: &mut Vec<Found>) {
        let mesh = &self.detail.adjacency;
        let mut has_edge = false;
        loop {
            let pairs = (0..sides.len()).flat_map(|high| (0..high).map(move |low| (low, high)));
            let flattest = pairs
                .filter(|&(low, high)| !mesh.run_together(sides[low], sides[high]))
                .map(|(low, high)| (self.fold(sides[low], sides[high]), low, high))
                .max_by(|a, b| a.0.total_cmp(&b.0));
            let Some((cosine, low, high)) = flattest else {
                break;
            };
            let (other, side) = (sides.remove(high), sides.remove(low));
            // Alone, a pair that lies back to back is a sheet with two fronts. Among others it is an
            // inner wall.
            if cosine > BACK_TO_BACK || !has_edge {
                found.push(self.whole(side, Some(other)));
            }
            has_edge = true;
        }
        sides.dedup_by_key(|side| mesh.points(*side));
        found.extend(sides.iter().map(|&side| self.whole(side, None)));
    }
}
