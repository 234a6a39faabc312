//! Turns a mesh into its strokes.

use std::borrow::Cow;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use glam::{Vec3, Vec4};
use rustc_hash::FxHashSet;

use super::contact::{Budget, Fitting, Rules, Scene, Stroke, crossings, trim};
use super::edges::{self, Edge, Flags, Found, Kind};
use super::parts::{keep_lasting, parts, sole_bone};
use super::recipe::{Recipe, Sides, Treatment};
use super::rig::Rig;
use super::solid::{Face, Sharp, Solid};
use super::tables::{Levels, Strokes, Table, pack, packed_normal};
use super::vertices::{Role, Vertices};
use super::{decals, lines};
use crate::mesh::surface::check_mesh;
use crate::mesh::welded::{Detail, Welded};
use crate::mesh::{Bounds, Error, Fault, Format, MAX_STROKES, Primitive, Surface, Triangle, work};

/// The cosine of the least angle between a face and a corner's normal that shows it is shaded smooth.
const SHADED_FLAT: f32 = 0.999;

pub struct Prepared {
    /// `None` if it has none.
    pub strokes: Option<Strokes>,
    /// `None` unless it has bones or blend shapes.
    pub rig: Option<Rig>,
    pub solid: Arc<Solid>,
    /// So many of its parts overlap that they have no contact lines.
    pub is_too_dense: bool,
}

/// `recipe` has a treatment for each surface. Triangles that are not finite or have no area are left
/// out, and so are decals.
pub fn prepare(surfaces: &[Surface], recipe: &Recipe) -> Result<Prepared, Error> {
    work::sized(check_mesh(surfaces)?, || {
        let mut mesh = Welded::new(surfaces)?;
        keep_drawn_triangles(&mut mesh, recipe);
        let mut draft = Draft {
            recipe,
            vertices: Vertices::new(&mesh),
            levels: Levels::new(),
            solid: Solid::default(),
            normals: vec![Vec3::ZERO; mesh.positions.len()],
            smooth: vec![false; mesh.positions.len()],
            is_too_dense: false,
        };
        draft.add_faces()?;
        for (number, treatment) in recipe.surfaces.iter().enumerate() {
            if treatment.is_lines() {
                let is_strip = *treatment == Treatment::LineStrip;
                let edges = lines::find(&mut draft.vertices, number, is_strip);
                let edges = edges.map_err(|fault| fault.on(number))?;
                draft.levels.insert(number, vec![edges]);
            }
        }
        draft.finish()
    })
}

/// The strokes of a line through `points`.
pub fn prepare_path(points: &[Vec3]) -> Option<Strokes> {
    let floats: Vec<_> = points.iter().map(Vec3::to_array).collect();
    let surface = Surface {
        format: Format(Format::VERSION_2 | Format::VERTEX),
        primitive: Primitive::Other,
        vertex_count: points.len(),
        vertices: bytemuck::cast_slice(&floats).into(),
        attributes: Cow::default(),
        skin: Cow::default(),
        blend_shapes: Cow::default(),
        relative_shapes: false,
        indices: Vec::new(),
        bounds: Default::default(),
        uv_scale: Vec4::ZERO,
        uvs_in_use: [false; 2],
    };
    let recipe = Recipe {
        surfaces: [Treatment::LineStrip][..].into(),
        crease_angle: 0.0,
        creases_follow_normals: false,
        contact_lines: false,
        is_painted: false,
        metre: 1.0,
    };
    prepare(&[surface], &recipe).ok()?.strokes
}

/// A sliver has no side that it faces. Leaving it out makes a T-junction, which is then joined.
fn keep_drawn_triangles(mesh: &mut Welded, recipe: &Recipe) {
    let least_height = mesh.precision.tolerance;
    let surfaces = mesh.levels.iter_mut().zip(&mesh.first_vertex);
    for ((levels, &first), treatment) in surfaces.zip(&recipe.surfaces) {
        let Treatment::Faces { sides, .. } = *treatment else {
            levels.clear();
            continue;
        };
        let has_area = |triangle: &Triangle| {
            let [a, b, c] = triangle.map(|vertex| mesh.positions[first + vertex as usize]);
            let longest = (a.distance(b)).max(b.distance(c)).max(c.distance(a));
            let area = (b - a).cross(c - a).length();
            area.is_finite() && area > least_height * longest
        };
        for level in levels {
            if !level.iter().all(has_area) {
                level.to_mut().retain(has_area);
            }
            if sides == Sides::Back {
                level.to_mut().iter_mut().for_each(|it| it.swap(1, 2));
            }
        }
    }
}

