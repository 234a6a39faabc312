//! Textures that wrap others.

use godot::classes::{AtlasTexture, CanvasTexture, Texture2D};
use godot::prelude::*;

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
