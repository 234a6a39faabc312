//! The shaders that draw a surface's shape in ids.

use std::rc::Rc;

use godot::classes::Shader;
use godot::prelude::*;
use keyline_core::scene3d::cache::FrameCache;
use rustc_hash::FxHashMap;

use crate::engine::shaders::{self, SHADERS};
use crate::scene3d::materials::{Body, Program, SHADER_GRACE};

/// Holding the program keeps its address from being used again.
type Compiled = (Rc<Program>, Gd<Shader>);

#[derive(Default)]
pub struct Shaders {
    used: FrameCache<(*const Program, bool), Compiled>,
    /// By their code.
    kept: FxHashMap<String, Gd<Shader>>,
}

impl Shaders {
    /// With `detail`, the shader also serves the region and normal views.
    pub fn get(&mut self, program: &Rc<Program>, detail: bool) -> &Gd<Shader> {
        let make = || {
            let code = code(program, detail);
            let compile = || {
                let mut shader = Shader::new_gd();
                shader.set_code(&code);
                for (name, texture) in &program.default_textures {
                    shader.set_default_texture_parameter(name, texture);
                }
                shader
            };
            let stock = matches!(program.body, Body::Standard(_));
            let shared = stock.then(|| shaders::shared(&code, || Some(compile())));
            let known = shared.flatten().or_else(|| self.kept.get(&code).cloned());
            (program.clone(), known.unwrap_or_else(compile))
        };
        &self.used.keep((Rc::as_ptr(program), detail), make).1
    }

    pub fn keep_all(&mut self) {
        let all = self
            .used
            .values()
            .map(|(_, shader)| (shader.get_code().to_string(), shader.clone()));
        self.kept = all.collect();
    }

    pub fn end_frame(&mut self) {
        self.used.end_frame(SHADER_GRACE);
    }
}

fn code(program: &Program, detail: bool) -> String {
    let modes: String = program.modes.iter().flat_map(|mode| [", ", mode]).collect();
    let layered = program.modes.contains(&"depth_draw_never");
    let depth = if layered { "" } else { ", depth_draw_always" };
    let implied = [
        (detail, "DETAIL"),
        (layered, "LAYERED"),
        (program.modes.contains(&"depth_test_disabled"), "ON_TOP"),
        (program.paints, "PAINTS"),
    ];
    let defines: String = (program.defines.iter().copied())
        .chain(
            implied
                .into_iter()
                .filter_map(|(on, name)| on.then_some(name)),
        )
        .map(|define| format!("#define KEYLINE_{define}\n"))
        .collect();
    let body = match &program.body {
        Body::Standard(sampler) => &format!(
            "#define KEYLINE_SAMPLER {sampler}\n\
             #include \"{SHADERS}/outline/internal/proxy/standard.gdshaderinc\""
        ),
        Body::Custom(body) => body,
    };
    format!(
        "shader_type spatial;\nrender_mode unshaded, fog_disabled{depth}{modes};\n\
         {defines}#include \"{SHADERS}/outline/internal/proxy/id_pass.gdshaderinc\"\n{body}\n"
    )
}
