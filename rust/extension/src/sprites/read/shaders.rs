//! Users' shaders, each read once, and their materials, each read once in a frame.

use std::hash::BuildHasher;

use godot::classes::{Shader, ShaderMaterial};
use godot::prelude::*;
use keyline_core::sprites::{ShaderTraits, uniform_names};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::engine::shaders::preprocessed_code;
use crate::engine::watch::Watch;

struct Known {
    traits: ShaderTraits,
    uniforms: Vec<StringName>,
    hash: u64,
    watch: Watch,
}

/// A material's traits, and a hash of its code and its uniforms' values.
pub type Shading = (ShaderTraits, u64);

#[derive(Default)]
pub struct Shaders {
    shaders: FxHashMap<InstanceId, Known>,
    materials: FxHashMap<InstanceId, Option<Shading>>,
}

impl Shaders {
    pub fn begin_frame(&mut self) {
        self.materials.clear();
    }

    pub fn shading(&mut self, material: &Gd<ShaderMaterial>) -> Option<Shading> {
        if let Some(shading) = self.materials.get(&material.instance_id()) {
            return *shading;
        }
        let shading = material.get_shader().map(|shader| {
            let known = self.read(&shader);
            let names = known.uniforms.iter().filter(|_| !known.traits.is_live);
            let values = names.map(|name| material.get_shader_parameter(name).hash_u32());
            let hash = values.fold(known.hash, |all, it| FxBuildHasher.hash_one((all, it)));
            (known.traits, hash)
        });
        self.materials.insert(material.instance_id(), shading);
        shading
    }

    fn read(&mut self, shader: &Gd<Shader>) -> &Known {
        let id = shader.instance_id();
        if self
            .shaders
            .get(&id)
            .is_none_or(|it| it.watch.has_changed())
        {
            let code = preprocessed_code(shader);
            let known = Known {
                traits: ShaderTraits::of(&code),
                uniforms: uniform_names(&code).iter().map(StringName::from).collect(),
                hash: FxBuildHasher.hash_one(&code),
                watch: Watch::new(shader),
            };
            self.shaders.retain(|id, _| id.lookup_validity());
            self.shaders.insert(id, known);
        }
        &self.shaders[&id]
    }
}
