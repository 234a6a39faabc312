//! Turning what cells hold into tiles of the core's map.

use std::sync::Arc;

use godot::classes::TileSet;
use godot::prelude::*;
use keyline_core::tiles::{Art, Ink, Map, TileId, TileSpec};
use rustc_hash::FxHashMap;

use super::atlas_image::{AtlasImage, has_normal_map};
use super::cells::TileKey;
use super::tile_art::{TileFrames, starts_at_random};
use super::tile_rules::{AtlasTile, Groups, TileRules};
use crate::engine::connection::Connection;
use crate::engine::textures::parts_of;
use crate::tiles::pending_changes::PendingChanges;
use crate::tiles::rules::{Rules, Shape};

/// A kind of tile, as the map knows it.
#[derive(Clone, Copy)]
pub struct KnownTile {
    pub id: TileId,
    pub starts_at_random: bool,
}

impl KnownTile {
    pub const EMPTY: Self = Self {
        id: TileId::EMPTY,
        starts_at_random: false,
    };
}

/// The tiles of one TileSet that have been met.
struct KnownSet {
    rules: TileRules,
    tiles: FxHashMap<TileKey, KnownTile>,
}

/// Reads each kind of tile once, and watches all that it read them from.
pub struct TileReader {
    pub rules: Rules,
    pending: Arc<PendingChanges>,
    sets: FxHashMap<Option<InstanceId>, KnownSet>,
    groups: Groups,
    /// By texture, and by whether the atlas is padded.
    images: FxHashMap<(InstanceId, bool), Arc<AtlasImage>>,
    watches: Vec<Connection>,
}

impl TileReader {
    pub fn new(rules: Rules, pending: &Arc<PendingChanges>) -> Self {
        Self {
            rules,
            pending: Arc::clone(pending),
            sets: FxHashMap::default(),
            groups: Groups::default(),
            images: FxHashMap::default(),
            watches: Vec::new(),
        }
    }

    /// What is wrong with the rules, for this TileSet.
    pub fn problems(&mut self, tile_set: Option<InstanceId>) -> Vec<String> {
        self.set(tile_set).rules.problems.clone()
    }

    pub fn key_of(&mut self, tile_set: Option<InstanceId>, id: TileId) -> Option<TileKey> {
        let mut tiles = self.set(tile_set).tiles.iter();
        tiles.find_map(|(&key, tile)| (tile.id == id).then_some(key))
    }

    pub fn tile(&mut self, map: &mut Map, tile_set: Option<InstanceId>, key: TileKey) -> KnownTile {
        if let Some(&tile) = self.set(tile_set).tiles.get(&key) {
            return tile;
        }
        let tile = self.read(map, tile_set, key);
        self.set(tile_set).tiles.insert(key, tile);
        tile
    }

    fn set(&mut self, id: Option<InstanceId>) -> &mut KnownSet {
        self.sets.entry(id).or_insert_with(|| {
            let tile_set = id.and_then(|id| Gd::<TileSet>::try_from_instance_id(id).ok());
            (self.watches).extend(tile_set.iter().map(|it| self.pending.watch_tiles(it)));
            KnownSet {
                rules: TileRules::new(tile_set, &self.rules),
                tiles: FxHashMap::default(),
            }
        })
    }

    fn read(&mut self, map: &mut Map, tile_set: Option<InstanceId>, key: TileKey) -> KnownTile {
        let rules = &self.sets[&tile_set].rules;
        let tile = rules.atlas_tile(key);
        let tile = tile.as_ref();
        // A TileSet does not pass on the changes of alternative tiles that it loaded from a file.
        let data = || tile.and_then(AtlasTile::data);
        (self.watches).extend(data().map(|data| self.pending.watch_tiles(&data)));
        let Some(group) = rules.group(key, tile, &mut self.groups) else {
            return KnownTile::EMPTY;
        };
        let ink = Ink {
            color: rules.color(tile),
            z_index: data().map_or(0, |data| data.get_z_index()),
        };
        let picture = tile.and_then(|tile| Some((self.image(tile)?, TileFrames::of(key, tile)?)));
        let art = match (self.rules.shape, &picture) {
            (Shape::Cell, _) if tile_set.is_some() => Art::Cell,
            (Shape::Silhouette, Some((image, frames))) => frames.art(&image.alpha),
            _ => Art::Blank,
        };
        let id = map.add_tile(TileSpec {
            art,
            colors: (picture.as_ref().filter(|_| self.rules.reads_colors))
                .and_then(|(image, it)| Some(it.colors(image.colors.as_ref()?))),
            shading: picture.and_then(|(image, it)| Some(it.shading(image.shading.as_ref()?))),
            group,
            ink,
            y_sort_origin: data().map_or(0, |data| data.get_y_sort_origin()),
        });
        KnownTile {
            id,
            starts_at_random: map.is_animated(id)
                && tile.is_some_and(|tile| starts_at_random(key, tile)),
        }
    }

    /// The pixels of a tile's atlas, if the line depends on them.
    fn image(&mut self, tile: &AtlasTile) -> Option<Arc<AtlasImage>> {
        let texture = tile.source.get_texture()?;
        if self.rules.shape == Shape::Cell && !self.rules.reads_colors && !has_normal_map(&texture)
        {
            self.watches.push(self.pending.watch_tiles(&texture));
            return None;
        }
        let padded = tile.source.get_use_texture_padding();
        let image = self.images.entry((texture.instance_id(), padded));
        let image = image.or_insert_with(|| {
            let image = AtlasImage::of(&texture, padded, self.rules.reads_colors);
            for part in parts_of(&texture) {
                let watches = [
                    Arc::clone(&image).hold(&part),
                    self.pending.watch_tiles(&part),
                ];
                self.watches.extend(watches);
            }
            image
        });
        Some(Arc::clone(image))
    }
}
