//! The [spare](crate::engine::spare) of a node's `outline_style`, which is listed after it.

use godot::classes::Engine;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::look::StyleSlot;
use super::resource::OutlineStyle;
use crate::engine::spare::Given;

/// The value of `_spare_style`. Godot copies a resource that is local to its scene unless it lies
/// two arrays deep, and its copy of a placeholder has no class, so a game could not load it.
pub fn spare_of(style: Option<&Gd<OutlineStyle>>) -> VarArray {
    style.iter().map(|it| varray![*it].to_variant()).collect()
}

impl StyleSlot {
    /// Takes a value of `_spare_style`. If it came alone, returns what `outline_style` should be.
    pub fn recover(&mut self, node: &Node, spare: &VarArray) -> Option<Option<Gd<OutlineStyle>>> {
        if self.spare.given == Given::Plain {
            self.spare.note(node, Given::Both);
            return None;
        }
        let inner = spare.get(0).and_then(|it| it.try_to::<AnyArray>().ok());
        let style = inner.and_then(|it| it.get(0)?.try_to::<Gd<OutlineStyle>>().ok());
        let style =
            style.map(
                |it| match it.is_local_to_scene() && !Engine::singleton().is_editor_hint() {
                    true => it.duplicate_resource(),
                    false => it,
                },
            );
        self.set(style.as_ref());
        self.spare.note(node, Given::Spare);
        Some(style)
    }

    /// For the node's `on_validate_property`.
    pub fn validate(&self, node: &Node, property: &mut PropertyInfo) {
        (self.spare).validate(node, ["outline_style", "_spare_style"], property);
    }
}
