//! The shader files that ship beside the library.

use godot::classes::Shader;
use godot::prelude::*;

/// The folder that holds the shaders.
pub const SHADERS: &str = "res://addons/keyline/shaders";

/// Loads a shader by its path under [`SHADERS`]. Godot reports a missing file itself.
pub fn load(path: &str) -> Option<Gd<Shader>> {
    try_load(&format!("{SHADERS}/{path}")).ok()
}
