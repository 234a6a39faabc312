//! Materials that draw in a capture what a user's draws on screen, though it reads its place there or dithers.

use glam::{Affine2, Vec2};
use godot::classes::{Shader, ShaderMaterial};
use godot::prelude::*;
use keyline_core::shader::{Assembly, canvas};
use rustc_hash::FxHashMap;

use super::views::View;
use crate::engine::shaders::{self, DefaultTextures};
use crate::scene2d::convert::vector;

/// `code` is the shader's, preprocessed.
pub fn copy_of(shader: &Gd<Shader>, code: &str, uniforms: &[String]) -> Gd<Shader> {
    let head = Assembly::canvas_item().include("sprites/internal/screen.gdshaderinc");
    let textures = DefaultTextures::of(shader, uniforms);
    shaders::copy(head.text(&canvas::copy(code)), &textures)
}

struct Twin {
    material: Gd<ShaderMaterial>,
    /// The view that it serves in this frame.
    view: Option<(Affine2, Vec2)>,
}

/// A material has a twin for each view that it is captured for.
#[derive(Default)]
pub struct Twins(FxHashMap<InstanceId, Vec<Twin>>);

impl Twins {
    pub fn begin_frame(&mut self) {
        self.0.retain(|_, twins| {
            twins.retain_mut(|it| it.view.take().is_some());
            !twins.is_empty()
        });
    }

    pub fn of(
        &mut self,
        original: &Gd<ShaderMaterial>,
        (copy, uniforms): (&Gd<Shader>, &[StringName]),
        view: &View,
    ) -> Rid {
        let twins = self.0.entry(original.instance_id()).or_default();
        let wanted = Some((view.to_screen, view.size));
        if let Some(known) = twins.iter().find(|it| it.view == wanted) {
            return known.material.get_rid();
        }
        let index = (twins.iter().position(|it| it.view.is_none())).unwrap_or_else(|| {
            twins.push(Twin {
                material: ShaderMaterial::new_gd(),
                view: None,
            });
            twins.len() - 1
        });
        let Twin {
            material,
            view: served,
        } = &mut twins[index];
        *served = wanted;
        if material.get_shader().as_ref() != Some(copy) {
            material.set_shader(copy);
        }
        let axes = Vector4::from_array(view.to_screen.matrix2.to_cols_array());
        let own = [
            ("keyline_view_axes", axes.to_variant()),
            (
                "keyline_view_origin",
                vector(view.to_screen.translation).to_variant(),
            ),
            ("keyline_pixel_size", vector(view.size.recip()).to_variant()),
        ];
        let theirs = (uniforms.iter()).map(|it| (it.clone(), original.get_shader_parameter(it)));
        for (name, value) in theirs.chain(own.map(|(name, value)| (name.into(), value))) {
            // A new texture costs Forward+ a new set of uniforms, so only what differs is set.
            if material.get_shader_parameter(&name) != value {
                material.set_shader_parameter(&name, &shaders::snapshot(value));
            }
        }
        material.get_rid()
    }
}
