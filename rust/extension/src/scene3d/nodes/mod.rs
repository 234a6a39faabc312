//! Reads what nodes draw.

mod getters;
mod grid;
mod instance;
mod kind;
mod range;
mod reader;

use godot::classes::{CsgShape3D, GeometryInstance3D, GridMap};
use godot::prelude::*;

pub use grid::Grid;
pub use instance::Instance;
pub use kind::active_material;
pub use reader::{Purpose, Reader};

/// Whether `node` or anything under it draws geometry of its own.
pub fn has_geometry(node: &Gd<Node>) -> bool {
    let draws = match_class! { node.clone(),
        shape @ CsgShape3D => shape.is_root_shape(),
        _ @ GeometryInstance3D => true,
        _ @ GridMap => true,
        _ => false,
    };
    let children = || node.get_children_ex().include_internal(true).done();
    draws || children().iter_shared().any(|child| has_geometry(&child))
}
