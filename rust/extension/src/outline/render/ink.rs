//! The passes that turn edges into colour: one for each stage and material.

use std::sync::Arc;

use godot::prelude::*;
use keyline_core::outline::table::Needs;

use super::canvas::CanvasPass;
use crate::style::{LineMaterial, SharedStyle};

/// A build of one of the two ink shaders.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variant {
    pub is_styled: bool,
    pub has_effects: bool,
    pub moves: bool,
    pub in_scene: bool,
    /// A material, and the address of the style that it is followed through.
    pub painter: Option<(InstanceId, usize)>,
}

impl Variant {
    pub fn new(
        needs: &Needs,
        in_scene: bool,
        painter: Option<&(InstanceId, Arc<SharedStyle>)>,
    ) -> Self {
        Self {
            is_styled: needs.is_styled,
            has_effects: needs.has_effects,
            moves: needs.moves,
            in_scene,
            painter: painter.map(|(material, style)| (*material, Arc::as_ptr(style).addr())),
        }
    }

    /// Itself, and those that a frame with only some of its lines may take.
    pub fn and_simpler(self) -> impl Iterator<Item = Self> {
        let levels = [self.is_styled, self.has_effects, self.moves];
        let least = if self.painter.is_some() { 2 } else { 0 };
        (least..=levels.into_iter().filter(|is_on| *is_on).count()).map(move |level| Self {
            is_styled: level > 0,
            has_effects: level > 1,
            moves: level > 2,
            ..self
        })
    }
}

pub struct InkPass {
    pub canvas: CanvasPass,
    _material: LineMaterial,
}

impl InkPass {
    pub fn new(
        viewport: Rid,
        variant: Variant,
        painter: Option<&(InstanceId, Arc<SharedStyle>)>,
    ) -> Self {
        let host = match variant.is_styled {
            true => "outline/internal/lines/styled_ink.gdshaderinc",
            false => "outline/internal/lines/plain_ink.gdshaderinc",
        };
        let defines = [
            (true, "UNSHADED"),
            (variant.has_effects, "EFFECTS"),
            (variant.moves, "MOVES"),
            (variant.in_scene, "IN_SCENE"),
        ];
        let defines: Vec<_> = defines
            .into_iter()
            .filter_map(|(is_on, name)| is_on.then_some(name))
            .collect();
        let material = LineMaterial::new(host, &defines, painter.map(|(_, style)| style.clone()));
        Self {
            canvas: CanvasPass::with_material(viewport, material.material.clone()),
            _material: material,
        }
    }
}
