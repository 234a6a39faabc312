//! A node that takes wires, and what it draws.

use std::rc::Rc;

use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{GeometryInstance3D, GridMap, Mesh};
use godot::prelude::*;
use keyline_core::scene3d::lens::Frustum;

use super::reveal::span_of;
use crate::engine::valid::still_in_tree;
use crate::scene3d::materials::Extent;
use crate::scene3d::nodes::{Grid, Instance, Reader};
use crate::scene3d::piece::Piece;

pub enum Source {
    /// A node, and whether it is a screen effect, once that is known.
    Instance(Instance, Option<bool>),
    Grid(Box<Grid>),
}

/// What a node draws in this frame.
pub struct Reading {
    /// The meshes to unwrap. A node's own is among them even while it is not drawn.
    pub meshes: Vec<Gd<Mesh>>,
    /// The pieces that get wires.
    pub pieces: Vec<Rc<Piece>>,
    /// What it would draw, if it has no such piece.
    pub sample: Option<Rc<Piece>>,
    /// Whether the sample casts a shadow in view, and is drawn in no other way.
    pub is_shadow: bool,
    pub layers: u32,
    pub scenario: Rid,
}

impl Reading {
    /// The piece that a cut goes through.
    pub fn body(&self) -> Option<&Rc<Piece>> {
        (self.pieces.first()).or(self.sample.as_ref().filter(|_| self.is_shadow))
    }
}

impl Source {
    /// `None` for a node that takes no wires.
    pub fn of(node: Gd<Node>) -> Option<Self> {
        match_class! { node,
            node @ GeometryInstance3D => {
                let instance = Instance::new(node);
                instance.can_have_mesh().then_some(Self::Instance(instance, None))
            },
            node @ GridMap => Some(Self::Grid(Grid::new(node).into())),
            _ => None,
        }
    }

    pub fn is_grid(&self) -> bool {
        matches!(self, Self::Grid(_))
    }

    /// The scenario of its world, or `None` if it has left the tree.
    pub fn scenario(&self) -> Option<Rid> {
        let node: &Node3D = match self {
            Self::Instance(it, _) => still_in_tree(&it.node)?,
            Self::Grid(it) => still_in_tree(&it.node)?,
        };
        Some(node.get_world_3d()?.get_scenario())
    }

    /// Where it begins and ends along a direction, if it shows and can be cut.
    pub fn span(&mut self, reader: &mut Reader, direction: Vector3) -> Option<(f32, f32)> {
        let Self::Instance(instance, is_effect) = self else {
            return None;
        };
        let node = still_in_tree(&instance.node).filter(|node| node.is_visible_in_tree())?;
        let span = instance.mesh().and_then(|_| span_of(node, direction))?;
        let find_out = || {
            instance
                .sample(reader)
                .is_some_and(|it| is_screen_effect(&it))
        };
        (!*is_effect.get_or_insert_with(find_out)).then_some(span)
    }

    /// With no `views` it is drawn nowhere. A GridMap is read only within them.
    pub fn read(&mut self, reader: &mut Reader, scenario: Rid, views: &[Frustum]) -> Reading {
        let mut reading = Reading {
            meshes: Vec::new(),
            pieces: Vec::new(),
            sample: None,
            is_shadow: false,
            layers: Grid::LAYERS,
            scenario,
        };
        match self {
            Self::Instance(instance, is_effect) => {
                reading.layers = instance.node.get_layer_mask();
                let mesh = instance.mesh().filter(|mesh| mesh.get_surface_count() > 0);
                let drawn = (!views.is_empty()).then(|| {
                    instance.review();
                    instance.read(reader, Vector3::ZERO)
                });
                let drawn = drawn.flatten();
                let is_drawn = drawn.is_some();
                let piece = drawn.or_else(|| instance.sample(reader).map(Rc::new));
                if *is_effect.insert(piece.as_deref().is_some_and(is_screen_effect)) {
                    return reading;
                }
                reading.meshes.extend(mesh);
                reading.is_shadow = (piece.as_ref())
                    .is_some_and(|it| it.extras.shadows == ShadowCastingSetting::SHADOWS_ONLY);
                match is_drawn && !reading.is_shadow {
                    true => reading.pieces.extend(piece),
                    false => reading.sample = piece,
                }
            }
            Self::Grid(grid) => {
                reading.pieces = grid.read(reader, views);
                let meshes = (reading.pieces.iter()).filter_map(|piece| piece.base.mesh()?.mesh());
                reading.meshes = meshes.collect();
            }
        }
        reading
    }
}

/// A post-processing quad is no part of a model.
fn is_screen_effect(piece: &Piece) -> bool {
    !piece.surfaces.is_empty()
        && piece
            .surfaces
            .iter()
            .all(|shape| shape.extent == Extent::Screen)
}
