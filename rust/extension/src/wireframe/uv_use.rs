//! Whether a material would change if its mesh's UVs did.

use godot::classes::base_material_3d::{Flags, TextureParam};
use godot::classes::{BaseMaterial3D, Material, ResourceLoader, ShaderInclude, ShaderMaterial};
use godot::prelude::*;
use keyline_core::shader::text;
use rustc_hash::FxHashSet;

use crate::engine::shaders::SHADERS;

/// Whether a material, or a later pass of it, reads UV.
pub fn reads_uv(material: Option<Gd<Material>>) -> bool {
    std::iter::successors(material, |pass| pass.get_next_pass()).any(|pass| {
        match pass.try_cast::<BaseMaterial3D>() {
            Ok(standard) => has_mapped_texture(&standard),
            Err(other) => other
                .try_cast::<ShaderMaterial>()
                .is_ok_and(|custom| mentions_uv(&custom)),
        }
    })
}

fn has_mapped_texture(material: &Gd<BaseMaterial3D>) -> bool {
    let mut slots = (0..TextureParam::MAX.ord()).filter_map(TextureParam::try_from_ord);
    !material.get_flag(Flags::UV1_USE_TRIPLANAR)
        && slots.any(|slot| material.get_texture(slot).is_some())
}

/// This reads the shader's files, since a server with no display keeps no code, and an import may be
/// on a thread.
fn mentions_uv(material: &Gd<ShaderMaterial>) -> bool {
    let shader = material.get_shader();
    let mut pending = Vec::from_iter(shader.map(|shader| (shader.get_path(), shader.get_code())));
    let mut seen = FxHashSet::default();
    // The wire shaders read UV only as wire data.
    let ours = format!("{SHADERS}/wireframe/");
    while let Some((path, code)) = pending.pop() {
        if path.begins_with(&ours) || !seen.insert(path.clone()) {
            continue;
        }
        let code = text::without_comments(&code.to_string());
        if text::words(&code).any(|word| word == "UV") {
            return true;
        }
        pending.extend(text::includes(&code).filter_map(|name| included(name, &path)));
    }
    false
}

/// The path and the code of the file that the shader at `path` includes by this name.
fn included(name: &str, path: &GString) -> Option<(GString, GString)> {
    let name = GString::from(name);
    let path = match name.is_relative_path() {
        true => path.get_base_dir().path_join(&name).simplify_path(),
        false => name,
    };
    let file = ResourceLoader::singleton()
        .exists(&path)
        .then(|| try_load::<ShaderInclude>(&path))?
        .ok()?;
    Some((file.get_path(), file.get_code()))
}
