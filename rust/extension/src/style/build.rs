//! One build of a line shader: one of ours, with a style's own material worked into it.

use std::cell::RefCell;

use godot::classes::{Shader, ShaderMaterial};
use godot::prelude::*;
use keyline_core::shader::Assembly;
use keyline_core::style::Features;
use keyline_core::style::paint::{Paint, prefixed};

use super::look::Painter;
use crate::engine::frame::{BeforeDraw, Phase};
use crate::engine::shaders::{self, DefaultTextures};
use crate::engine::watch::Watch;

/// All that tells one build from another.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ShaderVariant {
    /// An include under the shaders' folder that has `vertex()` and `fragment()`, and uses
    /// line.gdshaderinc. One that can be lit leaves its `unshaded` mode to [`Features::UNSHADED`].
    pub host: &'static str,
    pub features: Features,
    pub painter: Option<Painter>,
}

/// A canvas_item material for the main thread. It follows edits to the style's material, and to
/// that one's shader, by itself.
pub(super) struct Build {
    pub material: Gd<ShaderMaterial>,
    _following: Option<BeforeDraw>,
}

impl Build {
    pub fn new(variant: &ShaderVariant) -> Self {
        let mut material = ShaderMaterial::new_gd();
        let host = Host {
            path: variant.host,
            features: variant.features,
        };
        let Some(painter) = variant.painter.clone() else {
            material.set_shader(&host.plain());
            return Self {
                material,
                _following: None,
            };
        };
        let mut follower = Follower {
            material: material.clone(),
            host,
            painter,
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
    path: &'static str,
    features: Features,
}

impl Host {
    fn code(&self, paint: &Paint) -> Assembly {
        let features = self.features | Features::UNSHADED.when(paint.unshaded);
        Assembly::canvas_item()
            .define(features.defines())
            .text(&paint.macros)
            .include("line.gdshaderinc")
            .text(&paint.declarations)
            .include(self.path)
    }

    fn plain(&self) -> Gd<Shader> {
        shaders::stock(self.code(&Paint::default()))
    }
}

struct Follower {
    material: Gd<ShaderMaterial>,
    host: Host,
    painter: Painter,
    /// The user's shader that was worked in.
    source: Option<(InstanceId, Watch)>,
    /// Each of its uniforms: the user's name, ours, and the value that was last passed on.
    uniforms: Vec<(StringName, StringName, Variant)>,
}

impl Follower {
    fn update(&mut self) {
        let Some((theirs, shader)) = self.painter.shader() else {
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
