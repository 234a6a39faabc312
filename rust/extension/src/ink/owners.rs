//! Which ink node draws each node of the scene.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::engine::exclusion::Exclusion;
use crate::scene3d::tree::lineage;

/// An ink node, its parent, and what it leaves out.
pub type Claim = (InstanceId, InstanceId, Exclusion);

#[derive(Default)]
pub struct Owners {
    claims: Vec<Claim>,
    /// The places in `claims` of each parent's ink nodes.
    by_parent: FxHashMap<InstanceId, SmallVec<[usize; 1]>>,
    /// Changes whenever a node that has stayed where it was may have another owner.
    pub edition: u64,
}

impl Owners {
    /// `are_names_changed` tells that paths and groups may name other nodes now.
    pub fn update(&mut self, claims: Vec<Claim>, are_names_changed: bool) {
        if claims != self.claims {
            self.by_parent.clear();
            for (place, (_, parent, _)) in claims.iter().enumerate() {
                self.by_parent.entry(*parent).or_default().push(place);
            }
            self.claims = claims;
            self.edition += 1;
        } else if are_names_changed && self.claims.iter().any(|(.., it)| !it.is_empty()) {
            self.edition += 1;
        }
    }

    /// The nearest ink node above `node` that does not leave it out. Of siblings, the first.
    pub fn of(&self, node: Gd<Node>) -> Option<InstanceId> {
        let lineage: SmallVec<[_; 16]> = lineage(node).collect();
        let index = |ink: &InstanceId| {
            let node = Gd::<Node>::try_from_instance_id(*ink).ok();
            node.map(|it| it.get_index_ex().include_internal(true).done())
        };
        lineage.iter().find_map(|parent| {
            let claims = self
                .by_parent
                .get(parent)?
                .iter()
                .map(|&it| &self.claims[it]);
            let keeps = |(ink, _, excluded): &&Claim| {
                excluded.is_empty() || !lineage.iter().copied().any(excluded.names(*ink))
            };
            let inks: SmallVec<[_; 2]> = claims.filter(keeps).map(|(ink, ..)| *ink).collect();
            match inks[..] {
                [only] => Some(only),
                _ => inks.into_iter().min_by_key(index),
            }
        })
    }
}
