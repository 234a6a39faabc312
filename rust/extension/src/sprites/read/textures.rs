//! Textures whose pixels change with no redraw of the nodes that show them.

use godot::classes::{CanvasItem, Texture2D};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::engine::textures::parts_of;
use crate::engine::watch::Watch;

/// These do not even report their changes.
const LIVE: [&str; 6] = [
    "ViewportTexture",
    "AnimatedTexture",
    "CameraTexture",
    "DrawableTexture2D",
    "Texture2DRD",
    "ExternalTexture",
];
/// Where polygons, lines, texture rectangles, buttons and progress bars keep theirs.
const PROPERTIES: [&str; 10] = [
    "texture",
    "icon",
    "texture_normal",
    "texture_hover",
    "texture_pressed",
    "texture_disabled",
    "texture_focused",
    "texture_under",
    "texture_progress",
    "texture_over",
];

pub fn held_by(node: &Gd<CanvasItem>) -> impl Iterator<Item = Gd<Texture2D>> {
    (PROPERTIES.iter()).filter_map(|name| node.get(*name).try_to().ok())
}

pub fn is_live(texture: &Gd<Texture2D>) -> bool {
    parts_of(texture)
        .iter()
        .any(|it| LIVE.contains(&&*it.get_class().to_string()))
}

/// Notices edits of the textures that a picture was drawn from.
#[derive(Default)]
pub struct Watches(FxHashMap<InstanceId, Watch>);

impl Watches {
    pub fn have_changed(&self) -> bool {
        self.0.values().any(Watch::has_changed)
    }

    /// Begins anew, with these.
    pub fn follow<'a>(&mut self, textures: impl Iterator<Item = &'a Gd<Texture2D>>) {
        let mut old = std::mem::take(&mut self.0);
        for texture in textures.flat_map(parts_of) {
            let id = texture.instance_id();
            self.0.entry(id).or_insert_with(|| {
                let kept = old.remove(&id).filter(|it| !it.has_changed());
                kept.unwrap_or_else(|| Watch::new(&texture))
            });
        }
    }
}
