//! The triangles of several bodies in one space, and the arithmetic that seams and crossings share.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use glam::{Affine3A, Vec3};
use smallvec::SmallVec;

use crate::ink::edges::Kind;
use crate::ink::solid::{Face, Solid};
use crate::mesh::Bounds;
use crate::mesh::box_tree::{BoxTree, Entry};

/// The cosine of the widest angle between two faces that count as one plane.
pub const PARALLEL: f32 = 0.999;
/// How many triangles a search may look at, for each one that it is about, and how many more.
const VISITS_A_FACE: usize = 64;
const SPARE_VISITS: usize = 1 << 21;

/// What the user has asked of the places where bodies meet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    pub contact_lines: bool,
    /// The cosine of the least fold that is a crease.
    pub crease_cosine: f32,
    pub creases_follow_normals: bool,
}

impl Rules {
    pub fn of(recipe: &crate::ink::Recipe) -> Self {
        Self {
            contact_lines: recipe.contact_lines,
            crease_cosine: recipe.crease_cosine(),
            creases_follow_normals: recipe.creases_follow_normals,
        }
    }
}

/// A stroke that is none of a mesh's own edges, or only a part of one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    /// Its start and end, and a point in each face.
    pub corners: [Vec3; 4],
    pub kind: Kind,
    pub is_two_sided: bool,
    /// The vertices of its own body that its ends take their paint and bones from.
    pub like: [u32; 2],
    pub partner: Option<Partner>,
}

/// The other body that a stroke lies on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Partner {
    pub body: u32,
    /// One of its vertices near the stroke's start.
    pub vertex: u32,
}

/// Bounds the work of a search, which a pile of overlapping triangles would make quadratic.
pub struct Budget {
    spent: AtomicUsize,
    limit: usize,
}

impl Budget {
    pub fn for_faces(faces: usize) -> Self {
        Self {
            spent: AtomicUsize::new(0),
            limit: faces
                .saturating_mul(VISITS_A_FACE)
                .saturating_add(SPARE_VISITS),
        }
    }

    /// Whether searches have been cut short.
    pub fn is_spent(&self) -> bool {
        self.spent.load(Relaxed) > self.limit
    }
}

/// A face in the scene's space.
#[derive(Clone, Copy)]
pub struct Facet {
    pub corners: [Vec3; 3],
    pub normal: Vec3,
    pub face: Face,
    /// Its part, or its mesh's place among the scene's.
    pub body: u32,
}

/// A stretch of a segment, from 0 at its start to 1 at its end.
pub type Span = [f32; 2];

/// What is left of `span` where a value that runs from `ends[0]` to `ends[1]` is not negative.
pub fn clip([from, to]: Span, ends: [f32; 2]) -> Option<Span> {
    let zero = ends[0] / (ends[0] - ends[1]);
    let span = match ends.map(|value| value >= 0.0) {
        [true, true] => [from, to],
        [true, false] => [from, to.min(zero)],
        [false, true] => [from.max(zero), to],
        [false, false] => return None,
    };
    (span[0] < span[1]).then_some(span)
}

/// The stretches that `covered` leaves of a segment. `None` if it covers no more than `least`, and
/// no stretch is shorter than that.
pub fn uncovered(covered: &mut [Span], least: f32) -> Option<SmallVec<[Span; 2]>> {
    covered.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
    let (mut left, mut reached, mut total) = (SmallVec::new(), 0f32, 0.0);
    for &[from, to] in covered.iter().chain(&[[1.0, 1.0]]) {
        if from - reached > least {
            left.push([reached, from]);
        }
        total += (to - from.max(reached)).max(0.0);
        reached = reached.max(to);
    }
    (total > least).then_some(left)
}

impl Facet {
    pub fn height(&self, point: Vec3) -> f32 {
        self.normal.dot(point - self.corners[0])
    }

    /// The stretch of a segment that is over or under the triangle, or within `margin` of that.
    pub fn span_inside(&self, ends: [Vec3; 2], margin: f32) -> Option<Span> {
        (0..3).try_fold([0.0, 1.0], |span, k| {
            let (from, to) = (self.corners[k], self.corners[(k + 1) % 3]);
            let inward = (to - from).cross(self.normal).normalize_or_zero();
            clip(span, ends.map(|end| inward.dot(end - from) + margin))
        })
    }

    /// The stretch of a segment that is on the triangle, give or take `touch`, or up to `over` above it.
    pub fn span_on(&self, ends: [Vec3; 2], touch: f32, over: f32) -> Option<Span> {
        let heights = ends.map(|end| self.height(end));
        let span = clip([0.0, 1.0], heights.map(|height| height + touch))?;
        let [from, to] = clip(span, heights.map(|height| over - height))?;
        let inside = self.span_inside(ends, touch)?;
        Some([from.max(inside[0]), to.min(inside[1])]).filter(|[from, to]| from < to)
    }

    pub fn nearest_vertex(&self, point: Vec3) -> u32 {
        let distances = self.corners.map(|corner| corner.distance_squared(point));
        self.face.corners[Vec3::from_array(distances).min_position()]
    }

