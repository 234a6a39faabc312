//! The surface shapes of users' own shaders.

use std::rc::Rc;

use godot::classes::{Shader, ShaderMaterial};
use godot::prelude::*;
use keyline_core::scene3d::cache::FrameCache;
use keyline_core::shader::ShaderSource;

use super::shape::{
    Body, Cut, Depth, Extent, Fading, OPAQUE, Opacity, Program, SurfaceKey, SurfaceShape,
};
use super::standard::{Programs, RENDER_MODES, Standard};
use crate::engine::shaders::{self, DefaultTextures};
use crate::engine::watch::Watch;

/// The metadata that marks a texture which stand-ins draw into, and so cannot read.
pub const DRAWN_BY_STAND_INS: &str = "_keyline_ids";

/// A shader as it was when it last changed.
struct Parsed {
    source: ShaderSource,
    uniforms: Vec<StringName>,
    program: Rc<Program>,
    watch: Watch,
}

impl Parsed {
    fn new(shader: &Gd<Shader>) -> Self {
        let code = shaders::preprocessed_code(shader);
        let mut source = ShaderSource::parse(&code).unwrap_or_default();
        let names = |names: &[String]| names.iter().map(StringName::from).collect::<Vec<_>>();
        let uniforms = names(&source.uniforms);
        source
            .modes
            .extend(source.layered.then_some("depth_draw_never"));
        let program = Program {
            modes: source.modes.clone(),
            defines: [
                (source.cuts, "CUTS"),
                (source.dithers, "DITHERS"),
                (source.projects, "PROJECTS"),
                (source.writes_depth, "WRITES_DEPTH"),
            ]
            .into_iter()
            .filter_map(|(on, name)| on.then_some(name))
            .collect(),
            body: Body::Custom(std::mem::take(&mut source.body)),
            paints: source.paints,
            keeps_vertices: source.keeps_vertices,
            instance_uniforms: names(&source.instance_uniforms),
            default_textures: DefaultTextures::of(shader, &source.uniforms),
        };
        Self {
            source,
            uniforms,
            program: program.into(),
            watch: Watch::new(shader),
        }
    }
}

#[derive(Default)]
pub struct Shaders(FrameCache<InstanceId, Rc<Parsed>>);

impl Shaders {
    pub fn shape(
        &mut self,
        material: &Gd<ShaderMaterial>,
        programs: &mut Programs,
    ) -> Option<SurfaceShape> {
        let shader = material.get_shader()?;
        let parsed = self.0.refresh(shader.instance_id(), |last| match last {
            Some(last) if !last.watch.has_changed() => last.clone(),
            _ => Parsed::new(&shader).into(),
        });
        let (source, id) = (&parsed.source, material.instance_id());
        let has_mode = |name: &&str| source.modes.contains(name);
        let opacity = match (source.see_through, source.blends || source.dithers) {
            (true, _) => Opacity::SeeThrough,
            (_, true) => Opacity::Varies,
            _ => Opacity::Solid,
        };
        if source.is_plain() && !has_mode(&"wireframe") {
            let mut standard = Standard::default();
            let modes = RENDER_MODES.iter().filter(|(_, name)| has_mode(name));
            standard.modes = modes.map(|(mode, _)| *mode).collect();
            (standard.opacity, standard.sorted) = (opacity, source.sorted);
            standard.adds = source.adds;
            (standard.reads_color, standard.is_unfogged) = (source.reads_color, source.is_unfogged);
            standard.render_priority = material.get_render_priority();
            return Some(standard.shape(Some((id, 0)), programs));
        }
        let uniforms = (parsed.uniforms.iter())
            .map(|name| {
                (
                    name.clone(),
                    for_stand_in(material.get_shader_parameter(name)),
                )
            })
            .collect();
        let ignores_depth = ["depth_test_disabled", "depth_test_inverted"]
            .iter()
            .any(has_mode);
        Some(SurfaceShape {
            key: SurfaceKey::Own(id, 0),
            program: parsed.program.clone(),
            uniforms,
            cut: Some(Cut::Blended(OPAQUE)),
            opacity,
            adds: source.adds,
            reads_color: source.reads_color,
            is_unfogged: source.is_unfogged,
            fading: if source.overwrites_alpha {
                Fading::Never
            } else {
                Fading::Gradually
            },
            distance_fade: None,
            extent: match (source.is_screen_effect(), source.moves) {
                (true, _) => Extent::Screen,
                (_, true) => Extent::Anywhere,
                _ => Extent::Rigid,
            },
            depth: match (
                ignores_depth || source.writes_depth,
                source.layered,
                source.sorted,
            ) {
                (true, ..) => Depth::Any,
                (_, true, _) => Depth::Layered,
                (.., true) => Depth::Sorted,
                _ => Depth::Opaque,
            },
            render_priority: material.get_render_priority(),
        })
    }

    pub fn end_frame(&mut self, grace: u64) {
        self.0.end_frame(grace);
    }
}

fn for_stand_in(value: Variant) -> Variant {
    match value.get_type() {
        VariantType::OBJECT
            if value
                .try_to::<Gd<Object>>()
                .is_ok_and(|it| it.has_meta(DRAWN_BY_STAND_INS)) =>
        {
            Variant::nil()
        }
        _ => shaders::snapshot(value),
    }
}
