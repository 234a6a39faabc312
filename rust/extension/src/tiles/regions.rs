//! Sets of cells that a layer outlines in styles of their own.

use std::sync::Arc;

use glam::IVec2;
use godot::classes::TileMapLayer;
use godot::prelude::*;
use keyline_core::style::{Style, Unit};
use keyline_core::tiles::{Map, QUARTERS, Region, Status};

use super::appearance::Appearance;
use super::convert::to_glam;
use super::draw::drawing::{Drawing, Figure};
use crate::scene2d::Viewports;
use crate::style::{LookSource, OutlineStyle, StyleSlot};

#[derive(Clone)]
struct Entry {
    id: Variant,
    /// Tells it from every other region that the layer has had.
    serial: u64,
    cells: Arc<[IVec2]>,
    style: Option<Gd<OutlineStyle>>,
    slot: StyleSlot,
}

/// What `set_region` was given, from the bottom up.
#[derive(Clone, Default)]
pub struct RegionList {
    entries: Vec<Entry>,
    count: u64,
}

impl RegionList {
    /// A region that is there already keeps its place among the others.
    pub fn set(&mut self, id: Variant, cells: &AnyArray, style: Option<Gd<OutlineStyle>>) {
        let to_cell = |cell: Variant| match cell.get_type() {
            VariantType::VECTOR2I | VariantType::VECTOR2 => cell.try_to_relaxed().ok().map(to_glam),
            _ => None,
        };
        let Some(cells) = cells.iter_shared().map(to_cell).collect() else {
            godot_error!("OutlineTileMapLayer.set_region: each of the cells must be a Vector2i.");
            return;
        };
        let slot = StyleSlot::of(style.as_ref());
        match self.entries.iter_mut().find(|entry| entry.id == id) {
            Some(entry) => (entry.cells, entry.style, entry.slot) = (cells, style, slot),
            None => {
                self.count += 1;
                self.entries.push(Entry {
                    id,
                    serial: self.count,
                    cells,
                    style,
                    slot,
                });
            }
        }
    }

    pub fn clear(&mut self, id: &Variant) {
        self.entries.retain(|entry| entry.id != *id);
    }

    pub fn styles(&self) -> impl Iterator<Item = &Gd<OutlineStyle>> {
        self.entries.iter().filter_map(|entry| entry.style.as_ref())
    }
}

struct Drawn {
    serial: u64,
    region: Region,
    drawing: Drawing,
    /// The cells of the region, and how much lower than their tiles they are sorted.
    laid: Option<(Arc<[IVec2]>, i32)>,
}

/// The drawings of a [`RegionList`].
#[derive(Default)]
pub struct Regions(Vec<Drawn>);

impl Regions {
    /// `source` and `own` are the layer's, and `ground` is its map.
    pub fn show(
        &mut self,
        (layer, ground): (&Gd<TileMapLayer>, &Map),
        list: &RegionList,
        (source, own): (&LookSource, &Appearance),
        ground_changed: bool,
    ) {
        let mut old = std::mem::take(&mut self.0);
        for (rank, entry) in (1..).zip(&list.entries) {
            let known = old.iter().position(|drawn| drawn.serial == entry.serial);
            let mut drawn = known.map(|at| old.remove(at)).unwrap_or_else(|| Drawn {
                serial: entry.serial,
                region: Region::new(ground.lattice()),
                drawing: Drawing::new(layer),
                laid: None,
            });
            let source = source.with(&entry.slot);
            let appearance = Appearance {
                look: source.resolve(),
                resource: source.resource(),
                alpha_threshold: 0.5,
                unshaded: own.unshaded,
                min_hole_size: 0,
            };
            let laid = (
                Arc::clone(&entry.cells),
                lowering(layer, ground, &appearance.look.style),
            );
            if ground_changed || drawn.laid.as_ref() != Some(&laid) {
                drawn.region.lay_on(ground, &laid.0, laid.1);
                drawn.laid = Some(laid);
            }
            let figure = Figure {
                rank,
                ..Figure::default()
            };
            (drawn.drawing).show(layer, &drawn.region.map, appearance, figure);
            self.0.push(drawn);
        }
    }

    pub fn drawings(&mut self) -> impl Iterator<Item = &mut Drawing> {
        self.0.iter_mut().map(|drawn| &mut drawn.drawing)
    }

    pub fn draw(&mut self, viewports: &Viewports) -> impl Iterator<Item = Status> {
        (self.0.iter_mut()).filter_map(|it| it.drawing.draw(&mut it.region.map, viewports))
    }
}

/// On a y-sorted layer, the tiles of the next rows would cover what is drawn outside a region. So
/// such a region is sorted with the last row that it reaches.
fn lowering(layer: &Gd<TileMapLayer>, ground: &Map, style: &Style) -> i32 {
    let outside = match style.farthest(1.0, 1.0) {
        outside if style.unit == Unit::Pixels => outside,
        outside => outside.min(1.0),
    };
    if !layer.is_y_sort_enabled() || outside <= 0.0 {
        return 0;
    }
    let row = (ground.lattice().pitch().y + QUARTERS - 1) / QUARTERS;
    let height = ground.lattice().tile_size().y;
    (height + outside.ceil() as i32 - 1) / row * row
}
