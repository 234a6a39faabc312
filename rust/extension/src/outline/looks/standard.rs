//! The looks of Godot's own materials, sprites and labels.

use std::rc::Rc;

use bitflags::bitflags;
use godot::classes::base_material_3d::{
    BillboardMode, BlendMode, CullMode, DistanceFadeMode, Feature, Flags, TextureFilter,
    TextureParam, Transparency,
};
use godot::classes::{BaseMaterial3D, Label3D, Sprite3D, SpriteBase3D, label_3d, sprite_base_3d};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::{Extent, Look, LookKey, OPAQUE, Program, priority};
use crate::engine::shaders::SHADERS;

bitflags! {
    /// What picks a variant of standard.gdshaderinc.
    #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub struct Modes: u16 {
        const CULL_FRONT = 1;
        const CULL_DISABLED = 1 << 1;
        const ON_TOP = 1 << 2;
        const TRAILS = 1 << 3;
        const MOVES = 1 << 4;
        const POINTS = 1 << 5;
        const Z_CLIP = 1 << 6;
        const CUTS = 1 << 7;
        const REPEAT = 1 << 8;
        const DEPTH_INVERTED = 1 << 9;
        /// It is a blended card, which covers those drawn before it whatever their depth.
        const LAYERED = 1 << 10;
    }
}

/// The render modes that the flags stand for.
pub const RENDER_MODES: [(Modes, &str); 6] = [
    (Modes::LAYERED, "depth_draw_never"),
    (Modes::CULL_FRONT, "cull_front"),
    (Modes::CULL_DISABLED, "cull_disabled"),
    (Modes::ON_TOP, "depth_test_disabled"),
    (Modes::DEPTH_INVERTED, "depth_test_inverted"),
    (Modes::TRAILS, "particle_trails"),
];

const DEFINES: [(Modes, &str); 5] = [
    (Modes::Z_CLIP, "PROJECTS"),
    (Modes::MOVES, "MOVES"),
    (Modes::POINTS, "POINTS"),
    (Modes::Z_CLIP, "Z_CLIP"),
    (Modes::CUTS, "CUTS"),
];

/// In the order of BaseMaterial3D.TextureFilter.
const FILTERS: [&str; 6] = [
    "filter_nearest",
    "filter_linear",
    "filter_nearest_mipmap",
    "filter_linear_mipmap",
    "filter_nearest_mipmap_anisotropic",
    "filter_linear_mipmap_anisotropic",
];

pub type Programs = FxHashMap<(Modes, usize), Rc<Program>>;

/// What a surface does with its alpha.
#[derive(Clone, Copy, Default)]
enum Alpha {
    #[default]
    Ignored,
    Scissor(f32),
    /// It hides outlines where its texture's alpha is at least this.
    Blended(f32),
}

/// A material that standard.gdshaderinc can stand in for. The default is Godot's default material.
#[derive(Default)]
pub struct Standard {
    pub modes: Modes,
    pub see_through: bool,
    pub render_priority: i32,
    alpha: Alpha,
    filter: usize,
    billboard: bool,
    unbounded: bool,
    uniforms: Vec<(StringName, Variant)>,
}

impl Standard {
    pub fn of_material(material: &Gd<BaseMaterial3D>) -> Self {
        let mut look = Self::default();
        let (cull, modes) = (material.get_cull_mode(), &mut look.modes);
        modes.set(Modes::CULL_FRONT, cull == CullMode::FRONT);
        modes.set(Modes::CULL_DISABLED, cull == CullMode::DISABLED);
        modes.set(
            Modes::TRAILS,
            material.get_flag(Flags::PARTICLE_TRAILS_MODE),
        );
        if material.get_flag(Flags::DISABLE_DEPTH_TEST) {
            modes.insert(Modes::ON_TOP);
            look.render_priority = material.get_render_priority();
        }
        look.read_vertex_features(material);
        look.read_alpha(material);
        look
    }

    fn read_vertex_features(&mut self, material: &Gd<BaseMaterial3D>) {
        let billboard = material.get_billboard_mode();
        self.face_camera(billboard, material.get_flag(Flags::BILLBOARD_KEEP_SCALE));
        if material.get_flag(Flags::FIXED_SIZE) {
            self.displace("fixed_size", true);
        }
        if material.is_grow_enabled() {
            self.displace("grow", material.get_grow());
        }
        if material.get_flag(Flags::USE_POINT_SIZE) {
            self.modes.insert(Modes::POINTS);
            self.displace("point_size", material.get_point_size());
        }
        // These came with Godot 4.5, so they are read by name.
        let [z_clip, fov, inverted] = ["use_z_clip_scale", "use_fov_override", "depth_test"]
            .map(|name| material.get(name).booleanize());
        if z_clip {
            self.modes.insert(Modes::Z_CLIP);
            self.displace("z_clip_scale", material.get("z_clip_scale"));
        }
        if fov {
            self.displace("fov_override", material.get("fov_override"));
        }
        if inverted && !self.modes.contains(Modes::ON_TOP) {
            self.modes.insert(Modes::DEPTH_INVERTED);
            self.see_through = true;
        }
    }

