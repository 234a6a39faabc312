//! The different pens of a frame. A thousand targets that look alike share one.

use keyline_core::outline::pen::Pen;
use keyline_core::style::Style;
use rustc_hash::FxHashMap;

use crate::outline::marks::Claim;
use crate::outline::settings::Ink;
use crate::style::{Look, Painter};

#[derive(Default)]
pub struct Pens {
    pub list: Vec<Pen>,
    /// The material of each [`Pen::painter`] from 1.
    pub painters: Vec<Painter>,
    known: FxHashMap<([u64; 3], bool), usize>,
    compositor: Style,
    screen_unit: f32,
}

impl Pens {
    pub fn new(compositor: Style, screen_unit: f32) -> Self {
        Self {
            compositor,
            screen_unit,
            ..Self::default()
        }
    }

    /// The pen for a shape that is blended or not.
    pub fn index_of(&mut self, claim: &Claim, is_blended: bool) -> usize {
        let index = self.find(claim, false);
        match is_blended && self.list[index].style.has_tint() {
            true => self.find(claim, true),
            false => index,
        }
    }

    fn find(&mut self, claim: &Claim, is_blended: bool) -> usize {
        if let Some(&index) = self.known.get(&(claim.ink_keys, is_blended)) {
            return index;
        }
        let mut pen = self.pen_of(&claim.outline.ink, is_blended);
        pen.style.flash_color = claim.flash_color;
        if let Some(under) = &claim.under {
            let mut under = self.pen_of(&under.ink, is_blended);
            under.style.opacity *= 1.0 - pen.style.opacity;
            under.style.flash_color = [0.0; 4];
            pen.under = Some(self.list.len());
            self.list.push(under);
        }
        self.known
            .insert((claim.ink_keys, is_blended), self.list.len());
        self.list.push(pen);
        self.list.len() - 1
    }

    fn pen_of(&mut self, ink: &Ink, is_blended: bool) -> Pen {
        let Look { mut style, painter } = ink.look.resolve();
        if ink.look.resource().is_none() {
            (style.placement, style.corners) = (self.compositor.placement, self.compositor.corners);
            style.smooth |= self.compositor.smooth;
        }
        let number = |painter: Painter| {
            let known = (self.painters.iter()).position(|it| it.material == painter.material);
            1 + known.unwrap_or_else(|| {
                self.painters.push(painter);
                self.painters.len() - 1
            })
        };
        Pen {
            style,
            // In the scene a tint can read only opaque art, and a style's material none.
            stays_on_screen: style.has_tint() && (is_blended || painter.is_some()),
            painter: painter.map_or(0, number),
            screen_unit: self.screen_unit,
            ..*ink.pen
        }
    }
}
