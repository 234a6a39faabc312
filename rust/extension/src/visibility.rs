//! What decides whether a 3D node is drawn, beyond its own properties.

use godot::classes::GeometryInstance3D;
use godot::prelude::*;

/// The node that stands in for `node` from afar. `visibility_parent` is inherited.
pub fn visibility_parent(node: Gd<Node3D>) -> Option<Gd<GeometryInstance3D>> {
    let lineage = std::iter::successors(Some(node), |node| node.get_parent_node_3d());
    let mut paths = lineage.map(|node| (node.get_visibility_parent(), node));
    let (path, node) = paths.find(|(path, _)| !path.is_empty())?;
    node.try_get_node_as(&path)
}