    fn read_alpha(&mut self, material: &Gd<BaseMaterial3D>) {
        self.see_through |= material.get_blend_mode() != BlendMode::MIX
            || material.get_feature(Feature::REFRACTION)
            || material.get_flag(Flags::USE_SHADOW_TO_OPACITY);
        let transparency = material.get_transparency();
        let fades = material.get_distance_fade() != DistanceFadeMode::DISABLED;
        if fades {
            let min = material.get_distance_fade_min_distance();
            let max = material.get_distance_fade_max_distance();
            self.modes.insert(Modes::CUTS);
            self.set("fade_distances", Vector2::new(min, max));
        }
        if transparency == Transparency::DISABLED {
            return;
        }
        let opacity = material.get_albedo().a;
        let alpha = match transparency {
            Transparency::ALPHA_SCISSOR => {
                self.set("albedo_alpha", opacity);
                Alpha::Scissor(material.get_alpha_scissor_threshold())
            }
            Transparency::ALPHA_HASH => Alpha::Blended(0.5 / opacity.max(0.01)),
            _ => Alpha::Blended(OPAQUE / opacity.max(0.01)),
        };
        self.see_through |= matches!(alpha, Alpha::Blended(needed) if needed > 1.0);
        let texture = material.get_texture(TextureParam::ALBEDO);
        let tinted = material.get_flag(Flags::ALBEDO_FROM_VERTEX_COLOR);
        if texture.is_none() && !tinted && matches!(alpha, Alpha::Blended(_)) {
            return;
        }
        let texture = texture.map_or(Rid::Invalid, |texture| texture.get_rid());
        self.cut(alpha, texture, material.get_texture_filter(), tinted);
        (self.modes).set(Modes::REPEAT, material.get_flag(Flags::USE_TEXTURE_REPEAT));
        self.set("uv_scale", material.get_uv1_scale());
        self.set("uv_offset", material.get_uv1_offset());
        if material.get_billboard_mode() == BillboardMode::PARTICLES {
            let columns = material.get_particles_anim_h_frames() as f32;
            let rows = material.get_particles_anim_v_frames() as f32;
            let looped = material.get_particles_anim_loop().into();
            self.set("particle_frames", Vector3::new(columns, rows, looped));
        }
        if material.get_flag(Flags::UV1_USE_TRIPLANAR) {
            let world = material.get_flag(Flags::UV1_USE_WORLD_TRIPLANAR);
            self.set("triplanar", 1 + i32::from(world));
            self.set(
                "triplanar_sharpness",
                material.get_uv1_triplanar_blend_sharpness(),
            );
        }
        if material.get_flag(Flags::ALBEDO_TEXTURE_MSDF) {
            let (range, outline) = (
                material.get_msdf_pixel_range(),
                material.get_msdf_outline_size(),
            );
            self.set("msdf", Vector2::new(range, outline));
        }
    }

    pub fn of_sprite(sprite: &Gd<SpriteBase3D>, texture: Rid) -> Self {
        use sprite_base_3d::DrawFlags;
        let flags = [
            DrawFlags::DOUBLE_SIDED,
            DrawFlags::DISABLE_DEPTH_TEST,
            DrawFlags::FIXED_SIZE,
        ];
        let mut look = Self::flat(
            flags.map(|flag| sprite.get_draw_flag(flag)),
            sprite.get_billboard_mode(),
        );
        look.render_priority = sprite.get_render_priority();
        if sprite.get_draw_flag(DrawFlags::TRANSPARENT) {
            let alpha = flat_alpha(
                sprite.get_alpha_cut_mode().ord(),
                sprite.get_alpha_scissor_threshold(),
            );
            look.cut(alpha, texture, sprite.get_texture_filter(), true);
            let blended = sprite.get_alpha_cut_mode() == sprite_base_3d::AlphaCutMode::DISABLED;
            look.modes.set(Modes::LAYERED, blended);
            look.modes.set(Modes::REPEAT, is_tiled(sprite));
        }
        look
    }

    /// `material` reads a uniform of one of the label's surfaces.
    pub fn of_label(label: &Gd<Label3D>, material: impl Fn(&str) -> Variant) -> Self {
        use label_3d::DrawFlags;
        let flags = [
            DrawFlags::DOUBLE_SIDED,
            DrawFlags::DISABLE_DEPTH_TEST,
            DrawFlags::FIXED_SIZE,
        ];
        let mut look = Self::flat(
            flags.map(|flag| label.get_draw_flag(flag)),
            label.get_billboard_mode(),
        );
        look.render_priority = label.get_render_priority();
        let alpha = flat_alpha(
            label.get_alpha_cut_mode().ord(),
            label.get_alpha_scissor_threshold(),
        );
        let texture = material("texture_albedo").try_to().unwrap_or(Rid::Invalid);
        look.cut(alpha, texture, label.get_texture_filter(), true);
        let blended = label.get_alpha_cut_mode() == label_3d::AlphaCutMode::DISABLED;
        look.modes.set(Modes::LAYERED, blended);
        let [range, outline] = ["msdf_pixel_range", "msdf_outline_size"]
            .map(|name| material(name).try_to_relaxed().unwrap_or(0.0));
        look.set("msdf", Vector2::new(range, outline));
        look
    }

