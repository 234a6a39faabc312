//! How a target's figures are to look.

use godot::classes::ShaderMaterial;
use godot::prelude::*;
use keyline_core::sprites::Bounds;
use keyline_core::style::Style;

use super::inbox::{Request, Visibility};
use crate::scene2d::convert::bounds;
use crate::style::Painter;
use crate::tiles;

#[derive(Clone)]
pub struct Look {
    pub style: Style,
    pub painter: Option<Painter>,
    /// The least alpha of a solid pixel, from 1 to 255.
    pub alpha_cut: u8,
    pub visibility: Visibility,
    /// Where the user says that the art lies.
    pub bounds: Option<Bounds>,
    /// The same, for a TileMapLayer.
    pub of_tiles: tiles::Appearance,
}

impl Look {
    pub fn new(request: &Request) -> Self {
        let look = request.look.resolve();
        Self {
            style: look.style,
            painter: look.painter.clone(),
            of_tiles: tiles::Appearance {
                look,
                resource: request.look.resource(),
                alpha_threshold: request.alpha_threshold,
                unshaded: false,
                min_hole_size: 0,
            },
            alpha_cut: (request.alpha_threshold * 255.0).ceil().max(1.0) as u8,
            visibility: request.visibility,
            bounds: Some(bounds(request.bounds)).filter(|it| !it.is_empty()),
        }
    }
}

/// Sets a uniform on the server alone: nothing reads these back, and many change in every frame.
pub fn set_uniform(material: &Gd<ShaderMaterial>, name: &str, value: impl ToGodot) {
    let mut server = godot::classes::RenderingServer::singleton();
    server.material_set_param(material.get_rid(), name, &value.to_variant());
}
