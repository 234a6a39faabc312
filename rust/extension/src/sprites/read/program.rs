//! Runs a material's shader on intervals: where it can take its art, and how it dims that.

use glam::{Affine2, Vec2};
use godot::classes::ShaderMaterial;
use godot::prelude::*;
use keyline_core::sprites::Bounds;
use keyline_core::sprites::program::{Program, Setter, Value, Vertices};

use super::parts::Part;
use crate::engine::textures::parts_of;
use crate::scene2d::convert::point;

/// `art` and the result are in the part's pixels, which `to_world` leads from.
pub fn bounds_of(
    part: &Part,
    (art, to_world): (Bounds, Affine2),
    (material, program): (&Gd<ShaderMaterial>, &Program),
) -> Bounds {
    let quad = part.art.quad.as_ref();
    let texture = part
        .art
        .textures
        .first()
        .filter(|_| part.art.textures.len() == 1);
    let given = Vertices {
        bounds: art,
        uv: (quad.iter()).fold(Bounds::new(Vec2::ZERO, Vec2::ONE), |all, it| {
            all.union(it.uv())
        }),
        texture_size: texture.map(|it| point(parts_of(it)[0].get_size())),
        to_world,
    };
    let found = program.bounds(&given, |name, setter| {
        value_of(&match setter {
            Setter::Instance => part.node.get_instance_shader_parameter(name),
            _ => material.get_shader_parameter(name),
        })
    });
    // Other art may have UVs and instances of which nothing is known.
    match quad {
        Some(_) => found,
        None => found.union(Program::guess(art)),
    }
}

/// Instance uniforms differ among the material's users, so they count as unknown.
pub fn dimmest(material: &Gd<ShaderMaterial>, program: &Program) -> Option<f32> {
    program.dimmest(|name, setter| match setter {
        Setter::Instance => Some(Value::default()),
        _ => value_of(&material.get_shader_parameter(name)),
    })
}

/// `None` for a uniform that has not been set.
fn value_of(it: &Variant) -> Option<Value> {
    let lanes = match it.get_type() {
        VariantType::NIL => return None,
        VariantType::BOOL | VariantType::INT | VariantType::FLOAT => {
            it.try_to_relaxed::<f32>().map(|it| vec![it])
        }
        VariantType::VECTOR2 | VariantType::VECTOR2I => {
            it.try_to_relaxed().map(|it: Vector2| it.to_array().into())
        }
        VariantType::VECTOR3 | VariantType::VECTOR3I => {
            it.try_to_relaxed().map(|it: Vector3| it.to_array().into())
        }
        VariantType::VECTOR4 | VariantType::VECTOR4I => {
            it.try_to_relaxed().map(|it: Vector4| it.to_array().into())
        }
        _ => Ok(Vec::new()),
    };
    Some(Value::exactly(&lanes.unwrap_or_default()))
}
