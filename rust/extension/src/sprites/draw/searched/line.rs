//! The items that show a searched figure's line: over its art, behind it, and through what covers it.

use godot::classes::CanvasItem;
use godot::classes::canvas_item::ClipChildrenMode;
use godot::prelude::*;
use keyline_core::sprites::Bounds;
use keyline_core::style::Style;

use super::{Plan, orders};
use crate::sprites::draw::cover::Cover;
use crate::sprites::draw::ink::{Field, Ink};
use crate::sprites::draw::item::Order;
use crate::sprites::draw::layers::GAME_ONLY;
use crate::sprites::inbox::Visibility;
use crate::sprites::look::Look;
use crate::sprites::read::parts::Parts;
use crate::sprites::stage::Stage;

pub(super) struct Line {
    front: Ink,
    behind: Option<Ink>,
    hidden: Option<(Ink, Cover)>,
}

impl Line {
    pub fn new(root: &Gd<CanvasItem>) -> Self {
        Self {
            front: Ink::new(root.get_canvas_item()),
            behind: None,
            hidden: None,
        }
    }

    /// Draws nothing until the next [`Self::draw`].
    pub fn rest(&mut self) {
        (self.behind, self.hidden) = (None, None);
        self.front.item.draw(Bounds::EMPTY, Order::default());
    }

    pub fn draw(
        &mut self,
        field: Field,
        plan: &Plan,
        parts: &Parts,
        look: &Look,
        stage: &mut Stage,
    ) {
        let root = &parts.root().node;
        let mut style = Style {
            min_width: field.framing.min_width,
            ..look.style
        };
        // Clockwise on screen, whichever way the root faces.
        style.dash_speed *= plan.global.matrix2.determinant().signum();
        let tint = if parts.is_single() {
            root.get_self_modulate()
        } else {
            Color::WHITE
        };
        let light_mask = root.get_light_mask();
        let [first, last] = orders(&plan.reading, parts);
        // A line that escapes its root's rectangle must still keep to those above.
        let clip = (plan.recipe.setting).and_then(|it| it.clip.filter(|_| last.escapes));
        let area = (clip.iter()).fold(field.framing.area(), |area, clip| {
            area.intersection(clip.through(plan.global.inverse()))
        });

        // It is sorted with the root, unless all of the art lies to one side of that.
        let own = Order {
            z: Some(0).max(first.z).min(last.z),
            y: last.y.min(0.0).max((first.y + 1.0).min(last.y)),
            ..last
        };
        let shows = look.visibility != Visibility::Hidden;
        let is_grouped = root.get_clip_children_mode() != ClipChildrenMode::DISABLED;
        let goes_behind = shows
            && field.framing.rim > 0.0
            && style.wobble == 0.0
            && first.z == own.z
            && !is_grouped;
        let fills = style.fill_color[3] > 0.0 || style.inner_glow_width > 0.0 || style.has_flash();
        let mut front = style;
        if goes_behind {
            let outer = Style {
                fill_color: [0.0; 4],
                flash_color: [0.0; 4],
                inner_glow_width: 0.0,
                ..style
            };
            let ink = self
                .behind
                .get_or_insert_with(|| Ink::new(root.get_canvas_item()));
            ink.paint(outer, look, &field, field.framing.rim, None);
            ink.light(light_mask, tint);
            ink.item.draw(area, first);
            (front.color[3], front.glow_width) = (0.0, 0.0);
        } else {
            self.behind = None;
        }
        let is_over_art =
            fills || style.reach(1.0, 1.0).inside > 0.0 || look.visibility != Visibility::Visible;
        let mut order = if is_over_art { last } else { own };
        // Godot clips only the children that have their parent's z-index.
        order.z = order.z.max(is_grouped.then_some(1));
        let has_front = shows && (fills || !goes_behind);
        if has_front {
            self.front.paint(front, look, &field, 0.0, None);
            self.front.light(light_mask, tint);
        }
        self.front
            .item
            .draw(if has_front { area } else { Bounds::EMPTY }, order);

        if look.visibility == Visibility::Visible {
            self.hidden = None;
            return;
        }
        let (ink, cover) = self.hidden.get_or_insert_with(|| {
            (
                Ink::new(root.get_canvas_item()),
                Cover::new(self.front.item.rid(), stage),
            )
        });
        let on_canvas = area.through(plan.global);
        let margin =
            (on_canvas.size() - plan.reading.bounds.through(plan.global).size()).max_element();
        let covered = cover.draw(
            on_canvas.union(plan.swept.grown(margin / 2.0)),
            order.to_own(area),
            stage,
        );
        if let Some((texture, to_uv)) = covered {
            let hidden = Style {
                color: style.hidden_color,
                fill_color: style.hidden_fill_color,
                flash_color: [0.0; 4],
                ..style
            };
            ink.paint(hidden, look, &field, 0.0, Some((texture, to_uv)));
            ink.light(light_mask, tint);
        }
        ink.item.set_layers(GAME_ONLY);
        ink.item.draw(
            covered.map_or(Bounds::EMPTY, |_| area),
            Order { z: None, ..last },
        );
    }
}
