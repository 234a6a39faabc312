//! Hangs a borrowed figure in its slot.

use glam::{Affine2, Vec2};
use godot::classes::RenderingServer;
use godot::prelude::*;
use keyline_core::sprites::Bounds;

use super::page::Slot;
use super::recipe::Recipe;
use crate::sprites::borrow::Script;
use crate::sprites::read::parts::Reading;
use crate::sprites::read::place::Place;

/// Has the slot drawn in this frame. Returns the items to hang the root under, and the parts that stand
/// on the canvas itself. With `is_in_world`, each lies where it does in the game.
pub fn holders(
    slot: &Slot,
    recipe: &Recipe,
    (place, reading): (&Place, &Reading),
    is_in_world: bool,
    script: &mut Script,
) -> [Rid; 2] {
    let mut easel = slot.redraw(recipe, script);
    let clip = recipe
        .clip
        .unwrap_or(Bounds::new(Vec2::ZERO, recipe.size().as_vec2()));
    let from_canvas = recipe.to_art() * place.global.inverse();
    let (frame, to_frame) = match is_in_world {
        true => (
            easel.in_world(slot, clip, from_canvas),
            [place.of_parent(), Affine2::IDENTITY],
        ),
        false => (
            easel.in_slot(slot, Some(clip)),
            [recipe.to_art() * place.local.inverse(), from_canvas],
        ),
    };
    let undo_fade = Color::WHITE.with_alpha(reading.fade.level.max(1e-3).recip());
    RenderingServer::singleton().canvas_item_set_modulate(frame, undo_fade);
    let root = match recipe.flavour.manner.snaps_transforms {
        // Godot snaps at each node on the way down.
        true => Vec::from_iter(place.ancestors())
            .iter()
            .rfold(frame, |above, it| easel.holders.take(above, it.local)),
        false => easel.holders.take(frame, to_frame[0]),
    };
    let detached = if is_in_world {
        frame
    } else {
        easel.holders.take(frame, to_frame[1])
    };
    [root, detached]
}
