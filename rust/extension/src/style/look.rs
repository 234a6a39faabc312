//! The one place where a node's own properties, or the style that it shares, become a look.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use godot::classes::{Shader, ShaderMaterial};
use godot::prelude::*;
use keyline_core::style::{Features, Style};

use super::resource::OutlineStyle;
use super::shared::SharedStyle;
use crate::engine::spare::{Given, Spare};

/// How a line is drawn now.
#[derive(Clone, Default, PartialEq)]
pub struct Look {
    pub style: Style,
    pub painter: Option<Painter>,
}

impl Look {
    pub fn features(&self) -> Features {
        Features::of(&self.style, self.painter.is_some())
    }
}

/// The material of an `OutlineStyle`.
#[derive(Clone)]
pub struct Painter {
    pub material: InstanceId,
    style: Arc<SharedStyle>,
}

impl Painter {
    /// The style's material as it is now, and the shader of that, if it can colour a line.
    pub(super) fn shader(&self) -> Option<(Gd<ShaderMaterial>, Gd<Shader>)> {
        self.style.paint()
    }

    fn key(&self) -> (InstanceId, *const SharedStyle) {
        (self.material, Arc::as_ptr(&self.style))
    }
}

impl PartialEq for Painter {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Painter {}

impl Hash for Painter {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

/// What a node says of its look. Any thread can resolve it, and no object is bound for that.
#[derive(Clone, Default)]
pub struct LookSource {
    pub own: Style,
    shared: Option<(InstanceId, Arc<SharedStyle>)>,
}

impl LookSource {
    pub fn resolve(&self) -> Look {
        let Some((_, shared)) = &self.shared else {
            return Look {
                style: self.own,
                painter: None,
            };
        };
        let (style, painter) = shared.get();
        Look {
            style: self.own.replaced_by(style),
            painter: painter.map(|(material, style)| Painter { material, style }),
        }
    }

    /// The `OutlineStyle`, which emits `changed` whenever this would resolve otherwise.
    pub fn resource(&self) -> Option<InstanceId> {
        self.shared.as_ref().map(|(id, _)| *id)
    }

    /// The same node's, for a part of it that may have a style of its own.
    pub fn with(&self, slot: &StyleSlot) -> Self {
        Self {
            own: self.own,
            shared: slot.shared.clone().or_else(|| self.shared.clone()),
        }
    }
}

/// What a node keeps beside its `outline_style`.
#[derive(Clone, Default)]
pub struct StyleSlot {
    shared: Option<(InstanceId, Arc<SharedStyle>)>,
    has_warned: bool,
    pub(super) spare: Spare,
}

impl StyleSlot {
    pub fn of(style: Option<&Gd<OutlineStyle>>) -> Self {
        let mut slot = Self::default();
        slot.set(style);
        slot
    }

    pub fn set(&mut self, style: Option<&Gd<OutlineStyle>>) {
        if self.shared.as_ref().map(|(id, _)| *id) != style.map(Gd::instance_id) {
            self.spare.given = Given::Plain;
        }
        self.shared = style.map(|it| (it.instance_id(), it.bind().shared()));
    }

    pub fn source(&self, own: Style) -> LookSource {
        LookSource {
            own,
            shared: self.shared.clone(),
        }
    }

    /// For a change of a property that a style replaces, on a node that is in the tree. Before that, a
    /// scene that loads sets such properties too. `property` has its class before it.
    pub fn note_change(&mut self, property: &str) {
        if self.shared.is_some() && !std::mem::replace(&mut self.has_warned, true) {
            godot_warn!(
                "{property} has no effect while the node has an outline_style. Edit that style, \
                 clear outline_style, or tint the line with outline_modulate."
            );
        }
    }
}
