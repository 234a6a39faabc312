//! The art of a tile, placed and timed as `TileMapLayer::draw_tile` does it.

use glam::IVec2;
use godot::classes::tile_set_atlas_source::TileAnimationMode;
use godot::classes::{TileSet, TileSetAtlasSource};
use godot::prelude::*;
use keyline_core::raster::{Area, Bitmap, Mask, Orientation};
use keyline_core::style::bounded;
use keyline_core::tiles::{Art, MAX_TILE_SIZE, PixelMaps, Rgb, Shading, Timing, pose_of_art};

use super::cells::TileKey;
use super::tile_rules::AtlasTile;
use crate::style::rgba;
use crate::tiles::convert::{to_area, to_glam};

/// Where a tile's frames lie in its atlas, and how a cell shows them.
pub struct TileFrames {
    regions: Vec<Area>,
    timing: Timing,
    orientation: Orientation,
    offset: IVec2,
    modulate: Color,
}

impl TileFrames {
    /// `None` for a tile that lies outside its texture, which Godot does not draw.
    pub fn of(key: TileKey, tile: &AtlasTile) -> Option<Self> {
        let (source, coords) = (&tile.source, key.atlas_coords());
        if (to_glam(coords).cmpge(to_glam(source.get_atlas_grid_size()))).any() {
            return None;
        }
        // Asking for the size of the grid may have run a texture's script.
        let data = tile.data()?;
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
        let origin = to_glam(data.get_texture_origin());
        let (orientation, offset) = pose_of_art(of_tile, of_cell, origin);
        let speed = source.get_tile_animation_speed(coords);
        let mut elapsed = 0.0;
        let (regions, ends) = (0..source.get_tile_animation_frames_count(coords))
            .map(|frame| {
                let region = source.get_tile_texture_region_ex(coords).frame(frame);
                elapsed += source.get_tile_animation_frame_duration(coords, frame);
                (to_area(region.done()), elapsed / speed)
            })
            .unzip();
        Some(Self {
            regions,
            timing: Timing { ends },
            orientation,
            offset,
            modulate: data.get_modulate(),
        })
    }

    pub fn art(&self, atlas: &Mask) -> Art {
        let opacity = bounded(self.modulate.a, 0.0, 255.0);
        let mask = |&region| atlas.cut(region, self.orientation).faded(opacity);
        Art::Frames {
            masks: self.regions.iter().map(mask).collect(),
            offset: self.offset,
            timing: self.timing.clone(),
        }
    }

    pub fn colors(&self, atlas: &Bitmap<Rgb>) -> PixelMaps<Rgb> {
        let tint = rgba(self.modulate);
        let tinted =
            |color: Rgb| std::array::from_fn(|i| (f32::from(color[i]) * tint[i] + 0.5) as u8);
        let frame = |&region| atlas.cut(region, self.orientation).map(tinted);
        PixelMaps {
            frames: self.regions.iter().map(frame).collect(),
            offset: self.offset,
        }
    }

    pub fn shading(&self, atlas: &Bitmap<Shading>) -> PixelMaps<Shading> {
        let frame = |&region| Shading::cut(atlas, region, self.orientation);
        PixelMaps {
            frames: self.regions.iter().map(frame).collect(),
            offset: self.offset,
        }
    }
}

/// How far the art of any of its tiles lies from their cell's centre, in pixels, up to the most that
/// gets a line.
pub fn reach_of(tile_set: &Gd<TileSet>) -> i32 {
    let source = |index| {
        tile_set
            .get_source(tile_set.get_source_id(index))?
            .try_cast()
            .ok()
    };
    let mut reach = 0;
    for source in (0..tile_set.get_source_count()).filter_map(source) {
        let source: Gd<TileSetAtlasSource> = source;
        for coords in (0..source.get_tiles_count()).map(|index| source.get_tile_id(index)) {
            let half = to_glam(source.get_tile_texture_region(coords).size).max_element() / 2;
            let data =
                |index| source.get_tile_data(coords, source.get_alternative_tile_id(coords, index));
            for data in (0..source.get_alternative_tiles_count(coords)).filter_map(data) {
                let origin = to_glam(data.get_texture_origin()).abs().max_element();
                reach = reach.max(half.saturating_add(origin));
            }
        }
    }
    reach.min(MAX_TILE_SIZE)
}

pub fn starts_at_random(key: TileKey, tile: &AtlasTile) -> bool {
    tile.source.get_tile_animation_mode(key.atlas_coords()) != TileAnimationMode::DEFAULT
}
