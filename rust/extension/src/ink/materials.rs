//! The materials that draw strokes: one for each surface of each mesh, shared among its copies.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use godot::classes::{Material, RenderingServer, Shader, ShaderMaterial, Texture2D};
use godot::prelude::*;
use keyline_core::ink::{Treatment, vertex_stage};
use keyline_core::shader::Assembly;
use keyline_core::style::paint::prefixed;
use keyline_core::style::{GpuStyle, linear};
use rustc_hash::FxHashMap;

use super::art::Art;
use super::conditions::Conditions;
use super::gpu::{GpuStrokes, TableTexture};
use super::settings::Ink;
use crate::engine::shaders::{self, DefaultTextures};
use crate::scene3d::materials::{Body, Program, ShaderCopies, SurfaceKey, SurfaceShape};
use crate::scene3d::piece::Piece;

/// `strokes.gdshaderinc` tells what each of these defines does.
const DEFINES: [&str; 6] = ["LINES", "PAINTED", "WEIGHT", "WOBBLES", "ANIMATED", "SEALS"];
/// Whether each of them is on.
type Defined = [bool; DEFINES.len()];

/// The textures that strokes are read from.
#[derive(Clone)]
pub struct Tables {
    pub strokes: Rc<GpuStrokes>,
    /// Their points in one node's pose.
    pub pose: Option<Rc<TableTexture>>,
    /// The seams that are hidden, and whether each instance has its own.
    pub hidden: Option<(Rc<TableTexture>, bool)>,
}

impl Tables {
    pub fn plain(strokes: Rc<GpuStrokes>) -> Self {
        Self {
            strokes,
            pose: None,
            hidden: None,
        }
    }

    /// Holding the tables keeps these addresses from being used again.
    pub fn key(&self) -> [usize; 3] {
        let address = |texture: &Rc<TableTexture>| Rc::as_ptr(texture).addr();
        [
            Rc::as_ptr(&self.strokes).addr(),
            self.pose.as_ref().map_or(0, address),
            (self.hidden.as_ref()).map_or(0, |(it, each)| address(it) + usize::from(*each)),
        ]
    }

    fn uniforms(&self) -> [(&'static str, Variant); 8] {
        let strokes = &self.strokes;
        let points = self.pose.as_deref().unwrap_or(&strokes.points);
        // Godot's stand-in for a missing texture is no integer texture on every renderer.
        let (hidden, hidden_power, stride) = match &self.hidden {
            Some((hidden, each)) => (
                hidden.rid(),
                hidden.power,
                usize::from(*each) * strokes.count,
            ),
            None => (strokes.edges.rid(), -1, 0),
        };
        let rows = Vector3i::new(strokes.edges.power, points.power, hidden_power);
        [
            ("ink_edges", strokes.edges.rid().to_variant()),
            ("ink_points", points.rid().to_variant()),
            ("ink_hidden", hidden.to_variant()),
            ("ink_rows", rows.to_variant()),
            ("ink_hidden_stride", (stride as i64).to_variant()),
            ("ink_has_many_points", strokes.has_many_points.to_variant()),
            (
                "ink_first_paint",
                (strokes.first_paint.unwrap_or(0) as i64).to_variant(),
            ),
            ("ink_middle", strokes.bounds.center().to_variant()),
        ]
    }
}

/// A surface, as its strokes need to know it.
pub struct Surface<'a> {
    pub treatment: Treatment,
    /// Its piece, and its shape there, if its material cuts or moves it.
    pub shape: Option<(&'a Piece, &'a Rc<SurfaceShape>)>,
    /// `None` unless its strokes are painted.
    pub art: Option<Rc<Art>>,
}

