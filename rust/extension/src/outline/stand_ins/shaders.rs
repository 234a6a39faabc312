//! The shaders that draw a surface's shape in ids.

use std::rc::Rc;

use godot::classes::Shader;
use godot::prelude::*;
use keyline_core::shader::Assembly;

use crate::scene3d::materials::{Program, ShaderCopies};

#[derive(Default)]
pub struct Shaders {
    /// The `KEYLINE_CURVES` of codec.gdshaderinc.
    pub curves: i32,
    used: ShaderCopies<bool>,
    /// Holding a shader keeps it in the cache.
    kept: Vec<Gd<Shader>>,
}

impl Shaders {
    /// With `detail`, the shader also serves the region and normal views.
    pub fn get(&mut self, program: &Rc<Program>, detail: bool) -> &Gd<Shader> {
        let as_it_is = |head: Assembly, body: &str, textures| (head.text(body), textures);
        (self.used).get(
            program,
            detail,
            || id_pass(program, detail, self.curves),
            as_it_is,
        )
    }

    pub fn keep_all(&mut self) {
        self.kept = self.used.all().cloned().collect();
    }

    pub fn end_frame(&mut self) {
        self.used.end_frame();
    }
}

fn id_pass(program: &Program, detail: bool, curves: i32) -> Assembly {
    let layered = program.modes.contains(&"depth_draw_never");
    let modes = (["unshaded", "fog_disabled"].into_iter())
        .chain((!layered).then_some("depth_draw_always"))
        .chain(program.modes.iter().copied());
    let implied = [
        (detail, "DETAIL"),
        (layered, "LAYERED"),
        (program.modes.contains(&"depth_test_disabled"), "ON_TOP"),
        (program.paints, "PAINTS"),
    ];
    (program.define(Assembly::spatial(modes), &implied))
        .define_as("KEYLINE_CURVES", &curves.to_string())
        .include("outline/internal/proxy/id_pass.gdshaderinc")
}
