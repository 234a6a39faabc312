//! Side codes for scripts.
//!
//! They are read from the layers themselves, so they are right at once after `set_cell`, and
//! outside the tree. Godot reports edits only at the end of the frame, and hurrying it costs time
//! in proportion to the whole map.

use glam::IVec2;
use godot::classes::TileMapLayer;
use godot::prelude::*;
use keyline_core::raster::Area;
use keyline_core::tiles::{Group, side_codes};
use rustc_hash::FxHashMap;

use super::convert::to_godot;
use super::links::placement::resolve;
use super::read::cells::TileKey;
use super::read::tile_rules::{Groups, TileRules, lattice_of};
use super::settings::Settings;

/// The codes of `size` cells from `first`, row by row.
pub fn read_codes(
    own: &Gd<TileMapLayer>,
    settings: &Settings,
    first: IVec2,
    size: IVec2,
) -> Vec<u8> {
    // Everything is measured from `first`, which may be any cell at all.
    let cells = Area::new(IVec2::ZERO, size);
    let bounds = settings.bounds.map(|bounds| Area {
        min: bounds.min.saturating_sub(first),
        max: bounds.max.saturating_sub(first),
    });
    let lattice = lattice_of(own.get_tile_set().as_ref());
    let mut groups = Groups::default();
    let mut read = |layer: &Gd<TileMapLayer>, step: IVec2| -> Vec<_> {
        let rules = TileRules::new(layer.get_tile_set(), &settings.rules);
        let mut known = FxHashMap::default();
        let group_at = |offset: IVec2| {
            if offset.cmplt(cells.min).bitmask() | offset.cmpge(cells.max).bitmask() == 0b11 {
                return None;
            }
            let cell = lattice.shifted(first.wrapping_add(offset), -step);
            if rules.treats_all_alike() {
                return (layer.get_cell_source_id(to_godot(cell)) != -1).then_some(Group::MIN);
            }
            let key = TileKey::at(layer, cell)?;
            *known
                .entry(key)
                .or_insert_with(|| rules.group(key, rules.atlas_tile(key).as_ref(), &mut groups))
        };
        cells.grown(1).points().map(group_at).collect()
    };
    let links = resolve(
        own,
        lattice,
        &settings.linked_layers.others(own),
        &mut Vec::new(),
    );
    let linked: Vec<_> = links
        .iter()
        .map(|link| read(&link.layer, link.step))
        .collect();
    side_codes(cells, &read(own, IVec2::ZERO), &linked, bounds)
}
