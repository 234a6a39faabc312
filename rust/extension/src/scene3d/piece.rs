//! One thing that draws, whatever kind of node it came from.

use std::cell::OnceCell;
use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

use godot::classes::rendering_server::{MultimeshTransformFormat, ShadowCastingSetting};
use godot::classes::{MultiMesh, multi_mesh};
use godot::prelude::*;
use keyline_core::scene3d::boxes::PlacedBox;
use keyline_core::scene3d::grid_map::Cell;
use keyline_core::scene3d::lens::{Footprint, Lens};
use keyline_core::scene3d::range::Range;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::materials::{Depth, Extent, Opacity, SurfaceShape};
use super::math;
use super::meshes::MeshFacts;
use crate::engine::render_thread::ask;

/// The instances of a MultiMesh or a GridMap, for a private MultiMesh to draw.
#[derive(PartialEq)]
pub struct Copies {
    pub buffer: PackedFloat32Array,
    pub layout: Layout,
    /// How many are drawn.
    pub visible: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Layout {
    pub count: i32,
    pub format: MultimeshTransformFormat,
    pub colors: bool,
    pub custom_data: bool,
}

impl Copies {
    /// `rows` holds whole transforms, of which the first `visible` are drawn.
    pub fn of_transforms(rows: &[[f32; 12]], visible: usize) -> Self {
        Self {
            buffer: rows.as_flattened().into(),
            layout: Layout {
                count: rows.len() as i32,
                format: MultimeshTransformFormat::TRANSFORM_3D,
                colors: false,
                custom_data: false,
            },
            visible,
        }
    }

    fn of_multimesh(multimesh: &Gd<MultiMesh>) -> Self {
        let (rid, count) = (multimesh.get_rid(), multimesh.get_instance_count());
        let is_flat = multimesh.get_transform_format() == multi_mesh::TransformFormat::TRANSFORM_2D;
        Self {
            buffer: ask(move |server| {
                // Asking for one instance makes the server keep the buffer in memory. Otherwise it
                // would read it from the GPU each time.
                match is_flat {
                    _ if count == 0 => {}
                    true => _ = server.multimesh_instance_get_transform_2d(rid, 0),
                    false => _ = server.multimesh_instance_get_transform(rid, 0),
                }
                server.multimesh_get_buffer(rid)
            }),
            layout: Layout {
                count,
                format: match is_flat {
                    true => MultimeshTransformFormat::TRANSFORM_2D,
                    false => MultimeshTransformFormat::TRANSFORM_3D,
                },
                colors: multimesh.is_using_colors(),
                custom_data: multimesh.is_using_custom_data(),
            },
            visible: drawn_count(multimesh),
        }
    }

    /// The same, drawing only those that put `centre` under all of `planes`.
    pub fn under(&self, planes: &[Plane], centre: Vector3) -> Self {
        let passes = |place: Transform3D| {
            planes
                .iter()
                .all(|it| it.normal.dot(place * centre) <= it.d)
        };
        let all = self.buffer.as_slice();
        let stride = all.len() / self.layout.count.max(1) as usize;
        let instances = all.chunks(stride.max(1)).zip(self.transforms());
        let kept = instances.filter(|&(_, place)| passes(place));
        let mut buffer: Vec<f32> = kept.flat_map(|(floats, _)| floats).copied().collect();
        let visible = buffer.len() / stride.max(1);
        buffer.resize(all.len(), 0.0);
        Self {
            buffer: buffer.into(),
            layout: self.layout,
            visible,
        }
    }

    /// The place of each instance that is drawn.
    pub fn transforms(&self) -> impl Iterator<Item = Transform3D> {
        let rows = if self.layout.format == MultimeshTransformFormat::TRANSFORM_2D {
            2
        } else {
            3
        };
        let stride = rows + usize::from(self.layout.colors) + usize::from(self.layout.custom_data);
        let instances = self
            .buffer
            .as_slice()
            .as_chunks::<4>()
            .0
            .chunks_exact(stride);
        instances.take(self.visible).map(move |it| {
            let [x, y, z] = [
                it[0],
                it[1],
                if rows == 3 {
                    it[2]
                } else {
                    [0.0, 0.0, 1.0, 0.0]
                },
            ];
            let [a, b, c] = [x, y, z].map(|row| Vector3::new(row[0], row[1], row[2]));
            Transform3D::new(Basis::from_rows(a, b, c), Vector3::new(x[3], y[3], z[3]))
        })
    }
}

fn drawn_count(multimesh: &Gd<MultiMesh>) -> usize {
    let count = multimesh.get_instance_count();
    match multimesh.get_visible_instance_count() {
        ..0 => count as usize,
        visible => visible.min(count) as usize,
    }
}

#[derive(Clone)]
pub enum Base {
    Mesh(Rc<MeshFacts>),
    /// A mesh that only the RenderingServer knows.
    ServerMesh(Rid),
    /// Its instances are read when they are first wanted.
    MultiMesh(Rc<MeshFacts>, Gd<MultiMesh>, OnceCell<Rc<Copies>>),
    /// Cells of a GridMap.
    Cells(Rc<MeshFacts>, Rc<Copies>, Rc<[Cell]>),
    /// Particles and the like, which take one material for all their surfaces.
    Other(Rid),
}

impl Base {
    pub fn mesh(&self) -> Option<&Rc<MeshFacts>> {
        match self {
            Self::Mesh(mesh) | Self::MultiMesh(mesh, ..) | Self::Cells(mesh, ..) => Some(mesh),
            Self::ServerMesh(_) | Self::Other(_) => None,
        }
    }

