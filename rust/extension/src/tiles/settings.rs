//! A layer's properties, as the rest of the bridge reads them.

use keyline_core::raster::Area;

use super::links::layer_list::LayerList;
use super::look::Look;
use super::regions::{HeldStyle, RegionList};
use super::rules::Rules;

pub struct Settings {
    pub enabled: bool,
    pub rules: Rules,
    pub look: Look,
    pub style: Option<HeldStyle>,
    pub regions: RegionList,
    pub linked_layers: LayerList,
    pub bounds: Option<Area>,
    pub chunk_size: i32,
}
