//! The greatest alpha in a part of a texture, and whether it is shaded. Each texture is read back once, and again if it changes.

use glam::{IVec2, Vec2};
use godot::classes::{AtlasTexture, CanvasTexture, Texture2D};
use godot::prelude::*;
use keyline_core::sprites::{Bounds, is_shaded};
use rustc_hash::FxHashMap;

use crate::engine::textures::stored;
use crate::engine::watch::Watch;
use crate::scene2d::convert::{bounds, point};

/// All of a texture.
pub const WHOLE: Bounds = Bounds {
    min: Vec2::ZERO,
    max: Vec2::ONE,
};
/// These have an image, and report its changes.
const READABLE: [&str; 6] = [
    "CompressedTexture2D",
    "ImageTexture",
    "PortableCompressedTexture2D",
    "GradientTexture1D",
    "GradientTexture2D",
    "NoiseTexture2D",
];
/// A region that scrolls is a new one in each frame.
const MOST_REGIONS: usize = 4096;

struct Plane {
    size: IVec2,
    alphas: Vec<u8>,
    is_shaded: bool,
    /// By the corners of the regions that were asked about.
    found: FxHashMap<[IVec2; 2], u8>,
}

impl Plane {
    fn of(texture: &Gd<Texture2D>) -> Option<Self> {
        let is_readable = READABLE.iter().any(|it| texture.is_class(*it));
        let image = is_readable.then(|| stored(texture))??;
        let bytes = image.get_data();
        Some(Self {
            size: IVec2::new(image.get_width(), image.get_height()),
            alphas: bytes.as_slice().chunks_exact(4).map(|it| it[3]).collect(),
            is_shaded: is_shaded(bytes.as_slice()),
            found: FxHashMap::default(),
        })
    }

    fn peak(&mut self, uv: Bounds) -> f32 {
        let corners = [uv.min, uv.max].map(|it| (it * self.size.as_vec2()).round().as_ivec2());
        let [min, max] = corners.map(|it| it.clamp(IVec2::ZERO, self.size));
        if self.found.len() > MOST_REGIONS {
            self.found.clear();
        }
        let peak = self.found.entry([min, max]).or_insert_with(|| {
            let mut peak = 0;
            for start in (min.y..max.y).map(|y| y * self.size.x) {
                let row = &self.alphas[(start + min.x) as usize..(start + max.x) as usize];
                peak = row.iter().copied().fold(peak, u8::max);
                if peak == u8::MAX {
                    break;
                }
            }
            peak
        });
        f32::from(*peak) / 255.0
    }
}

#[derive(Default)]
pub struct Peaks(FxHashMap<InstanceId, (Option<Plane>, Watch)>);

impl Peaks {
    /// `None` if the texture cannot be read.
    pub fn of(&mut self, texture: &Gd<Texture2D>, uv: Bounds) -> Option<f32> {
        let is_within = !uv.is_empty() && WHOLE.grown(1e-4).encloses(uv);
        let uv = if is_within { uv } else { WHOLE };
        match_class! { texture.clone(),
            it @ AtlasTexture => {
                let (atlas, region) = (it.get_atlas()?, bounds(it.get_region()));
                let uv = if it.get_margin() == Rect2::default() { uv } else { WHOLE };
                let size = point(atlas.get_size());
                let [min, max] = [uv.min, uv.max].map(|at| (region.min + at * region.size()) / size);
                self.of(&atlas, if min.cmplt(max).all() { Bounds { min, max } } else { WHOLE })
            },
            it @ CanvasTexture => self.of(&it.get_diffuse_texture()?, uv),
            _ => self.plane_of(texture).map(|it| it.peak(uv)),
        }
    }

    /// Whether it has darks and lights, as a painted body has and a halo or a beam has not.
    pub fn is_shaded(&mut self, texture: &Gd<Texture2D>) -> bool {
        let inner = match_class! { texture.clone(),
            it @ AtlasTexture => it.get_atlas(),
            it @ CanvasTexture => it.get_diffuse_texture(),
            _ => return self.plane_of(texture).is_some_and(|it| it.is_shaded),
        };
        inner.is_some_and(|it| self.is_shaded(&it))
    }

    fn plane_of(&mut self, texture: &Gd<Texture2D>) -> Option<&mut Plane> {
        let id = texture.instance_id();
        if self.0.get(&id).is_none_or(|it| it.1.has_changed()) {
            self.0.retain(|id, _| id.lookup_validity());
            self.0.insert(id, (Plane::of(texture), Watch::new(texture)));
        }
        self.0.get_mut(&id)?.0.as_mut()
    }
}
