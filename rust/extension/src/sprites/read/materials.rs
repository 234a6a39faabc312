//! Users' materials, each read once in a frame, and their shaders, each read once.

use std::hash::BuildHasher;

use godot::classes::canvas_item_material::{BlendMode, LightMode};
use godot::classes::{CanvasItemMaterial, Material, Shader, ShaderMaterial};
use godot::prelude::*;
use keyline_core::scene3d::cache::FrameCache;
use keyline_core::sprites::program::Program;
use keyline_core::sprites::{Lighting, ShaderTraits, uniform_names};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::peaks::Peaks;
use super::program;
use super::screened::{self, Twins};
use super::views::View;
use crate::engine::shaders::{self, preprocessed_code};
use crate::engine::watch::Watch;

struct Known {
    traits: ShaderTraits,
    uniforms: Vec<StringName>,
    program: Program,
    may_have_pattern: bool,
    copy: Option<Gd<Shader>>,
    hash: u64,
    watch: Watch,
}

/// What a material does to art.
#[derive(Clone, Copy, PartialEq)]
pub struct Paint {
    pub traits: ShaderTraits,
    /// A hash of its code and its uniforms' values.
    pub hash: u64,
    /// What draws the same shape with plain blending, and with no need of a light.
    pub for_capture: Rid,
    /// How far a pattern dims some of the art, if it cuts none away.
    pub dimmest: Option<f32>,
}

impl Default for Paint {
    fn default() -> Self {
        Self {
            traits: ShaderTraits::default(),
            hash: 0,
            for_capture: Rid::Invalid,
            dimmest: None,
        }
    }
}

#[derive(Default)]
pub struct Materials {
    /// What is known of the textures that they draw.
    pub peaks: Peaks,
    shaders: FxHashMap<InstanceId, Known>,
    paints: FxHashMap<InstanceId, Paint>,
    /// Plain materials that animate particles, by their frames across and down and whether they loop.
    flip_books: FxHashMap<(i32, i32, bool), Gd<CanvasItemMaterial>>,
    twins: Twins,
    /// What was found of [`Paint::dimmest`], by the paint's hash.
    patterns: FrameCache<u64, Option<f32>>,
    own: FxHashMap<&'static str, Gd<ShaderMaterial>>,
}

impl Materials {
    pub fn begin_frame(&mut self) {
        self.paints.clear();
        self.twins.begin_frame();
        self.patterns.end_frame(1);
    }

    /// A material that draws nothing.
    pub fn nothing(&mut self) -> Rid {
        self.own("sprites/internal/nothing")
    }

    /// A material that draws as none does, but for the choice between two equally near texels.
    pub fn bias(&mut self) -> Rid {
        self.own("sprites/internal/bias")
    }

    fn own(&mut self, shader: &'static str) -> Rid {
        let material = self.own.entry(shader);
        material
            .or_insert_with(|| shaders::material(shader))
            .get_rid()
    }

    pub fn paint_of(&mut self, material: &Gd<Material>) -> Paint {
        if let Some(paint) = self.paints.get(&material.instance_id()) {
            return *paint;
        }
        let paint = match_class! { material.clone(),
            it @ ShaderMaterial => self.of_shader(&it),
            it @ CanvasItemMaterial => self.of_stock(&it),
            _ => Paint::default(),
        };
        self.paints.insert(material.instance_id(), paint);
        paint
    }

    /// For a material whose paint has been read.
    pub fn program_of(&self, material: &Gd<Material>) -> Option<(Gd<ShaderMaterial>, &Program)> {
        let material = material.clone().try_cast::<ShaderMaterial>().ok()?;
        let known = self.shaders.get(&material.get_shader()?.instance_id())?;
        Some((material, &known.program))
    }

    /// For a material whose paint has been read, and needs a copy: what draws it in a capture for `view`.
    pub fn twin_of(&mut self, material: &Gd<Material>, view: &View) -> Option<Rid> {
        let material = material.clone().try_cast::<ShaderMaterial>().ok()?;
        let known = self.shaders.get(&material.get_shader()?.instance_id())?;
        let copy = (known.copy.as_ref()?, &known.uniforms[..]);
        Some(self.twins.of(&material, copy, view))
    }

    fn of_shader(&mut self, material: &Gd<ShaderMaterial>) -> Paint {
        let Some(shader) = material.get_shader() else {
            return Paint::default();
        };
        self.read(&shader);
        let known = &self.shaders[&shader.instance_id()];
        let is_watched = !known.traits.is_live || known.may_have_pattern;
        let names = known.uniforms.iter().filter(|_| is_watched);
        let values = names.map(|name| material.get_shader_parameter(name).hash_u32());
        let hash = values.fold(known.hash, |all, it| FxBuildHasher.hash_one((all, it)));
        let find = || program::dimmest(material, &known.program);
        Paint {
            traits: known.traits,
            hash,
            for_capture: material.get_rid(),
            dimmest: (known
                .may_have_pattern
                .then(|| *self.patterns.keep(hash, find)))
            .flatten(),
        }
    }

    fn of_stock(&mut self, material: &Gd<CanvasItemMaterial>) -> Paint {
        let flip_book = material.get_particles_animation().then(|| {
            let frames = (
                material.get_particles_anim_h_frames(),
                material.get_particles_anim_v_frames(),
                material.get_particles_anim_loop(),
            );
            let make = || {
                let mut plain = material.duplicate_resource();
                plain.set_blend_mode(BlendMode::MIX);
                plain.set_light_mode(LightMode::NORMAL);
                plain
            };
            self.flip_books.entry(frames).or_insert_with(make).get_rid()
        });
        let traits = ShaderTraits {
            adds: material.get_blend_mode() == BlendMode::ADD,
            lighting: match material.get_light_mode() {
                LightMode::UNSHADED => Lighting::Unshaded,
                LightMode::LIGHT_ONLY => Lighting::LightOnly,
                _ => Lighting::Normal,
            },
            ..ShaderTraits::default()
        };
        Paint {
            traits,
            for_capture: flip_book.unwrap_or(Rid::Invalid),
            ..Paint::default()
        }
    }

    fn read(&mut self, shader: &Gd<Shader>) {
        let id = shader.instance_id();
        if self
            .shaders
            .get(&id)
            .is_none_or(|it| it.watch.has_changed())
        {
            let code = preprocessed_code(shader);
            let (traits, uniforms) = (ShaderTraits::of(&code), uniform_names(&code));
            let program = Program::of(&code);
            let known = Known {
                traits,
                may_have_pattern: traits.may_fade && program.has_pattern() == Some(true),
                program,
                copy: (traits.needs_copy).then(|| screened::copy_of(shader, &code, &uniforms)),
                uniforms: uniforms.iter().map(StringName::from).collect(),
                hash: FxBuildHasher.hash_one(&code),
                watch: Watch::new(shader),
            };
            self.shaders.retain(|id, _| id.lookup_validity());
            self.shaders.insert(id, known);
        }
    }
}
