//! The art of a tile, placed and timed as `TileMapLayer::draw_tile` does it.

use godot::classes::tile_set_atlas_source::TileAnimationMode;
use godot::classes::{RandomNumberGenerator, TileMapLayer, TileSetAtlasSource};
use godot::prelude::*;
use keyline_core::style::bounded;
use keyline_core::tiles::{Art, Mask, Orientation, Timing};

use super::cells::TileKey;
use super::tile_rules::AtlasTile;
use super::{to_area, to_glam};

/// `sheet` is the alpha of the tile's atlas.
pub fn art_of(key: TileKey, tile: &AtlasTile, sheet: &Mask) -> Art {
    let AtlasTile { source, data } = tile;
    let coords = key.atlas_coords();
    if to_glam(coords)
        .cmpge(to_glam(source.get_atlas_grid_size()))
        .any()
    {
        return Art::Blank;
    }
    let has = |flag| key.alternative() & flag != 0;
    let of_cell = Orientation {
        transpose: has(TileSetAtlasSource::TRANSFORM_TRANSPOSE),
        flip_h: has(TileSetAtlasSource::TRANSFORM_FLIP_H),
        flip_v: has(TileSetAtlasSource::TRANSFORM_FLIP_V),
    };
    let of_tile = Orientation {
        transpose: data.get_transpose(),
        flip_h: data.get_flip_h(),
        flip_v: data.get_flip_v(),
    };
    let opacity = bounded(data.get_modulate().a, 0.0, 255.0);
    let speed = source.get_tile_animation_speed(coords);
    let mut elapsed = 0.0;
    let (masks, ends) = (0..source.get_tile_animation_frames_count(coords))
        .map(|frame| {
            let region = source
                .get_tile_texture_region_ex(coords)
                .frame(frame)
                .done();
            elapsed += source.get_tile_animation_frame_duration(coords, frame);
            (
                sheet.cut(to_area(region), of_tile.then(of_cell), opacity),
                elapsed / speed,
            )
        })
        .unzip();
    Art::Frames {
        masks,
        // The tile's own flips turn the picture in place; those of the cell turn its origin too.
        offset: of_cell
            .apply(to_glam(data.get_texture_origin()))
            .saturating_mul(glam::IVec2::NEG_ONE),
        timing: Timing { ends },
    }
}

pub fn starts_at_random(key: TileKey, tile: &AtlasTile) -> bool {
    tile.source.get_tile_animation_mode(key.atlas_coords()) != TileAnimationMode::DEFAULT
}

/// The fraction of its period by which Godot delays such a tile in this cell.
pub fn random_phase(layer: &Gd<TileMapLayer>, cell: Vector2i) -> f32 {
    let seed = varray![layer.map_to_local(cell), layer.instance_id().to_i64()].hash_u32();
    let mut random = RandomNumberGenerator::new_gd();
    random.set_seed(seed.into());
    random.randf()
}