    pub fn copies(&self) -> Option<&Rc<Copies>> {
        match self {
            Self::MultiMesh(_, multimesh, copies) => {
                Some(copies.get_or_init(|| Copies::of_multimesh(multimesh).into()))
            }
            Self::Cells(_, copies, _) => Some(copies),
            _ => None,
        }
    }

    /// How many instances it draws, where it can draw several.
    pub fn instances(&self) -> Option<usize> {
        match self {
            Self::MultiMesh(_, multimesh, _) => Some(drawn_count(multimesh)),
            Self::Cells(_, copies, _) => Some(copies.visible),
            _ => None,
        }
    }
}

/// The settings of an instance, other than what it draws and where.
#[derive(Clone, PartialEq)]
pub struct Extras {
    pub skeleton: Rid,
    pub lod_bias: f32,
    pub custom_aabb: Aabb,
    pub cull_margin: f32,
    pub range: Range,
    /// The instance that stands in for it from afar.
    pub visibility_parent: Rid,
    /// The sorting offset, and whether it counts from the centre of the bounds.
    pub sorting: (f32, bool),
    pub shadows: ShadowCastingSetting,
    pub transparency: f32,
    pub blend_weights: Vec<f32>,
}

/// The settings of a new instance on the server.
impl Default for Extras {
    fn default() -> Self {
        Self {
            skeleton: Rid::Invalid,
            lod_bias: 1.0,
            custom_aabb: Aabb::default(),
            cull_margin: 0.0,
            range: Range::default(),
            visibility_parent: Rid::Invalid,
            sorting: (0.0, true),
            shadows: ShadowCastingSetting::ON,
            transparency: 0.0,
            blend_weights: Vec::new(),
        }
    }
}

/// Tells pieces apart from frame to frame: a node or registered geometry, and a number within it.
pub type PieceKey = (i64, u64);

pub type SurfaceShapes = SmallVec<[Rc<SurfaceShape>; 2]>;

#[derive(Clone)]
pub struct Piece {
    pub key: PieceKey,
    pub base: Base,
    /// One for each surface.
    pub surfaces: SurfaceShapes,
    pub transform: Transform3D,
    /// Before its materials move it. `None` if it may be anywhere.
    pub bounds: Option<Aabb>,
    pub extras: Extras,
    pub instance_uniforms: Vec<(StringName, Variant)>,
    /// What is left of it by the fades that its node is under.
    pub opacity: f32,
    /// What is behind it shows, whatever its materials.
    pub see_through: bool,
    pub is_text: bool,
    /// Which of its instances it draws, if not all.
    pub only: Option<Rc<[bool]>>,
}

impl Piece {
    pub fn new(key: PieceKey, base: Base, surfaces: SurfaceShapes, transform: Transform3D) -> Self {
        Self {
            key,
            base,
            surfaces,
            transform,
            bounds: None,
            extras: Extras::default(),
            instance_uniforms: Vec::new(),
            opacity: 1.0,
            see_through: false,
            is_text: false,
            only: None,
        }
    }

    /// Some of its instances, as a piece of their own. `name` tells that from its other parts.
    pub fn part(&self, instances: &[usize], name: impl Hash) -> Self {
        let mut only = vec![false; self.base.instances().unwrap_or(0)];
        instances.iter().for_each(|&instance| only[instance] = true);
        let bounds = || {
            let (own, copies) = (
                self.bounds.and(self.base.mesh()?.bounds)?,
                self.base.copies()?,
            );
            let places = copies
                .transforms()
                .zip(&only)
                .filter(|(_, counts)| **counts);
            places.map(|(place, _)| place * own).reduce(math::merged)
        };
        Self {
            key: (self.key.0, FxBuildHasher.hash_one((self.key.1, name))),
            bounds: bounds(),
            only: Some(only.into()),
            ..self.clone()
        }
    }

