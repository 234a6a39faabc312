//! Turns an overlay's properties into the passes that draw it.

use godot::classes::ShaderMaterial;
use godot::prelude::*;
use keyline_core::wireframe::Edges;

use super::cache::Shape;
use crate::engine::shaders;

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
    /// Whether the passes stand in for the model rather than go over it.
    pub fn replaces_model(self) -> bool {
        self.style != Style::Overlay
    }

    pub fn passes(self) -> Vec<Pass> {
        let surface_shader = match self.style {
            Style::Overlay => "wire_overlay",
            Style::Solid => "wire_solid",
            Style::SeeThrough => "wire_see_through",
        };
        let opaque = self.style == Style::Solid;
        let wires = |shape, shader, opaque| {
            let (materials, one_sided) = match self.style {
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
    /// The materials for a two-sided model and for a one-sided one.
    pub fn materials(&self) -> [Rid; 2] {
        [0, self.one_sided].map(|number| self.materials[number].get_rid())
    }

    pub fn set_uniforms(&mut self, uniforms: &[(&str, Variant)]) {
        for material in &mut self.materials {
            for (name, value) in uniforms {
                material.set_shader_parameter(*name, value);
            }
            if self.shape == Shape::Original {
                material.set_shader_parameter("wire_width", &0.0.to_variant());
            }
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
