//! An `OutlineStyle` as plain values, which frames read without visiting the resource.

use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::classes::shader::Mode;
use godot::classes::{Shader, ShaderMaterial};
use godot::prelude::*;
use keyline_core::style::{Rgba, Style};

use crate::engine::warning::Warning;

const WRONG_TYPE: &str = "OutlineStyle: the shader of its material is not a canvas_item shader, so \
    the line is drawn without it. Begin the shader with `shader_type canvas_item;`, in 3D too.";

#[derive(Default)]
struct State {
    style: Style,
    /// The resource keeps it alive.
    material: Option<InstanceId>,
    wrong_type: Warning,
}

#[derive(Default)]
pub struct SharedStyle(Mutex<State>);

impl SharedStyle {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The style, and its material if it has one.
    pub(super) fn get(&self) -> (Style, Option<InstanceId>) {
        let state = self.state();
        (state.style, state.material)
    }

    pub(super) fn set(&self, style: Style, material: Option<InstanceId>) {
        let mut state = self.state();
        (state.style, state.material) = (style, material);
    }

    /// The material and its shader, if that can colour a line. One that cannot is reported once.
    pub(super) fn paint(&self) -> Option<(Gd<ShaderMaterial>, Gd<Shader>)> {
        let mut state = self.state();
        let material = Gd::<ShaderMaterial>::try_from_instance_id(state.material?).ok()?;
        let shader = material.get_shader()?;
        let is_wrong = shader.get_mode() != Mode::CANVAS_ITEM;
        (!state.wrong_type.raise_if(is_wrong, WRONG_TYPE)).then_some((material, shader))
    }
}

pub fn rgba(color: Color) -> Rgba {
    [color.r, color.g, color.b, color.a]
}
