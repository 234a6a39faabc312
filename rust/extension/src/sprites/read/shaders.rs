//! Users' shaders, each read once.

use godot::classes::{RenderingServer, Shader};
use godot::prelude::*;
use keyline_core::sprites::ShaderTraits;
use rustc_hash::FxHashMap;

use crate::engine::render_thread::ask;
use crate::engine::watch::Watch;

#[derive(Default)]
pub struct Shaders(FxHashMap<InstanceId, (ShaderTraits, Watch)>);

impl Shaders {
    pub fn traits(&mut self, shader: &Gd<Shader>) -> ShaderTraits {
        let known = self.0.get(&shader.instance_id());
        if let Some((traits, _)) = known.filter(|(_, watch)| !watch.has_changed()) {
            return *traits;
        }
        let rid = shader.get_rid();
        // The server has the code with its includes and macros expanded.
        let code = ask(move |server: &RenderingServer| server.shader_get_code(rid));
        let traits = ShaderTraits::of(&code.to_string());
        self.0.retain(|id, _| id.lookup_validity());
        self.0
            .insert(shader.instance_id(), (traits, Watch::new(shader)));
        traits
    }
}
