//! The views that ask Godot how far figures draw. `keyline_core::sprites::gauge` has the method.

use glam::{Affine2, IVec2};
use godot::classes::RenderingServer;
use godot::prelude::*;
use keyline_core::sprites::Bounds;
use keyline_core::sprites::gauge::Question;

use super::loan;
use super::script::{Changes, Setting};
use crate::engine::offscreen::Offscreen;
use crate::engine::rid::OwnedRid;
use crate::scene2d::convert::transform;
use crate::sprites::draw::item::Pool;
use crate::sprites::read::kind::Kind;
use crate::sprites::read::parts::Parts;
use crate::sprites::read::place;

/// Compatibility gives a viewport of 40 pixels or less no copy of its screen, which a CanvasGroup needs.
const PROBE_SIZE: IVec2 = IVec2::splat(41);

pub struct Probes {
    host: Rid,
    views: Vec<Offscreen>,
    holders: Pool,
    canvas: OwnedRid,
    /// Godot finds the bounds of an item that has one anew, whenever it culls that.
    pub skeleton: OwnedRid,
}

impl Probes {
    pub fn new(host: Rid) -> Self {
        Self {
            host,
            views: Vec::new(),
            holders: Pool::default(),
            skeleton: OwnedRid::new(RenderingServer::singleton().skeleton_create()),
            canvas: OwnedRid::new(RenderingServer::singleton().canvas_create()),
        }
    }

    /// Has those of a question drawn in this frame, and returns them.
    pub fn ask(&mut self, question: Question) -> Vec<Rid> {
        let mut server = RenderingServer::singleton();
        self.holders.reset();
        let mut asked = Vec::new();
        for (index, probe) in question.probes().enumerate() {
            if index == self.views.len() {
                let view = Offscreen::flat(self.host);
                view.use_eight_bits();
                server.viewport_attach_canvas(view.rid, self.canvas.rid());
                self.views.push(view);
            }
            let view = &mut self.views[index];
            let to_pixels = Affine2::from_scale(PROBE_SIZE.as_vec2()) * probe;
            server.viewport_set_canvas_transform(view.rid, self.canvas.rid(), transform(to_pixels));
            view.draw_once(PROBE_SIZE);
            asked.push(view.rid);
        }
        asked
    }

    /// An item to hang a borrowed one under. `to_square` leads from the pixels of that one's parent.
    pub fn holder(&mut self, to_square: Affine2) -> Rid {
        self.holders.take(self.canvas.rid(), to_square)
    }

    pub fn viewports(&self) -> impl Iterator<Item = Rid> {
        self.views.iter().map(|it| it.rid)
    }
}

/// How the probes see a figure: without the parts whose bounds are known, where those can be hidden.
pub struct Exposure {
    is_shown: Vec<bool>,
    /// What the parts that are shown are thought to fill, in the root's pixels.
    pub expected: Bounds,
}

impl Exposure {
    /// `None` if a skin or particles would be shown. Godot works those out once in a frame, for the place
    /// where it first draws them.
    pub fn of(parts: &Parts) -> Option<Self> {
        let all = &parts.all;
        let mut is_shown: Vec<_> = all
            .iter()
            .map(|it| it.kind == Kind::Blank && !it.is_scripted || it.is_art && it.art.is_unbounded)
            .collect();
        let mut leads_on: Vec<_> = all
            .iter()
            .map(|it| it.is_art && it.art.is_unbounded)
            .collect();
        for index in (1..all.len()).rev() {
            if let Some(parent) = all[index].parent.filter(|_| leads_on[index]) {
                (leads_on[parent], is_shown[parent]) = (true, true);
            }
        }
        let mut expected = Bounds::EMPTY;
        for (part, _) in all.iter().zip(&is_shown).filter(|(_, is_shown)| **is_shown) {
            if part.art.skin.is_some() || part.kind == Kind::Particles {
                return None;
            }
            let drawn = part
                .pose
                .as_ref()
                .map(|it| part.art.bounds.grown(1.0).through(it.transform));
            expected = expected.union(drawn.unwrap_or(Bounds::EMPTY));
        }
        Some(Self { is_shown, expected })
    }

    /// A Control is culled by its size, whatever it draws, so that is lifted.
    pub fn apply(&self, parts: &Parts, skeleton: Rid, changes: &mut Changes) {
        for (part, &is_shown) in parts.all.iter().zip(&self.is_shown) {
            let control = part
                .control
                .as_ref()
                .filter(|it| part.is_art && !place::clips(it));
            if !is_shown {
                loan::hide(&part.node, changes);
            } else if let Some(control) = control {
                changes.swap(
                    part.item,
                    Setting::Skeleton(skeleton),
                    Setting::Skeleton(Rid::Invalid),
                );
                let size = Rect2::new(Vector2::ZERO, control.get_size());
                changes.swap(
                    part.item,
                    Setting::Rectangle(None),
                    Setting::Rectangle(Some(size)),
                );
            }
        }
    }
}
