//! Which of `linked_layers` count, and where they lie.

use glam::{DMat2, IVec2};
use godot::classes::TileMapLayer;
use godot::prelude::*;
use keyline_core::tiles::Lattice;

use crate::scene2d::convert::precise;
use crate::tiles::read::tile_rules::lattice_of;

/// A layer whose cells lie on ours.
pub struct Link {
    pub layer: Gd<TileMapLayer>,
    /// Takes its cells to ours, through `Lattice::shifted`.
    pub step: IVec2,
}

/// The links among `layers` that count now. Those off the grid are added to `problems`.
pub fn resolve(
    own: &Gd<TileMapLayer>,
    lattice: Lattice,
    layers: &[Gd<TileMapLayer>],
    problems: &mut Vec<String>,
) -> Vec<Link> {
    let present = |layer: &&Gd<TileMapLayer>| {
        layer.is_enabled()
            && layer.is_inside_tree() == own.is_inside_tree()
            && layer.get_tile_set().is_some()
    };
    let link = |layer: &Gd<TileMapLayer>| {
        let name = layer.get_name();
        if lattice_of(layer.get_tile_set().as_ref()) != lattice {
            problems.push(format!(
                "The linked layer \"{name}\" is ignored, since its grid differs. Give both TileSets the same tile size, shape, layout and offset axis."
            ));
            return None;
        }
        let relative = if !own.is_inside_tree() || own.get_parent() == layer.get_parent() {
            precise(own.get_transform()).inverse() * precise(layer.get_transform())
        } else {
            precise(own.get_global_transform()).inverse() * precise(layer.get_global_transform())
        };
        let upright = relative.matrix2.abs_diff_eq(DMat2::IDENTITY, 1e-4);
        let step = lattice.step_for(relative.translation).filter(|_| upright);
        // A layer that is scaled to nothing lies nowhere, and is no one's mistake.
        if step.is_none() && relative.is_finite() {
            problems.push(format!(
                "The linked layer \"{name}\" is ignored, since its cells do not line up with this layer's. Give both the same rotation and scale, and set them apart by whole cells."
            ));
        }
        Some(Link {
            layer: layer.clone(),
            step: step?,
        })
    };
    if own.get_tile_set().is_none() {
        return Vec::new();
    }
    layers.iter().filter(present).filter_map(link).collect()
}
