//! Whether a material would change if its mesh's UVs did.

use godot::classes::base_material_3d::{Flags, TextureParam};
use godot::classes::{BaseMaterial3D, Material, ShaderMaterial};
use godot::prelude::*;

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

fn mentions_uv(material: &Gd<ShaderMaterial>) -> bool {
    let Some(shader) = material.get_shader() else {
        return false;
    };
    let code = shader.get_code().to_string();
    let mut words = code.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    // Keyline's own materials read UV only as wire data.
    !shader.get_path().begins_with(crate::addon::SHADERS) && words.any(|word| word == "UV")
}
