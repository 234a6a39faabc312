//! Materials that draw a line: one of our shaders, with a style's own material worked into it.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use godot::classes::{RenderingServer, Shader, ShaderMaterial};
use godot::prelude::*;
use keyline_core::style::paint::{Paint, prefixed};
use rustc_hash::FxHashMap;

use super::shared::SharedStyle;
use crate::engine::frame::{BeforeDraw, Phase};
use crate::engine::shaders::{self, SHADERS};
use crate::engine::singleton::Singleton;
use crate::engine::watch::Watch;

/// The shaders with a user's code that some material still has, by their code.
type Painted = RefCell<FxHashMap<String, InstanceId>>;

thread_local! {
    static PAINTED: Singleton<Painted> = const { Singleton::new() };
}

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
            defines: defines
                .iter()
                .map(|name| format!("#define {name}\n"))
                .collect(),
            path: host.to_owned(),
        };
        let Some(style) = painter else {
            material.set_shader(host.plain().as_ref());
            return Self {
                material,
                _following: None,
            };
        };
        let mut follower = Follower {
            material: material.clone(),
            host,
            style,
            painted: PAINTED.with(|it| it.get_or_make(Painted::default)),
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
    defines: String,
    path: String,
}

impl Host {
    fn code(&self, paint: &Paint) -> String {
        let Self { defines, path } = self;
        let Paint {
            macros,
            declarations,
            ..
        } = paint;
        let unshaded = paint.unshaded && !defines.contains("UNSHADED");
        let unshaded = if unshaded { "#define UNSHADED\n" } else { "" };
        format!(
            "shader_type canvas_item;\n{defines}{unshaded}{macros}\
             #include \"{SHADERS}/line.gdshaderinc\"\n{declarations}\n#include \"{SHADERS}/{path}\"\n"
        )
    }

    fn plain(&self) -> Option<Gd<Shader>> {
        let code = self.code(&Paint::default());
        shaders::shared(&code, || Some(compiled(&code)))
    }
}

fn compiled(code: &str) -> Gd<Shader> {
    let mut shader = Shader::new_gd();
    shader.set_code(code);
    shader
}

struct Follower {
    material: Gd<ShaderMaterial>,
    host: Host,
    style: Arc<SharedStyle>,
    painted: Rc<Painted>,
    /// The user's shader that was worked in.
    source: Option<(InstanceId, Watch)>,
    /// Each of its uniforms: the user's name, ours, and the value that was last passed on.
    uniforms: Vec<(StringName, StringName, Variant)>,
}

impl Follower {
    fn update(&mut self) {
        let Some((theirs, shader)) = self.style.paint() else {
            if self.source.take().is_some() || self.material.get_shader().is_none() {
                self.material.set_shader(self.host.plain().as_ref());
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
        // The server has the code with its includes and macros expanded.
        let paint = Paint::new(
            &RenderingServer::singleton()
                .shader_get_code(theirs.get_rid())
                .to_string(),
        );
        let names = paint.uniforms.iter();
        self.uniforms = names
            .map(|name| (name.into(), (&prefixed(name)).into(), Variant::nil()))
            .collect();
        let (code, mut painted) = (self.host.code(&paint), self.painted.borrow_mut());
        painted.retain(|_, id| id.lookup_validity());
        let known = painted.get(&code).map(|&id| Gd::from_instance_id(id));
        let mut shader = known.unwrap_or_else(|| compiled(&code));
        painted.insert(code, shader.instance_id());
        for (name, ours, _) in &self.uniforms {
            shader.set_default_texture_parameter(
                ours,
                theirs.get_default_texture_parameter(name).as_ref(),
            );
        }
        // A shader that does not compile has no uniforms. Godot has reported why.
        let works = !shader.get_shader_uniform_list().is_empty();
        let shader = if works {
            Some(shader)
        } else {
            self.host.plain()
        };
        self.material.set_shader(shader.as_ref());
    }
}
