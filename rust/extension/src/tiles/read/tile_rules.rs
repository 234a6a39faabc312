//! What a TileSet says of its grid and of each tile, art aside.

use godot::classes::tile_set::{TileLayout, TileOffsetAxis, TileShape};
use godot::classes::{TileData, TileSet, TileSetAtlasSource};
use godot::prelude::*;
use keyline_core::tiles::{GridShape, Group, Lattice, Layout};
use rustc_hash::FxHashMap;

use super::cells::TileKey;
use crate::tiles::convert::to_glam;
use crate::tiles::rules::{Grouping, Rules};

/// A layer with no TileSet still has side codes, so it is given Godot's default grid.
pub fn lattice_of(tile_set: Option<&Gd<TileSet>>) -> Lattice {
    let Some(tile_set) = tile_set else {
        return Lattice::square(glam::IVec2::splat(16));
    };
    let shape = match tile_set.get_tile_shape() {
        TileShape::ISOMETRIC => GridShape::Isometric,
        TileShape::HALF_OFFSET_SQUARE => GridShape::HalfOffset,
        TileShape::HEXAGON => GridShape::Hexagon,
        _ => GridShape::Square,
    };
    let layout = match tile_set.get_tile_layout() {
        TileLayout::STACKED_OFFSET => Layout::StackedOffset,
        TileLayout::STAIRS_RIGHT => Layout::StairsRight,
        TileLayout::STAIRS_DOWN => Layout::StairsDown,
        TileLayout::DIAMOND_RIGHT => Layout::DiamondRight,
        TileLayout::DIAMOND_DOWN => Layout::DiamondDown,
        _ => Layout::Stacked,
    };
    let vertical = tile_set.get_tile_offset_axis() == TileOffsetAxis::VERTICAL;
    Lattice::new(shape, layout, vertical, to_glam(tile_set.get_tile_size()))
}

/// A tile of an atlas. Scene tiles, and cells whose tile is missing, have none.
pub struct AtlasTile {
    pub source: Gd<TileSetAtlasSource>,
    key: TileKey,
}

impl AtlasTile {
    /// `None` once the tile is removed, as by a script that reading the atlas's texture has run.
    pub fn data(&self) -> Option<Gd<TileData>> {
        let (coords, alternative) = (self.key.atlas_coords(), self.key.alternative());
        let source = &self.source;
        (source.has_tile(coords) && source.has_alternative_tile(coords, alternative))
            .then(|| source.get_tile_data(coords, alternative))?
    }
}

/// Numbers the values that tiles are grouped by, alike for all linked layers.
#[derive(Default)]
pub struct Groups {
    values: Vec<Variant>,
    tiles: FxHashMap<TileKey, Group>,
}

impl Groups {
    fn number(&mut self, value: Variant) -> Group {
        let index = self
            .values
            .iter()
            .position(|known| *known == value)
            .unwrap_or_else(|| {
                self.values.push(value);
                self.values.len() - 1
            });
        Group::MIN.saturating_add(index as u32)
    }
}

/// A layer's [`Rules`], applied to one TileSet.
pub struct TileRules {
    tile_set: Option<Gd<TileSet>>,
    grouping: Grouping,
    color_layer: Option<i32>,
    group_layer: Option<i32>,
    exclude_layer: Option<i32>,
    /// What is wrong with the data layers' names.
    pub problems: Vec<String>,
}

