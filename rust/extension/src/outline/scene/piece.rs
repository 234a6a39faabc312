//! One thing that draws, whatever kind of node it came from.

use std::rc::Rc;

use godot::classes::rendering_server::MultimeshTransformFormat;
use godot::classes::{MultiMesh, RenderingServer, multi_mesh};
use godot::prelude::*;
use keyline_core::outline::screen::{Footprint, Lens};
use smallvec::SmallVec;

use super::MeshFacts;
use crate::outline::looks::{Extent, Look};
use crate::outline::math;

/// The instances of a MultiMesh, for a private one to draw.
#[derive(PartialEq)]
pub struct Copies {
    pub buffer: PackedFloat32Array,
    pub layout: Layout,
    pub visible: i32,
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
            visible: visible as i32,
        }
    }

    pub fn of_multimesh(multimesh: &Gd<MultiMesh>) -> Self {
        Self {
            buffer: RenderingServer::singleton().multimesh_get_buffer(multimesh.get_rid()),
            layout: Layout {
                count: multimesh.get_instance_count(),
                format: match multimesh.get_transform_format() {
                    multi_mesh::TransformFormat::TRANSFORM_2D => {
                        MultimeshTransformFormat::TRANSFORM_2D
                    }
                    _ => MultimeshTransformFormat::TRANSFORM_3D,
                },
                colors: multimesh.is_using_colors(),
                custom_data: multimesh.is_using_custom_data(),
            },
            visible: multimesh.get_visible_instance_count(),
        }
    }
}

pub enum Base {
    Mesh(Rc<MeshFacts>),
    /// A mesh that only the RenderingServer knows.
    ServerMesh(Rid),
    MultiMesh(Rc<MeshFacts>, Gd<MultiMesh>),
    /// The cells of a GridMap.
    Copies(Rc<MeshFacts>, Rc<Copies>),
    /// Particles and the like, which take one material for all their surfaces.
    Other(Rid),
}

/// The state of an instance that changes its shape or its level of detail.
#[derive(Clone, PartialEq)]
pub struct Extras {
    pub skeleton: Rid,
    pub lod_bias: f32,
    pub custom_aabb: Aabb,
    pub cull_margin: f32,
    /// The visibility range's begin, end, begin margin and end margin.
    pub range: [f32; 4],
    /// The sorting offset, and whether it counts from the centre of the bounds.
    pub sorting: (f32, bool),
    pub blend_weights: Vec<f32>,
    pub instance_uniforms: Vec<(StringName, Variant)>,
}

impl Default for Extras {
    fn default() -> Self {
        Self {
            skeleton: Rid::Invalid,
            lod_bias: 1.0,
            custom_aabb: Aabb::default(),
            cull_margin: 0.0,
            range: [0.0; 4],
            sorting: (0.0, true),
            blend_weights: Vec::new(),
            instance_uniforms: Vec::new(),
        }
    }
}

/// Tells pieces apart from frame to frame: a node or registered geometry, and a number within it.
pub type PieceKey = (i64, u32);

pub struct Piece {
    pub key: PieceKey,
    pub base: Base,
    /// One for each surface.
    pub looks: SmallVec<[Rc<Look>; 2]>,
    pub transform: Transform3D,
    /// Before its materials move it. `None` if it may be anywhere.
    pub bounds: Option<Aabb>,
    pub extras: Extras,
    /// It hides nothing that it is not outlined over: it is faded, or on no occluding layer.
    pub faded: bool,
}

impl Piece {
    /// How many instances can have ids of their own, where there are several.
    pub fn instances(&self) -> Option<usize> {
        match &self.base {
            Base::MultiMesh(_, multimesh) => Some(match multimesh.get_visible_instance_count() {
                ..0 => multimesh.get_instance_count(),
                visible => visible,
            }),
            Base::Copies(_, copies) => Some(copies.visible),
            _ => None,
        }
        .map(|count| count as usize)
    }

    pub fn is_multimesh(&self) -> bool {
        matches!(self.base, Base::MultiMesh(..))
    }

    pub fn extent(&self) -> Extent {
        let extent = self.looks.iter().map(|look| look.extent).max();
        extent.unwrap_or(Extent::Rigid)
    }

    /// `None` if it is out of view.
    pub fn footprint(&self, lens: &Lens) -> Option<Footprint> {
        let mut footprint = self.footprint_in_place(lens)?;
        if self.has_any_depth() {
            (footprint.near, footprint.far) = (f32::MIN, f32::MAX);
        }
        Some(footprint)
    }

    pub fn has_any_depth(&self) -> bool {
        self.looks.iter().any(|look| look.any_depth)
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
            (_, Extent::Screen, _) if self.looks.len() == 1 => None,
            _ => Some(Footprint::EVERYWHERE),
        }
    }
}
