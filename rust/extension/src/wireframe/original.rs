//! What becomes of a node's own drawing under all of its overlays.

use godot::prelude::*;
use smallvec::SmallVec;

use super::reveal::{Remainder, is_mostly_over, span_of};
use super::source::Reading;
use crate::scene3d::hidden_original::{HiddenOriginal, Replacement};
use crate::scene3d::nodes::Instance;

/// What one overlay asks of it.
#[derive(Clone, Copy, Default)]
pub struct Demand {
    pub replacement: Option<Replacement>,
    /// The model is wires alone over this plane.
    pub cut: Option<Plane>,
}

#[derive(Default)]
pub struct Original {
    hidden: Option<HiddenOriginal>,
    remainder: Option<Box<Remainder>>,
}

impl Original {
    /// Call this in each frame that comes after one in which the node was drawn.
    pub fn keep_hidden(&self) {
        self.hidden.iter().for_each(HiddenOriginal::keep);
    }

    pub fn follow(&mut self, instance: &Instance, reading: &Reading, demands: &[Demand]) {
        let (node, body) = (&instance.node, reading.body().zip(reading.meshes.first()));
        let mut replacement = demands.iter().filter_map(|it| it.replacement).min();
        let mut planes = SmallVec::<[Plane; 1]>::new();
        for plane in demands.iter().filter_map(|it| it.cut) {
            let Some((low, high)) = span_of(node, plane.normal) else {
                return;
            };
            // Only its shadow can be seen of one that is out of view, which is not worth a cut.
            let is_gone = match body {
                Some(_) => low > plane.d,
                None => is_mostly_over((low, high), plane),
            };
            if is_gone {
                replacement = replacement.or(Some(Replacement::SeeThrough));
            } else if high > plane.d && !planes.contains(&plane) {
                planes.push(plane);
            }
        }

        let setting = (reading.scenario, reading.layers);
        let is_cut = replacement.is_none() && !planes.is_empty();
        let body = body.filter(|_| is_cut && node.is_instance_valid());
        (self.remainder).take_if(|it| body.is_none() || it.setting != setting);
        let built = body.map(|(piece, mesh)| {
            let remainder = (self.remainder).get_or_insert_with(|| Remainder::new(setting).into());
            remainder.follow(node, (piece, mesh), &planes)
        });
        match replacement.or(built.is_some().then_some(Replacement::SeeThrough)) {
            Some(replacement) if node.is_instance_valid() => (self.hidden)
                .get_or_insert_with(|| HiddenOriginal::new(node.clone()))
                .replace(replacement, built),
            _ => self.hidden = None,
        }
    }
}
