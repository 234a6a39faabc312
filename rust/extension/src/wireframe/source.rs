//! The kinds of node whose meshes an overlay draws.

use godot::classes::base_material_3d::CullMode;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::{
    BaseMaterial3D, GeometryInstance3D, GridMap, Material, Mesh, MeshInstance3D, MultiMesh,
    MultiMeshInstance3D,
};
use godot::prelude::*;

pub enum Source {
    Mesh(Gd<MeshInstance3D>),
    MultiMesh(Gd<MultiMeshInstance3D>),
    /// Reached by name, since the CSG module can be left out of the engine.
    Csg(Gd<GeometryInstance3D>),
}

impl Source {
    pub fn of(node: Gd<GeometryInstance3D>) -> Option<Self> {
        let node = match node.try_cast::<MeshInstance3D>() {
            // A soft body's shape exists only in the physics server and on the GPU.
            Ok(mesh) => return (!mesh.is_class("SoftBody3D")).then_some(Self::Mesh(mesh)),
            Err(other) => other,
        };
        match node.try_cast() {
            Ok(many) => Some(Self::MultiMesh(many)),
            Err(other) => other.is_class("CSGShape3D").then_some(Self::Csg(other)),
        }
    }

    fn geometry(&self) -> &GeometryInstance3D {
        match self {
            Self::Mesh(node) => node,
            Self::MultiMesh(node) => node,
            Self::Csg(node) => node,
        }
    }

    /// The mesh that the node draws now, unless that is empty.
    pub fn mesh(&self) -> Option<Gd<Mesh>> {
        let mesh = match self {
            Self::Mesh(node) => node.get_mesh(),
            Self::MultiMesh(_) => self.multimesh()?.get_mesh(),
            Self::Csg(node) => node
                .clone()
                .call("get_meshes", &[])
                .try_to::<VarArray>()
                .ok()?
                .get(1)?
                .try_to()
                .ok(),
        };
        mesh.filter(|mesh| mesh.get_surface_count() > 0)
    }

    /// Whether every surface of `mesh`, which is this node's, is known to cull its back faces.
    pub fn is_one_sided(&self, mesh: &Gd<Mesh>) -> bool {
        (0..mesh.get_surface_count()).all(|surface| {
            let material = match self {
                Self::Mesh(node) => node.get_active_material(surface),
                _ => self
                    .geometry()
                    .get_material_override()
                    .or_else(|| mesh.surface_get_material(surface)),
            };
            culls_back(material)
        })
    }

    pub fn multimesh(&self) -> Option<Gd<MultiMesh>> {
        let Self::MultiMesh(node) = self else {
            return None;
        };
        node.get_multimesh()
            .filter(|many| many.get_transform_format() == TransformFormat::TRANSFORM_3D)
    }
}

/// Whether a surface with this material is known to cull its back faces.
pub fn culls_back(material: Option<Gd<Material>>) -> bool {
    material.is_none_or(|material| {
        material
            .try_cast::<BaseMaterial3D>()
            .is_ok_and(|standard| standard.get_cull_mode() == CullMode::BACK)
    })
}

/// A node that may draw meshes.
pub enum Found {
    Geometry(Gd<GeometryInstance3D>),
    Grid(Gd<GridMap>),
}

/// Calls `visit` with every such node at or under `root`.
pub fn each_geometry(root: Gd<Node>, mut visit: impl FnMut(Found)) {
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        pending.extend((0..node.get_child_count()).filter_map(|child| node.get_child(child)));
        match node.try_cast().map_err(Gd::try_cast) {
            Ok(geometry) => visit(Found::Geometry(geometry)),
            Err(Ok(grid)) => visit(Found::Grid(grid)),
            Err(Err(_)) => {}
        }
    }
}