    pub fn draws(&self, instance: usize) -> bool {
        (self.only.as_ref()).is_none_or(|only| only.get(instance) == Some(&true))
    }

    /// The box that holds it, if its materials leave it in place and its depth decides what it covers.
    pub fn placed_box(&self) -> Option<PlacedBox> {
        let is_plain = self.extent() == Extent::Rigid && self.depth() != Depth::Any;
        self.bounds.filter(|_| is_plain).map(|bounds| PlacedBox {
            place: math::affine(self.transform),
            centre: math::vec3(bounds.center()),
            half: math::vec3(bounds.size.abs()) / 2.0,
        })
    }

    /// Whether Godot draws any of it among the blended surfaces, by its materials or by a fade.
    pub fn is_blended(&self) -> bool {
        self.is_sorted() || self.opacity < 1.0
    }

    /// Whether the piece is a halo or the like, all of which adds its light to what is behind it.
    pub fn only_adds(&self) -> bool {
        self.surfaces.iter().all(|shape| shape.adds)
    }

    /// Whether the piece draws the opaque scene again, over any ink that came before it.
    pub fn erases_ink(&self) -> bool {
        (self.surfaces.iter()).any(|shape| shape.reads_color || shape.extent == Extent::Screen)
    }

    pub fn extent(&self) -> Extent {
        let extent = self.surfaces.iter().map(|shape| shape.extent).max();
        extent.unwrap_or(Extent::Rigid)
    }

    pub fn depth(&self) -> Depth {
        let depth = self.surfaces.iter().map(|shape| shape.depth).max();
        depth.unwrap_or(Depth::Opaque)
    }

    pub fn shows_through(&self, surface: usize) -> bool {
        self.see_through || self.surfaces[surface].opacity == Opacity::SeeThrough
    }

    /// Whether Godot draws any of it after the opaque surfaces.
    pub fn is_sorted(&self) -> bool {
        self.depth() != Depth::Opaque
    }

    /// Whether the piece may show outside the bounds that the engine knows, or over what is nearer.
    pub fn may_stray(&self) -> bool {
        let is_culled_by_a_guess = match &self.base {
            Base::Other(_) => true,
            base => base
                .mesh()
                .is_some_and(|mesh| mesh.blend_shapes > 0 || mesh.bounds.is_none()),
        };
        // The bounds of a sprite or a label allow for its turning.
        let known = if let Base::ServerMesh(_) = self.base {
            Extent::Billboard
        } else {
            Extent::Rigid
        };
        is_culled_by_a_guess
            || self.extras.custom_aabb != Aabb::default()
            || self.extent() > known
            || self.depth() == Depth::Any
    }

    /// `None` if it is out of view.
    pub fn footprint(&self, lens: &Lens) -> Option<Footprint> {
        let mut footprint = self.footprint_in_place(lens)?;
        match self.depth() {
            Depth::Opaque | Depth::Sorted => {}
            Depth::Layered => footprint.far = f32::MAX,
            Depth::Any => (footprint.near, footprint.far) = (f32::MIN, f32::MAX),
        }
        Some(footprint)
    }

    fn footprint_in_place(&self, lens: &Lens) -> Option<Footprint> {
        match (self.bounds, self.extent(), &self.base) {
            (Some(bounds), Extent::Rigid, _) => math::footprint(lens, self.transform, bounds),
            (Some(bounds), Extent::Billboard, Base::Mesh(_) | Base::ServerMesh(_)) => {
                let corner = bounds.position.abs().coord_max(bounds.end().abs());
                let scale = self.transform.basis.get_scale().abs();
                let radius = corner.length() * scale.x.max(scale.y).max(scale.z).max(1.0);
                let ball = Aabb::new(self.transform.origin, Vector3::ZERO).grow(radius);
                math::footprint(lens, Transform3D::IDENTITY, ball)
            }
            (_, Extent::Screen, _) if self.surfaces.len() == 1 => None,
            _ => Some(Footprint::EVERYWHERE),
        }
    }

    /// The render priority and distance by which Godot orders it, if that decides what it covers.
    pub fn drawn_at(&self, lens: &Lens) -> Option<(i32, f32)> {
        let shape = self.surfaces.iter().find(|shape| shape.goes_by_order())?;
        let (offset, by_centre) = self.extras.sorting;
        let bounds = self.transform * self.bounds.filter(|_| by_centre).unwrap_or_default();
        let distance =
            lens.sorting_distance(math::vec3(bounds.center()), math::vec3(bounds.size) / 2.0);
        Some((shape.render_priority, distance - offset))
    }
}
