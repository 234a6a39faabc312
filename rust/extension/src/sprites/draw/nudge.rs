//! Settles the ties of `keyline_core::sprites::has_ties`: such a sprite is drawn a hair to one side.

use glam::{Affine2, Vec2};
use godot::classes::{CanvasItem, RenderingServer, Texture2D};
use godot::prelude::*;
use keyline_core::sprites::{NUDGE, has_ties};

use crate::scene2d::convert::snapped;
use crate::sprites::read::parts::{Part, Parts};
use crate::sprites::read::place::Place;
use crate::sprites::read::sprite::Quad;
use crate::sprites::read::views::View;

struct Nudge {
    node: Gd<CanvasItem>,
    item: Rid,
    snaps: bool,
    /// In the sprite's own pixels.
    shift: Vec2,
}

impl Nudge {
    fn record(&self, shift: Vec2) {
        let sprite =
            Some(&self.node).filter(|it| it.is_instance_valid() && it.is_visible_in_tree());
        if let Some(quad) = sprite.and_then(|it| Quad::of(it, self.snaps)) {
            RenderingServer::singleton().canvas_item_clear(self.item);
            quad.draw(self.item, shift, Color::WHITE);
        }
    }
}

#[derive(Default)]
pub struct Nudges(Vec<Nudge>);

impl Nudges {
    /// Returns whether any has changed.
    pub fn follow(&mut self, parts: &Parts, place: &Place, view: &View) -> bool {
        let mut old = std::mem::take(&mut self.0);
        let mut has_changed = false;
        for (part, pose) in parts.art() {
            let is_nearest = pose.sampling_in(view.manner.sampling)[0] % 2 == 1;
            let to_screen = on_screen(parts, part, place, view);
            let is_tied = |it: &&Quad| is_nearest && has_ties(it.bounds().min, to_screen);
            if let Some(quad) = part.art.quad.as_ref().filter(is_tied) {
                let nudge = Nudge {
                    node: part.node.clone(),
                    item: part.item,
                    snaps: quad.snaps,
                    shift: to_screen.matrix2.inverse() * NUDGE,
                };
                let last = old
                    .iter()
                    .position(|it| it.item == part.item)
                    .map(|it| old.swap_remove(it).shift);
                if part.is_fresh || last != Some(nudge.shift) {
                    nudge.record(nudge.shift);
                    has_changed = true;
                }
                self.0.push(nudge);
            }
        }
        has_changed |= !old.is_empty();
        drop(Self(old));
        has_changed
    }

    pub fn of(&self, part: &Part) -> Vec2 {
        self.0
            .iter()
            .find(|it| it.item == part.item)
            .map_or(Vec2::ZERO, |it| it.shift)
    }
}

impl Drop for Nudges {
    fn drop(&mut self) {
        self.0.iter().for_each(|it| it.record(Vec2::ZERO));
    }
}

/// Whether art may have ties that nothing can settle: only Godot can draw it, or knows just where.
pub fn has_open_ties(parts: &Parts, place: &Place, view: &View) -> bool {
    let is_gliding = std::iter::once(place)
        .chain(place.ancestors())
        .any(|it| it.local != it.latest);
    parts.art().any(|(part, pose)| {
        let is_stretched = |texture: &Gd<Texture2D>| {
            part.control
                .as_ref()
                .is_some_and(|it| it.get_size() != texture.get_size())
        };
        let is_tied = || {
            part.art.textures.iter().any(is_stretched)
                || has_ties(Vec2::ZERO, on_screen(parts, part, place, view))
        };
        let is_nearest = pose.sampling_in(view.manner.sampling)[0] % 2 == 1;
        let has_texels = !part.art.textures.is_empty() || part.art.grid.is_some();
        let is_foreign =
            || part.art.quad.is_none() && (part.is_scripted || (has_texels && is_tied()));
        is_nearest && ((is_gliding && has_texels) || is_foreign())
    })
}

/// From a part's pixels to the view's. Godot snaps at each node on the way down.
fn on_screen(parts: &Parts, part: &Part, place: &Place, view: &View) -> Affine2 {
    let from_root = |it: &Part| {
        it.pose
            .as_ref()
            .map_or(Affine2::IDENTITY, |it| it.transform)
    };
    if !view.manner.snaps_transforms {
        return view.to_screen * place.global * from_root(part);
    }
    let down = |above, own| snapped(above) * snapped(own);
    match part.parent.map(|it| &parts.all[it]) {
        Some(parent) => down(
            on_screen(parts, parent, place, view),
            from_root(parent).inverse() * from_root(part),
        ),
        None if part.item == parts.root().item => {
            let above = Vec::from_iter(place.ancestors())
                .iter()
                .rfold(view.to_screen, |above, it| down(above, it.local));
            down(above, place.local)
        }
        None => down(view.to_screen, place.global * from_root(part)),
    }
}
