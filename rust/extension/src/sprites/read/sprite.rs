//! The one rectangle that a Sprite2D or an AnimatedSprite2D draws.

use std::hash::Hash;

use glam::Vec2;
use godot::classes::{AnimatedSprite2D, AtlasTexture, CanvasItem, Sprite2D, Texture2D};
use godot::prelude::*;
use keyline_core::sprites::Bounds;

use crate::scene2d::convert::{bounds, vector};

/// Textures that draw as one plain rectangle of their own pixels.
const PLAIN: [&str; 6] = [
    "CompressedTexture2D",
    "ImageTexture",
    "PortableCompressedTexture2D",
    "GradientTexture2D",
    "NoiseTexture2D",
    "AnimatedTexture",
];

#[derive(Clone, PartialEq)]
pub struct Quad {
    pub texture: Gd<Texture2D>,
    source: Rect2,
    /// A flip makes its size negative, and leaves its corner where it is.
    place: Rect2,
    clips_uv: bool,
    /// Its corner is snapped to a pixel.
    pub snaps: bool,
    /// It fills its place with whole texels, so its own shader can find their edges.
    pub is_plain: bool,
}

impl Quad {
    /// As these nodes work it out when they draw.
    pub fn of(node: &Gd<CanvasItem>, snaps: bool) -> Option<Self> {
        let mut has_region = false;
        let (texture, source, offset, is_centred, flips, clips_uv) =
            match node.clone().try_cast::<Sprite2D>() {
                Ok(it) => {
                    let texture = it.get_texture()?;
                    has_region = it.is_region_enabled();
                    let whole = if has_region {
                        it.get_region_rect()
                    } else {
                        whole(&texture)
                    };
                    let size =
                        whole.size / Vector2i::new(it.get_hframes(), it.get_vframes()).to_vector2();
                    let source = Rect2::new(
                        whole.position + it.get_frame_coords().to_vector2() * size,
                        size,
                    );
                    let clips = has_region && it.is_region_filter_clip_enabled();
                    (
                        texture,
                        source,
                        it.get_offset(),
                        it.is_centered(),
                        [it.is_flipped_h(), it.is_flipped_v()],
                        clips,
                    )
                }
                Err(node) => {
                    let it = node.try_cast::<AnimatedSprite2D>().ok()?;
                    let animation = it.get_animation();
                    let frames = it
                        .get_sprite_frames()
                        .filter(|it| it.has_animation(&animation))?;
                    let texture = frames.get_frame_texture(&animation, it.get_frame())?;
                    let source = whole(&texture);
                    (
                        texture,
                        source,
                        it.get_offset(),
                        it.is_centered(),
                        [it.is_flipped_h(), it.is_flipped_v()],
                        false,
                    )
                }
            };
        let corner = if is_centred {
            offset - source.size / 2.0
        } else {
            offset
        };
        let corner = if snaps {
            (corner + Vector2::splat(0.5)).floor()
        } else {
            corner
        };
        let [x, y] = flips.map(|flipped| if flipped { -1.0 } else { 1.0 });
        let is_whole = is_whole(source) && source.size.x.min(source.size.y) >= 2.0;
        let is_plain = is_whole && is_plain(&texture, has_region);
        Some(Self {
            place: Rect2::new(corner, source.size * Vector2::new(x, y)),
            texture,
            source,
            clips_uv,
            snaps,
            is_plain,
        })
    }

    pub fn bounds(&self) -> Bounds {
        bounds(Rect2::new(self.place.position, self.place.size.abs()))
    }

    /// The part of its texture that it shows, which a region may take beyond 0 and 1.
    pub fn uv(&self) -> Bounds {
        let size = self.texture.get_size();
        bounds(Rect2::new(
            self.source.position / size,
            self.source.size / size,
        ))
    }

    /// `shift` moves it, in its own pixels.
    pub fn draw(&self, item: Rid, shift: Vec2, color: Color) {
        let place = Rect2::new(self.place.position + vector(shift), self.place.size);
        let draw = self.texture.draw_rect_region_ex(item, place, self.source);
        draw.modulate(color).clip_uv(self.clips_uv).done();
    }

    /// All that decides what it draws, but for its texture's pixels.
    pub fn key(&self) -> impl Hash {
        let bits = |it: Rect2| [it.position, it.size].map(|it| it.to_array().map(f32::to_bits));
        (
            self.texture.instance_id_unchecked(),
            bits(self.source),
            bits(self.place),
            self.clips_uv,
        )
    }
}

fn whole(texture: &Gd<Texture2D>) -> Rect2 {
    Rect2::new(Vector2::ZERO, texture.get_size())
}

fn is_whole(rect: Rect2) -> bool {
    rect.position == rect.position.round() && rect.size == rect.size.round()
}

fn is_plain(texture: &Gd<Texture2D>, has_region: bool) -> bool {
    let Ok(part) = texture.clone().try_cast::<AtlasTexture>() else {
        return PLAIN.contains(&&*texture.get_class().to_string());
    };
    let fills = !has_region && part.get_margin() == Rect2::default() && is_whole(part.get_region());
    fills && part.get_atlas().is_some_and(|it| is_plain(&it, true))
}
