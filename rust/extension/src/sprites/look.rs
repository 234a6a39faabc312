//! How a target's figures are to look.

use std::sync::Arc;

use godot::classes::ShaderMaterial;
use godot::prelude::*;
use keyline_core::sprites::Bounds;
use keyline_core::style::{Rgba, Style, for_shader};

use super::convert::bounds;
use super::inbox::{Request, Visibility};
use crate::style::SharedStyle;
use crate::tiles;

#[derive(Clone)]
pub struct Look {
    pub style: Style,
    /// The style, if it has a material.
    pub painter: Option<Arc<SharedStyle>>,
    pub opacity: f32,
    /// The least alpha of a solid pixel, from 1 to 255.
    pub alpha_cut: u8,
    pub visibility: Visibility,
    /// Where the user says that the art lies.
    pub bounds: Option<Bounds>,
    /// The same, for a TileMapLayer.
    pub of_tiles: tiles::Look,
}

impl Look {
    pub fn new(request: &Request) -> Self {
        let shared = request.style.as_ref().map(|(_, shared)| shared);
        let (style, material) = shared.map_or((request.own_style, None), |it| it.get());
        Self {
            of_tiles: tiles::Look::new(
                shared,
                request.own_style,
                request.opacity,
                request.alpha_threshold,
            ),
            style,
            painter: material.and(shared.cloned()),
            opacity: request.opacity,
            alpha_cut: (request.alpha_threshold * 255.0).ceil().max(1.0) as u8,
            visibility: request.visibility,
            bounds: Some(bounds(request.bounds)).filter(|it| !it.is_empty()),
        }
    }

    /// One of its colours, for a `source_color` uniform.
    pub fn color(&self, color: Rgba) -> Color {
        let [r, g, b, a] = for_shader(color, self.opacity, false);
        Color::from_rgba(r, g, b, a)
    }
}

/// Sets a uniform on the server alone: nothing reads these back, and many change in every frame.
pub fn set_uniform(material: &Gd<ShaderMaterial>, name: &str, value: impl ToGodot) {
    let mut server = godot::classes::RenderingServer::singleton();
    server.material_set_param(material.get_rid(), name, &value.to_variant());
}
