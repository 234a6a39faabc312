//! Finding, for each block of a sector, the shapes within reach of it.

use glam::IVec2;
use smallvec::SmallVec;

use super::blocks::Blocks;
use super::cache::{PatchCache, PatchId};
use super::palette::{Frame, Tile};
use super::raster::Stamp;
use super::timeline::Timeline;
use super::{Area, BakeStyle, CellGrid, Group, Map, QUARTERS, Role, Slice, Standing, TileId};
use crate::style::Placement;

/// The order in which Godot draws a layer's tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DrawOrder {
    Quadrants { size: i32 },
    YSorted { origin: i32, x_reversed: bool },
}

/// What one class of a block's stamps is drawn with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Class {
    pub ink: u32,
    /// In quarter pixels from the sector's corner.
    pub sort_y: i32,
}

pub(super) enum Lookup {
    Cached(PatchId),
    /// The key to bake: see [`stamps_of`].
    Missing(Box<[u8]>),
}

/// A patch shown in a block.
pub(super) struct Showing {
    /// The block's corner, in pixels from the sector's.
    pub block: IVec2,
    pub slice: Slice,
    pub patch: Lookup,
    pub classes: SmallVec<[Class; 2]>,
}

/// The stamps in a cache key. A key is the bytes of its stamps, and then its reach.
pub(super) fn stamps_of(key: &[u8]) -> Vec<Stamp> {
    key.chunks_exact(size_of::<Stamp>())
        .map(bytemuck::pod_read_unaligned)
        .collect()
}

/// What covers a slot, so far as that tells at a glance that a block has no edge near it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cover {
    Clear,
    Full(Group),
    Partial,
}

/// The tiles of one layer around a sector.
struct Sheet<'a> {
    standing: Standing,
    cells: &'a CellGrid,
    tiles: Vec<TileId>,
}

/// A tile within reach of a block.
#[derive(Clone, Copy)]
struct Neighbour<'a> {
    tile: &'a Tile,
    sheet: usize,
    slot: IVec2,
    /// In quarter pixels from the block's corner.
    centre: IVec2,
    frame: Frame,
}

/// One entry of the stencil.
struct Tap {
    slot: IVec2,
    centre: IVec2,
    /// The slot's place in a sheet, for the sector's first block.
    index: usize,
}

pub(super) struct Planner<'a> {
    map: &'a Map,
    blocks: Blocks,
    order: DrawOrder,
    reach: i32,
    /// What a block looks at, in quarter pixels from its corner.
    window: Area,
    /// The slots around the first sector.
    slots: Area,
    taps: Vec<Tap>,
    /// The indices of the taps whose tiles can ink the block.
    inking: Vec<usize>,
    /// Whether it matters which tile is drawn over which.
    ordered: bool,
    interleaved: bool,
}

impl<'a> Planner<'a> {
    pub fn new(
        map: &'a Map,
        blocks: Blocks,
        style: BakeStyle,
        order: DrawOrder,
        reach: i32,
    ) -> Self {
        let extent = map.palette.extent;
        let margin = reach + style.slack();
        let mut slots = blocks.stencil_bounds(extent, margin);
        slots.max += blocks.sector_slots() - blocks.slots;
        let tap = |(slot, centre)| Tap {
            slot,
            centre,
            index: slots.index(slot),
        };
        let ink_margin = if style.placement == Placement::Inside {
            style.slack()
        } else {
            margin
        };
        let overlaps =
            !map.lattice.is_square() || extent != map.lattice.cell_box() || map.layers.len() > 1;
        Self {
            map,
            blocks,
            order,
            reach,
            window: blocks.window(margin),
            slots,
            taps: blocks.stencil(extent, margin).map(tap).collect(),
            inking: blocks
                .stencil(extent, ink_margin)
                .map(|entry| tap(entry).index)
                .collect(),
            interleaved: map.is_interleaved(),
            ordered: overlaps && (map.palette.varied || matches!(order, DrawOrder::YSorted { .. })),
        }
    }

