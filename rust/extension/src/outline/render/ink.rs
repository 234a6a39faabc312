//! The passes that turn edges into colour: one for each stage and material.

use godot::classes::RenderingServer;
use godot::prelude::*;
use keyline_core::outline::needs::Needs;
use keyline_core::style::Features;

use crate::engine::offscreen::{CanvasPass, Rectangle};
use crate::engine::rid::OwnedRid;
use crate::style::{LineMaterial, Painter, ShaderVariant};

const PLAIN: &str = "outline/internal/lines/plain_ink.gdshaderinc";
const STYLED: &str = "outline/internal/lines/styled_ink.gdshaderinc";

/// The builds of the ink shaders that a frame with all or only some of these lines may take, from the
/// simplest. The last serves them all.
pub fn variants(
    needs: &Needs,
    in_scene: bool,
    painter: Option<&Painter>,
) -> impl Iterator<Item = ShaderVariant> {
    let layers = Features::LAYERS.when(needs.has_layers);
    let effects = Features::EFFECTS | layers;
    let shaped = effects
        | Features::WEIGHT.when(needs.has_weight)
        | Features::PATTERN.when(needs.has_patterns);
    let is_unpainted = painter.is_none();
    let levels = [
        (is_unpainted, PLAIN, Features::empty()),
        (is_unpainted && needs.is_styled, STYLED, Features::empty()),
        (is_unpainted && needs.has_layers, STYLED, layers),
        (needs.has_effects, STYLED, effects),
        (needs.has_weight || needs.has_patterns, STYLED, shaped),
        (needs.moves, STYLED, shaped | Features::MOVES),
    ];
    let needed = levels.into_iter().filter(|(is_needed, ..)| *is_needed);
    needed.map(move |(_, host, features)| ShaderVariant {
        host,
        features: features | Features::UNSHADED | Features::IN_SCENE.when(in_scene),
        painter: painter.cloned(),
    })
}

pub struct InkPass {
    /// An item that copies the screen for the ink, in a shader that reads it and holds no user's code.
    copier: Option<OwnedRid>,
    pub canvas: CanvasPass,
    pub variant: ShaderVariant,
    _material: LineMaterial,
}

impl InkPass {
    pub fn new(viewport: Rid, variant: ShaderVariant) -> Self {
        let (material, drawn_with) = LineMaterial::private(variant.clone());
        let canvas = CanvasPass::with_material(viewport, drawn_with);
        let is_on_screen = !variant.features.contains(Features::IN_SCENE);
        let copier =
            (variant.host == STYLED && is_on_screen && variant.painter.is_none()).then(|| {
                let mut server = RenderingServer::singleton();
                let item = server.canvas_item_create();
                server.canvas_item_set_parent(item, canvas.item());
                server.canvas_item_set_visibility_layer(item, u32::MAX);
                server.canvas_item_set_draw_behind_parent(item, true);
                OwnedRid::new(item)
            });
        Self {
            copier,
            canvas,
            variant,
            _material: material,
        }
    }

    /// Names the pixels of the picture that the ink may read. Godot would otherwise copy the whole screen
    /// for each pass.
    pub fn read_within(&self, (corner, size): Rectangle) {
        if let Some(item) = &self.copier {
            let rect = Rect2i::from_components(corner.x, corner.y, size.x, size.y).to_rect2();
            RenderingServer::singleton().canvas_item_set_copy_to_backbuffer(item.rid(), true, rect);
        }
    }
}
