//! Numbers for shaders to read.

use glam::IVec2;
use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture};
use godot::prelude::*;
use keyline_core::outline::table::StyleTable;

/// A texture of numbers.
#[derive(Default)]
pub struct DataTexture(Option<Gd<ImageTexture>>);

impl DataTexture {
    /// `bytes` holds whole rows of `width` texels, each of `texel_size` bytes.
    pub fn update(&mut self, bytes: &[u8], width: usize, format: Format, texel_size: usize) -> Rid {
        let height = (bytes.len() / (width * texel_size)) as i32;
        let image = Image::create_from_data(width as i32, height, false, format, &bytes.into());
        let texture = self.0.get_or_insert_with(ImageTexture::new_gd);
        match texture.get_height() == height {
            true => texture.update(image.as_ref()),
            false => texture.set_image(image.as_ref()),
        }
        texture.get_rid()
    }

    /// Returns the texture and its size. It holds the floats' bits as integers: where floats cannot be
    /// filtered, as in iOS browsers, Godot would store them as half floats.
    pub fn hold(&mut self, table: &StyleTable) -> (Rid, IVec2) {
        let size = table.size() * IVec2::new(2, 1);
        let texture = self.update(table.bytes(), size.x as usize, Format::RGBA16I, 8);
        (texture, size)
    }
}
