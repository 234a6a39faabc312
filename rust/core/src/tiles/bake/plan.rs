//! Finding, for each block of a sector, the shapes within reach of it.

use std::sync::Arc;

use glam::{IVec2, ivec2};
use smallvec::SmallVec;

use super::blocks::Blocks;
use super::cache::{PatchCache, PatchId};
use super::recipe::{Recipe, Shape};
use super::style::{BakeStyle, Detail, Effects};
use crate::raster::Area;
use crate::tiles::map::lattice::QUARTERS;
use crate::tiles::map::layers::{Map, Role};
use crate::tiles::map::palette::{Frame, Group, NONE, Tile};
use crate::tiles::map::timeline::{Slice, Timeline};

/// The order in which Godot draws a layer's tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DrawOrder {
    Quadrants { size: i32 },
    YSorted { origin: i32, x_reversed: bool },
}

/// What one class of a block's shapes is drawn with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Class {
    pub ink: u32,
    /// In quarter pixels from the sector's corner.
    pub sort_y: i32,
    shaded: bool,
}

pub(crate) enum Lookup {
    Cached(PatchId),
    /// The key to bake.
    Missing(Arc<[u8]>),
}

/// A patch as a block uses it.
pub(crate) struct PatchUse {
    /// The block's corner, in pixels from the sector's.
    pub block: IVec2,
    pub slice: Slice,
    pub patch: Lookup,
    pub classes: SmallVec<[Class; 2]>,
}

/// A tile within reach of a sector.
#[derive(Clone, Copy)]
struct Neighbour<'a> {
    tile: &'a Tile,
    layer: usize,
    cell: IVec2,
    /// In quarter pixels from the sector's corner.
    centre: IVec2,
}

impl Neighbour<'_> {
    fn area(&self) -> Area {
        self.tile.area.moved(self.centre)
    }

    fn sort_y(&self) -> i32 {
        let origin = self.tile.y_sort_origin.saturating_mul(QUARTERS);
        self.centre.y.saturating_add(origin)
    }
}

/// What lies within reach of a block.
#[derive(Clone, Default)]
struct Surroundings<'a> {
    /// From the bottom up.
    tiles: SmallVec<[&'a Neighbour<'a>; 9]>,
    /// The centres of the cells that lie beyond the map's bounds.
    walls: Vec<IVec2>,
}

pub(crate) struct Planner<'a> {
    pub map: &'a Map,
    pub blocks: Blocks,
    pub style: BakeStyle,
    pub order: DrawOrder,
    pub cache: &'a PatchCache,
}

impl<'a> Planner<'a> {
    pub fn plan(&self, sector: IVec2, detail: Detail) -> Vec<PatchUse> {
        let margin = detail.margin(self.style);
        let (neighbours, walls) = self.gather(sector, margin);
        if !neighbours.iter().any(|it| self.role(it) == Role::Own) {
            return Vec::new();
        }
        let mut edges = self.blocks.edges(sector);
        if detail.stride > 1 {
            // Coarse patches are for maps whose blocks all differ, so one a sector costs least.
            edges = edges.map(|edges| vec![0, edges[edges.len() - 1]]);
        }
        let grid = Area::new(
            IVec2::ZERO,
            edges.each_ref().map(|it| it.len() as i32 - 1).into(),
        );
        let blocks_near = |quarters: Area| {
            let near = quarters.coarse(IVec2::splat(QUARTERS)).grown(margin);
            let count = |edges: &[i32], below: i32| edges.partition_point(|&it| it < below) as i32;
            let [x, y] = &edges;
            let blocks = Area {
                min: ivec2(count(x, near.min.x + 1), count(y, near.min.y + 1)) - 1,
                max: ivec2(count(x, near.max.x), count(y, near.max.y)),
            };
            let blocks = blocks.intersection(grid).points();
            blocks.map(|block| grid.index(block))
        };
        let mut all = vec![Surroundings::default(); grid.len()];
        for neighbour in &neighbours {
            blocks_near(neighbour.area()).for_each(|index| all[index].tiles.push(neighbour));
        }
        for centre in walls {
            let cell = self.map.lattice.cell_box().moved(centre);
            blocks_near(cell).for_each(|index| all[index].walls.push(centre));
        }

        let mut writer = Writer {
            planner: self,
            detail,
            shapes: Vec::new(),
            key: Vec::new(),
            uses: Vec::new(),
        };
        let corner = |at: IVec2| ivec2(edges[0][at.x as usize], edges[1][at.y as usize]);
        for (at, near) in grid.points().zip(&all) {
            let block = Area {
                min: corner(at),
                max: corner(at + 1),
            };
            if self.may_be_inked(block, detail, near) {
                writer.add_block(block, near);
            }
        }
        writer.uses
    }

