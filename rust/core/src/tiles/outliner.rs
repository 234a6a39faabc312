//! Keeping a map's outline up to date, sector by sector.

use glam::{DVec2, I64Vec2, IVec2};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use thiserror::Error;

use super::backlog::Backlog;
use super::blocks::Blocks;
use super::cache::{MEMORY_LIMIT, PatchCache, PatchId};
use super::dormant::Dormant;
use super::patch::bake;
use super::plan::{Lookup, Planner, Showing, stamps_of};
use super::{Area, BakeStyle, DrawOrder, Map, Page, QUARTERS, Quad};
use crate::parallel;

/// The widest line, in pixels.
pub const MAX_WIDTH: f32 = 32.0;
/// The least that patches reach, which is what lets a thin line widen when zoomed out.
const MIN_REACH: i32 = 8;
const MAX_TILE_SIZE: i32 = 4096;
/// The most cells whose art may come within reach of one block.
const MAX_NEIGHBOURS: usize = 40_000;
/// Sectors planned before their patches are baked, which bounds the keys in flight.
const WAVE: usize = 128;
/// Pixels baked before the memory limit is checked again.
const BAKE_BATCH: usize = 8 << 20;
/// More sectors than a map of 512x512 cells has.
const BULK_SECTORS: usize = 1200;
/// More sectors than a screen usually shows.
const MANY_SECTORS: usize = 16;
/// Dormant sectors this near to a view are drawn in the background, before it reaches them.
const NEAR_SECTORS: i32 = 3;
/// Work worth starting threads for.
const PARALLEL_SECTORS: usize = 32;
const PARALLEL_PIXELS: usize = 200_000;

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum LimitError {
    #[error("tiles and their art may be at most {MAX_TILE_SIZE} pixels across")]
    TileSize,
    #[error("the art of the tiles in use may spread over at most {MAX_NEIGHBOURS} cells")]
    Spread,
    #[error(
        "the outline needs more than {} MiB, so parts are missing; use a narrower line, fewer tile shapes or several layers",
        MEMORY_LIMIT >> 20
    )]
    Memory,
}

/// All the quads of a sector. They replace any that it had.
#[derive(Debug)]
pub struct SectorPicture {
    pub sector: IVec2,
    /// In pixels.
    pub corner: I64Vec2,
    pub quads: Vec<Quad>,
}

/// A rectangle of pixels that is not drawn until [`Outliner::wake`] is told of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Region {
    pub min: I64Vec2,
    pub max: I64Vec2,
}

/// The outline of one [`Map`] in one style.
pub struct Outliner {
    blocks: Blocks,
    style: BakeStyle,
    order: DrawOrder,
    cache: PatchCache,
    /// The patches that each sector uses.
    sectors: FxHashMap<IVec2, Vec<PatchId>>,
    dirty: FxHashSet<IVec2>,
    backlog: Backlog,
    dormant: Dormant,
    /// How far new patches reach.
    reach: i32,
    /// How far the line needs them to.
    needed: i32,
    width: f32,
    /// How many times in a row the width has grown.
    rises: u32,
    error: Option<LimitError>,
}

impl Outliner {
    /// An outliner that has all of `map` still to draw.
    pub fn new(map: &Map, style: BakeStyle, order: DrawOrder, width: f32) -> Self {
        // Looking one whole tile away takes in no more neighbours than looking one pixel away.
        let free = map.lattice.tile_size().min_element().max(MIN_REACH) - style.slack();
        let mut outliner = Self {
            blocks: Blocks::new(map.lattice),
            style,
            order,
            cache: PatchCache::default(),
            sectors: FxHashMap::default(),
            dirty: FxHashSet::default(),
            backlog: Backlog::default(),
            dormant: Dormant::default(),
            reach: free.min(reach_for(style, MAX_WIDTH)),
            needed: 0,
            width,
            rises: 0,
            error: None,
        };
        outliner.set_width(map, width);
        outliner.backlog = Backlog::default();
        outliner.dirty = outliner.sectors_around(map, map.own_areas());
        outliner
    }

    pub fn is_for(&self, style: BakeStyle, order: DrawOrder) -> bool {
        (self.style, self.order) == (style, order)
    }

    /// The limit that the map is past, if any.
    pub fn error(&self) -> Option<LimitError> {
        self.error
    }

