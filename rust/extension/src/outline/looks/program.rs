//! The shaders that proxies are drawn with.

use std::cell::OnceCell;

use godot::classes::{Engine, Shader, Texture};
use godot::prelude::*;

use crate::engine::shaders::SHADERS;

/// The code of a proxy shader, compiled when first drawn.
#[derive(Default)]
pub struct Program {
    pub modes: Vec<&'static str>,
    pub defines: Vec<&'static str>,
    pub body: String,
    /// It is made from standard.gdshaderinc, and so draws the same alone as in a batch.
    pub stock: bool,
    /// It paints regions.
    pub paints: bool,
    pub instance_uniforms: Vec<StringName>,
    pub default_textures: Vec<(StringName, Gd<Texture>)>,
    pub(super) shaders: [OnceCell<Gd<Shader>>; 2],
}

impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Program {
    /// With `detail`, the shader also serves the region and normal views.
    pub fn shader(&self, detail: bool) -> &Gd<Shader> {
        self.shaders[usize::from(detail)].get_or_init(|| {
            let code = self.code(detail);
            if self.stock {
                return stock_shader(&code);
            }
            let mut shader = compile(&code);
            for (name, texture) in &self.default_textures {
                shader.set_default_texture_parameter(name, texture);
            }
            shader
        })
    }

    fn code(&self, detail: bool) -> String {
        let modes: String = self.modes.iter().flat_map(|mode| [", ", mode]).collect();
        let depth = if self.modes.contains(&"depth_draw_never") {
            ""
        } else {
            ", depth_draw_always"
        };
        let on_top = self.modes.contains(&"depth_test_disabled");
        let implied = [
            (detail, "DETAIL"),
            (on_top, "ON_TOP"),
            (self.paints, "PAINTS"),
        ];
        let defines: String = (self.defines.iter().copied())
            .chain(
                implied
                    .into_iter()
                    .filter_map(|(on, name)| on.then_some(name)),
            )
            .map(|define| format!("#define KEYLINE_{define}\n"))
            .collect();
        format!(
            "shader_type spatial;\nrender_mode unshaded, fog_disabled{depth}{modes};\n\
             {defines}#include \"{SHADERS}/outline/internal/proxy/id_pass.gdshaderinc\"\n{}\n",
            self.body
        )
    }
}

fn compile(code: &str) -> Gd<Shader> {
    let mut shader = Shader::new_gd();
    shader.set_code(code);
    shader
}

fn stock_shader(code: &str) -> Gd<Shader> {
    shared_shader(code, || Some(compile(code))).unwrap_or_else(Shader::new_gd)
}

/// One of our own shaders, which are few, kept by the main loop so that a change of scene compiles
/// nothing again. A static would outlive the RenderingServer.
pub fn shared_shader(key: &str, make: impl FnOnce() -> Option<Gd<Shader>>) -> Option<Gd<Shader>> {
    const META: &str = "_keyline_outline_shaders";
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
