//! The styles that come with the addon.

use godot::classes::ResourceLoader;
use godot::prelude::*;

const FOLDER: &str = "res://addons/keyline/styles/";

/// Whether a resource with this path is a preset, or a part of one.
pub fn is_at(path: &GString) -> bool {
    path.begins_with(FOLDER)
}

/// In the order of their names.
pub fn paths() -> Vec<GString> {
    let files = ResourceLoader::singleton().list_directory(FOLDER);
    let files = files.as_slice().iter().filter(|it| it.ends_with(".tres"));
    files.map(|it| (&format!("{FOLDER}{it}")).into()).collect()
}

/// Such as "Soft Glow".
pub fn title(path: &GString) -> GString {
    path.get_file().get_basename().capitalize()
}
