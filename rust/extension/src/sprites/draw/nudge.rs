//! Settles the ties of `keyline_core::sprites::has_ties`: such a sprite is drawn a hair to one side.

use glam::{Affine2, Vec2};
use godot::classes::{CanvasItem, RenderingServer, Texture2D};
use godot::prelude::*;
use keyline_core::sprites::{NUDGE, has_ties};

use crate::scene2d::convert::{point, snapped};
use crate::sprites::read::parts::{Part, Parts};
use crate::sprites::read::place::Place;
use crate::sprites::read::sprite::Quad;
use crate::sprites::read::views::View;
use keyline_core::style::{Corners, Style};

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
            let is_nearest = pose.is_nearest_in(view.manner.sampling);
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
        // Recording a sprite anew would wipe what has been added to it on the server.
        old.retain(|it| {
            !parts
                .all
                .iter()
                .any(|part| part.has_strays && part.item == it.item)
        });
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

/// Ties that nothing can settle, since only Godot can draw the art or knows just where.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum OpenTies {
    None,
    Possible,
    Certain,
}

impl OpenTies {
    pub fn of(parts: &Parts, place: &Place, view: &View) -> Self {
        let is_gliding = std::iter::once(place)
            .chain(place.ancestors())
            .any(|it| it.local != it.latest);
        let nearest = parts
            .art()
            .filter(|(_, pose)| pose.is_nearest_in(view.manner.sampling));
        let of_part = |part: &Part| {
            let stretch = |texture: &Gd<Texture2D>| {
                part.control
                    .as_ref()
                    .map_or(Vec2::ONE, |it| point(it.get_size() / texture.get_size()))
            };
            let stretches = || {
                part.art
                    .textures
                    .iter()
                    .map(stretch)
                    .chain(part.art.grid.map(|_| Vec2::ONE))
            };
            let is_tied = |stretch| {
                has_ties(
                    Vec2::ZERO,
                    on_screen(parts, part, place, view) * Affine2::from_scale(stretch),
                )
            };
            match part.art.quad {
                Some(_) if is_gliding => Self::Possible,
                Some(_) => Self::None,
                None if !is_gliding && stretches().any(is_tied) => Self::Certain,
                None if part.is_scripted || stretches().any(|it| is_gliding || it != Vec2::ONE) => {
                    Self::Possible
                }
                None => Self::None,
            }
        };
        nearest
            .map(|(part, _)| of_part(part))
            .max()
            .unwrap_or(Self::None)
    }

    /// The corners of a line that is `texels` wide. Only square ones cover a pixel that is off aslant.
    pub fn corners(self, style: &Style, texels: f32) -> Corners {
        match self == Self::Certain && !style.smooth && texels < 1.5 {
            true => Corners::Square,
            false => style.corners,
        }
    }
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
