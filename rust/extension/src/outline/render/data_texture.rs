//! Numbers for shaders to read.

use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture};
use godot::prelude::*;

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
}
