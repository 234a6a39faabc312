//! The alpha of atlas textures.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use godot::classes::image::{Format, Interpolation};
use godot::classes::{AtlasTexture, CanvasTexture, Image, Texture2D};
use godot::global::Error;
use godot::prelude::*;
use keyline_core::tiles::Mask;

use super::to_glam;
use crate::engine::connection::Connection;

static SHEETS: Mutex<Vec<Weak<Sheet>>> = Mutex::new(Vec::new());

/// The alpha of one texture. Reading it stalls the GPU, so layers that use the texture share it.
pub struct Sheet {
    pub alpha: Mask,
    texture: InstanceId,
    padded: bool,
    stale: AtomicBool,
}

/// The texture that holds the picture of `texture`.
pub fn picture_of(texture: Gd<Texture2D>) -> Option<Gd<Texture2D>> {
    match texture.try_cast::<CanvasTexture>() {
        Ok(canvas_texture) => canvas_texture.get_diffuse_texture(),
        Err(texture) => Some(texture),
    }
}

impl Sheet {
    /// Godot cuts a `padded` atlas's tiles from the texture's image, and draws the others through
    /// the texture itself.
    pub fn of(texture: &Gd<Texture2D>, padded: bool) -> Arc<Self> {
        let id = texture.instance_id();
        let mut sheets = SHEETS.lock().unwrap_or_else(PoisonError::into_inner);
        sheets.retain(|sheet| sheet.strong_count() > 0);
        let mut live = sheets.iter().filter_map(Weak::upgrade);
        if let Some(sheet) = live.find(|sheet| {
            (sheet.texture, sheet.padded) == (id, padded) && !sheet.stale.load(Ordering::Relaxed)
        }) {
            return sheet;
        }
        let image = if padded {
            stored(texture)
        } else {
            drawn(texture)
        };
        let alpha_of = |image: Gd<Image>| {
            Mask::from_rgba(to_glam(image.get_size()), image.get_data().as_slice())
        };
        let sheet = Arc::new(Self {
            alpha: image.map(alpha_of).unwrap_or_default(),
            texture: id,
            padded,
            stale: AtomicBool::new(false),
        });
        sheets.push(Arc::downgrade(&sheet));
        sheet
    }

    /// Keeps the sheet, and retires it when its texture changes.
    pub fn hold(self: Arc<Self>, texture: &Gd<Texture2D>) -> Connection {
        Connection::new(texture, "changed", move |_| {
            self.stale.store(true, Ordering::Relaxed)
        })
    }
}

/// A texture's image, in RGBA8.
fn stored(texture: &Gd<Texture2D>) -> Option<Gd<Image>> {
    // Some textures hand out the image that they draw from.
    let mut copy = Image::new_gd();
    copy.copy_from(&texture.get_image()?);
    if copy.is_empty() || (copy.is_compressed() && copy.decompress() != Error::OK) {
        return None;
    }
    copy.clear_mipmaps();
    copy.convert(Format::RGBA8);
    Some(copy)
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