impl TileRules {
    pub fn new(tile_set: Option<Gd<TileSet>>, rules: &Rules) -> Self {
        let mut problems = Vec::new();
        let by_data = rules.grouping == Grouping::CustomData;
        if by_data && rules.group_layer.is_empty() {
            problems.push(
                "outline_grouping is by custom data, but group_data_layer is empty. Name one of the TileSet's custom data layers there."
                    .to_owned(),
            );
        }
        let mut find = |property: &str, name: &GString, wanted: Option<(VariantType, &str)>| {
            let tile_set = tile_set.as_ref().filter(|_| !name.is_empty())?;
            let index = tile_set.get_custom_data_layer_by_name(name);
            if index < 0 {
                problems.push(format!(
                    "{property} is \"{name}\", but the TileSet has no custom data layer of that name. Add one, or clear {property}."
                ));
                return None;
            }
            if let Some((kind, kind_name)) = wanted
                && ![kind, VariantType::NIL].contains(&tile_set.get_custom_data_layer_type(index))
            {
                problems.push(format!(
                    "{property} is \"{name}\", but that custom data layer has the wrong type. Make it {kind_name} in the TileSet."
                ));
                return None;
            }
            Some(index)
        };
        Self {
            color_layer: find(
                "color_data_layer",
                &rules.color_layer,
                Some((VariantType::COLOR, "Color")),
            ),
            group_layer: by_data
                .then(|| find("group_data_layer", &rules.group_layer, None))
                .flatten(),
            exclude_layer: find(
                "exclude_data_layer",
                &rules.exclude_layer,
                Some((VariantType::BOOL, "bool")),
            ),
            grouping: rules.grouping,
            tile_set,
            problems,
        }
    }

    /// Whether every tile is solid and in the first group.
    pub fn treats_all_alike(&self) -> bool {
        self.grouping == Grouping::None && self.exclude_layer.is_none()
    }

    pub fn atlas_tile(&self, key: TileKey) -> Option<AtlasTile> {
        let tile_set = self
            .tile_set
            .as_ref()
            .filter(|set| set.has_source(key.source()))?;
        let source = tile_set
            .get_source(key.source())?
            .try_cast::<TileSetAtlasSource>()
            .ok()?;
        Some(AtlasTile { source, key }).filter(|tile| tile.data().is_some())
    }

    /// The tile's group, or `None` if the outline treats its cell as empty.
    pub fn group(
        &self,
        key: TileKey,
        tile: Option<&AtlasTile>,
        groups: &mut Groups,
    ) -> Option<Group> {
        if custom_data(tile, self.exclude_layer).booleanize() {
            return None;
        }
        let value = match self.grouping {
            Grouping::None => return Some(Group::MIN),
            Grouping::Tile => {
                let next = Group::MIN.saturating_add(groups.tiles.len() as u32);
                return Some(*groups.tiles.entry(key.unturned()).or_insert(next));
            }
            Grouping::Source => key.source().to_variant(),
            Grouping::CustomData => custom_data(tile, self.group_layer),
            Grouping::Terrain => tile
                .and_then(AtlasTile::data)
                .map(|data| Vector2i::new(data.get_terrain_set(), data.get_terrain()))
                .filter(|terrain| terrain.y >= 0)
                .map_or_else(Variant::nil, |terrain| terrain.to_variant()),
        };
        Some(groups.number(value))
    }

    /// The tile's own colour. Opaque black is what Godot gives a tile that was never painted.
    pub fn color(&self, tile: Option<&AtlasTile>) -> Option<[f32; 4]> {
        let color = custom_data(tile, self.color_layer).try_to::<Color>().ok()?;
        (color != Color::BLACK).then_some([color.r, color.g, color.b, color.a])
    }
}

/// The names of a TileSet's custom data layers that can hold a `kind`, or with none of them all.
pub fn data_layer_names(tile_set: Option<Gd<TileSet>>, kind: Option<VariantType>) -> Vec<String> {
    let Some(tile_set) = tile_set else {
        return Vec::new();
    };
    let fits = |&index: &i32| {
        let has = tile_set.get_custom_data_layer_type(index);
        kind.is_none_or(|kind| [kind, VariantType::NIL].contains(&has))
    };
    let indices = (0..tile_set.get_custom_data_layers_count()).filter(fits);
    let names = indices.map(|index| tile_set.get_custom_data_layer_name(index).to_string());
    // A list of choices is split at commas. Such a name can still be typed.
    names
        .filter(|name| !name.is_empty() && !name.contains(','))
        .collect()
}

fn custom_data(tile: Option<&AtlasTile>, layer: Option<i32>) -> Variant {
    let value = |layer| Some(tile?.data()?.get_custom_data_by_layer_id(layer));
    layer.and_then(value).unwrap_or_default()
}
