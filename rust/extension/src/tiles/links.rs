//! Which of `linked_layers` count, and where they lie.

use std::sync::Arc;

use glam::{DAffine2, DMat2, IVec2};
use godot::classes::{CanvasItem, TileMapLayer};
use godot::prelude::*;
use keyline_core::tiles::{Lattice, Role, Standing};

use super::inbox::Inbox;
use super::layer::OutlineTileMapLayer;
use super::tile_rules::lattice_of;

/// A layer whose cells lie on ours.
pub struct Link {
    pub layer: Gd<TileMapLayer>,
    /// Takes its cells to ours, through `Lattice::shifted`.
    pub step: IVec2,
}

/// How a layer enters the map.
#[derive(Clone, Copy, PartialEq)]
pub struct Source {
    pub layer: InstanceId,
    pub tile_set: Option<InstanceId>,
    pub step: IVec2,
    pub standing: Standing,
    /// Whether the layer reports its edits. One that does not has to be polled.
    pub reports: bool,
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
            to_affine(own.get_transform()).inverse() * to_affine(layer.get_transform())
        } else {
            to_affine(own.get_global_transform()).inverse()
                * to_affine(layer.get_global_transform())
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

/// Asks a layer to report to `inbox`. Returns whether it will: a plain TileMapLayer cannot.
pub fn subscribe(layer: &Gd<TileMapLayer>, inbox: &Arc<Inbox>) -> bool {
    let layer = layer.clone().try_cast::<OutlineTileMapLayer>();
    layer.is_ok_and(|mut layer| layer.bind_mut().add_watcher(inbox))
}

/// The layers of the map, from the bottom up.
///
/// Two layers that draw lines and link to each other share one outline, and each draws the part
/// that is nearest to it. Both put themselves in the same order, so no pixel is drawn twice.
pub fn sources(
    own: &Gd<TileMapLayer>,
    own_reports: bool,
    links: &[Link],
    inbox: &Arc<Inbox>,
) -> Vec<Source> {
    let source = |layer: &Gd<TileMapLayer>, step, role, reports| {
        let tile_set = layer.get_tile_set().map(|tile_set| tile_set.instance_id());
        (
            layer.clone(),
            Source {
                layer: layer.instance_id(),
                tile_set,
                step,
                standing: standing_of(layer, role, own),
                reports,
            },
        )
    };
    let mut all = vec![source(own, IVec2::ZERO, Role::Own, own_reports)];
    for Link { layer, step } in links {
        let outlined = layer.clone().try_cast::<OutlineTileMapLayer>();
        let shares =
            outlined.is_ok_and(|layer| layer.bind().shares_outline_with(own.instance_id()));
        let role = if shares { Role::Peer } else { Role::Passive };
        all.push(source(layer, *step, role, subscribe(layer, inbox)));
    }
    all.sort_by_cached_key(|(layer, source)| {
        (source.standing.role != Role::Passive).then(|| (source.standing.z_index, path_of(layer)))
    });
    all.into_iter().map(|(_, source)| source).collect()
}

/// How `layer` lies against `own`.
pub fn standing_of(layer: &Gd<TileMapLayer>, role: Role, own: &Gd<TileMapLayer>) -> Standing {
    if role == Role::Passive {
        return role.into();
    }
    let items = |layer| lineage(layer).map_while(|node| node.try_cast::<CanvasItem>().ok());
    let mut z_index = 0;
    for item in items(layer) {
        z_index += item.get_z_index();
        if !item.is_z_relative() {
            break;
        }
    }
    let sorter = |layer| {
        items(layer)
            .take_while(|item| item.is_y_sort_enabled())
            .last()
    };
    let is_shared = sorter(layer).is_some_and(|root| Some(root) == sorter(own));
    Standing {
        role,
        z_index,
        y_sort_origin: is_shared.then(|| layer.get_y_sort_origin()),
    }
}

/// The layer's path from the root, as child indices.
fn path_of(layer: &Gd<TileMapLayer>) -> Vec<i32> {
    let mut path: Vec<_> = lineage(layer)
        .map(|node| node.get_index_ex().include_internal(true).done())
        .collect();
    path.reverse();
    path
}

fn lineage(layer: &Gd<TileMapLayer>) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::successors(Some(layer.clone().upcast::<Node>()), |node| {
        node.get_parent()
    })
}

pub fn to_affine(transform: Transform2D) -> DAffine2 {
    let Transform2D { a, b, origin } = transform;
    DAffine2::from_cols_array(&[a.x, a.y, b.x, b.y, origin.x, origin.y].map(f64::from))
}
