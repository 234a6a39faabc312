//! Reads a node that has one instance on the RenderingServer.

use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{GeometryInstance3D, Mesh};
use godot::prelude::*;

use super::kind::Kind;
use super::range::{Parents, distance, range_of};
use super::reader::{Purpose, Reader};
use crate::engine::render_thread::ask;
use crate::scene3d::hidden_original::{Replacement, replacement_of};
use crate::scene3d::materials::{Fading, Modes, Standard};
use crate::scene3d::math::merged;
use crate::scene3d::piece::{Base, Extras, Piece};

/// Godot draws a node's opacity in steps of 1/255, rounded down.
const LEAST_OPACITY: f32 = 1.0 / 255.0;

pub struct Instance {
    pub node: Gd<GeometryInstance3D>,
    kind: Kind,
    /// `None` until it is first read.
    parents: Option<Parents>,
}

impl Instance {
    pub fn new(node: Gd<GeometryInstance3D>) -> Self {
        Self {
            kind: Kind::of(&node),
            node,
            parents: None,
        }
    }

    /// Reads again what seldom changes, and is too slow to read in every frame.
    pub fn review(&mut self) {
        if let Some(parents) = &mut self.parents {
            parents.find(&self.node);
        }
    }

    /// The mesh whose vertices it draws as they are, if it has such a one.
    pub fn mesh(&self) -> Option<Gd<Mesh>> {
        self.kind.mesh()
    }

    pub fn can_have_mesh(&self) -> bool {
        matches!(self.kind, Kind::Mesh(_) | Kind::MultiMesh(_) | Kind::Csg(_))
    }

    /// What it draws, if it is visible. A piece is [measured](Purpose::Measure) from `eye`.
    pub fn read(&mut self, reader: &mut Reader, eye: Vector3) -> Option<Piece> {
        let node = &mut self.node;
        let shadows = ShadowCastingSetting::from_ord(node.get_cast_shadows_setting().ord());
        if shadows == ShadowCastingSetting::SHADOWS_ONLY || !node.is_visible_in_tree() {
            return None;
        }
        let (base, looks) =
            (self.kind.read(node, reader)).filter(|(_, looks)| !looks.is_empty())?;
        let key = (node.instance_id_unchecked().to_i64(), 0);
        let mut piece = Piece::new(key, base, looks, node.get_global_transform_interpolated());
        let parents = self.parents.get_or_insert_with(|| {
            let mut parents = Parents::default();
            parents.find(node);
            parents
        });
        piece.extras = Extras {
            lod_bias: node.get_lod_bias(),
            custom_aabb: node.get_custom_aabb(),
            cull_margin: node.get_extra_cull_margin(),
            range: range_of(node),
            visibility_parent: parents.instance(),
            shadows,
            transparency: node.get_transparency(),
            ..Extras::default()
        };
        if reader.purpose == Purpose::Copy || piece.is_sorted() {
            piece.extras.sorting = (node.get_sorting_offset(), node.is_sorting_use_aabb_center());
        }
        if let (Kind::Mesh(node), Base::Mesh(mesh)) = (&self.kind, &piece.base) {
            let skin = node.get_skin_reference();
            piece.extras.skeleton = skin.map_or(Rid::Invalid, |skin| skin.get_skeleton());
            let shapes = 0..mesh.blend_shapes;
            piece.extras.blend_weights = shapes
                .map(|shape| node.get_blend_shape_value(shape))
                .collect();
        }
        if reader.purpose == Purpose::Measure {
            let inherited = parents.opacity(eye)?;
            self.follow_replacement(&mut piece, reader);
            self.fade(&mut piece, inherited, reader, eye)?;
            self.measure(&mut piece, reader);
        }
        Some(piece)
    }

    fn follow_replacement(&self, piece: &mut Piece, reader: &mut Reader) {
        let id = self.node.instance_id_unchecked();
        match replacement_of(id) {
            Some(Replacement::SeeThrough) => piece.see_through = true,
            Some(Replacement::Solid) => {
                let mut solid = Standard::default();
                solid.modes = Modes::CULL_DISABLED;
                let look = reader.materials.built_in(id, 0, solid);
                piece.looks.iter_mut().for_each(|each| *each = look.clone());
            }
            None => {}
        }
    }

    /// Returns `None` if nothing is left of the piece.
    fn fade(&self, piece: &mut Piece, inherited: f32, reader: &Reader, eye: Vector3) -> Option<()> {
        let Extras {
            range,
            transparency,
            ..
        } = piece.extras;
        let own = match range.is_unlimited() {
            true => 1.0,
            false => range.opacity(distance(&self.node, eye)),
        };
        let opacity = own * inherited * (1.0 - transparency);
        if reader.nodes_fade && opacity < 1.0 {
            let left = piece.looks.iter().map(|look| match look.fading {
                Fading::Never => 1.0,
                Fading::Below(edge) if opacity < edge => 0.0,
                _ => opacity,
            });
            piece.opacity = left.fold(0.0, f32::max);
            piece.see_through |= piece.opacity < 1.0;
        }
        (piece.opacity >= LEAST_OPACITY).then_some(())
    }

    fn measure(&self, piece: &mut Piece, reader: &mut Reader) {
        let extras = &piece.extras;
        let bounds = match (&self.kind, &piece.base) {
            _ if extras.blend_weights.iter().any(|weight| *weight != 0.0) => None,
            (Kind::SoftBody(_), _) | (_, Base::Other(_)) => None,
            (_, Base::Mesh(mesh)) if extras.skeleton.is_valid() => {
                (mesh.bounds).and_then(|rest| reader.posed(rest, extras.skeleton))
            }
            (_, Base::Mesh(mesh)) => mesh.bounds,
            (_, Base::MultiMesh(mesh, multimesh, _)) => {
                let rid = multimesh.get_rid();
                mesh.bounds
                    .map(|_| ask(move |server| server.multimesh_get_aabb(rid)))
            }
            _ => Some(self.node.get_aabb()),
        };
        piece.bounds = bounds.map(|bounds| match extras.custom_aabb == Aabb::default() {
            true => bounds,
            false => merged(bounds, extras.custom_aabb),
        });
        piece.is_text = matches!(self.kind, Kind::Label(_))
            || piece.base.mesh().is_some_and(|mesh| mesh.is_text);
        let names = piece
            .looks
            .iter()
            .flat_map(|look| &look.program.instance_uniforms);
        if names.clone().next().is_some() {
            let (instance, asked): (_, Vec<_>) =
                (self.node.get_instance(), names.clone().cloned().collect());
            let values: VarArray = ask(move |server| {
                asked
                    .iter()
                    .map(|name| server.instance_geometry_get_shader_parameter(instance, name))
                    .collect()
            });
            piece.instance_uniforms = names.cloned().zip(values.iter_shared()).collect();
        }
    }
}
