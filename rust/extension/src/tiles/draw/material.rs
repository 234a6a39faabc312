//! The material that inks a layer's quads.

use godot::classes::ShaderMaterial;
use godot::prelude::*;

use crate::engine::shaders;
use crate::tiles::settings::Look;

/// How Godot samples the layer's art.
#[derive(Clone, Copy, PartialEq)]
pub struct ArtSampling {
    pub filtered: bool,
    /// Whether vertices are snapped to screen pixels.
    pub snapped: bool,
}

pub struct LineMaterial {
    material: Gd<ShaderMaterial>,
    /// What it is set up for.
    state: Option<(Look, ArtSampling)>,
}

impl LineMaterial {
    pub fn new() -> Self {
        Self {
            material: ShaderMaterial::new_gd(),
            state: None,
        }
    }

    /// Sets the material up, and returns it.
    pub fn apply(&mut self, look: Look, sampling: ArtSampling) -> Rid {
        let old = self.state.replace((look, sampling));
        if old.is_none_or(|(old, _)| (old.smooth, old.unshaded) != (look.smooth, look.unshaded)) {
            let edge = if look.smooth { "smooth" } else { "hard" };
            let light = if look.unshaded { "_unshaded" } else { "" };
            let shader = shaders::load(&format!("tiles/internal/{edge}{light}.gdshader"));
            self.material.set_shader(shader.as_ref());
        }
        if old != self.state {
            let reach = look.placement.reach(look.width, look.smooth);
            for (name, value) in [
                ("inside", reach.inside.to_variant()),
                ("outside", reach.outside.to_variant()),
                ("line_color", look.color.to_variant()),
                ("filtered", sampling.filtered.to_variant()),
                ("snapped", sampling.snapped.to_variant()),
            ] {
                self.material.set_shader_parameter(name, &value);
            }
        }
        self.material.get_rid()
    }
}