impl Surface<'_> {
    pub fn plain(treatment: Treatment) -> Self {
        Self {
            treatment,
            shape: None,
            art: None,
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    ink: InstanceId,
    tables: [usize; 3],
    variant: Defined,
    /// With the node, if that has uniforms of its own.
    shape: Option<(SurfaceKey, *const Program, Option<i64>)>,
    art: Option<InstanceId>,
}

/// The fields are in the order that they must be freed.
pub struct StrokeMaterial {
    material: Gd<ShaderMaterial>,
    /// Materials that were made one after another differ in this.
    pub serial: u32,
    shape: RefCell<Option<Rc<SurfaceShape>>>,
    art: RefCell<Option<Rc<Art>>>,
    _tables: Tables,
}

impl StrokeMaterial {
    pub fn rid(&self) -> Rid {
        self.material.get_rid()
    }

    fn set(&self, uniforms: impl IntoIterator<Item = (impl Into<StringName>, Variant)>) {
        let mut material = self.material.clone();
        for (name, value) in uniforms {
            material.set_shader_parameter(&name.into(), &value);
        }
    }

    fn dress(&self, dress: &Dress, seals: bool) {
        self.set(dress.uniforms.iter().cloned());
        let priority = (dress.priority + i32::from(seals)).min(Material::RENDER_PRIORITY_MAX);
        self.material.clone().set_render_priority(priority);
    }

    fn follow(&self, surface: &Surface) {
        if let Some(art) = &surface.art
            && !(self.art.replace(Some(art.clone()))).is_some_and(|old| Rc::ptr_eq(&old, art))
        {
            self.set(art.uniforms());
        }
        let Some((piece, shape)) = surface.shape else {
            return;
        };
        let in_copy = |(name, value): &(StringName, Variant)| match shape.program.body {
            Body::Standard(_) => (name.clone(), value.clone()),
            Body::Custom(_) => ((&prefixed(&name.to_string())).into(), value.clone()),
        };
        let old = self.shape.replace(Some(shape.clone()));
        if !old.as_ref().is_some_and(|old| Rc::ptr_eq(old, shape)) {
            let fade = shape.distance_fade.unwrap_or_default();
            self.set([(
                "ink_material_fade",
                Vector2::new(fade.x, fade.y).to_variant(),
            )]);
            if surface.treatment.moves() {
                let stale = old.iter().flat_map(|old| &old.uniforms).map(in_copy);
                self.set(stale.map(|(name, _)| (name, Variant::nil())));
                self.set(shape.uniforms.iter().map(in_copy));
            }
        }
        if surface.treatment.moves() {
            self.set(piece.instance_uniforms.iter().map(in_copy));
        }
    }
}

/// What all of one ink node's materials have in common.
struct Dress {
    ink: Rc<Ink>,
    conditions: Conditions,
    uniforms: Vec<(StringName, Variant)>,
    priority: i32,
}

impl Dress {
    fn new(ink: &Rc<Ink>, conditions: &Conditions) -> Self {
        let is_srgb =
            RenderingServer::singleton().get_current_rendering_method() == "gl_compatibility";
        let rows = GpuStyle::new(&ink.style, false).rows(if is_srgb { |it| it } else { linear });
        let hand = &ink.hand;
        let channel = [1, 2, 3, 4].map(|channel| f32::from(channel == hand.width_channel));
        let mask = (hand.width_mask).and_then(|id| Gd::<Texture2D>::try_from_instance_id(id).ok());
        let floats = |rows: &[[f32; 4]]| PackedFloat32Array::from(rows.as_flattened()).to_variant();
        let uniforms = [
            ("ink_style_rows", floats(&rows)),
            ("ink_crease_width", hand.crease_width.to_variant()),
            ("ink_taper", hand.taper.to_variant()),
            (
                "ink_width_channel",
                Vector4::from_array(channel).to_variant(),
            ),
            ("ink_width_mask", mask.to_variant()),
            ("ink_view_sizes", floats(&conditions.sizes())),
            ("ink_view_samples", floats(&conditions.samples(&ink.style))),
        ];
        Self {
            ink: ink.clone(),
            conditions: conditions.clone(),
            uniforms: uniforms.map(|(name, value)| (name.into(), value)).into(),
            priority: conditions.priority(hand.render_priority),
        }
    }
}

/// Those of one world.
#[derive(Default)]
pub struct Materials {
    all: FxHashMap<Key, Weak<StrokeMaterial>>,
    dresses: FxHashMap<InstanceId, Dress>,
    shaders: FxHashMap<Defined, Gd<Shader>>,
    copies: ShaderCopies<Defined>,
    /// The size at which `all` is next cleared of what has been freed.
    sweep_at: usize,
    serial: u32,
}

impl Materials {
    /// Brings every material up to date with its ink node and its world's cameras.
    pub fn begin_frame(&mut self, inks: &FxHashMap<InstanceId, Rc<Ink>>, conditions: &Conditions) {
        self.copies.end_frame();
        if self.all.len() > self.sweep_at {
            self.all.retain(|_, material| material.strong_count() > 0);
            self.sweep_at = 2 * self.all.len() + 16;
        }
        self.dresses.retain(|id, _| inks.contains_key(id));
        let mut changed = Vec::new();
        for (id, ink) in inks {
            let is_current = |it: &Dress| Rc::ptr_eq(&it.ink, ink) && it.conditions == *conditions;
            if !self.dresses.get(id).is_some_and(is_current) {
                self.dresses.insert(*id, Dress::new(ink, conditions));
                changed.push(*id);
            }
        }
        let stale = self
            .all
            .iter()
            .filter(|(key, _)| changed.contains(&key.ink));
        for (key, material) in stale.take(if changed.is_empty() { 0 } else { usize::MAX }) {
            let [.., seals] = key.variant;
            (material.upgrade()).inspect(|it| it.dress(&self.dresses[&key.ink], seals));
        }
    }

    pub fn get(
        &mut self,
        ink: &Ink,
        tables: &Tables,
        surface: &Surface,
        seals: bool,
    ) -> Rc<StrokeMaterial> {
        let (plan, is_lines) = (ink.plan, surface.treatment.is_lines());
        let variant = [
            is_lines,
            surface.art.is_some(),
            plan.has_weight && !is_lines,
            plan.wobbles,
            plan.is_animated && (plan.wobbles || is_lines),
            seals,
        ];
        let key = Key {
            ink: ink.id,
            tables: tables.key(),
            variant,
            shape: surface.shape.map(|(piece, shape)| {
                let has_own = surface.treatment.moves() && !piece.instance_uniforms.is_empty();
                (
                    shape.key,
                    Rc::as_ptr(&shape.program),
                    has_own.then_some(piece.key.0),
                )
            }),
            art: surface.art.as_ref().and_then(|art| art.material),
        };
        let moved_by = surface.shape.filter(|_| surface.treatment.moves());
        let material = self
            .all
            .get(&key)
            .and_then(Weak::upgrade)
            .unwrap_or_else(|| {
                let mut material = ShaderMaterial::new_gd();
                material.set_shader(self.shader(variant, moved_by.map(|(_, it)| &it.program)));
                self.serial = self.serial.wrapping_add(1);
                let made = Rc::new(StrokeMaterial {
                    serial: self.serial,
                    material,
                    shape: RefCell::default(),
                    art: RefCell::default(),
                    _tables: tables.clone(),
                });
                made.set(tables.uniforms());
                made.set([("ink_tests_face", surface.shape.is_some().to_variant())]);
                self.dresses
                    .get(&ink.id)
                    .inspect(|it| made.dress(it, seals));
                self.all.insert(key, Rc::downgrade(&made));
                made
            });
        material.follow(surface);
        material
    }

    fn shader(&mut self, variant: Defined, moved_by: Option<&Rc<Program>>) -> &Gd<Shader> {
        const STROKES: &str = "ink/internal/strokes.gdshaderinc";
        let define = |names: &[(&str, bool)]| {
            let all = DEFINES
                .into_iter()
                .zip(variant)
                .chain(names.iter().copied());
            let on = all.filter(|(_, on)| *on);
            Assembly::spatial([]).define(on.map(|(name, _)| format!("KEYLINE_{name}")))
        };
        let Some(program) = moved_by else {
            let make = || shaders::stock(define(&[]).include(STROKES));
            return self.shaders.entry(variant).or_insert_with(make);
        };
        let head = || {
            let own = ["MOVES", "PROJECTS", "Z_CLIP"].map(|it| (it, program.defines.contains(&it)));
            let spaces = [
                ("FOLLOWS", true),
                ("IN_WORLD", program.modes.contains(&"world_vertex_coords")),
                ("IN_VIEW", program.modes.contains(&"skip_vertex_transform")),
            ];
            define(&[own, spaces].concat()).include(STROKES)
        };
        let adapt = |head: Assembly, body: &str, textures: DefaultTextures| {
            (head.text(&vertex_stage(body)), textures.renamed(prefixed))
        };
        self.copies.get(program, variant, head, adapt)
    }
}
