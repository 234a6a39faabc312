//! Materials that draw a line: one of our shaders, with a style's own material worked into it.

use std::cell::RefCell;
use std::sync::Arc;

use godot::classes::{Shader, ShaderMaterial};
use godot::prelude::*;
use keyline_core::shader::Assembly;
use keyline_core::style::paint::{Paint, prefixed};

use super::shared::SharedStyle;
use crate::engine::frame::{BeforeDraw, Phase};
use crate::engine::shaders::{self, DefaultTextures};
use crate::engine::watch::Watch;

/// A canvas_item material for the main thread. It follows edits to the style's material, and to
/// that one's shader, by itself.
pub struct LineMaterial {
    pub material: Gd<ShaderMaterial>,
    _following: Option<BeforeDraw>,
}

impl LineMaterial {
    /// `host` is an include under the shaders' folder that has `vertex()` and `fragment()`, and uses
    /// line.gdshaderinc. It is compiled with each of `defines`. A host that can be lit leaves its
    /// `unshaded` mode to the define `UNSHADED`.
    ///
    /// Give `painter` only if that style has a material.
    pub fn new(host: &str, defines: &[&str], painter: Option<Arc<SharedStyle>>) -> Self {
        let mut material = ShaderMaterial::new_gd();
        let host = Host {
            defines: defines.iter().map(|&name| name.to_owned()).collect(),
            path: host.to_owned(),
        };
        let Some(style) = painter else {
            material.set_shader(&host.plain());
            return Self {
                material,
                _following: None,
            };
        };
        let mut follower = Follower {
            material: material.clone(),
            host,
            style,
            source: None,
            uniforms: Vec::new(),
        };
        follower.update();
        let follower = RefCell::new(follower);
        let following = BeforeDraw::new(Phase::Screen, move || follower.borrow_mut().update());
        Self {
            material,
            _following: Some(following),
        }
    }
}

struct Host {
    defines: Vec<String>,
    path: String,
}

impl Host {
    fn code(&self, paint: &Paint) -> Assembly {
        let unshaded = paint.unshaded && !self.defines.iter().any(|name| name == "UNSHADED");
        Assembly::canvas_item()
            .define(&self.defines)
            .define(unshaded.then_some("UNSHADED"))
            .text(&paint.macros)
            .include("line.gdshaderinc")
            .text(&paint.declarations)
            .include(&self.path)
    }

    fn plain(&self) -> Gd<Shader> {
        shaders::stock(self.code(&Paint::default()))
    }
}

struct Follower {
    material: Gd<ShaderMaterial>,
    host: Host,
    style: Arc<SharedStyle>,
    /// The user's shader that was worked in.
    source: Option<(InstanceId, Watch)>,
    /// Each of its uniforms: the user's name, ours, and the value that was last passed on.
    uniforms: Vec<(StringName, StringName, Variant)>,
}

impl Follower {
    fn update(&mut self) {
        let Some((theirs, shader)) = self.style.paint() else {
            if self.source.take().is_some() || self.material.get_shader().is_none() {
                self.material.set_shader(&self.host.plain());
            }
            return;
        };
        let is_current =
            |(id, watch): &(_, Watch)| *id == shader.instance_id() && !watch.has_changed();
        if !self.source.as_ref().is_some_and(is_current) {
            self.work_in(&shader);
        }
        for (name, ours, last) in &mut self.uniforms {
            let value = shaders::snapshot(theirs.get_shader_parameter(&*name));
            if value != *last {
                self.material.set_shader_parameter(&*ours, &value);
                *last = value;
            }
        }
    }

    fn work_in(&mut self, theirs: &Gd<Shader>) {
        self.source = Some((theirs.instance_id(), Watch::new(theirs)));
        let paint = Paint::new(&shaders::preprocessed_code(theirs));
        let names = paint.uniforms.iter();
        self.uniforms = names
            .map(|name| (name.into(), (&prefixed(name)).into(), Variant::nil()))
            .collect();
        let textures = DefaultTextures::of(theirs, &paint.uniforms).renamed(prefixed);
        let shader = shaders::copy(self.host.code(&paint), &textures);
        // A shader that does not compile has no uniforms. Godot has reported why.
        let works = !shader.get_shader_uniform_list().is_empty();
        let shader = if works { shader } else { self.host.plain() };
        self.material.set_shader(&shader);
    }
}
