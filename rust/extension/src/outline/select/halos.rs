//! Leaves out the pieces that only add light, unless a target has nothing else to outline.

use std::rc::Rc;

use godot::classes::{GeometryInstance3D, GridMap};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::sorter::Outlined;
use crate::scene3d::nodes::{Instance, Reader};
use crate::scene3d::piece::Piece;
use crate::scene3d::tree::{at_or_under, in_tree};

#[derive(Default)]
pub struct Halos {
    /// For each target that has only halos in view, a node with other art, if it has one.
    bodies: FxHashMap<i64, Option<InstanceId>>,
}

impl Halos {
    /// Returns the halos that it takes out of `outlined`.
    pub fn take_out(
        &mut self,
        outlined: &mut Vec<Outlined>,
        reader: &mut Reader,
    ) -> Vec<Rc<Piece>> {
        let is_halo = |it: &Outlined| it.skips_additive && it.piece.only_adds();
        let halos = outlined.iter().filter(|it| is_halo(it));
        let mut found: FxHashMap<_, _> = halos.map(|it| (it.owner, false)).collect();
        if !found.is_empty() {
            for it in outlined.iter().filter(|it| !it.piece.only_adds()) {
                found
                    .entry(it.owner)
                    .and_modify(|has_body| *has_body = true);
            }
        }
        // Its body may be out of view. That takes a search, so the answer lasts until its next review, or
        // until the body that was found is gone.
        let mut searched = FxHashMap::default();
        for (&owner, has_body) in found.iter_mut().filter(|(_, has_body)| !**has_body) {
            let target = InstanceId::from_i64(owner);
            let shows = |body| in_tree::<Node3D>(body).is_some_and(|it| it.is_visible_in_tree());
            let holds = |body: &Option<_>| !reader.is_due(target) && body.is_none_or(shows);
            let known = self.bodies.get(&owner).copied().filter(holds);
            let body = known.unwrap_or_else(|| body_of(target, reader));
            *has_body = body.is_some();
            searched.insert(owner, body);
        }
        self.bodies = searched;
        if found.is_empty() {
            return Vec::new();
        }
        for it in outlined.iter_mut() {
            it.skips_additive &= found.get(&it.owner) != Some(&false);
        }
        outlined
            .extract_if(.., |it| is_halo(it))
            .map(|it| it.piece)
            .collect()
    }
}

/// A node under the target's parent that shows more than added light.
fn body_of(target: InstanceId, reader: &mut Reader) -> Option<InstanceId> {
    let parent = in_tree::<Node>(target)?.get_parent()?;
    let grid = at_or_under::<GridMap>(&parent).find(|it| it.is_visible_in_tree());
    let is_body = |node: &Gd<GeometryInstance3D>| {
        let mut sample = || Instance::new(node.clone()).sample(reader);
        node.is_visible_in_tree() && sample().is_some_and(|it| !it.only_adds())
    };
    (grid.map(|it| it.instance_id()))
        .or_else(|| Some(at_or_under(&parent).find(is_body)?.instance_id_unchecked()))
}
