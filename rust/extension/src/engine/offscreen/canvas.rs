//! Rectangles drawn with a shader.

use std::cell::Cell;

use godot::classes::rendering_server::{CanvasGroupMode, CanvasItemTextureFilter};
use godot::classes::{RenderingServer, ShaderMaterial};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::engine::rid::OwnedRid;
use crate::engine::shaders;

pub use keyline_core::outline::patches::Rectangle;

/// A canvas of its own in a viewport, which no light, modulation or camera of the game touches.
///
/// The canvas is in the viewport only while it draws. For each empty canvas between two others, Forward+
/// and Mobile take a further buffer of some megabytes, and never free it.
pub struct CanvasPass {
    pub viewport: Rid,
    item: OwnedRid,
    canvas: OwnedRid,
    material: Gd<ShaderMaterial>,
    uniforms: FxHashMap<&'static str, Variant>,
    drawn: (Vec<Rectangle>, Option<Rid>),
    /// Its layer and sublayer.
    stacking: Cell<(i32, i32)>,
    /// Its item lies in another's canvas.
    is_child: bool,
}

impl CanvasPass {
    /// `shader` is as [`shaders::material`] takes it.
    pub fn new(viewport: Rid, shader: &str) -> Self {
        Self::with_material(viewport, shaders::material(shader))
    }

    pub fn with_material(viewport: Rid, material: Gd<ShaderMaterial>) -> Self {
        let mut server = RenderingServer::singleton();
        let (canvas, item) = (server.canvas_create(), server.canvas_item_create());
        server.canvas_item_set_parent(item, canvas);
        server.canvas_item_set_material(item, material.get_rid());
        server.canvas_item_set_visibility_layer(item, u32::MAX);
        server.canvas_item_set_default_texture_filter(item, CanvasItemTextureFilter::NEAREST);
        Self {
            viewport,
            item: OwnedRid::new(item),
            canvas: OwnedRid::new(canvas),
            material,
            uniforms: FxHashMap::default(),
            drawn: (Vec::new(), None),
            stacking: Cell::default(),
            is_child: false,
        }
    }

    /// Clears it, for a holder that records the commands of its [item](Self::item) itself.
    pub fn start_over(&mut self) {
        self.draw(&[Rectangle::default()], None);
        RenderingServer::singleton().canvas_item_clear(self.item());
    }

    pub fn item(&self) -> Rid {
        self.item.rid()
    }

    pub fn set(&mut self, uniform: &'static str, value: impl ToGodot) {
        let value = value.to_variant();
        if self.uniforms.get(uniform) != Some(&value) {
            self.material.set_shader_parameter(uniform, &value);
            self.uniforms.insert(uniform, value);
        }
    }

    /// Replaces what it draws.
    pub fn draw(&mut self, rectangles: &[Rectangle], texture: Option<Rid>) {
        if self.drawn.0 == rectangles && self.drawn.1 == texture {
            return;
        }
        let (mut server, item) = (RenderingServer::singleton(), self.item.rid());
        server.canvas_item_clear(item);
        for &(corner, size) in rectangles {
            let rect = Rect2i::from_components(corner.x, corner.y, size.x, size.y).to_rect2();
            match texture {
                Some(texture) => server.canvas_item_add_texture_rect(item, rect, texture),
                None => server.canvas_item_add_rect(item, rect, Color::WHITE),
            }
        }
        let was_attached = self.is_attached();
        self.drawn = (rectangles.to_vec(), texture);
        match (was_attached, self.is_attached()) {
            (false, true) => {
                server.viewport_attach_canvas(self.viewport, self.canvas.rid());
                self.stack();
            }
            (true, false) => server.viewport_remove_canvas(self.viewport, self.canvas.rid()),
            _ => {}
        }
    }

    fn is_attached(&self) -> bool {
        !(self.is_child || self.drawn.0.is_empty())
    }

    fn stack(&self) {
        let (layer, sublayer) = self.stacking.get();
        if self.is_attached() {
            RenderingServer::singleton().viewport_set_canvas_stacking(
                self.viewport,
                self.canvas.rid(),
                layer,
                sublayer,
            );
        }
    }

    /// Has `child` draw into the viewport's back buffer, which this one then reads as the screen.
    pub fn group(&self, child: &mut Self) {
        child.draw(&[], None);
        child.is_child = true;
        let mut server = RenderingServer::singleton();
        server.canvas_item_set_parent(child.item.rid(), self.item.rid());
        server.canvas_item_set_canvas_group_mode(self.item.rid(), CanvasGroupMode::TRANSPARENT);
    }

    /// The transform is for culling only: screen.gdshaderinc places the vertices.
    pub fn place(&self, transform: Transform2D, stacking: (i32, i32)) {
        RenderingServer::singleton().canvas_item_set_transform(self.item.rid(), transform);
        self.stacking.set(stacking);
        self.stack();
    }
}