    pub fn as_partner(&self, start: Vec3) -> Partner {
        Partner {
            body: self.body,
            vertex: self.nearest_vertex(start),
        }
    }

    /// Its open sides, each as its start, its end and the corner opposite it.
    pub fn open_sides(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let open = (0..3).filter(|k| self.face.open_sides >> k & 1 != 0);
        open.map(|k| [1, 2, 0].map(|step| self.corners[(k + step) % 3]))
    }
}

/// A solid, and its place in a scene.
pub struct Placed<'a> {
    pub solid: &'a Solid,
    pub place: Affine3A,
    inverse: Affine3A,
    pub is_mirrored: bool,
}

impl<'a> Placed<'a> {
    pub fn new(solid: &'a Solid, place: Affine3A) -> Self {
        Self {
            solid,
            place,
            inverse: place.inverse(),
            is_mirrored: place.matrix3.determinant() < 0.0,
        }
    }

    /// Whether the box of any of its faces reaches into a box of the scene.
    pub fn reaches(&self, bounds: Bounds) -> bool {
        let bounds = bounds.placed(&self.inverse);
        let tree = self.solid.tree();
        (tree.search(None, &|it| it.overlaps(bounds), &mut |_| {
            ControlFlow::Break(())
        }))
        .is_break()
    }
}

pub struct Scene<'a> {
    pub meshes: Vec<Placed<'a>>,
    /// The bounds of the meshes. `None` if the bodies are the parts of one.
    tree: Option<BoxTree>,
    budget: &'a Budget,
}

impl<'a> Scene<'a> {
    /// Each part of the solid is a body.
    pub fn of_parts(solid: &'a Solid, budget: &'a Budget) -> Self {
        solid.tree();
        Self {
            meshes: vec![Placed::new(solid, Affine3A::IDENTITY)],
            tree: None,
            budget,
        }
    }

    /// Each mesh is a body. It comes with its bounds in the scene.
    pub fn of_meshes(meshes: Vec<(Placed<'a>, Bounds)>, budget: &'a Budget) -> Self {
        let entry = |(number, &(_, bounds)): (u32, &(_, Bounds))| Entry {
            bounds,
            number,
            label: number,
        };
        Self {
            tree: Some(BoxTree::new((0..).zip(&meshes).map(entry).collect())),
            meshes: meshes.into_iter().map(|(placed, _)| placed).collect(),
            budget,
        }
    }

    pub fn facet(&self, mesh: u32, number: u32) -> Facet {
        let placed = &self.meshes[mesh as usize];
        let mut face = placed.solid.faces[number as usize];
        if placed.is_mirrored {
            face.corners.swap(1, 2);
            let open = face.open_sides;
            face.open_sides = open & 1 | (open & 2) << 1 | (open & 4) >> 1;
        }
        let corners = (placed.solid.corners(&face)).map(|it| placed.place.transform_point3(it));
        let [a, b, c] = corners;
        Facet {
            corners,
            normal: (c - a).cross(b - a).normalize_or_zero(),
            face,
            body: if self.tree.is_some() { mesh } else { face.part },
        }
    }

    /// Visits the faces whose boxes reach into `bounds`, but for those of the body `skipped`.
    pub fn near(&self, bounds: Bounds, skipped: Option<u32>, visit: &mut impl FnMut(&Facet)) {
        if self.budget.is_spent() {
            return;
        }
        let mut visits = 0;
        let mut search = |mesh: u32, skipped| {
            let placed = &self.meshes[mesh as usize];
            let bounds = bounds.placed(&placed.inverse);
            (placed.solid.tree()).search(skipped, &|it| it.overlaps(bounds), &mut |number| {
                visits += 1;
                visit(&self.facet(mesh, number));
                ControlFlow::Continue(())
            })
        };
        _ = match &self.tree {
            Some(tree) => tree.search(skipped, &|it| it.overlaps(bounds), &mut |mesh| {
                search(mesh, None)
            }),
            None => search(0, skipped),
        };
        if visits > 0 {
            self.budget.spent.fetch_add(visits, Relaxed);
        }
    }
}

/// How a body's edges and faces are held against the others.
pub struct Fitting<'a> {
    pub scene: &'a Scene<'a>,
    pub rules: Rules,
    /// The distance within which two faces touch.
    pub touch: f32,
    /// How far over a surface a border may lie and still be that of a decal.
    pub decal_gap: f32,
    /// Whether the first of two bodies draws the lines that they share.
    pub draws_for: &'a (dyn Fn(u32, u32) -> bool + Sync),
}

impl Fitting<'_> {
    /// The distance within which two faces touch, for a body of this diagonal whose corners may be
    /// off by `error`. A body that rests on another is often a millimetre over it.
    pub fn touch(diagonal: f32, error: f32, metre: f32) -> f32 {
        (0.0015 * metre).min(0.002 * diagonal).max(2.0 * error)
    }
}