    /// Prepares for a line `width` wide. If that takes wider patches, they join the backlog; and
    /// they do so early for a width that keeps growing, so that a tween finds them ready.
    pub fn set_width(&mut self, map: &Map, width: f32) {
        if width != self.width {
            self.rises = if width > self.width {
                self.rises.saturating_add(1)
            } else {
                0
            };
            self.width = width;
        }
        self.needed = reach_for(self.style, width);
        let widest = reach_for(self.style, MAX_WIDTH);
        let closing_in = self.rises > 2 && 2 * self.needed > self.reach;
        if self.reach < widest && (self.needed > self.reach || closing_in) {
            let old_reach = std::mem::replace(&mut self.reach, widest);
            for sector in self.sectors_around(map, map.own_areas()) {
                if self.dormant.surrounds(sector) {
                    self.dormant.add(sector);
                } else {
                    self.backlog.add(sector, old_reach);
                }
            }
        }
    }

    /// Marks the sectors whose picture depends on the given areas of cells.
    pub fn invalidate(&mut self, map: &Map, changes: &[Area]) {
        let sectors = self.sectors_around(map, changes.iter().copied());
        self.dirty.extend(sectors);
    }

    fn sectors_around(&mut self, map: &Map, areas: impl Iterator<Item = Area>) -> FxHashSet<IVec2> {
        let mut sectors = FxHashSet::default();
        if self.refuses(map) {
            return sectors;
        }
        let stencil = self.stencil_bounds(map);
        for cells in areas {
            let slots = map.lattice.slots_of(cells);
            let first_slots = Area {
                min: slots.min - (stencil.max - 1),
                max: slots.max - stencil.min,
            };
            sectors.extend(first_slots.coarse(self.blocks.sector_slots()).points());
        }
        sectors
    }

    pub fn has_backlog(&self) -> bool {
        !self.backlog.is_empty()
    }

    pub fn has_dormant_regions(&self) -> bool {
        !self.dormant.is_empty()
    }

    /// If many sectors are marked, those that show nothing yet join the backlog, and if a great
    /// many are, they fall dormant.
    pub fn postpone_bulk(&mut self) {
        let count = self.dirty.len();
        if count <= MANY_SECTORS {
            return;
        }
        for sector in (self.dirty).extract_if(|sector| !self.sectors.contains_key(sector)) {
            if count > BULK_SECTORS {
                self.dormant.add(sector);
            } else {
                self.backlog.add(sector, 0);
            }
        }
    }

    /// Moves what is dormant in and near a rectangle of pixels to the backlog.
    pub fn wake(&mut self, min: DVec2, max: DVec2) {
        let near = self.blocks.sectors_between(min, max).grown(NEAR_SECTORS);
        for sector in self.dormant.wake(near) {
            self.backlog.add(sector, 0);
        }
    }

    /// The regions that fell dormant or woke since the last call, and whether each is dormant.
    pub fn take_region_changes(&mut self) -> impl Iterator<Item = (Region, bool)> {
        self.dormant.take_changes().map(|(sectors, dormant)| {
            let [min, max] = [sectors.min, sectors.max].map(|at| self.blocks.sector_corner(at));
            (Region { min, max }, dormant)
        })
    }

    /// Marks the backlog's sectors in a rectangle of pixels, if the line would be wrong in them.
    pub fn hurry(&mut self, min: DVec2, max: DVec2) {
        let view = self.blocks.sectors_between(min, max);
        self.dirty.extend(self.backlog.due(view, self.needed));
    }

    /// Marks the `count` sectors of the backlog that are nearest to a pixel.
    pub fn advance(&mut self, pixel: DVec2, count: usize) {
        let focus = self.blocks.sectors_between(pixel, pixel).min;
        self.dirty.extend(self.backlog.nearest(focus, count));
    }

    pub fn is_dirty(&self) -> bool {
        !self.dirty.is_empty()
    }

    /// Redraws some of the marked sectors. Call it while [`Self::is_dirty`], and upload the
    /// changed pages before the next frame.
    pub fn redraw(&mut self, map: &Map) -> Vec<SectorPicture> {
        let keys: Vec<_> = self.dirty.extract_if(|_| true).take(4 * WAVE).collect();
        if self.refuses(map) {
            return keys
                .iter()
                .map(|&key| self.assemble(map, key, Vec::new()))
                .collect();
        }
        let planner = Planner::new(map, self.blocks, self.style, self.order, self.reach);
        let threaded = keys.len() >= PARALLEL_SECTORS;
        let mut work = || {
            let mut pictures = Vec::with_capacity(keys.len());
            // A first small wave bakes the commonest patches, whose keys are then never copied.
            let (first, rest) = keys.split_at(if self.sectors.is_empty() {
                keys.len().min(8)
            } else {
                0
            });
            for wave in std::iter::once(first).chain(rest.chunks(WAVE)) {
                let plans = map_all(wave, threaded, |&key| planner.plan(key, &self.cache));
                self.bake_missing(map, &plans);
                pictures.extend(
                    wave.iter()
                        .zip(plans)
                        .map(|(&key, plan)| self.assemble(map, key, plan)),
                );
                self.cache.trim();
            }
            pictures
        };
        if threaded {
            parallel::scoped(work)
        } else {
            work()
        }
    }