    fn flat([double_sided, on_top, fixed_size]: [bool; 3], billboard: BillboardMode) -> Self {
        let mut look = Self::default();
        look.modes.set(Modes::CULL_DISABLED, double_sided);
        look.modes.set(Modes::ON_TOP, on_top);
        look.face_camera(billboard, true);
        if fixed_size {
            look.displace("fixed_size", true);
        }
        look
    }

    fn set(&mut self, uniform: &str, value: impl ToGodot) {
        self.uniforms.push((uniform.into(), value.to_variant()));
    }

    fn face_camera(&mut self, billboard: BillboardMode, keep_scale: bool) {
        if billboard != BillboardMode::DISABLED {
            self.billboard = true;
            self.modes.insert(Modes::MOVES);
            self.set("billboard", billboard.ord());
            self.set("keep_scale", keep_scale);
        }
    }

    fn displace(&mut self, uniform: &str, value: impl ToGodot) {
        self.unbounded = true;
        self.modes.insert(Modes::MOVES);
        self.set(uniform, value);
    }

    fn cut(&mut self, alpha: Alpha, texture: Rid, filter: TextureFilter, tinted: bool) {
        self.modes.insert(Modes::CUTS);
        self.alpha = alpha;
        self.filter = (filter.ord() as usize).min(FILTERS.len() - 1);
        self.set("albedo_texture", texture);
        self.set("use_vertex_color", tinted);
    }

    pub(super) fn look(
        mut self,
        source: Option<(InstanceId, i32)>,
        alpha_threshold: f32,
        programs: &mut Programs,
    ) -> Look {
        match self.alpha {
            Alpha::Ignored => {}
            Alpha::Scissor(edge) => self.set("keyline_thresholds", Vector2::splat(edge)),
            Alpha::Blended(opaque) => {
                self.set("keyline_thresholds", Vector2::new(alpha_threshold, opaque));
            }
        }
        let late = (self.modes).intersects(Modes::ON_TOP | Modes::DEPTH_INVERTED | Modes::LAYERED);
        let program = programs.entry((self.modes, self.filter));
        Look {
            key: match source {
                Some((id, surface)) if late || !self.uniforms.is_empty() => {
                    LookKey::Own(id, surface)
                }
                _ => LookKey::Plain(self.modes),
            },
            program: program.or_insert_with(|| self.program().into()).clone(),
            occludes: !self.see_through,
            extent: match (self.unbounded, self.billboard) {
                (true, _) => Extent::Anywhere,
                (_, true) => Extent::Billboard,
                _ => Extent::Rigid,
            },
            any_depth: late,
            priority: priority(late, self.render_priority),
            uniforms: self.uniforms,
        }
    }

    fn program(&self) -> Program {
        let chosen = |names: &[(Modes, &'static str)]| {
            let on = names.iter().filter(|(mode, _)| self.modes.contains(*mode));
            on.map(|(_, name)| *name).collect()
        };
        let repeat = if self.modes.contains(Modes::REPEAT) {
            "enable"
        } else {
            "disable"
        };
        Program {
            modes: chosen(&RENDER_MODES),
            defines: chosen(&DEFINES),
            body: format!(
                "#define KEYLINE_SAMPLER {}, repeat_{repeat}\n\
                 #include \"{SHADERS}/outline/internal/proxy/standard.gdshaderinc\"",
                FILTERS[self.filter]
            ),
            stock: true,
            ..Program::default()
        }
    }
}

/// Whether a sprite's region reaches past its texture, which Godot then repeats.
fn is_tiled(sprite: &Gd<SpriteBase3D>) -> bool {
    sprite.clone().try_cast::<Sprite3D>().is_ok_and(|sprite| {
        let size = sprite.get_texture().map(|texture| texture.get_size());
        let whole = Rect2::new(Vector2::ZERO, size.unwrap_or_default());
        sprite.is_region_enabled() && !whole.encloses(sprite.get_region_rect().abs())
    })
}

/// Sprites and labels number their alpha cut modes alike.
fn flat_alpha(cut_mode: i32, scissor: f32) -> Alpha {
    match sprite_base_3d::AlphaCutMode::try_from_ord(cut_mode) {
        Some(sprite_base_3d::AlphaCutMode::DISCARD) => Alpha::Scissor(scissor),
        Some(sprite_base_3d::AlphaCutMode::HASH) => Alpha::Blended(0.5),
        _ => Alpha::Blended(OPAQUE),
    }
}
