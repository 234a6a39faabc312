//! The item that shows a figure's shadow, from the search of its lines.

use glam::{Affine2, Vec2};
use keyline_core::sprites::Lighting;
use keyline_core::style::Style;

use crate::scene2d::ShadowItem;
use crate::sprites::draw::ink::{Field, Ink, Rim};
use crate::sprites::draw::item::Stand;
use crate::style::Look;

pub(super) struct Shadow {
    pub ink: Ink,
    listed: ShadowItem,
    /// What the ink was last painted for.
    painted: Option<(Field, Rim)>,
}

impl Shadow {
    /// How many draw indices before the art's first line it comes. A figure has up to two lines.
    pub const LEAD: i32 = 2;

    pub fn new() -> Self {
        let ink = Ink::new();
        Self {
            listed: ShadowItem::new(ink.item.rid()),
            ink,
            painted: None,
        }
    }

    /// `shift` is on the canvas, to which `global` leads from the root. `first` is just before all of the
    /// art, unless that `may_be_late`.
    pub fn draw(
        &mut self,
        (style, look, lighting): (&Style, &Look, Lighting),
        (field, is_stale): (&Field, bool),
        shift: Vec2,
        global: Affine2,
        (first, may_be_late): (Stand, bool),
    ) {
        // Rounding errors must not move a hard shadow off its pixels.
        let own_shift = (global.matrix2.inverse() * shift * 4096.0).round() / 4096.0;
        let moved = Field {
            from_canvas: (field.from_canvas).map(|it| it * Affine2::from_translation(-shift)),
            ..*field
        };
        let rim = match may_be_late {
            true => Rim::Beneath(field.framing.to_texels.transform_vector2(own_shift)),
            false => Rim::None,
        };
        if self.painted.replace((moved, rim)) != Some((moved, rim)) || is_stale {
            let shadow = style.shadow().unwrap_or(*style);
            self.ink.paint((&shadow, look), &moved, rim, lighting, None);
        }
        let stand = Stand {
            index: first.index - Self::LEAD,
            shift: own_shift,
            ..first
        };
        self.listed.set_layers(stand.layers);
        self.ink.item.draw(field.framing.area(), stand);
    }
}
