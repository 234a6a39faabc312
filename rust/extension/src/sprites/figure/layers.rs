//! Where nothing can be borrowed, each tile layer among a figure's parts gets a line of its own.

use godot::classes::TileMapLayer;
use godot::prelude::*;

use crate::sprites::read::kind::Kind;
use crate::sprites::read::parts::Parts;
use crate::sprites::settings::{Settings, Visibility};
use crate::tiles::PlainLayer;

#[derive(Default)]
pub struct LayerLines(Vec<(Rid, PlainLayer)>);

impl LayerLines {
    /// Returns whether some of the figure's line is missing all the same.
    pub fn draw(&mut self, parts: &Parts, settings: &Settings) -> bool {
        let mut old = std::mem::take(&mut self.0);
        let mut is_wanting = settings
            .lines
            .iter()
            .any(|it| it.visibility != Visibility::Visible);
        for (part, _) in parts.art().filter(|(it, _)| it.kind != Kind::Sprite) {
            let Ok(layer) = part.node.clone().try_cast::<TileMapLayer>() else {
                is_wanting = true;
                continue;
            };
            let known = old
                .iter()
                .position(|it| it.0 == part.item)
                .map(|it| old.swap_remove(it).1);
            let mut plain = known.unwrap_or_else(|| PlainLayer::new(&layer));
            plain.draw(Some(settings.of_tiles()));
            self.0.push((part.item, plain));
        }
        is_wanting
    }
}
