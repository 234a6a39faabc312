//! The passes that turn edges into colour: one for each stage and material.

use godot::prelude::*;
use keyline_core::outline::needs::Needs;
use keyline_core::style::Features;

use crate::engine::offscreen::CanvasPass;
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
    pub canvas: CanvasPass,
    pub variant: ShaderVariant,
    _material: LineMaterial,
}

impl InkPass {
    pub fn new(viewport: Rid, variant: ShaderVariant) -> Self {
        let (material, drawn_with) = LineMaterial::private(variant.clone());
        Self {
            canvas: CanvasPass::with_material(viewport, drawn_with),
            variant,
            _material: material,
        }
    }
}
