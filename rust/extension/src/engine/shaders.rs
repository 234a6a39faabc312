//! The shader files that ship beside the library, and the one cache of compiled shaders.

use std::fmt::Write;

use godot::classes::shader::Mode;
use godot::classes::{
    Engine, RenderingServer, ResourceLoader, Shader, ShaderMaterial, Texture, WorkerThreadPool,
};
use godot::prelude::*;
use keyline_core::shader::Assembly;
pub use keyline_core::shader::SHADERS;

use super::render_thread::ask;

/// Loads a shader by its path under [`SHADERS`]. Godot reports a missing file itself.
pub fn load(path: &str) -> Option<Gd<Shader>> {
    let path = format!("{SHADERS}/{path}");
    let is_new = !ResourceLoader::singleton().has_cached(&path);
    let shader = try_load(&path).ok()?;
    if is_new {
        start_compiling(&shader);
    }
    Some(shader)
}

/// Keeps a new 3D shader clear of a deadlock in Godot's Mobile renderer.
///
/// At a shader's first use, that renderer waits for the worker threads to compile it, and holds a lock
/// meanwhile. Pipelines that were queued earlier need the same lock, so if they take every worker,
/// none ever reaches the shader. The queue is served in order. So once a task that we add after the
/// shader has run, a worker is at the shader, and we have waited for that without the lock.
fn start_compiling(shader: &Gd<Shader>) {
    if shader.get_mode() == Mode::SPATIAL
        && RenderingServer::singleton().get_current_rendering_method() == "mobile"
    {
        // A shader reaches the server when its RID is first asked for.
        shader.get_rid();
        let (mut pool, nothing) = (WorkerThreadPool::singleton(), shader.callable("get_mode"));
        let task = pool.add_task_ex(&nothing).high_priority(true).done();
        pool.wait_for_task_completion(task);
    }
}

/// A new material with one of the shader files, by its path under [`SHADERS`] with no ending.
pub fn material(shader: &str) -> Gd<ShaderMaterial> {
    let path = format!("{shader}.gdshader");
    let mut material = ShaderMaterial::new_gd();
    material.set_shader(shared(&path, || load(&path)).as_ref());
    material
}

/// One of our own shaders, which are few. It lasts, so that a change of scene compiles nothing again.
pub fn shared(key: &str, make: impl FnOnce() -> Option<Gd<Shader>>) -> Option<Gd<Shader>> {
    let mut cache = cache();
    if !cache.contains_key(key) {
        cache.set(key, &make()?);
    }
    cache.get(key)?.try_to().ok()
}

/// A shader that is assembled from our own files alone. It lasts as a [`shared`] one does.
pub fn stock(assembly: Assembly) -> Gd<Shader> {
    let code = assembly.into_code();
    let compile = || compiled(&code, &DefaultTextures::default());
    shared(&code, || Some(compile())).unwrap_or_else(compile)
}

/// A shader with a user's code in it. All who ask for the same code and textures share it, for as
/// long as one of them holds it, so none may change it.
pub fn copy(assembly: Assembly, textures: &DefaultTextures) -> Gd<Shader> {
    let code = assembly.into_code();
    let mut key = format!("copy of {code}");
    for (name, index, texture) in &textures.0 {
        let _ = write!(key, "\n{name}[{index}] = {}", texture.instance_id());
    }
    let mut cache = cache();
    let alive = |id: InstanceId| Gd::try_from_instance_id(id).ok();
    if let Some(known) = cache.get(&*key).and_then(|id| alive(id.try_to().ok()?)) {
        return known;
    }
    for (key, value) in cache.duplicate_shallow().iter_shared() {
        if value.try_to().is_ok_and(|id| alive(id).is_none()) {
            cache.erase(&key);
        }
    }
    let shader = compiled(&code, textures);
    cache.set(&*key, shader.instance_id());
    shader
}

/// Holds each lasting shader, and the id of each copy. The main loop keeps it, since a static would
/// outlive the RenderingServer.
fn cache() -> VarDictionary {
    const META: &str = "_keyline_shaders";
    let Some(mut main_loop) = Engine::singleton().get_main_loop() else {
        return VarDictionary::new();
    };
    if !main_loop.has_meta(META) {
        main_loop.set_meta(META, &VarDictionary::new().to_variant());
    }
    main_loop.get_meta(META).to()
}

fn compiled(code: &str, textures: &DefaultTextures) -> Gd<Shader> {
    let mut shader = Shader::new_gd();
    shader.set_code(code);
    for (name, index, texture) in &textures.0 {
        (shader.set_default_texture_parameter_ex(name, texture))
            .index(*index)
            .done();
    }
    start_compiling(&shader);
    shader
}

/// A shader's code as the server has it: with no comments, and with its macros and includes expanded.
pub fn preprocessed_code(shader: &Gd<Shader>) -> String {
    let rid = shader.get_rid();
    ask(move |server: &RenderingServer| server.shader_get_code(rid)).to_string()
}

/// The textures that a shader uses where its material gives none, such as those of a VisualShader's
/// nodes. Each has a uniform's name, and its index if that uniform is an array.
#[derive(Clone, Default)]
pub struct DefaultTextures(Vec<(StringName, i32, Gd<Texture>)>);

impl DefaultTextures {
    /// Godot does not list them, so we ask for as many as a shader can bind on most GPUs.
    const LONGEST_ARRAY: i32 = 32;

    pub fn of(shader: &Gd<Shader>, uniforms: &[String]) -> Self {
        let mut found = Vec::new();
        for name in uniforms.iter().map(StringName::from) {
            for index in 0..Self::LONGEST_ARRAY {
                let texture = shader.get_default_texture_parameter_ex(&name).index(index);
                found.extend(texture.done().map(|it| (name.clone(), index, it)));
            }
        }
        Self(found)
    }

    /// For a copy whose uniforms have other names.
    pub fn renamed(mut self, new_name: impl Fn(&str) -> String) -> Self {
        for (name, ..) in &mut self.0 {
            *name = StringName::from(&new_name(&name.to_string()));
        }
        self
    }
}

/// A uniform's value as it is now. Arrays are shared by reference, so a change made in place would
/// go unseen without a copy.
pub fn snapshot(value: Variant) -> Variant {
    match value.get_type().ord() >= VariantType::ARRAY.ord() {
        true => value.call("duplicate", &[]),
        false => value,
    }
}