    /// The pages that quads name. A page that is no longer used is `None`.
    pub fn pages(&self) -> &[Option<Page>] {
        &self.cache.atlas.pages
    }

    /// The indices of the pages that changed since the last call.
    pub fn take_changed_pages(&mut self) -> Vec<usize> {
        self.cache.atlas.take_changed()
    }

    pub fn patch_count(&self) -> usize {
        self.cache.patch_count()
    }

    /// The bytes that patches take.
    pub fn memory(&self) -> usize {
        self.cache.memory()
    }

    fn stencil_bounds(&self, map: &Map) -> Area {
        self.blocks
            .stencil_bounds(map.palette.extent, self.reach + self.style.slack())
    }

    /// Whether the map's tiles are past a limit. If so, all that is drawn is marked for removal.
    fn refuses(&mut self, map: &Map) -> bool {
        let error = if map.palette.extent.size().max_element() > MAX_TILE_SIZE * QUARTERS {
            LimitError::TileSize
        } else if self.stencil_bounds(map).len() > MAX_NEIGHBOURS {
            LimitError::Spread
        } else {
            return false;
        };
        if self.error.replace(error) != Some(error) {
            self.dirty.extend(self.sectors.keys());
        }
        true
    }

    fn bake_missing(&mut self, map: &Map, plans: &[Vec<Showing>]) {
        let missing = plans
            .iter()
            .flatten()
            .filter_map(|showing| match &showing.patch {
                Lookup::Missing(key) => Some(&**key),
                Lookup::Cached(_) => None,
            });
        let keys: Vec<_> = missing.collect::<FxHashSet<_>>().into_iter().collect();
        let pixels = Area::new(IVec2::ZERO, self.blocks.size)
            .grown(self.reach)
            .len();
        for batch in keys.chunks(BAKE_BATCH.div_ceil(pixels)) {
            if self.cache.memory() > MEMORY_LIMIT {
                self.error = Some(LimitError::Memory);
                return;
            }
            let threaded = batch.len() > 1 && batch.len() * pixels >= PARALLEL_PIXELS;
            let baked = map_all(batch, threaded, |key| {
                bake(
                    map,
                    self.style,
                    self.blocks.size,
                    self.reach,
                    &stamps_of(key),
                )
            });
            for (&key, pieces) in batch.iter().zip(baked) {
                self.cache.insert(key.into(), &pieces);
            }
        }
    }

    fn assemble(&mut self, map: &Map, key: IVec2, plan: Vec<Showing>) -> SectorPicture {
        let mut quads = Vec::with_capacity(plan.len());
        let mut patches = Vec::with_capacity(plan.len());
        for showing in &plan {
            let found = match &showing.patch {
                Lookup::Cached(id) => Some(*id),
                Lookup::Missing(key) => self.cache.find(key),
            };
            let Some(id) = found else { continue };
            self.cache.retain(id);
            patches.push(id);
            for piece in self.cache.pieces(id) {
                let class = showing.classes[usize::from(piece.class)];
                let ink = map.palette.inks[class.ink as usize];
                if ink.color.is_none_or(|[.., alpha]| alpha > 0.0) {
                    quads.push(Quad {
                        ink,
                        sort_y: class.sort_y,
                        slice: showing.slice,
                        page: piece.lot.page,
                        block: showing.block,
                        texel: piece.lot.corner,
                        footprint: piece.footprint,
                    });
                }
            }
        }
        self.backlog.remove(key);
        let old = if patches.is_empty() {
            self.sectors.remove(&key)
        } else {
            self.sectors.insert(key, patches)
        };
        for id in old.into_iter().flatten() {
            self.cache.release(id);
        }
        SectorPicture {
            sector: key,
            corner: self.blocks.sector_corner(key),
            quads,
        }
    }
}

/// How far patches must reach for a line `width` wide.
fn reach_for(style: BakeStyle, width: f32) -> i32 {
    let reach = style.placement.reach(width, style.smooth);
    // A smooth line is measured from the edge, half a pixel short, and fades over one more.
    reach.inside.max(reach.outside).ceil() as i32 + i32::from(style.smooth)
}

fn map_all<T: Sync, U: Send>(
    items: &[T],
    threaded: bool,
    work: impl Fn(&T) -> U + Sync + Send,
) -> Vec<U> {
    if threaded {
        parallel::scoped(|| items.par_iter().map(work).collect())
    } else {
        items.iter().map(work).collect()
    }
}