struct Draft<'a> {
    recipe: &'a Recipe,
    vertices: Vertices<'a>,
    levels: Levels,
    solid: Solid,
    /// For each welded point, the sum of its faces' normals.
    normals: Vec<Vec3>,
    /// For each vertex, whether a face of it is shaded smooth.
    smooth: Vec<bool>,
    is_too_dense: bool,
}

impl Draft<'_> {
    fn add_faces(&mut self) -> Result<(), Error> {
        let mesh = self.vertices.mesh;
        let mut details = mesh.details();
        let Some(full) = details.next() else {
            return Ok(());
        };
        let found = edges::find(&full, &self.vertices, self.recipe);
        let parts = parts(&full, &found, &self.vertices);
        self.read_faces(&full, &parts);
        let edges = self.cut_to_spans(found);
        let faces = &self.solid.faces;
        let has_parts = faces.iter().any(|face| face.part != faces[0].part);
        let budget = Budget::for_faces(faces.len());
        let diagonal = Bounds::around(faces.iter().flat_map(|it| self.solid.corners(it)));
        let diagonal = diagonal.size().length();
        let gap = (decals::GAP * self.recipe.metre).min(0.03 * diagonal);
        let decals = match has_parts {
            true => decals::find((&self.solid, &self.vertices), &edges, &parts, gap, &budget),
            false => FxHashSet::default(),
        };
        self.keep_solid_faces(&decals);

        let solid = std::mem::take(&mut self.solid);
        let touch = Fitting::touch(diagonal, solid.error, self.recipe.metre);
        let scene = has_parts.then(|| Scene::of_parts(&solid, &budget));
        let fitting = scene.as_ref().map(|scene| Fitting {
            scene,
            rules: Rules::of(self.recipe),
            touch,
            decal_gap: touch,
            draws_for: &|one, other| one < other,
        });
        let lines = (fitting.iter().filter(|it| it.rules.contact_lines)).flat_map(|fitting| {
            let of_face = |face| crossings(fitting, &fitting.scene.facet(0, face as u32));
            work::map(solid.faces.len(), of_face).concat()
        });
        let mut lines: Vec<_> = lines.collect();
        lines.retain(|_| !budget.is_spent());
        keep_lasting(&mut lines, &self.vertices, &parts);
        let lines: Vec<_> = lines
            .iter()
            .map(|it| self.edge_of(it, Flags::empty()))
            .collect();

        let mut edges = Some(edges);
        for (level, detail) in std::iter::once(full).chain(details).enumerate() {
            let mut edges = edges.take().unwrap_or_else(|| {
                self.cut_to_spans(edges::find(&detail, &self.vertices, self.recipe))
            });
            if let Some(fitting) = &fitting {
                edges.retain(|edge| !decals.contains(&parts[edge.corners[2] as usize]));
                edges = self.without_seams(edges, fitting, &parts);
            }
            edges.extend(&lines);
            self.add_level(level, &edges)?;
        }
        self.is_too_dense = budget.is_spent();
        drop(scene);
        self.solid = solid;
        Ok(())
    }

    fn read_faces(&mut self, full: &Detail, parts: &[u32]) {
        let (vertices, mesh) = (&self.vertices, self.vertices.mesh);
        let is_rigged = vertices.are_rigged();
        let read = work::map(full.adjacency.triangles.len(), |triangle| {
            let (surface, own) = full.find(triangle);
            let first = mesh.first_vertex[surface] as u32;
            let corners = full.triangles[surface][own].map(|vertex| first + vertex);
            let [a, b, c] = corners.map(|vertex| vertices.position(vertex));
            let is_open = |k: usize| u8::from(full.adjacency.twin(3 * triangle + k).is_none()) << k;
            let (open_sides, normal) = (is_open(0) | is_open(1) | is_open(2), (c - a).cross(b - a));
            let is_bent = |&vertex: &u32| {
                let shading = vertices.normal(vertex);
                shading.is_some_and(|it| it.dot(normal).abs() < SHADED_FLAT * normal.length())
            };
            let bones = corners.map(|it| {
                if is_rigged {
                    sole_bone(vertices, it)
                } else {
                    Some(0)
                }
            });
            let face = Face {
                corners,
                part: parts[corners[0] as usize],
                open_sides,
                is_smooth: open_sides != 0 && corners.iter().any(is_bent),
                bone: bones[0].filter(|_| bones[0] == bones[1] && bones[0] == bones[2]),
            };
            (face, normal)
        });
        for (face, normal) in &read {
            for vertex in face.corners {
                self.normals[vertices.welded(vertex) as usize] += *normal;
                self.smooth[vertex as usize] |= face.is_smooth;
            }
        }
        self.solid.faces = read.into_iter().map(|(face, _)| face).collect();
        self.solid.positions = mesh.positions.clone();
        self.solid.error = mesh.precision.compression;
    }

    fn treatment(&self, vertex: u32) -> Treatment {
        self.recipe.surfaces[self.vertices.source(vertex).0]
    }

    fn keep_solid_faces(&mut self, decals: &FxHashSet<u32>) {
        let mut faces = std::mem::take(&mut self.solid.faces);
        let count = faces.len();
        faces.retain(|it| self.treatment(it.corners[0]).is_solid() && !decals.contains(&it.part));
        if faces.len() < count {
            self.solid.tree = OnceLock::new();
        }
        self.solid.faces = faces;
    }

    fn cut_to_spans(&mut self, found: Vec<Found>) -> Vec<Edge> {
        let cut = |Found { mut edge, span, .. }| {
            let ends = [edge.corners[0], edge.corners[1]];
            for (end, along) in span.into_iter().enumerate() {
                if along != end as f32 {
                    let [from, to] = ends.map(|vertex| self.vertices.position(vertex));
                    let like = ends[usize::from(along > 0.5)];
                    edge.corners[end] = self.vertices.add_like(like, from.lerp(to, along));
                }
            }
            edge
        };
        found.into_iter().map(cut).collect()
    }

    fn edge_of(&mut self, stroke: &Stroke, flags: Flags) -> Edge {
        let [start, end] = stroke.like;
        let like = [
            start,
            end,
            start,
            stroke.partner.map_or(start, |it| it.vertex),
        ];
        Edge {
            corners: [0, 1, 2, 3].map(|k| self.vertices.add_like(like[k], stroke.corners[k])),
            kind: stroke.kind,
            flags: flags & Flags::TWO_SIDED,
        }
    }

    fn without_seams(&mut self, edges: Vec<Edge>, fitting: &Fitting, parts: &[u32]) -> Vec<Edge> {
        let (vertices, is_rigged) = (&self.vertices, self.vertices.are_rigged());
        let trimmed = work::map(edges.len(), |number| {
            let Edge {
                corners,
                kind,
                flags,
            } = edges[number];
            if kind == Kind::Smooth || !self.treatment(corners[2]).is_solid() {
                return None;
            }
            let bone = if is_rigged {
                sole_bone(vertices, corners[0])?
            } else {
                0
            };
            let edge = Stroke {
                corners: corners.map(|vertex| vertices.position(vertex)),
                kind,
                is_two_sided: flags.contains(Flags::TWO_SIDED),
                like: [corners[0], corners[1]],
                partner: None,
            };
            let apex = corners[2] as usize;
            trim(fitting, (parts[apex], Some(bone)), edge, self.smooth[apex])
                .map(|it| it.into_vec())
        });
        let mut left = Vec::with_capacity(edges.len());
        for (edge, strokes) in edges.into_iter().zip(trimmed) {
            match strokes {
                Some(strokes) => left.extend(strokes.iter().map(|it| self.edge_of(it, edge.flags))),
                None => left.push(edge),
            }
        }
        left
    }

    /// Gives each edge that could show to its surface, and one between two surfaces to both.
    fn add_level(&mut self, level: usize, edges: &[Edge]) -> Result<(), Error> {
        let (vertices, is_rigged) = (&self.vertices, self.vertices.are_rigged());
        let shows = work::map(edges.len(), |number| {
            let corners = edges[number].corners;
            is_rigged
                || self.treatment(corners[2]).moves()
                || edges[number].can_show(corners.map(|vertex| vertices.position(vertex)))
        });
        let mut own = vec![Vec::new(); self.recipe.surfaces.len()];
        for (&edge, _) in edges.iter().zip(shows).filter(|(_, shows)| *shows) {
            let [start, end, first, second] = edge.corners;
            own[vertices.source(first).0].push(edge);
            if edge.flags.contains(Flags::FIRST_FACE_ONLY) {
                own[vertices.source(second).0].push(Edge {
                    corners: [end, start, second, first],
                    flags: edge.flags | Flags::CONTOUR_ONLY,
                    ..edge
                });
            }
        }
        for (surface, edges) in own.into_iter().enumerate() {
            if level < vertices.mesh.levels[surface].len() {
                self.levels.entry(surface).or_default().push(edges);
                self.check_count(0, surface)?;
            }
        }
        Ok(())
    }

    fn check_count(&self, points: usize, surface: usize) -> Result<(), Error> {
        let strokes: usize = self.levels.values().flatten().map(Vec::len).sum();
        match strokes > MAX_STROKES || 2 * (strokes + points) > Table::MOST_TEXELS {
            true => Err(Fault::TooManyStrokes.on(surface)),
            false => Ok(()),
        }
    }

    fn finish(mut self) -> Result<Prepared, Error> {
        self.levels
            .retain(|_, own| own.iter().any(|it| !it.is_empty()));
        static SERIAL: AtomicU32 = AtomicU32::new(1);
        self.solid.serial = SERIAL.fetch_add(1, Ordering::Relaxed);
        self.list_sharp_edges();
        let sources = self.number_points();
        self.check_count(sources.len(), self.recipe.surfaces.len().saturating_sub(1))?;
        let vertices = &self.vertices;
        let normals = work::map(sources.len(), |point| self.normal(sources[point]));
        let points = work::map(sources.len(), |point| {
            let tag = match vertices.role(sources[point]) {
                Role::OnLine { distance } => distance.to_bits(),
                Role::OnFace { .. } => packed_normal(normals[point]),
            };
            (vertices.position(sources[point]), tag)
        });
        let painted = if self.recipe.is_painted {
            sources.len()
        } else {
            0
        };
        let paints = work::map(painted, |point| vertices.paint(sources[point]));
        Ok(Prepared {
            strokes: (!points.is_empty()).then(|| pack(&self.levels, &points, &paints)),
            rig: (vertices.are_rigged()).then(|| Rig::new(vertices, &sources, &points, normals)),
            solid: self.solid.into(),
            is_too_dense: self.is_too_dense,
        })
    }

    /// A material that moves vertices needs the mesh's own normals. Otherwise one that is the same
    /// for all faces lets a stroke's weight run on from edge to edge.
    fn normal(&self, vertex: u32) -> Vec3 {
        let Role::OnFace { point } = self.vertices.role(vertex) else {
            return Vec3::ZERO;
        };
        let own = self
            .treatment(vertex)
            .moves()
            .then(|| self.vertices.normal(vertex));
        own.flatten()
            .unwrap_or(self.normals[point as usize].normalize_or_zero())
    }

    fn list_sharp_edges(&mut self) {
        let edges = self.levels.iter().flat_map(|(&surface, own)| {
            let levels = own.iter().enumerate();
            levels.flat_map(move |(level, edges)| edges.iter().map(move |it| (surface, level, it)))
        });
        let sharp = (0..)
            .zip(edges)
            .filter_map(|(number, (surface, level, &edge))| {
                let is_sharp = matches!(edge.kind, Kind::Crease | Kind::Border);
                (is_sharp && self.recipe.surfaces[surface].is_solid()).then(|| Sharp {
                    edge,
                    number,
                    is_full_detail: level == 0,
                    is_smooth: self.smooth.get(edge.corners[2] as usize) == Some(&true),
                })
            });
        self.solid.sharp = sharp.collect();
        let (vertices, known) = (&self.vertices, self.solid.positions.len());
        let added = (known..vertices.count()).map(|vertex| vertices.position(vertex as u32));
        self.solid.positions.extend(added);
        if self.recipe.is_painted && !self.solid.faces.is_empty() {
            self.solid.paints = work::map(vertices.count(), |vertex| {
                let vertex = vertex as u32;
                (vertices.source(vertex).0 as u16, vertices.paint(vertex))
            });
        }
    }

    /// Has the edges name points in place of vertices, and returns the vertex of each point.
    /// Vertices that differ in nothing which the strokes use are one point.
    fn number_points(&mut self) -> Vec<u32> {
        let (vertices, is_rigged) = (&self.vertices, self.vertices.are_rigged());
        let same_as = work::map(vertices.count(), |vertex| {
            let (own, first) = (vertex as u32, vertices.welded(vertex as u32));
            let is_same = (first as usize) < vertex
                && (!self.recipe.is_painted || vertices.paint(own) == vertices.paint(first))
                && self.normal(own) == self.normal(first)
                && (!is_rigged
                    || (vertices.bones(own).eq(vertices.bones(first))
                        && vertices.shifts(own).eq(vertices.shifts(first))));
            if is_same { first } else { own }
        });
        let (mut numbers, mut sources) = (vec![u32::MAX; vertices.count()], Vec::new());
        for edge in self.levels.values_mut().flatten().flatten() {
            edge.corners = edge.corners.map(|vertex| {
                let vertex = same_as[vertex as usize];
                let number = &mut numbers[vertex as usize];
                if *number == u32::MAX {
                    *number = sources.len() as u32;
                    sources.push(vertex);
                }
                *number
            });
        }
        sources
    }
}
