//! The properties that decide which tiles are outlined, and with which others.

use godot::prelude::*;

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
    Tile = 4,
}

impl Grouping {
    pub fn from_constant(value: i32) -> Option<Self> {
        [
            Self::None,
            Self::Terrain,
            Self::Source,
            Self::CustomData,
            Self::Tile,
        ]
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
    /// Whether the art's colours are read, for a line that takes them on.
    pub reads_colors: bool,
}

impl Rules {
    /// The art's silhouette, with no groups or data layers.
    pub fn of_art(reads_colors: bool) -> Self {
        Self {
            shape: Shape::Silhouette,
            grouping: Grouping::None,
            color_layer: GString::new(),
            group_layer: GString::new(),
            exclude_layer: GString::new(),
            reads_colors,
        }
    }
}
