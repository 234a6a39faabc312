//! The colour of a surface, for strokes that take a tint from it or end where it is clear.

use std::rc::Rc;

use godot::classes::base_material_3d::{Flags, TextureParam, Transparency};
use godot::classes::{BaseMaterial3D, Material, ShaderMaterial, Texture2D};
use godot::prelude::*;
use keyline_core::scene3d::cache::FrameCache;

/// The names that shaders give their main texture and colour, the likeliest first.
const TEXTURES: [&str; 6] = [
    "albedo_texture",
    "texture_albedo",
    "albedo_map",
    "albedo",
    "main_texture",
    "_MainTex",
];
const COLORS: [&str; 5] = ["albedo_color", "albedo", "base_color", "color", "_Color"];

/// A blended or hashed surface has ink where it is at least this opaque.
const MOSTLY_OPAQUE: f32 = 0.5;

#[derive(PartialEq)]
pub struct Art {
    pub material: Option<InstanceId>,
    texture: Option<Gd<Texture2D>>,
    color: Color,
    /// The scale and offset of its UVs.
    uv: Vector4,
    repeats: bool,
    has_vertex_color: bool,
    vertex_color_is_srgb: bool,
    /// The alpha below which there is no surface.
    threshold: f32,
}

impl Art {
    fn new(material: Option<&Gd<Material>>) -> Self {
        let mut art = Self {
            material: material.map(Gd::instance_id),
            texture: None,
            color: Color::WHITE,
            uv: Vector4::new(1.0, 1.0, 0.0, 0.0),
            repeats: true,
            has_vertex_color: false,
            vertex_color_is_srgb: false,
            threshold: 0.0,
        };
        if let Some(material) = material {
            match_class! { material.clone(),
                standard @ BaseMaterial3D => art.read_standard(&standard),
                custom @ ShaderMaterial => art.read_custom(&custom),
                _ => {}
            }
        }
        art
    }

    fn read_standard(&mut self, material: &BaseMaterial3D) {
        let (scale, offset) = (material.get_uv1_scale(), material.get_uv1_offset());
        let is_mapped = !material.get_flag(Flags::UV1_USE_TRIPLANAR);
        self.texture = material
            .get_texture(TextureParam::ALBEDO)
            .filter(|_| is_mapped);
        self.color = material.get_albedo();
        self.uv = Vector4::new(scale.x, scale.y, offset.x, offset.y);
        self.repeats = material.get_flag(Flags::USE_TEXTURE_REPEAT);
        self.has_vertex_color = material.get_flag(Flags::ALBEDO_FROM_VERTEX_COLOR);
        self.vertex_color_is_srgb = material.get_flag(Flags::SRGB_VERTEX_COLOR);
        self.threshold = match material.get_transparency() {
            Transparency::DISABLED => 0.0,
            Transparency::ALPHA_SCISSOR => material.get_alpha_scissor_threshold(),
            _ => MOSTLY_OPAQUE,
        };
    }

    fn read_custom(&mut self, material: &ShaderMaterial) {
        let value = |name: &str| material.get_shader_parameter(name);
        self.texture = TEXTURES.into_iter().find_map(|it| value(it).try_to().ok());
        let color = COLORS.into_iter().find_map(|it| value(it).try_to().ok());
        self.color = color.unwrap_or(Color::WHITE);
    }

    pub fn uniforms(&self) -> [(&'static str, Variant); 7] {
        [
            ("ink_art_texture", self.texture.to_variant()),
            ("ink_art_color", self.color.to_variant()),
            ("ink_art_uv", self.uv.to_variant()),
            ("ink_art_repeats", self.repeats.to_variant()),
            (
                "ink_art_has_vertex_color",
                self.has_vertex_color.to_variant(),
            ),
            (
                "ink_art_vertex_color_is_srgb",
                self.vertex_color_is_srgb.to_variant(),
            ),
            ("ink_art_threshold", self.threshold.to_variant()),
        ]
    }
}

/// Reads each material once a frame. Art that has not changed keeps its address.
#[derive(Default)]
pub struct Arts(FrameCache<Option<InstanceId>, Rc<Art>>);

impl Arts {
    pub fn of(&mut self, material: Option<&Gd<Material>>) -> Rc<Art> {
        let read = |last: Option<&Rc<Art>>| {
            let art = Art::new(material);
            last.filter(|last| ***last == art)
                .cloned()
                .unwrap_or_else(|| art.into())
        };
        self.0.refresh(material.map(Gd::instance_id), read).clone()
    }

    pub fn end_frame(&mut self) {
        self.0.end_frame(0);
    }
}
