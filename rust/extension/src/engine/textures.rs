//! What textures are made of: other textures, and images.

use godot::classes::image::Format;
use godot::classes::{AtlasTexture, CanvasTexture, Image, Texture2D};
use godot::global::Error;
use godot::prelude::*;

/// A texture's image, in RGBA8.
pub fn stored(texture: &Gd<Texture2D>) -> Option<Gd<Image>> {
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

/// `texture`, and all that it is made of. A wrapper does not pass on their changes.
pub fn parts_of(texture: &Gd<Texture2D>) -> Vec<Gd<Texture2D>> {
    let inner = match_class! { texture.clone(),
        it @ AtlasTexture => [it.get_atlas(), None, None],
        it @ CanvasTexture => [it.get_diffuse_texture(), it.get_normal_texture(), it.get_specular_texture()],
        _ => [None, None, None],
    };
    let parts = inner.iter().flatten().flat_map(parts_of);
    parts.chain([texture.clone()]).collect()
}
