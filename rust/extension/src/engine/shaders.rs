//! The shader files that ship beside the library.

use godot::classes::{Engine, Shader};
use godot::prelude::*;

/// The folder that holds the shaders.
pub const SHADERS: &str = "res://addons/keyline/shaders";

/// Loads a shader by its path under [`SHADERS`]. Godot reports a missing file itself.
pub fn load(path: &str) -> Option<Gd<Shader>> {
    try_load(&format!("{SHADERS}/{path}")).ok()
}

/// One of our own shaders, which are few, kept by the main loop so that a change of scene compiles
/// nothing again. A static would outlive the RenderingServer.
pub fn shared(key: &str, make: impl FnOnce() -> Option<Gd<Shader>>) -> Option<Gd<Shader>> {
    const META: &str = "_keyline_shaders";
    let mut main_loop = Engine::singleton().get_main_loop()?;
    if !main_loop.has_meta(META) {
        main_loop.set_meta(META, &VarDictionary::new().to_variant());
    }
    let mut shaders: VarDictionary = main_loop.get_meta(META).to();
    if !shaders.contains_key(key) {
        shaders.set(key, &make()?);
    }
    shaders.get(key)?.try_to().ok()
}

/// A uniform's value as it is now. Arrays are shared by reference, so a change made in place would
/// go unseen without a copy.
pub fn snapshot(value: Variant) -> Variant {
    match value.get_type().ord() >= VariantType::ARRAY.ord() {
        true => value.call("duplicate", &[]),
        false => value,
    }
}