    pub fn plan(&self, sector: IVec2, cache: &PatchCache) -> Vec<Showing> {
        let first_slot = sector * self.blocks.sector_slots();
        let slots = self.slots.moved(first_slot);
        let sheets = self.read_sheets(slots);
        let Some(own) = sheets.iter().find(|sheet| sheet.standing.role == Role::Own) else {
            return Vec::new();
        };
        let beyond = self.beyond_bounds(slots);
        let covers = self.covers(&sheets, &beyond);

        let mut plan = SectorPlan {
            planner: self,
            cache,
            sheets: &sheets,
            walls: Vec::new(),
            neighbours: Vec::new(),
            key: Vec::new(),
            showings: Vec::new(),
        };
        Area::new(IVec2::ZERO, self.blocks.per_sector)
            .points()
            .for_each(|block| {
                let step = block * self.blocks.slots;
                let shift = (step.x + step.y * slots.size().x) as usize;
                if self
                    .inking
                    .iter()
                    .all(|index| own.tiles[index + shift] == TileId::EMPTY)
                {
                    return;
                }
                let cover = covers[self.taps[0].index + shift];
                if cover != Cover::Partial
                    && self
                        .taps
                        .iter()
                        .all(|tap| covers[tap.index + shift] == cover)
                {
                    return;
                }
                plan.gather(first_slot + step, shift, &beyond);
                plan.show(block * self.blocks.size);
            });
        plan.showings
    }

    fn read_sheets(&self, slots: Area) -> Vec<Sheet<'a>> {
        let lattice = &self.map.lattice;
        let sheets = self.map.layers.iter().filter_map(|layer| {
            let tiles = if lattice.is_square() {
                layer.cells.read_area(slots)
            } else {
                layer
                    .cells
                    .read(slots.points().map(|slot| lattice.cell_of(slot)))
            };
            Some(Sheet {
                standing: layer.standing,
                cells: &layer.cells,
                tiles: tiles?,
            })
        });
        sheets.collect()
    }

    /// Which of `slots` lie beyond the map's bounds; empty if it has none.
    fn beyond_bounds(&self, slots: Area) -> Vec<bool> {
        let beyond = |bounds: Area| {
            slots
                .points()
                .map(move |slot| !bounds.contains(self.map.lattice.cell_of(slot)))
        };
        self.map.bounds.into_iter().flat_map(beyond).collect()
    }

    fn covers(&self, sheets: &[Sheet], beyond: &[bool]) -> Vec<Cover> {
        let mut covers = vec![Cover::Clear; self.slots.len()];
        for sheet in sheets {
            for (cover, &tile) in covers.iter_mut().zip(&sheet.tiles) {
                let tile = self.map.palette.tile(tile);
                let Some(group) = tile.group else { continue };
                let agrees = *cover == Cover::Clear || *cover == Cover::Full(group);
                *cover = if tile.fills_cell && agrees {
                    Cover::Full(group)
                } else {
                    Cover::Partial
                };
            }
        }
        for (cover, &beyond) in covers.iter_mut().zip(beyond) {
            if beyond && *cover == Cover::Clear {
                *cover = Cover::Partial;
            }
        }
        covers
    }

    /// Sorts tiles as `TileMapLayer::_rendering_update` draws them.
    fn draw_rank(&self, neighbour: &Neighbour, standing: Standing) -> impl Ord + use<> {
        let lattice = &self.map.lattice;
        let cell = lattice.cell_of(neighbour.slot);
        let place = match self.order {
            DrawOrder::YSorted { x_reversed, .. } => (
                sort_y(neighbour).into(),
                if x_reversed { -cell.x } else { cell.x }.into(),
            ),
            DrawOrder::Quadrants { size } => {
                let quadrant = lattice.centre(lattice.slot_of(cell.div_euclid(IVec2::splat(size))));
                (quadrant.y, -quadrant.x)
            }
        };
        let z_index = self.map.palette.inks[neighbour.tile.ink as usize].z_index;
        let height = (standing.y_sort_origin.filter(|_| self.interleaved))
            .map(|origin| sort_y(neighbour).saturating_add(origin.saturating_mul(QUARTERS)));
        let among_layers = (standing.role != Role::Passive)
            .then(|| (standing.z_index.saturating_add(z_index), height));
        (
            among_layers,
            neighbour.sheet,
            z_index,
            place,
            cell.x,
            cell.y,
        )
    }
}

fn sort_y(neighbour: &Neighbour) -> i32 {
    let origin = neighbour.tile.y_sort_origin.saturating_mul(QUARTERS);
    neighbour.centre.y.saturating_add(origin)
}

/// The result for one sector, and the buffers that its blocks reuse.
struct SectorPlan<'a> {
    planner: &'a Planner<'a>,
    cache: &'a PatchCache,
    sheets: &'a [Sheet<'a>],
    /// The centres of the cells within reach that lie beyond the map's bounds.
    walls: Vec<IVec2>,
    neighbours: Vec<Neighbour<'a>>,
    key: Vec<u8>,
    showings: Vec<Showing>,
}

