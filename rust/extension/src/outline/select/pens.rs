//! The different pens of a frame. A thousand targets that look alike share one.

use std::sync::Arc;

use godot::prelude::*;
use keyline_core::outline::pen::Pen;
use keyline_core::style::Style;
use rustc_hash::FxHashMap;

use crate::outline::marks::Claim;
use crate::outline::settings::Ink;
use crate::style::SharedStyle;

#[derive(Default)]
pub struct Pens {
    pub list: Vec<Pen>,
    /// The material of each [`Pen::painter`] from 1, and a style that has it.
    pub painters: Vec<(InstanceId, Arc<SharedStyle>)>,
    known: FxHashMap<(u64, u64), usize>,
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

    pub fn index_of(&mut self, claim: &Claim) -> usize {
        if let Some(&index) = self.known.get(&claim.ink_keys) {
            return index;
        }
        let mut pen = self.pen_of(&claim.outline.ink);
        if let Some(under) = &claim.under {
            let mut under = self.pen_of(&under.ink);
            under.opacity *= 1.0 - pen.opacity;
            pen.under = Some(self.list.len());
            self.list.push(under);
        }
        self.known.insert(claim.ink_keys, self.list.len());
        self.list.push(pen);
        self.list.len() - 1
    }

    fn pen_of(&mut self, ink: &Ink) -> Pen {
        let mut pen = Pen {
            screen_unit: self.screen_unit,
            ..*ink.pen
        };
        let Some(shared) = &ink.shared else {
            let Style {
                placement,
                corners,
                smooth,
                ..
            } = self.compositor;
            pen.style = Style {
                placement,
                corners,
                smooth,
                ..pen.style
            };
            return pen;
        };
        let material;
        (pen.style, material) = shared.get();
        if let Some(material) = material {
            let known = self.painters.iter().position(|(id, _)| *id == material);
            pen.painter = 1 + known.unwrap_or_else(|| {
                self.painters.push((material, shared.clone()));
                self.painters.len() - 1
            });
        }
        pen
    }
}
