//! The pixels of atlas textures.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use godot::classes::image::{Format, Interpolation};
use godot::classes::{AtlasTexture, CanvasTexture, Image, Texture2D};
use godot::prelude::*;
use keyline_core::raster::{Bitmap, Mask};
use keyline_core::tiles::{Rgb, Shading};

use crate::engine::connection::Connection;
use crate::engine::textures::stored;
use crate::tiles::convert::to_glam;

static IMAGES: Mutex<Vec<Weak<AtlasImage>>> = Mutex::new(Vec::new());

/// What the line needs of one texture. Reading it stalls the GPU, so layers share it.
pub struct AtlasImage {
    pub alpha: Mask,
    /// Only a CanvasTexture with a normal map has any.
    pub shading: Option<Bitmap<Shading>>,
    /// White where the texture is clear. They are read only for a line that takes them on.
    pub colors: Option<Bitmap<Rgb>>,
    texture: InstanceId,
    padded: bool,
    stale: AtomicBool,
}

pub fn has_normal_map(texture: &Gd<Texture2D>) -> bool {
    let texture = texture.clone().try_cast::<CanvasTexture>();
    texture.is_ok_and(|it| it.get_normal_texture().is_some())
}

impl AtlasImage {
    /// Godot cuts a `padded` atlas's tiles from the texture's image, and draws the others through
    /// the texture itself.
    pub fn of(texture: &Gd<Texture2D>, padded: bool, with_colors: bool) -> Arc<Self> {
        let images = || IMAGES.lock().unwrap_or_else(PoisonError::into_inner);
        let id = texture.instance_id();
        images().retain(|image| image.strong_count() > 0);
        let known = images().iter().filter_map(Weak::upgrade).find(|image| {
            (image.texture, image.padded) == (id, padded)
                && (image.colors.is_some() || !with_colors)
                && !image.stale.load(Ordering::Relaxed)
        });
        if let Some(image) = known {
            return image;
        }
        let read = if padded { stored } else { drawn };
        let picture = picture_of(texture.clone()).and_then(|it| read(&it));
        let alpha_of = |image: &Gd<Image>| {
            Mask::from_rgba(to_glam(image.get_size()), image.get_data().as_slice())
        };
        let colors_of = |image: &Gd<Image>| {
            let color = |&[r, g, b, a]: &[u8; 4]| if a > 0 { [r, g, b] } else { [u8::MAX; 3] };
            let bytes = image.get_data();
            let colors = bytes.as_slice().as_chunks().0.iter().map(color);
            Bitmap::new(to_glam(image.get_size()), colors.collect())
        };
        let image = Arc::new(Self {
            colors: with_colors.then(|| picture.as_ref().map(colors_of).unwrap_or_default()),
            alpha: picture.as_ref().map(alpha_of).unwrap_or_default(),
            shading: picture.and_then(|it| shading_of(texture, it.get_size(), padded)),
            texture: id,
            padded,
            stale: AtomicBool::new(false),
        });
        images().push(Arc::downgrade(&image));
        image
    }

    /// Keeps the image, and retires it when `texture` changes.
    pub fn hold(self: Arc<Self>, texture: &Gd<Texture2D>) -> Connection {
        Connection::new(texture, "changed", move |_| {
            self.stale.store(true, Ordering::Relaxed)
        })
    }
}

/// The texture that holds the picture of `texture`.
fn picture_of(texture: Gd<Texture2D>) -> Option<Gd<Texture2D>> {
    match texture.try_cast::<CanvasTexture>() {
        Ok(canvas_texture) => canvas_texture.get_diffuse_texture(),
        Err(texture) => Some(texture),
    }
}

/// The shading of each pixel of a picture of `size`. Godot lights specular only with a normal map.
fn shading_of(texture: &Gd<Texture2D>, size: Vector2i, padded: bool) -> Option<Bitmap<Shading>> {
    let texture = texture.clone().try_cast::<CanvasTexture>().ok()?;
    // Padding cuts the same pixels from each map; otherwise they share the picture's UV.
    let read = |map: Option<Gd<Texture2D>>| {
        let mut image = stored(&map?)?;
        if padded {
            image.crop(size.x, size.y);
        } else {
            image.resize(size.x, size.y);
        }
        Some(image.get_data())
    };
    let normals = read(texture.get_normal_texture())?;
    let specular = read(texture.get_specular_texture()).unwrap_or_default();
    let Color { r, g, b, .. } = texture.get_specular_color();
    Some(Shading::from_maps(
        to_glam(size),
        normals.as_slice(),
        specular.as_slice(),
        [r, g, b, texture.get_specular_shininess()],
    ))
}

/// What a texture draws, in RGBA8. Its image lacks an AtlasTexture's margin, and any size override.
fn drawn(texture: &Gd<Texture2D>) -> Option<Gd<Image>> {
    let size = texture.get_size().to_vector2i();
    let Ok(part) = texture.clone().try_cast::<AtlasTexture>() else {
        let mut image = stored(texture)?;
        (image.resize_ex(size.x, size.y))
            .interpolation(Interpolation::NEAREST)
            .done();
        return Some(image);
    };
    let whole = drawn(&picture_of(part.get_atlas()?)?)?;
    let mut region = part.get_region().to_rect2i();
    for axis in [Vector2Axis::X, Vector2Axis::Y] {
        if region.size[axis] == 0 {
            region.size[axis] = whole.get_size()[axis];
        }
    }
    let mut image = Image::create_empty(size.x, size.y, false, Format::RGBA8)?;
    image.blit_rect(&whole, region, part.get_margin().position.to_vector2i());
    Some(image)
}
