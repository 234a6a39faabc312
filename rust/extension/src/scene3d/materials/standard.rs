//! The surface shapes of Godot's own materials.

use std::rc::Rc;

use godot::classes::BaseMaterial3D;
use godot::classes::base_material_3d::{
    BillboardMode, BlendMode, CullMode, DepthDrawMode, DepthTest, DistanceFadeMode, Feature, Flags,
    StencilFlags, StencilMode, TextureFilter, TextureParam, Transparency,
};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::shape::{
    Body, Cut, Depth, Extent, Fading, Modes, OPAQUE, Opacity, Program, SurfaceKey, SurfaceShape,
};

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

/// A material that standard.gdshaderinc can stand in for. The default is Godot's default material.
#[derive(Default)]
pub struct Standard {
    pub modes: Modes,
    pub opacity: Opacity,
    pub adds: bool,
    pub reads_color: bool,
    pub is_unfogged: bool,
    /// Godot draws it after all opaque surfaces.
    pub sorted: bool,
    pub render_priority: i32,
    cut: Option<Cut>,
    fading: Fading,
    distance_fade: Option<Vector3>,
    filter: usize,
    billboard: bool,
    unbounded: bool,
    uniforms: Vec<(StringName, Variant)>,
}

impl Standard {
    pub fn of_material(material: &Gd<BaseMaterial3D>) -> Self {
        let mut standard = Self::default();
        let (cull, modes) = (material.get_cull_mode(), &mut standard.modes);
        modes.set(Modes::CULL_FRONT, cull == CullMode::FRONT);
        modes.set(Modes::CULL_DISABLED, cull == CullMode::DISABLED);
        modes.set(
            Modes::TRAILS,
            material.get_flag(Flags::PARTICLE_TRAILS_MODE),
        );
        modes.set(Modes::ON_TOP, material.get_flag(Flags::DISABLE_DEPTH_TEST));
        standard.render_priority = material.get_render_priority();
        standard.read_vertex_features(material);
        standard.read_blending(material);
        standard.read_alpha(material);
        standard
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
        if material.get_flag(Flags::USE_Z_CLIP_SCALE) {
            self.modes.insert(Modes::Z_CLIP);
            self.displace("z_clip_scale", material.get_z_clip_scale());
        }
        if material.get_flag(Flags::USE_FOV_OVERRIDE) {
            self.displace("fov_override", material.get_fov_override());
        }
        if material.get_depth_test() == DepthTest::INVERTED && !self.modes.contains(Modes::ON_TOP) {
            self.modes.insert(Modes::DEPTH_INVERTED);
            self.opacity = Opacity::SeeThrough;
        }
    }

    /// Decides whether the material is blended, and whether all that is behind it shows.
    fn read_blending(&mut self, material: &Gd<BaseMaterial3D>) {
        let (blend, transparency) = (material.get_blend_mode(), material.get_transparency());
        self.adds = blend == BlendMode::ADD;
        let refracts = material.get_feature(Feature::REFRACTION);
        (self.reads_color, self.is_unfogged) = (refracts, material.get_flag(Flags::DISABLE_FOG));
        // A stand-in has no lights, no stencil and no scene behind it.
        let stencil = material.get_stencil_mode() != StencilMode::DISABLED
            && material.get_stencil_flags() & StencilFlags::READ.ord() != 0;
        if !matches!(blend, BlendMode::MIX | BlendMode::PREMULT_ALPHA)
            || refracts
            || stencil
            || material.get_flag(Flags::USE_SHADOW_TO_OPACITY)
            || material.is_proximity_fade_enabled()
        {
            self.opacity = Opacity::SeeThrough;
        }
        if refracts {
            self.fading = Fading::Never;
        }
        let depth_draw = material.get_depth_draw_mode();
        let prepass = transparency == Transparency::ALPHA_DEPTH_PRE_PASS;
        self.sorted = self.opacity == Opacity::SeeThrough
            || prepass
            || transparency == Transparency::ALPHA
            || blend != BlendMode::MIX
            || depth_draw == DepthDrawMode::DISABLED
            || (transparency == Transparency::DISABLED
                && material.get_distance_fade() == DistanceFadeMode::PIXEL_ALPHA);
        let writes_depth = prepass || refracts || depth_draw == DepthDrawMode::ALWAYS;
        self.modes.set(Modes::LAYERED, self.sorted && !writes_depth);
    }