impl SectorPlan<'_> {
    fn gather(&mut self, first_slot: IVec2, shift: usize, beyond: &[bool]) {
        let planner = self.planner;
        self.walls.clear();
        if !beyond.is_empty() {
            let walls = planner.taps.iter().filter(|tap| beyond[tap.index + shift]);
            self.walls.extend(walls.map(|tap| tap.centre));
        }
        self.neighbours.clear();
        for (index, sheet) in self.sheets.iter().enumerate() {
            for tap in &planner.taps {
                let id = sheet.tiles[tap.index + shift];
                let tile = planner.map.palette.tile(id);
                if id != TileId::EMPTY && tile.area.moved(tap.centre).intersects(planner.window) {
                    self.neighbours.push(Neighbour {
                        tile,
                        sheet: index,
                        slot: first_slot + tap.slot,
                        centre: tap.centre,
                        frame: tile.frames[0],
                    });
                }
            }
        }
        if planner.ordered {
            self.neighbours.sort_by_cached_key(|neighbour| {
                planner.draw_rank(neighbour, self.sheets[neighbour.sheet].standing)
            });
        }
    }

    /// Adds the gathered block, once for each stretch of time in which no shape near it changes.
    fn show(&mut self, block: IVec2) {
        if self
            .neighbours
            .iter()
            .all(|neighbour| neighbour.tile.timing.is_none())
        {
            return self.show_slice(block, Slice::ALWAYS);
        }
        let (indices, animations): (Vec<_>, Vec<_>) = (self.neighbours.iter().enumerate())
            .filter_map(|(index, neighbour)| {
                let cell = self.planner.map.lattice.cell_of(neighbour.slot);
                let phase = self.sheets[neighbour.sheet].cells.phase(cell);
                Some((index, (neighbour.tile.timing.as_ref()?, phase)))
            })
            .unzip();
        let timeline = Timeline::new(&animations);
        for &slice in &timeline.slices {
            let time = f64::midpoint(slice.begin.into(), slice.end.into());
            for ((&index, &(timing, phase)), &follows) in
                indices.iter().zip(&animations).zip(&timeline.follows)
            {
                let neighbour = &mut self.neighbours[index];
                let frame = if follows {
                    timing.frame_at(time, phase)
                } else {
                    0
                };
                neighbour.frame = neighbour.tile.frames[frame];
            }
            self.show_slice(block, slice);
        }
    }

    fn show_slice(&mut self, block: IVec2, slice: Slice) {
        let planner = self.planner;
        let mut groups = SmallVec::<[Option<Group>; 4]>::new();
        let mut classes = SmallVec::new();
        self.key.clear();
        let mut stamp = |frame: Frame, centre: IVec2, group, class| {
            let corner = (frame.area.min + centre).into();
            let stamp = Stamp {
                shape: frame.shape,
                corner,
                group,
                class,
            };
            self.key.extend_from_slice(bytemuck::bytes_of(&stamp));
        };
        for &centre in &self.walls {
            stamp(
                planner.map.palette.cell_frame(),
                centre,
                Stamp::ANY_GROUP,
                Stamp::PASSIVE,
            );
        }
        // A raster numbers its stamps in 16 bits.
        let room = usize::from(Stamp::PEER) - self.walls.len();
        for neighbour in self
            .neighbours
            .iter()
            .take(room)
            .filter(|it| !it.frame.area.is_empty())
        {
            let class = match self.sheets[neighbour.sheet].standing.role {
                Role::Peer => Stamp::PEER,
                Role::Passive => Stamp::PASSIVE,
                Role::Own => {
                    let sort_y = match planner.order {
                        DrawOrder::Quadrants { .. } => 0,
                        DrawOrder::YSorted { origin, .. } => sort_y(neighbour).saturating_add(
                            origin.saturating_add(block.y).saturating_mul(QUARTERS),
                        ),
                    };
                    number(
                        &mut classes,
                        Class {
                            ink: neighbour.tile.ink,
                            sort_y,
                        },
                    )
                }
            };
            stamp(
                neighbour.frame,
                neighbour.centre,
                number(&mut groups, neighbour.tile.group),
                class,
            );
        }
        if classes.is_empty() {
            return;
        }
        self.key.push(planner.reach as u8);
        let patch = match self.cache.find(&self.key) {
            Some(id) => Lookup::Cached(id),
            None => Lookup::Missing(self.key.as_slice().into()),
        };
        self.showings.push(Showing {
            block,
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
