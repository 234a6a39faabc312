//! Sets of cells that a layer outlines in styles of their own.

use std::sync::Arc;

use glam::IVec2;
use godot::classes::TileMapLayer;
use godot::prelude::*;
use keyline_core::style::Unit;
use keyline_core::tiles::{Map, QUARTERS, Region, Status};

use super::convert::to_glam;
use super::draw::drawing::{Drawing, Figure};
use super::draw::viewports::Viewports;
use super::look::Look;
use crate::style::{OutlineStyle, SharedStyle};

/// An `OutlineStyle`, and its values for whoever must not bind it.
#[derive(Clone)]
pub struct HeldStyle {
    pub resource: Gd<OutlineStyle>,
    pub shared: Arc<SharedStyle>,
}

impl From<Gd<OutlineStyle>> for HeldStyle {
    fn from(resource: Gd<OutlineStyle>) -> Self {
        let shared = resource.bind().shared();
        Self { resource, shared }
    }
}

#[derive(Clone)]
struct Entry {
    id: Variant,
    /// Tells it from every other region that the layer has had.
    serial: u64,
    cells: Arc<[IVec2]>,
    style: Option<HeldStyle>,
}

/// What `set_region` was given, from the bottom up.
#[derive(Clone, Default)]
pub struct RegionList {
    entries: Vec<Entry>,
    count: u64,
}

impl RegionList {
    /// A region that is there already keeps its place among the others.
    pub fn set(&mut self, id: Variant, cells: &AnyArray, style: Option<HeldStyle>) {
        let to_cell = |cell: Variant| match cell.get_type() {
            VariantType::VECTOR2I | VariantType::VECTOR2 => cell.try_to_relaxed().ok().map(to_glam),
            _ => None,
        };
        let Some(cells) = cells.iter_shared().map(to_cell).collect() else {
            godot_error!("OutlineTileMapLayer.set_region: each of the cells must be a Vector2i.");
            return;
        };
        match self.entries.iter_mut().find(|entry| entry.id == id) {
            Some(entry) => (entry.cells, entry.style) = (cells, style),
            None => {
                self.count += 1;
                self.entries.push(Entry {
                    id,
                    serial: self.count,
                    cells,
                    style,
                });
            }
        }
    }

    pub fn clear(&mut self, id: &Variant) {
        self.entries.retain(|entry| entry.id != *id);
    }

    pub fn styles(&self) -> impl Iterator<Item = &HeldStyle> {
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
    /// `own` is the layer's look, and `ground` its map.
    pub fn show(
        &mut self,
        (layer, ground): (&Gd<TileMapLayer>, &Map),
        list: &RegionList,
        own: &Look,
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
            let shared = entry.style.as_ref().map(|style| &style.shared);
            let look = Look {
                unshaded: own.unshaded,
                ..Look::new(shared.or(own.source.as_ref()), own.style, own.opacity, 0.5)
            };
            let laid = (Arc::clone(&entry.cells), lowering(layer, ground, &look));
            if ground_changed || drawn.laid.as_ref() != Some(&laid) {
                drawn.region.lay_on(ground, &laid.0, laid.1);
                drawn.laid = Some(laid);
            }
            let figure = Figure {
                rank,
                ..Figure::default()
            };
            (drawn.drawing).show(layer, &drawn.region.map, look, figure);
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
fn lowering(layer: &Gd<TileMapLayer>, ground: &Map, look: &Look) -> i32 {
    let outside = match look.style.extent(1.0, 1.0).outside {
        outside if look.style.unit == Unit::Pixels => outside,
        outside => outside.min(1.0),
    };
    if !layer.is_y_sort_enabled() || outside <= 0.0 {
        return 0;
    }
    let row = (ground.lattice().pitch().y + QUARTERS - 1) / QUARTERS;
    let height = ground.lattice().tile_size().y;
    (height + outside.ceil() as i32 - 1) / row * row
}
