//! The part of a model that keeps its own materials, while the rest is wires alone.
//!
//! Godot does not hand out the code of its own materials, so none can be made to discard. The mesh
//! is cut instead.

use std::rc::Rc;

use godot::classes::{
    ArrayMesh, GeometryInstance3D, Material, Mesh, MeshInstance3D, RenderingServer,
};
use godot::prelude::*;
use smallvec::smallvec;

use super::clipped_mesh::Clipper;
use super::shaped::Materials;
use crate::engine::render_thread::ask;
use crate::engine::valid::{existing, still_in_tree};
use crate::scene3d::hidden_original::Built;
use crate::scene3d::nodes::active_material;
use crate::scene3d::piece::Piece;
use crate::scene3d::stand_in::{PrivateMultiMesh, StandIn, State};

/// How far a model has turned from wires to solid.
#[derive(Clone, Copy)]
pub struct Reveal {
    /// Below 1.
    pub share: f32,
    /// Of length 1, in the world.
    pub direction: Vector3,
}

impl Reveal {
    /// The plane in the world over which a model is wires alone, given the spans of its nodes.
    pub fn plane(self, spans: impl Iterator<Item = (f32, f32)>) -> Plane {
        let all = spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let height = |(low, high): (f32, f32)| low + (high - low) * self.share;
        Plane {
            normal: self.direction,
            d: all.filter(|_| self.share > 0.0).map_or(f32::MIN, height),
        }
    }
}

/// Where a node's bounds begin and end along a direction in the world, if it is in the tree.
pub fn span_of(node: &Gd<GeometryInstance3D>, direction: Vector3) -> Option<(f32, f32)> {
    let (transform, bounds) = (
        still_in_tree(node)?
            .clone()
            .get_global_transform_interpolated(),
        node.get_aabb(),
    );
    let middle = direction.dot(transform * bounds.center());
    let half = (transform.basis.transposed() * direction)
        .abs()
        .dot(bounds.size)
        / 2.0;
    Some((middle - half, middle + half))
}

/// Whether the middle of a span lies over the plane.
pub fn is_mostly_over((low, high): (f32, f32), plane: Plane) -> bool {
    low.midpoint(high) > plane.d
}

/// Stands in for a node that planes go through. The fields are in the order that they must be
/// freed.
pub struct Remainder {
    stand_in: StandIn,
    /// The node's scenario and render layers.
    pub setting: (Rid, u32),
    /// The MultiMesh, and the mesh that it draws, which must outlast it.
    multimesh: Option<(PrivateMultiMesh, Gd<Mesh>)>,
    /// The cut mesh, the planes that it was cut at, and the node's surface for each of its own.
    cut: Option<(Vec<Plane>, Gd<ArrayMesh>, Vec<i32>)>,
    clipper: Option<Clipper>,
}

impl Remainder {
    pub fn new(setting: (Rid, u32)) -> Self {
        Self {
            stand_in: StandIn::new(setting.0),
            setting,
            multimesh: None,
            cut: None,
            clipper: None,
        }
    }

    pub fn follow(
        &mut self,
        node: &Gd<GeometryInstance3D>,
        (piece, mesh): (&Piece, &Gd<Mesh>),
        planes: &[Plane],
    ) -> Built {
        let into_node = |plane: &Plane| Plane {
            normal: piece.transform.basis.transposed() * plane.normal,
            d: plane.d - plane.normal.dot(piece.transform.origin),
        };
        let planes: Vec<_> = planes.iter().map(into_node).collect();
        let rid = |material: Option<Gd<Material>>| material.map_or(Rid::Invalid, |it| it.get_rid());
        // The node comes before its mesh and materials, which may run a script.
        let (over, overlay) = (node.get_material_override(), node.get_material_overlay());
        let theirs = node.get_instance();
        // The old cut lasts until the stand-in has let go of it.
        let mut _old = None;
        let (base, materials, built): (_, Materials, _) = if let Some(copies) = piece.base.copies()
        {
            let kept = copies.under(&planes, mesh.get_aabb().center());
            let make = || (PrivateMultiMesh::new(), mesh.clone());
            let (multimesh, held) = self.multimesh.get_or_insert_with(make);
            let base = multimesh.update(mesh.get_rid(), &Rc::new(kept));
            held.clone_from(mesh);
            (base, smallvec![rid(over)], Built::Instances(planes))
        } else {
            let is_stale = self.clipper.take_if(|it| !it.is_of(mesh)).is_some();
            let clipper = self.clipper.get_or_insert_with(|| Clipper::new(mesh));
            _old = self.cut.take_if(|(old, ..)| is_stale || *old != planes);
            let (_, cut, sources) = self.cut.get_or_insert_with(|| {
                let (cut, sources) = clipper.cut(&planes);
                (planes, cut, sources)
            });
            let material =
                |&surface: &i32| match existing(node)?.clone().try_cast::<MeshInstance3D>() {
                    Ok(node) => active_material(&node, mesh, surface),
                    Err(_) => over.clone().or_else(|| mesh.surface_get_material(surface)),
                };
            (
                cut.get_rid(),
                sources.iter().map(material).map(rid).collect(),
                Built::Mesh(cut.instance_id(), sources.clone()),
            )
        };
        let mut extras = piece.extras.clone();
        if materials.is_empty() {
            extras.blend_weights.clear();
        }
        self.stand_in.update(State {
            base,
            edition: 0,
            materials,
            layers: self.setting.1,
            transform: piece.transform,
            extras,
        });

        let (mut server, own) = (RenderingServer::singleton(), self.stand_in.rid());
        server.instance_geometry_set_material_overlay(own, rid(overlay));
        if !node.is_instance_valid() {
            return built;
        }
        let uniforms: VarDictionary = ask(move |server| {
            let all = server.instance_geometry_get_shader_parameter_list(theirs);
            let names = all
                .iter_shared()
                .map(|it| StringName::from(&it.at("name").stringify()));
            let pair = |name: StringName| {
                (
                    name.to_variant(),
                    server.instance_geometry_get_shader_parameter(theirs, &name),
                )
            };
            names.map(pair).collect()
        });
        for (name, value) in uniforms.iter_shared() {
            let name: StringName = name.to();
            server.instance_geometry_set_shader_parameter(own, &name, &value);
        }
        built
    }
}
