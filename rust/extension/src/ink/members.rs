//! The nodes near a world's views.
//!
//! The engine lists them, so the rest of a level costs nothing. Those with ink are read in every frame.
//! The others matter only if ink meets them or they are blended, and among many they are otherwise
//! read once in a while.

use std::rc::Rc;

use glam::Vec3;
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{Engine, GeometryInstance3D, GridMap};
use godot::prelude::*;
use keyline_core::scene3d::lens::Frustum;
use smallvec::SmallVec;

use super::contacts::Contacts;
use super::owners::Owners;
use crate::scene3d::nodes::{Grid, Instance, Reader};
use crate::scene3d::piece::Piece;
use crate::scene3d::tree::in_tree;

/// How far outside a view meshes are fitted to their neighbours, so that they enter it ready.
pub const VIEW_MARGIN: Vec3 = Vec3::splat(3.0);
/// Up to this many members are all read in every frame.
const FEW: usize = 128;

pub enum Kind {
    Mesh(Instance),
    Grid(Box<Grid>),
    /// Particles, sprites, labels and the like, which have no ink and are likely to be blended.
    Effect(Gd<GeometryInstance3D>),
    /// A light, say.
    Other,
}

/// A node near the view.
pub struct Member {
    pub kind: Kind,
    /// Its ink node, and the edition of the owners that it was found in.
    owner: Option<(Option<InstanceId>, u64)>,
    pub pieces: SmallVec<[Rc<Piece>; 1]>,
    pub layers: u32,
    last_listed: u64,
}

impl Member {
    pub fn new(id: InstanceId) -> Self {
        let kind = in_tree::<Node3D>(id).map_or(Kind::Other, |node| {
            match_class! { node,
                grid @ GridMap => Kind::Grid(Grid::new(grid).into()),
                node @ GeometryInstance3D => {
                    let instance = Instance::new(node.clone());
                    if instance.can_have_mesh() { Kind::Mesh(instance) } else { Kind::Effect(node) }
                },
                _ => Kind::Other,
            }
        });
        Self {
            kind,
            owner: None,
            pieces: SmallVec::new(),
            layers: Grid::LAYERS,
            last_listed: 0,
        }
    }

    pub fn ink(&self) -> Option<InstanceId> {
        self.owner?.0
    }
}

/// Finds each member's ink node, and brings the pieces of those that matter up to date.
pub fn read(
    members: &mut [(InstanceId, Member)],
    (views, frame): (&[Frustum], u64),
    (owners, contacts): (&Owners, &Contacts),
    reader: &mut Reader,
) {
    let near: Vec<_> = views.iter().map(|it| it.grown(VIEW_MARGIN)).collect();
    // The editor may draw no other frame to notice a change in.
    let reads_all = members.len() <= FEW || Engine::singleton().is_editor_hint();
    let (mut instances, mut results) = (Vec::new(), Vec::new());
    for (id, member) in members {
        let was_listed = std::mem::replace(&mut member.last_listed, frame) + 1 == frame;
        let is_due = !was_listed || member.owner.is_none() || reader.is_due(*id);
        if member
            .owner
            .is_none_or(|(_, edition)| edition != owners.edition)
        {
            let owner = in_tree(*id).and_then(|node| owners.of(node));
            member.owner = Some((owner, owners.edition));
        }
        let matters = |it: &Rc<Piece>| is_blended(it, reader) || contacts.follows(it.key);
        let is_wanted = is_due || member.ink().is_some() || member.pieces.iter().any(matters);
        match &mut member.kind {
            Kind::Mesh(instance) if is_wanted || reads_all => {
                if is_due {
                    instance.review();
                }
                instances.push(instance);
                results.push((&mut member.pieces, &mut member.layers));
            }
            Kind::Grid(grid) if is_wanted || contacts.has_ink() => {
                member.pieces = grid.read(reader, &near).into()
            }
            _ => {}
        }
    }
    let layers = Instance::layers(instances.iter().map(|it| &it.node), reader);
    // A piece that is held elsewhere would be copied in order to move it.
    results.iter_mut().for_each(|(pieces, _)| pieces.clear());
    let pieces = Instance::read_all(instances, reader, Vector3::ZERO);
    for ((piece, layers), result) in pieces.zip(layers).zip(results) {
        let is_drawn = |it: &Rc<Piece>| it.extras.shadows != ShadowCastingSetting::SHADOWS_ONLY;
        result.0.extend(piece.filter(is_drawn));
        *result.1 = layers;
    }
}

/// Whether Godot may draw some of it after the opaque surfaces.
pub fn is_blended(piece: &Piece, reader: &Reader) -> bool {
    let extras = &piece.extras;
    piece.is_sorted() || (reader.nodes_fade && (extras.transparency > 0.0 || extras.range.fades()))
}
