//! A layer's properties, as the rest of the bridge reads them.

use godot::prelude::*;
use keyline_core::raster::Area;
use keyline_core::style::{Corners, Placement};

use super::links::layer_list::LayerList;

/// The values are those of the public constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Cell = 0,
    Silhouette = 1,
}

impl Shape {
    pub fn from_constant(value: i32) -> Option<Self> {
        [Self::Cell, Self::Silhouette]
            .into_iter()
            .find(|&shape| shape as i32 == value)
    }
}

/// The values are those of the public constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grouping {
    None = 0,
    Terrain = 1,
    Source = 2,
    CustomData = 3,
}

impl Grouping {
    pub fn from_constant(value: i32) -> Option<Self> {
        [Self::None, Self::Terrain, Self::Source, Self::CustomData]
            .into_iter()
            .find(|&grouping| grouping as i32 == value)
    }
}

/// What decides the part that each tile plays.
#[derive(Clone, PartialEq)]
pub struct Rules {
    pub shape: Shape,
    pub grouping: Grouping,
    pub color_layer: GString,
    pub group_layer: GString,
    pub exclude_layer: GString,
}

/// How the line looks.
#[derive(Clone, Copy, PartialEq)]
pub struct Look {
    pub color: Color,
    pub width: f32,
    pub placement: Placement,
    pub corners: Corners,
    pub smooth: bool,
    pub unshaded: bool,
    pub alpha_threshold: f32,
}

pub struct Settings {
    pub enabled: bool,
    pub rules: Rules,
    pub look: Look,
    pub linked_layers: LayerList,
    pub bounds: Option<Area>,
    pub chunk_size: i32,
}