    /// The tiles within `margin` pixels of a sector, in an order that is the same wherever they
    /// lie, and the centres of the cells there that are beyond the map's bounds.
    fn gather(&self, sector: IVec2, margin: i32) -> (Vec<Neighbour<'a>>, Vec<IVec2>) {
        let Map {
            lattice, palette, ..
        } = self.map;
        let origin = self.blocks.sector_corner(sector) * i64::from(QUARTERS);
        let centre = |cell| (lattice.centre(lattice.slot_of(cell)) - origin).as_ivec2();
        let cells_near = |extent| (self.blocks).cells_near(Area::point(sector), extent, margin);
        let (cells, mut neighbours) = (cells_near(palette.extent), Vec::new());
        for (layer, contents) in self.map.layers.iter().enumerate() {
            contents.cells.for_each_in(cells, |cell, id| {
                let tile = palette.tile(id);
                if !tile.area.is_empty() {
                    neighbours.push(Neighbour {
                        tile,
                        layer,
                        cell,
                        centre: centre(cell),
                    });
                }
            });
        }
        let overlaps = !lattice.is_square()
            || palette.extent != lattice.cell_box()
            || self.map.layers.len() > 1;
        if overlaps && (palette.varied || matches!(self.order, DrawOrder::YSorted { .. })) {
            let interleaved = self.map.is_interleaved();
            neighbours.sort_by_cached_key(|it| self.draw_rank(it, interleaved));
        } else {
            neighbours.sort_by_key(|it| (it.layer, it.centre.y, it.centre.x));
        }

        let mut walls = Vec::new();
        if let Some(bounds) = self.map.bounds
            && !neighbours.is_empty()
        {
            let cells = cells_near(lattice.cell_box()).points();
            walls.extend(cells.filter(|&cell| !bounds.contains(cell)).map(centre));
        }
        (neighbours, walls)
    }

    /// False if a glance tells that no line of the outlined layer falls in a block.
    fn may_be_inked(&self, block: Area, detail: Detail, near: &Surroundings) -> bool {
        let margin = detail.margin(self.style);
        let inked_within = if self.style.inks_clear() || self.style.min_hole > 1 {
            detail.measured_margin(self.style)
        } else {
            self.style.slack() * detail.stride
        };
        let inked = block.grown(inked_within).scaled(QUARTERS);
        let inks = |it: &&Neighbour| self.role(it) == Role::Own && it.area().intersects(inked);
        if !near.tiles.iter().any(inks) {
            return false;
        }
        // A hollow shadow leaves out all that lies deep in the figure.
        if self.style.effects.contains(Effects::FILL) && self.style.hollow_margin() == 0 {
            return true;
        }
        let (lattice, first) = (&self.map.lattice, near.tiles[0]);
        let is_alike = |it: &&Neighbour| {
            it.tile.fills_cell && (it.layer, it.tile.group) == (first.layer, first.tile.group)
        };
        let window = block.grown(margin).scaled(QUARTERS);
        let slots = window.moved(-first.area().min).coarse(lattice.pitch());
        !(lattice.is_square() && near.tiles.len() == slots.len() && near.tiles.iter().all(is_alike))
    }

    fn role(&self, neighbour: &Neighbour) -> Role {
        self.map.layers[neighbour.layer].stacking.role
    }

    /// Sorts tiles as `TileMapLayer::_rendering_update` draws them.
    fn draw_rank(&self, neighbour: &Neighbour, interleaved: bool) -> impl Ord + use<> {
        let (lattice, cell) = (&self.map.lattice, neighbour.cell);
        let stacking = self.map.layers[neighbour.layer].stacking;
        let place = match self.order {
            DrawOrder::YSorted { x_reversed, .. } => (
                neighbour.sort_y().into(),
                if x_reversed { -cell.x } else { cell.x }.into(),
            ),
            DrawOrder::Quadrants { size } => {
                let quadrant = lattice.centre(lattice.slot_of(cell.div_euclid(IVec2::splat(size))));
                (quadrant.y, -quadrant.x)
            }
        };
        let z_index = self.map.palette.inks[neighbour.tile.ink as usize].z_index;
        let height = (stacking.y_sort_origin.filter(|_| interleaved))
            .map(|origin| (neighbour.sort_y()).saturating_add(origin.saturating_mul(QUARTERS)));
        let among_layers = (stacking.role != Role::Passive)
            .then(|| (stacking.z_index.saturating_add(z_index), height));
        let within_layer = (z_index, place, cell.x, cell.y);
        (among_layers, neighbour.layer, within_layer)
    }
}

