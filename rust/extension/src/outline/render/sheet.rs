//! Rectangles drawn with a shader, and the data that shaders read.

use glam::IVec2;
use godot::classes::environment::BgMode;
use godot::classes::image::Format;
use godot::classes::rendering_server::CanvasItemTextureFilter;
use godot::classes::{Image, ImageTexture, RenderingServer, ShaderMaterial, Viewport};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::engine::rid::OwnedRid;
use crate::engine::shaders;
use crate::outline::looks::shared_shader;
use crate::outline::math::vector2i;

/// A corner and a size, in pixels.
pub type Rectangle = (IVec2, IVec2);

/// A material with one of the shaders under `outline/internal/`.
pub fn material(shader: &str) -> Gd<ShaderMaterial> {
    let path = format!("outline/internal/{shader}.gdshader");
    let mut material = ShaderMaterial::new_gd();
    material.set_shader(shared_shader(&path, || shaders::load(&path)).as_ref());
    material
}

/// A canvas of its own in a viewport, which no light, modulation or camera of the game touches.
pub struct Sheet {
    pub viewport: Rid,
    item: OwnedRid,
    canvas: OwnedRid,
    material: Gd<ShaderMaterial>,
    uniforms: FxHashMap<&'static str, Variant>,
    drawn: (Vec<Rectangle>, Option<Rid>),
}

impl Sheet {
    pub fn new(viewport: Rid, shader: &str) -> Self {
        let mut server = RenderingServer::singleton();
        let (canvas, item) = (server.canvas_create(), server.canvas_item_create());
        let material = material(shader);
        server.viewport_attach_canvas(viewport, canvas);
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
        }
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
            let rect = Rect2i::new(vector2i(corner), vector2i(size)).to_rect2();
            match texture {
                Some(texture) => server.canvas_item_add_texture_rect(item, rect, texture),
                None => server.canvas_item_add_rect(item, rect, Color::WHITE),
            }
        }
        self.drawn = (rectangles.to_vec(), texture);
    }

    /// Puts it just over the 3D picture of the game's viewport and under its 2D, in real pixels.
    pub fn lay_over(&self, host: &Gd<Viewport>) {
        let (mut server, canvas) = (RenderingServer::singleton(), self.canvas.rid());
        // For culling only: screen.gdshaderinc places the vertices.
        let stretch = host.get_stretch_transform() * host.get_global_canvas_transform();
        if stretch.determinant() != 0.0 {
            server.canvas_item_set_transform(self.item.rid(), stretch.affine_inverse());
        }
        // A canvas background is drawn up to a layer of its own, and the 3D picture after that.
        let environment = host
            .find_world_3d()
            .and_then(|world| world.get_environment());
        let background =
            environment.filter(|environment| environment.get_background() == BgMode::CANVAS);
        let layer = background.map_or(-(1 << 30), |environment| environment.get_canvas_max_layer());
        server.viewport_set_canvas_stacking(self.viewport, canvas, layer, i32::MAX);
    }
}

/// A texture of numbers.
#[derive(Default)]
pub struct DataTexture(Option<Gd<ImageTexture>>);

impl DataTexture {
    /// `bytes` holds whole rows of `width` texels, each of `texel_size` bytes.
    pub fn update(&mut self, bytes: &[u8], width: usize, format: Format, texel_size: usize) -> Rid {
        let height = (bytes.len() / (width * texel_size)) as i32;
        let image = Image::create_from_data(width as i32, height, false, format, &bytes.into());
        let texture = self.0.get_or_insert_with(ImageTexture::new_gd);
        match texture.get_height() == height {
            true => texture.update(image.as_ref()),
            false => texture.set_image(image.as_ref()),
        }
        texture.get_rid()
    }
}
