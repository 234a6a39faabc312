//! A layer's properties, as the rest of the bridge reads them.

use godot::prelude::*;
use keyline_core::raster::Area;

use super::appearance::Appearance;
use super::links::layer_list::LayerList;
use super::regions::RegionList;
use super::rules::Rules;
use crate::style::{LookSource, OutlineStyle};

pub struct Settings {
    pub enabled: bool,
    pub rules: Rules,
    pub appearance: Appearance,
    pub source: LookSource,
    pub style: Option<Gd<OutlineStyle>>,
    pub regions: RegionList,
    pub linked_layers: LayerList,
    pub bounds: Option<Area>,
    pub chunk_size: i32,
}
