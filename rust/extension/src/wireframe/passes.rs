//! Turns an overlay's properties into the passes that draw it.

use std::rc::Rc;

use godot::classes::ShaderMaterial;
use godot::prelude::*;
use keyline_core::style::Unit;
use keyline_core::wireframe::Edges;

use super::cache::Shape;
use super::reveal::Reveal;
use crate::engine::shaders;
use crate::scene3d::hidden_original::Replacement;

/// Values of the `sides` uniform.
const FRONT: i32 = 1;
const BACK: i32 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Overlay,
    Solid,
    SeeThrough,
}

/// The properties that decide which meshes and shaders are drawn.
#[derive(Clone, Copy, PartialEq)]
pub struct Plan {
    pub style: Style,
    /// Whether a see-through model has a translucent fill.
    pub tinted: bool,
    pub ribbons: bool,
    pub edges: Edges,
}

/// An overlay's properties, as its shaders take them.
#[derive(Clone, Copy)]
pub struct Appearance {
    pub plan: Plan,
    pub colors: [(&'static str, Color); 3],
    pub numbers: [(&'static str, f32); 5],
    pub width: f32,
    pub width_unit: Unit,
    pub reveal: Option<Reveal>,
}

/// What it is about a model that asks for passes of its own.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Variety {
    /// The overlay's wires go over what is drawn already, whatever the style.
    pub goes_over: bool,
    /// Whether its materials move or cut it.
    pub shaped: bool,
    /// The model's fade by distance.
    pub fade: Option<Vector3>,
}

impl Appearance {
    /// Whether its wires are in pixels, and neither break nor fade with distance.
    fn is_plain(&self) -> bool {
        let is_off = |(name, number)| number == 0.0 || !["dash_length", "fade_end"].contains(&name);
        self.width_unit != Unit::World && self.numbers.into_iter().all(is_off)
    }
}

/// An overlay's passes, for each variety of model that it has met.
pub struct Passes {
    pub plan: Plan,
    appearance: Appearance,
    /// The rendered pixels to one of the project's base resolution.
    screen_unit: f32,
    /// How often its appearance has changed.
    pub edition: u64,
    /// In this frame the model is wires alone over this plane.
    pub cut: Option<Plane>,
    /// Varieties with a fade, which may be tweened, last for as long as something draws with them.
    varieties: Vec<(Variety, Rc<[Pass]>)>,
}

impl Passes {
    pub fn new(appearance: Appearance) -> Self {
        let mut passes = Self {
            plan: appearance.plan,
            appearance,
            screen_unit: 1.0,
            edition: 0,
            cut: None,
            varieties: Vec::new(),
        };
        passes.get(Variety::default());
        passes
    }

    /// The new appearance's plan must [suit](Plan::suits) this one.
    pub fn set_appearance(&mut self, appearance: Appearance) {
        if appearance.plan != self.plan || appearance.is_plain() != self.appearance.is_plain() {
            self.varieties.clear();
        }
        (self.plan, self.appearance) = (appearance.plan, appearance);
        self.edition += 1;
        self.cut = None;
        for pass in self.varieties.iter().flat_map(|(_, passes)| &**passes) {
            pass.set_uniforms(&appearance, self.screen_unit);
        }
    }

    pub fn is_in_screen_units(&self) -> bool {
        self.appearance.width_unit == Unit::Screen
    }

    pub fn set_screen_unit(&mut self, pixels: f32) {
        if std::mem::replace(&mut self.screen_unit, pixels) != pixels {
            let cut = self.cut;
            self.set_appearance(self.appearance);
            self.cut = cut;
        }
    }

    /// Wires that go over a model's own surface fade with it. A GridMap cannot be hidden, so its
    /// wires do that in every style.
    pub fn get(&mut self, mut variety: Variety) -> &Rc<[Pass]> {
        let replaces = self.plan.replacement().is_some();
        variety.fade.take_if(|_| replaces && !variety.goes_over);
        variety.goes_over &= replaces;
        let known = self.varieties.iter().position(|(it, _)| *it == variety);
        let index = known.unwrap_or_else(|| {
            let over = Plan {
                style: Style::Overlay,
                tinted: false,
                ..self.plan
            };
            let is_plain = self.appearance.is_plain() && variety.fade.is_none();
            let plan = if variety.goes_over { over } else { self.plan };
            let passes = plan.passes(variety.shaped, is_plain);
            for pass in &passes {
                pass.set_uniforms(&self.appearance, self.screen_unit);
                pass.set("model_fade", variety.fade.unwrap_or_default());
            }
            self.varieties
                .retain(|(it, passes)| it.fade.is_none() || Rc::strong_count(passes) > 1);
            self.varieties.push((variety, passes.into()));
            self.varieties.len() - 1
        });
        &self.varieties[index].1
    }
}

/// One instance that is drawn for each of the user's.
pub struct Pass {
    pub shape: Shape,
    /// All that the pass uses. The first is for a model that is seen from both sides.
    materials: Vec<Gd<ShaderMaterial>>,
    /// Which of them is for a model that culls its back faces.
    one_sided: usize,
    pub opaque: bool,
}

impl Plan {
    /// What the passes are to the model, if they do not just go over it.
    pub fn replacement(self) -> Option<Replacement> {
        match self.style {
            Style::Overlay => None,
            Style::Solid => Some(Replacement::Solid),
            Style::SeeThrough => Some(Replacement::SeeThrough),
        }
    }

    /// Whether its passes can draw the other's meshes, until their own are made.
    pub fn suits(self, other: Self) -> bool {
        Self {
            edges: other.edges,
            ..self
        } == other
    }

    fn passes(self, shaped: bool, is_plain: bool) -> Vec<Pass> {
        let surface_shader = match self.style {
            Style::Overlay => "wire_overlay",
            Style::Solid => "wire_solid",
            Style::SeeThrough => "wire_see_through",
        };
        let opaque = self.style == Style::Solid;
        let wires = |shape, shader, opaque| {
            let (materials, one_sided) = match self.style {
                Style::Overlay if is_plain && matches!(shape, Shape::Unwrapped(_)) => (
                    vec![material(shader), material("internal/plain_overlay")],
                    1,
                ),
                Style::Overlay => (vec![material(shader), one_side(shader, FRONT)], 1),
                Style::Solid => (vec![material(shader)], 0),
                Style::SeeThrough => (back_then_front(shader), 0),
            };
            Pass {
                shape,
                materials,
                one_sided,
                opaque,
            }
        };
        // A ribbon has none of the normals, UVs and colours that a material shapes its mesh by.
        if shaped {
            return vec![wires(Shape::Whole(self.edges), surface_shader, opaque)];
        }
        if !self.ribbons {
            return vec![wires(Shape::Unwrapped(self.edges), surface_shader, opaque)];
        }
        let fill = (opaque || self.tinted).then(|| Pass {
            shape: Shape::Original,
            materials: vec![material(surface_shader)],
            one_sided: 0,
            opaque,
        });
        let ribbons = wires(Shape::Ribbons(self.edges), "wire_ribbon", false);
        fill.into_iter().chain([ribbons]).collect()
    }
}

impl Pass {
    pub fn material(&self, one_sided: bool) -> &Gd<ShaderMaterial> {
        &self.materials[if one_sided { self.one_sided } else { 0 }]
    }

    fn set_uniforms(&self, appearance: &Appearance, screen_unit: f32) {
        appearance
            .colors
            .into_iter()
            .for_each(|(name, color)| self.set(name, color));
        appearance
            .numbers
            .into_iter()
            .for_each(|(name, number)| self.set(name, number));
        self.set(
            "width_unit",
            i32::from(appearance.width_unit == Unit::World),
        );
        let scale = match appearance.width_unit {
            _ if self.shape == Shape::Original => 0.0,
            Unit::Screen => screen_unit,
            _ => 1.0,
        };
        self.set("wire_width", appearance.width * scale);
    }

    fn set(&self, uniform: &str, value: impl ToGodot) {
        for material in &self.materials {
            material
                .clone()
                .set_shader_parameter(uniform, &value.to_variant());
        }
    }
}

fn material(shader: &str) -> Gd<ShaderMaterial> {
    let mut material = ShaderMaterial::new_gd();
    material.set_shader(shaders::load(&format!("wireframe/{shader}.gdshader")).as_ref());
    // All that lacks wire data here is points, lines, and the fill under ribbons.
    material.set_shader_parameter("warn_if_not_unwrapped", &false.to_variant());
    material
}

fn one_side(shader: &str, side: i32) -> Gd<ShaderMaterial> {
    let mut material = material(shader);
    material.set_shader_parameter("sides", &side.to_variant());
    material
}

fn back_then_front(shader: &str) -> Vec<Gd<ShaderMaterial>> {
    let (mut back, front) = (one_side(shader, BACK), one_side(shader, FRONT));
    back.set_render_priority(-1);
    back.set_next_pass(&front);
    vec![back, front]
}