/// Collects the plan of one sector, and holds the buffers that its blocks reuse.
struct Writer<'a> {
    planner: &'a Planner<'a>,
    detail: Detail,
    shapes: Vec<Shape>,
    key: Vec<u8>,
    uses: Vec<PatchUse>,
}

impl Writer<'_> {
    /// Adds a block, once for each stretch of time in which no shape near it changes.
    fn add_block(&mut self, block: Area, near: &Surroundings) {
        let is_still = |it: &&Neighbour| it.tile.timing.is_none();
        if self.detail.stride > 1 || near.tiles.iter().all(is_still) {
            return self.add_slice(block, near, Slice::ALWAYS, |_| 0);
        }
        let (indices, animations): (Vec<_>, Vec<_>) = (near.tiles.iter().enumerate())
            .filter_map(|(index, it)| {
                let phase = self.planner.map.cells(it.layer).phase(it.cell);
                Some((index, (it.tile.timing.as_ref()?, phase)))
            })
            .unzip();
        let timeline = Timeline::new(&animations);
        let mut frames = vec![0; near.tiles.len()];
        for &slice in &timeline.slices {
            let time = f64::midpoint(slice.begin.into(), slice.end.into());
            for ((&index, &(timing, phase)), &follows) in
                indices.iter().zip(&animations).zip(&timeline.follows)
            {
                if follows {
                    frames[index] = timing.frame_at(time, phase);
                }
            }
            self.add_slice(block, near, slice, |index| frames[index]);
        }
    }

    /// `frame_of` tells which frame each tile shows, by its index in `near`.
    fn add_slice(
        &mut self,
        block: Area,
        near: &Surroundings,
        slice: Slice,
        frame_of: impl Fn(usize) -> usize,
    ) {
        let planner = self.planner;
        let mut groups = SmallVec::<[Option<Group>; 4]>::new();
        let mut classes = SmallVec::new();
        self.shapes.clear();
        let has_colors = planner.style.effects.contains(Effects::ART);
        let mut add = |frame: Frame, centre: IVec2, group, class| {
            self.shapes.push(Shape {
                mask: frame.mask,
                shading: frame.shading,
                colors: if has_colors { frame.colors } else { NONE },
                corner: (frame.area.min + centre - block.min * QUARTERS).into(),
                group,
                class,
            });
        };
        for &centre in &near.walls {
            let frame = planner.map.palette.cell_frame();
            add(frame, centre, Shape::ANY_GROUP, Shape::PASSIVE);
        }
        for (index, neighbour) in near.tiles.iter().enumerate() {
            let frame = neighbour.tile.frames[frame_of(index)];
            if frame.area.is_empty() {
                continue;
            }
            let class = match planner.role(neighbour) {
                Role::Peer => Shape::PEER,
                Role::Passive => Shape::PASSIVE,
                Role::Own => {
                    let sort_y = match planner.order {
                        DrawOrder::Quadrants { .. } => 0,
                        DrawOrder::YSorted { origin, .. } => {
                            (neighbour.sort_y()).saturating_add(origin.saturating_mul(QUARTERS))
                        }
                    };
                    let class = Class {
                        ink: neighbour.tile.ink,
                        sort_y,
                        shaded: frame.shading != NONE,
                    };
                    number(&mut classes, class)
                }
            };
            let group = number(&mut groups, neighbour.tile.group);
            add(frame, neighbour.centre, group, class);
        }
        if classes.is_empty() {
            return;
        }
        // A raster numbers its shapes in 16 bits.
        self.shapes.truncate(Shape::PEER.into());
        Recipe::write(&mut self.key, block.size(), self.detail, &self.shapes);
        let patch = match planner.cache.find(&self.key) {
            Some(id) => Lookup::Cached(id),
            None => Lookup::Missing(self.key.as_slice().into()),
        };
        self.uses.push(PatchUse {
            block: block.min,
            slice,
            patch,
            classes,
        });
    }
}

/// The place of `value` in `seen`, to which it is added if it is new.
fn number<A: smallvec::Array<Item: PartialEq>>(seen: &mut SmallVec<A>, value: A::Item) -> u16 {
    let index = seen
        .iter()
        .position(|other| *other == value)
        .unwrap_or_else(|| {
            seen.push(value);
            seen.len() - 1
        });
    index as u16
}
