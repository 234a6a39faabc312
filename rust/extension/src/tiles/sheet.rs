//! The alpha of atlas textures.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use godot::classes::image::Format;
use godot::classes::{CanvasTexture, Image, Texture2D};
use godot::global::Error;
use godot::prelude::*;
use keyline_core::tiles::Mask;

use super::to_glam;
use crate::connection::Connection;

static SHEETS: Mutex<Vec<Weak<Sheet>>> = Mutex::new(Vec::new());

/// The alpha of one texture. Reading it stalls the GPU, so layers that use the texture share it.
pub struct Sheet {
    pub alpha: Mask,
    texture: InstanceId,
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
    pub fn of(texture: &Gd<Texture2D>) -> Arc<Self> {
        let id = texture.instance_id();
        let mut sheets = SHEETS.lock().unwrap_or_else(PoisonError::into_inner);
        sheets.retain(|sheet| sheet.strong_count() > 0);
        let mut live = sheets.iter().filter_map(Weak::upgrade);
        if let Some(sheet) =
            live.find(|sheet| sheet.texture == id && !sheet.stale.load(Ordering::Relaxed))
        {
            return sheet;
        }
        let sheet = Arc::new(Self {
            alpha: texture.get_image().and_then(alpha_of).unwrap_or_default(),
            texture: id,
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

fn alpha_of(image: Gd<Image>) -> Option<Mask> {
    // Some textures hand out the image that they draw from.
    let mut copy = Image::new_gd();
    copy.copy_from(&image);
    if copy.is_empty() || (copy.is_compressed() && copy.decompress() != Error::OK) {
        return None;
    }
    copy.clear_mipmaps();
    copy.convert(Format::RGBA8);
    Some(Mask::from_rgba(
        to_glam(copy.get_size()),
        copy.get_data().as_slice(),
    ))
}