    fn read_alpha(&mut self, material: &Gd<BaseMaterial3D>) {
        let fade = material.get_distance_fade();
        if fade != DistanceFadeMode::DISABLED {
            let min = material.get_distance_fade_min_distance();
            let max = material.get_distance_fade_max_distance();
            let by_object = f32::from(fade == DistanceFadeMode::OBJECT_DITHER);
            self.modes.insert(Modes::CUTS);
            let fade = Vector3::new(min, max, by_object);
            self.set("distance_fade", fade);
            self.distance_fade = Some(fade);
            self.opacity = self.opacity.max(Opacity::Varies);
        }
        let albedo_alpha = material.get_albedo().a;
        let cut = match material.get_transparency() {
            // These two blend by the albedo's alpha, whatever the transparency is set to.
            Transparency::DISABLED
                if fade != DistanceFadeMode::PIXEL_ALPHA
                    && !material.is_proximity_fade_enabled() =>
            {
                return;
            }
            Transparency::ALPHA_SCISSOR => {
                self.set("albedo_alpha", albedo_alpha);
                Cut::Scissor(material.get_alpha_scissor_threshold())
            }
            _ => Cut::Blended(OPAQUE / albedo_alpha.max(0.01)),
        };
        let texture = material.get_texture(TextureParam::ALBEDO);
        let tinted = material.get_flag(Flags::ALBEDO_FROM_VERTEX_COLOR);
        if let Cut::Blended(needed) = cut {
            let is_even = texture.is_none() && !tinted;
            if needed > 1.0 {
                self.opacity = Opacity::SeeThrough;
            } else if !is_even {
                self.opacity = self.opacity.max(Opacity::Varies);
            }
            if is_even {
                return;
            }
        }
        let texture = texture.map_or(Rid::Invalid, |texture| texture.get_rid());
        self.cut(cut, texture, material.get_texture_filter(), tinted);
        (self.modes).set(Modes::REPEAT, material.get_flag(Flags::USE_TEXTURE_REPEAT));
        self.set("uv_scale", material.get_uv1_scale());
        self.set("uv_offset", material.get_uv1_offset());
        // Godot 4.8 can play a particle's frames under any billboard mode.
        if material.get_billboard_mode() == BillboardMode::PARTICLES
            || material.get("particles_anim_enabled").booleanize()
        {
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
            self.distance_field(range, outline);
        }
    }

    fn set(&mut self, uniform: &str, value: impl ToGodot) {
        self.uniforms.push((uniform.into(), value.to_variant()));
    }

    pub(super) fn distance_field(&mut self, range: f32, outline: f32) {
        self.set("msdf", Vector2::new(range, outline));
    }

    pub(super) fn face_camera(&mut self, billboard: BillboardMode, keep_scale: bool) {
        if billboard != BillboardMode::DISABLED {
            self.billboard = true;
            self.modes.insert(Modes::MOVES);
            self.set("billboard", billboard.ord());
            self.set("keep_scale", keep_scale);
        }
    }

    pub(super) fn displace(&mut self, uniform: &str, value: impl ToGodot) {
        self.unbounded = true;
        self.modes.insert(Modes::MOVES);
        self.set(uniform, value);
    }

    pub(super) fn cut(&mut self, cut: Cut, texture: Rid, filter: TextureFilter, tinted: bool) {
        self.modes.insert(Modes::CUTS);
        self.cut = Some(cut);
        if let (Cut::Scissor(edge), Fading::Gradually) = (cut, self.fading) {
            self.fading = Fading::Below(edge);
        }
        self.filter = (filter.ord() as usize).min(FILTERS.len() - 1);
        self.set("albedo_texture", texture);
        self.set("use_vertex_color", tinted);
    }

    pub(super) fn shape(
        self,
        source: Option<(InstanceId, i32)>,
        programs: &mut Programs,
    ) -> SurfaceShape {
        let depth = if (self.modes).intersects(Modes::ON_TOP | Modes::DEPTH_INVERTED) {
            Depth::Any
        } else if self.modes.contains(Modes::LAYERED) {
            Depth::Layered
        } else if self.sorted {
            Depth::Sorted
        } else {
            Depth::Opaque
        };
        let is_plain =
            depth == Depth::Opaque && self.render_priority == 0 && self.uniforms.is_empty();
        let program = programs.entry((self.modes, self.filter));
        SurfaceShape {
            key: match source {
                Some((id, surface)) if !is_plain => SurfaceKey::Own(id, surface),
                _ => SurfaceKey::Plain(self.modes),
            },
            program: program.or_insert_with(|| self.program().into()).clone(),
            cut: self.cut,
            opacity: self.opacity,
            adds: self.adds,
            reads_color: self.reads_color,
            is_unfogged: self.is_unfogged,
            fading: self.fading,
            distance_fade: self.distance_fade,
            extent: match (self.unbounded, self.billboard) {
                (true, _) => Extent::Anywhere,
                (_, true) => Extent::Billboard,
                _ => Extent::Rigid,
            },
            depth,
            render_priority: self.render_priority,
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
            body: Body::Standard(format!("{}, repeat_{repeat}", FILTERS[self.filter])),
            ..Program::default()
        }
    }
}
