//! The outline of a TileMapLayer that is not an `OutlineTileMapLayer`.

use std::sync::Arc;

use glam::IVec2;
use godot::classes::TileMapLayer;
use godot::prelude::*;
use keyline_core::tiles::{Effects, Role};

use super::appearance::Appearance;
use super::draw::drawing::{Drawing, Figure};
use super::pending_changes::PendingChanges;
use super::problems::{Problems, out_of_memory};
use super::read::map_reader::{MapReader, Source};
use super::read::tile_art::reach_of;
use super::read::tile_rules::lattice_of;
use super::rules::Rules;
use crate::engine::valid::still_in_tree;
use crate::scene2d::Viewports;

/// Draws the line around the art of any TileMapLayer, scripted or not, and changes nothing on it.
///
/// ```ignore
/// let mut plain = PlainLayer::new(&layer);
/// // Before each frame, from a `BeforeDraw`:
/// plain.draw(enabled.then_some(appearance));
/// ```
///
/// Such a layer reports no edits, so each call compares the cells in view with what it knows. The
/// first call reads all cells: to turn the line off for a while, pass `None` and keep this.
/// Dropping it removes the line. It belongs to the main thread, and may outlast its layer.
pub struct PlainLayer {
    layer: InstanceId,
    pending: Arc<PendingChanges>,
    reader: Option<MapReader>,
    /// That of the reader's TileSet. An edit may bring in any of its tiles.
    reach: i32,
    drawing: Drawing,
    problems: Problems,
}

impl PlainLayer {
    pub fn new(layer: &Gd<TileMapLayer>) -> Self {
        Self {
            layer: layer.instance_id(),
            pending: PendingChanges::new(None),
            reader: None,
            reach: 0,
            drawing: Drawing::new(layer),
            problems: Problems::default(),
        }
    }

    /// Catches up with the layer and every viewport that shows it. `None` hides the line, as does a
    /// layer that is hidden, disabled or out of the tree. Reading a texture may run a script, so no
    /// node may be bound during this.
    pub fn draw(&mut self, appearance: Option<Appearance>) {
        let layer = Gd::<TileMapLayer>::try_from_instance_id(self.layer).ok();
        let layer = layer.filter(|it| it.is_visible_in_tree() && it.is_enabled());
        let Some((layer, appearance)) = layer.zip(appearance) else {
            return self.drawing.hide();
        };
        let (changes, tile_set) = (self.pending.take(), layer.get_tile_set());
        let viewports = Viewports::of(&layer.get_tree());
        let rules = Rules::of_art(self.drawing.effects_for(&appearance).contains(Effects::ART));
        let sources = vec![Source {
            layer: self.layer,
            tile_set: tile_set.as_ref().map(Gd::instance_id),
            step: IVec2::ZERO,
            stacking: Role::Own.into(),
            reports: false,
        }];
        // The old reader lasts until the new one is done, and lends it its textures' pixels.
        let old = (self.reader).take_if(|it| changes.tiles_changed || !it.is_for(&rules, &sources));
        let reader = (self.reader).get_or_insert_with(|| {
            self.reach = tile_set.as_ref().map_or(0, reach_of);
            MapReader::new(lattice_of(tile_set.as_ref()), rules, &self.pending)
        });
        let seen = self.drawing.slots_seen(&reader.map, &viewports, self.reach);
        reader.follow(sources, &changes, Some(&seen));
        drop(old);
        if still_in_tree(&layer).is_none() {
            return;
        }

        let figure = Figure::of(reader.rules());
        self.drawing.show(&layer, &reader.map, appearance, figure);
        // An edit out of view also has Godot redraw its row.
        self.drawing.raise();
        let status = self.drawing.draw(&mut reader.map, &viewports);
        let mut problems = reader.problems();
        problems.extend(status.and_then(out_of_memory));
        self.problems.set(problems, &layer.upcast());
    }
}
