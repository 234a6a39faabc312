//! The action that unwraps meshes for wireframes.

use godot::classes::{Mesh, MeshInstance3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::edit::Edit;
use crate::wireframe::WireframeUnwrapper;

pub fn applies_to(node: &Gd<Node>) -> bool {
    mesh_of(node).is_some()
}

/// Gives each node an unwrapped copy of its mesh. Nodes that shared a mesh share the copy.
pub fn plan(nodes: &[Gd<Node>], edit: &mut Edit) {
    let unwrapper = WireframeUnwrapper::new_gd();
    let mut copies = FxHashMap::default();
    for (node, mesh) in nodes.iter().filter_map(|node| Some((node, mesh_of(node)?))) {
        // The unwrapper reports its own failures.
        let copy = copies
            .entry(mesh.instance_id())
            .or_insert_with(|| unwrapper.bind().unwrap(Some(mesh)));
        if let Some(copy) = copy {
            edit.set(node, &"mesh".into(), copy.to_variant());
        }
    }
}

fn mesh_of(node: &Gd<Node>) -> Option<Gd<Mesh>> {
    node.clone().try_cast::<MeshInstance3D>().ok()?.get_mesh()
}
