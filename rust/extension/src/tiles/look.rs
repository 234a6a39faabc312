//! How a layer's line looks, whether that comes from an `OutlineStyle` or from a node's own
//! properties.

use std::sync::Arc;

use keyline_core::style::Style;
use keyline_core::tiles::Effects;

use crate::style::SharedStyle;

#[derive(Clone)]
pub struct Look {
    pub style: Style,
    /// The `OutlineStyle` that `style` was read from.
    pub(super) source: Option<Arc<SharedStyle>>,
    /// Whether that has a material.
    pub(super) is_painted: bool,
    pub opacity: f32,
    pub alpha_threshold: f32,
    pub unshaded: bool,
    pub min_hole_size: u16,
}

impl Look {
    /// The look of `shared` as it is now, or with none that of a node's `own` properties.
    pub fn new(
        shared: Option<&Arc<SharedStyle>>,
        own: Style,
        opacity: f32,
        alpha_threshold: f32,
    ) -> Self {
        let (style, material) = shared.map_or((own, None), |shared| shared.get());
        Self {
            style,
            source: shared.cloned(),
            is_painted: material.is_some(),
            opacity,
            alpha_threshold,
            unshaded: false,
            min_hole_size: 0,
        }
    }

    pub(super) fn effects(&self) -> Effects {
        Effects::of(&self.style, self.is_painted)
    }

    pub(super) fn has_source_of(&self, other: &Self) -> bool {
        self.source.as_ref().map(Arc::as_ptr) == other.source.as_ref().map(Arc::as_ptr)
    }
}
