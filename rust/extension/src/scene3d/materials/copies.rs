//! The shaders that draw a material's shape for one feature.

use std::hash::Hash;
use std::rc::Rc;

use godot::classes::Shader;
use godot::prelude::*;
use keyline_core::scene3d::cache::FrameCache;
use keyline_core::shader::Assembly;

use super::{Body, Program, SHADER_GRACE};
use crate::engine::shaders::{self, DefaultTextures};

/// Holding the program keeps its address from being used again.
type Held = (Rc<Program>, Gd<Shader>);

/// Holds the shaders of recent frames, so that a frame assembles no code. `Kind` tells apart those
/// of one program.
pub struct ShaderCopies<Kind>(FrameCache<(*const Program, Kind), Held>);

impl<Kind> Default for ShaderCopies<Kind> {
    fn default() -> Self {
        Self(FrameCache::default())
    }
}

impl<Kind: Hash + Eq> ShaderCopies<Kind> {
    /// `head` is the feature's own code, which comes first. `adapt` is given that, a user's code and
    /// its textures, and joins them.
    pub fn get(
        &mut self,
        program: &Rc<Program>,
        kind: Kind,
        head: impl FnOnce() -> Assembly,
        adapt: impl FnOnce(Assembly, &str, DefaultTextures) -> (Assembly, DefaultTextures),
    ) -> &Gd<Shader> {
        let make = || match &program.body {
            Body::Standard(sampler) => shaders::stock(
                (head().define_as("KEYLINE_SAMPLER", sampler))
                    .include("outline/internal/proxy/standard.gdshaderinc"),
            ),
            Body::Custom(body) => {
                let (code, textures) = adapt(head(), body, program.default_textures.clone());
                shaders::copy(code, &textures)
            }
        };
        let key = (Rc::as_ptr(program), kind);
        &self.0.keep(key, || (program.clone(), make())).1
    }

    pub fn all(&self) -> impl Iterator<Item = &Gd<Shader>> {
        self.0.values().map(|(_, shader)| shader)
    }

    pub fn end_frame(&mut self) {
        self.0.end_frame(SHADER_GRACE);
    }
}

impl Program {
    /// Adds its defines to `code`, and those of `others` that are on.
    pub fn define(&self, code: Assembly, others: &[(bool, &'static str)]) -> Assembly {
        let others = others.iter().filter_map(|(on, name)| on.then_some(name));
        let names = self.defines.iter().chain(others);
        code.define(names.map(|name| format!("KEYLINE_{name}")))
    }
}
