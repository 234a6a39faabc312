//! The three ways to draw a figure's lines, and which of them a figure can take.

use godot::classes::TileMapLayer;
use godot::prelude::*;
use keyline_core::sprites::Lighting;

use super::searching::Searching;
use crate::sprites::canvases::Canvas;
use crate::sprites::draw::lone::Lone;
use crate::sprites::read::materials::Materials;
use crate::sprites::read::parts::Parts;
use crate::sprites::read::pose::Pose;
use crate::sprites::settings::{Settings, Visibility};
use crate::tiles::PlainLayer;

/// The widest line that the tile path draws.
const TILE_WIDTH: f32 = 32.0;

pub enum Drawing {
    None,
    Lone(Lone),
    Searched(Box<Searching>),
    Tiles(Box<PlainLayer>),
}

impl Drawing {
    /// Returns whether it still suits the settings.
    pub fn restyle(&mut self, settings: &Settings) -> bool {
        match self {
            Self::Lone(lone) => return lone.restyle(settings),
            Self::Searched(searching) => searching.restyle(),
            Self::None | Self::Tiles(_) => {}
        }
        true
    }

    /// For a figure that is hidden. One that blinks is soon wanted again.
    pub fn rest(&mut self) {
        if let Self::Searched(searching) = self {
            searching.rest();
        }
    }

    /// For a figure that falls asleep. Lone sprites and tile layers keep their lines meanwhile.
    pub fn stop_searching(&mut self) {
        if matches!(self, Self::Searched(_)) {
            *self = Self::None;
        }
    }

    pub fn searching(&self) -> Option<&Searching> {
        match self {
            Self::Searched(searching) => Some(searching),
            _ => None,
        }
    }

    /// Has the root draw its own line if it `may` and can, and returns whether it does.
    pub fn show_lone(
        &mut self,
        (parts, is_new): (&Parts, bool),
        settings: &Settings,
        may: bool,
    ) -> bool {
        let was_touched = parts.take_touched() || is_new;
        let old = match std::mem::replace(self, Self::None) {
            Self::Lone(lone) => Some(lone),
            searched @ Self::Searched(_) => {
                *self = searched;
                None
            }
            Self::None | Self::Tiles(_) => None,
        };
        let centre = parts.lone_centre().filter(|_| may);
        let lone =
            centre.and_then(|it| Lone::show(old, &parts.root().node, it, settings, was_touched));
        lone.map(|lone| *self = Self::Lone(lone)).is_some()
    }

    /// Keeps the search that it has on this canvas, or begins one.
    pub fn search_on(&mut self, root: Rid, canvas: &Canvas) -> &mut Searching {
        if !matches!(self, Self::Searched(it) if (it.canvas, it.host) == (canvas.rid, canvas.host))
        {
            *self = Self::Searched(Box::new(Searching::new(root, canvas)));
        }
        match self {
            Self::Searched(searching) => searching,
            _ => unreachable!("a search has just been begun"),
        }
    }

    pub fn show_tiles(&mut self, tiles: &Tiles, settings: &Settings) {
        if !matches!(self, Self::Tiles(_)) {
            *self = Self::Tiles(Box::new(PlainLayer::new(&tiles.layer)));
        }
        if let Self::Tiles(plain) = self {
            let mut appearance = settings.of_tiles();
            appearance.unshaded |= tiles.is_unshaded;
            plain.draw(Some(appearance));
        }
    }
}

/// A root whose line the tile path can draw.
pub struct Tiles {
    pub layer: Gd<TileMapLayer>,
    is_unshaded: bool,
}

impl Tiles {
    pub fn of(
        layer: &Gd<TileMapLayer>,
        parts: &Parts,
        settings: &Settings,
        materials: &mut Materials,
    ) -> Option<Self> {
        let [line] = &settings.lines[..] else {
            return None;
        };
        let pose =
            Pose::of_root(&parts.root().node, [0; 2]).with_paint(Color::WHITE, None, materials);
        let lighting = pose.paint.traits.lighting;
        let is_plain = line.visibility == Visibility::Visible
            && !line.on_top
            && line.look.style.breadth() <= TILE_WIDTH;
        (is_plain && parts.is_single() && lighting != Lighting::LightOnly).then(|| Self {
            layer: layer.clone(),
            is_unshaded: lighting == Lighting::Unshaded,
        })
    }
}
