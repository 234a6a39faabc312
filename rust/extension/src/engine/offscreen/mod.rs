//! Drawing out of sight: viewports of our own, and the rectangles that a shader draws into them.

mod canvas;
mod view;

use godot::prelude::*;

pub use canvas::{CanvasPass, Rectangle};
pub use view::{Offscreen, ViewNode, largest_view};

/// A half-float view that one shader draws into.
pub struct Pass {
    pub canvas: CanvasPass,
    pub view: Offscreen,
}

impl Pass {
    /// `shader` is as [`CanvasPass::new`] takes it.
    pub fn new(host: Rid, shader: &str) -> Self {
        let view = Offscreen::flat(host);
        Self {
            canvas: CanvasPass::new(view.rid, shader),
            view,
        }
    }
}
