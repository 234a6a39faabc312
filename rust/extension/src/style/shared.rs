//! An `OutlineStyle` as plain values, which frames read without visiting the resource.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use godot::classes::shader::Mode;
use godot::classes::{Shader, ShaderMaterial};
use godot::prelude::*;
use keyline_core::style::{Link, MAX_LINES, Rgba, Style};

use crate::engine::warning::Warning;

const WRONG_TYPE: &str = "OutlineStyle: the shader of its material is not a canvas_item shader, so \
    the line is drawn without it. Begin the shader with `shader_type canvas_item;`, in 3D too.";

const TOO_LONG: &str = "OutlineStyle: its chain of next_style has more than three lines, and only \
    the first three are drawn.";
const TWO_MATERIALS: &str = "OutlineStyle: its chain of next_style has more than one material. Only \
    the first is used, on the lines that have it.";

#[derive(Default)]
struct State {
    style: Style,
    /// The resource keeps it alive.
    material: Option<InstanceId>,
    next: Option<Arc<SharedStyle>>,
    wrong_type: Warning,
    too_long: Warning,
    two_materials: Warning,
}

#[derive(Default)]
pub struct SharedStyle(Mutex<State>);

impl SharedStyle {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Itself, and each style that follows it.
    fn chain(self: &Arc<Self>) -> impl Iterator<Item = Arc<Self>> + use<> {
        std::iter::successors(Some(self.clone()), |it| it.state().next.clone())
    }

    /// The style with its further lines. Then their first material, and the style that has that.
    pub(super) fn get(self: &Arc<Self>) -> (Style, Option<(InstanceId, Arc<Self>)>) {
        let (mut all, mut painter, has_next) = {
            let state = self.state();
            let painter = state.material.map(|it| (it, self.clone()));
            (state.style, painter, state.next.is_some())
        };
        if !has_next {
            return (all, painter);
        }
        all.takes_material = painter.is_some();
        let mut has_two = false;
        for (link, shared) in all.next.iter_mut().zip(self.chain().skip(1)) {
            let State {
                mut style,
                material,
                ..
            } = *shared.state();
            if let Some(material) = material {
                has_two |= painter.get_or_insert((material, shared)).0 != material;
            }
            style.takes_material =
                material.is_some() && material == painter.as_ref().map(|it| it.0);
            *link = Some(Link::of(&style));
        }
        let is_too_long = self.chain().nth(MAX_LINES).is_some();
        let mut state = self.state();
        state.too_long.raise_if(is_too_long, TOO_LONG);
        state.two_materials.raise_if(has_two, TWO_MATERIALS);
        (all, painter)
    }

    /// Returns false, and changes nothing, if that would make a loop.
    pub(super) fn set_next(self: &Arc<Self>, next: Option<Arc<Self>>) -> bool {
        let is_loop = (next.iter().flat_map(Self::chain)).any(|it| Arc::ptr_eq(&it, self));
        if !is_loop {
            self.state().next = next;
        }
        !is_loop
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
