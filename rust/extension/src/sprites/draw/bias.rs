//! Settles the ties in what scripts draw. Nobody tells where their textures lie, so these cannot be
//! nudged as sprites are. They are lent a material instead, on the server alone.

use godot::classes::{CanvasItem, RenderingServer};
use godot::prelude::*;
use keyline_core::sprites::is_upright;

use crate::sprites::read::materials::Materials;
use crate::sprites::read::parts::Parts;
use crate::sprites::read::place::Place;
use crate::sprites::read::views::View;

/// Gives the node's item its own material back when it is dropped.
struct Bias(Gd<CanvasItem>);

impl Drop for Bias {
    fn drop(&mut self) {
        if self.0.is_instance_valid() {
            let own = self
                .0
                .get_material()
                .map_or(Rid::Invalid, |it| it.get_rid());
            RenderingServer::singleton().canvas_item_set_material(self.0.get_canvas_item(), own);
        }
    }
}

#[derive(Default)]
pub struct Biases(Vec<Bias>);

impl Biases {
    /// Returns whether any has come or gone.
    pub fn follow(
        &mut self,
        (parts, place, view): (&Parts, &Place, &View),
        materials: &mut Materials,
    ) -> bool {
        let (mut old, mut has_new) = (std::mem::take(&mut self.0), false);
        // A material would replace the one that groups a node's children.
        for (part, pose) in parts.art().filter(|(it, _)| it.is_scripted && !it.groups) {
            let is_bare = pose.material.is_none() && !pose.inherits_material;
            let may_tie = pose.is_nearest_in(view.manner.sampling)
                && is_upright(view.to_screen * place.global * pose.transform);
            if is_bare && may_tie {
                let known = old
                    .iter()
                    .position(|it| it.0.instance_id_unchecked() == part.node.instance_id());
                has_new |= known.is_none();
                let bias = known.map_or_else(|| Bias(part.node.clone()), |it| old.swap_remove(it));
                self.0.push(bias);
                // Godot takes it off whenever the node's material is set, even to none.
                RenderingServer::singleton().canvas_item_set_material(part.item, materials.bias());
            }
        }
        has_new || !old.is_empty()
    }
}
