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
use crate::sprites::read::particles::Doubt;
use crate::sprites::read::parts::{Part, Parts};
use crate::sprites::read::place;

/// Compatibility gives a viewport of 40 pixels or less no copy of its screen, which a CanvasGroup needs.
pub const PROBE_SIZE: IVec2 = IVec2::splat(41);
/// Godot culls GPU particles by a rectangle that need not hold them. With this one, a probe sees them
/// whenever their system is at work.
const EVERYWHERE: Rect2 = Rect2::new(Vector2::splat(-1e6), Vector2::splat(2e6));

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

    /// Has those of a question drawn in this frame, and returns them. `to_square` leads from their canvas.
    pub fn ask(&mut self, question: Question, to_square: Affine2) -> Vec<Rid> {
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
            let to_pixels = Affine2::from_scale(PROBE_SIZE.as_vec2()) * probe * to_square;
            server.viewport_set_canvas_transform(view.rid, self.canvas.rid(), transform(to_pixels));
            view.draw_once(PROBE_SIZE);
            asked.push(view.rid);
        }
        asked
    }

    /// An item to hang a borrowed one under. `to_canvas` leads from the pixels of that one's parent.
    pub fn holder(&mut self, to_canvas: Affine2) -> Rid {
        self.holders.take(self.canvas.rid(), to_canvas)
    }

    pub fn viewports(&self) -> impl Iterator<Item = Rid> {
        self.views.iter().map(|it| it.rid)
    }
}

/// The particles that probes look for, beside art that is not where its nodes say.
#[derive(Clone, Copy, PartialEq)]
pub enum Sought {
    Nothing,
    /// Any from a system that should be idle.
    Idle,
    /// Any that are in doubt. Only probes that keep the figure at its place in the world can tell.
    InDoubt,
}

/// How the probes see a figure: without its sprites, skins and other particles, where those can be hidden.
pub struct Exposure {
    is_shown: Vec<bool>,
    /// What the parts that are shown are thought to fill, in the root's pixels.
    pub expected: Bounds,
}

impl Exposure {
    /// `None` if nothing would be shown, or a skin or particles that are not sought. Godot works those out
    /// once in a frame, for the place where it first draws them.
    pub fn of(parts: &Parts, sought: Sought) -> Option<Self> {
        let all = &parts.all;
        let has_sought_particles = |part: &Part| match sought {
            Sought::Nothing => false,
            Sought::Idle => part.doubt.is_idle(),
            Sought::InDoubt => part.doubt != Doubt::None,
        };
        // The copies that a ParallaxLayer draws would be taken for art.
        let is_mirrored = all[0].is_parallax && all[0].node.get("motion_mirroring").booleanize();
        let is_gauged = |part: &Part| part.is_gauged() && (part.art.is_unbounded || !is_mirrored);
        let mut leads_on: Vec<_> = all
            .iter()
            .map(|it| is_gauged(it) || has_sought_particles(it))
            .collect();
        if !leads_on.contains(&true) {
            return None;
        }
        let is_blank = |part: &Part| part.kind == Kind::Blank && !part.is_scripted;
        let mut is_shown: Vec<_> = all
            .iter()
            .zip(&leads_on)
            .map(|(it, leads_on)| *leads_on || is_blank(it))
            .collect();
        for index in (1..all.len()).rev() {
            if let Some(parent) = all[index].parent.filter(|_| leads_on[index]) {
                (leads_on[parent], is_shown[parent]) = (true, true);
            }
        }
        let mut expected = Bounds::EMPTY;
        for (part, _) in all.iter().zip(&is_shown).filter(|(_, is_shown)| **is_shown) {
            if part.art.skin.is_some()
                || (part.kind == Kind::Particles && !has_sought_particles(part))
            {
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
            } else if let Some(own) = gpu_rectangle(part) {
                changes.swap(
                    part.item,
                    Setting::Rectangle(Some(EVERYWHERE)),
                    Setting::OwnRectangle(own),
                );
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

fn gpu_rectangle(part: &Part) -> Option<Rect2> {
    let node = (part.kind == Kind::Particles).then_some(&part.node)?;
    node.get("visibility_rect").try_to().ok()
}
