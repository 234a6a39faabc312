//! The sectors that are drawn, and the patches that they hold on to.

use std::sync::Arc;

use glam::IVec2;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::quad::{Quad, Renderer, SectorPicture};
use crate::parallel;
use crate::raster::Area;
use crate::tiles::bake::blocks::Blocks;
use crate::tiles::bake::cache::{MEMORY_LIMIT, PatchCache, PatchId};
use crate::tiles::bake::patch::bake;
use crate::tiles::bake::plan::{DrawOrder, Lookup, PatchUse, Planner};
use crate::tiles::bake::style::{BakeStyle, Detail};
use crate::tiles::map::layers::Map;

/// Patches baked before the memory limit is checked again.
const BAKE_BATCH: usize = 512;
/// Work worth starting threads for.
const PARALLEL_SECTORS: usize = 32;
const PARALLEL_PATCHES: usize = 64;

struct Sector {
    /// `None` if the picture is out of date or has gaps.
    detail: Option<Detail>,
    patches: Vec<PatchId>,
}

/// A sector that is being drawn a step at a time. No patch is dropped while there is one.
struct Job {
    sector: IVec2,
    detail: Detail,
    plan: Vec<PatchUse>,
    /// How much of the plan has its patches.
    baked: usize,
}

pub(super) struct Sectors {
    pub blocks: Blocks,
    pub style: BakeStyle,
    pub order: DrawOrder,
    pub cache: PatchCache,
    drawn: FxHashMap<IVec2, Sector>,
    job: Option<Job>,
}

impl Sectors {
    pub fn new(map: &Map, style: BakeStyle, order: DrawOrder) -> Self {
        Self {
            blocks: Blocks::new(map.lattice, style),
            style,
            order,
            cache: PatchCache::new(style.effects.planes()),
            drawn: FxHashMap::default(),
            job: None,
        }
    }

    /// The detail of a sector's picture, if that is up to date.
    pub fn detail(&self, sector: IVec2) -> Option<Detail> {
        self.drawn.get(&sector)?.detail
    }

    pub fn all(&self) -> impl Iterator<Item = IVec2> {
        self.drawn.keys().copied()
    }

    pub fn within(&self, area: Area) -> Vec<IVec2> {
        if area.len() < self.drawn.len() {
            let is_drawn = |sector: &IVec2| self.drawn.contains_key(sector);
            area.points().filter(is_drawn).collect()
        } else {
            self.all().filter(|&it| area.contains(it)).collect()
        }
    }

    /// Notes that the cells around a sector have changed.
    pub fn outdate(&mut self, sector: IVec2) {
        if let Some(drawn) = self.drawn.get_mut(&sector) {
            drawn.detail = None;
        }
    }

    pub fn remove(&mut self, sector: IVec2, renderer: &mut impl Renderer) {
        if let Some(old) = self.drawn.remove(&sector)
            && !old.patches.is_empty()
        {
            self.show(sector, Vec::new(), old.patches, renderer);
        }
    }

    /// Drops unused patches, and with them a job that has made no use of its own yet.
    pub fn trim(&mut self) {
        self.job = None;
        self.cache.trim();
    }

    /// Draws sectors at once. Past the memory limit they are left with gaps, and so with no detail.
    pub fn draw(&mut self, map: &Map, sectors: &[(IVec2, Detail)], renderer: &mut impl Renderer) {
        let planner = self.planner(map);
        let plan = |&(sector, detail): &(IVec2, Detail)| planner.plan(sector, detail);
        let plans = map_all(sectors, sectors.len() >= PARALLEL_SECTORS, plan);
        let mut met = FxHashSet::default();
        let missing = plans.iter().flatten().filter_map(missing_key);
        let missing: Vec<_> = missing.filter(|&key| met.insert(key)).collect();
        for batch in missing.chunks(BAKE_BATCH) {
            if self.cache.exceeds(MEMORY_LIMIT) {
                break;
            }
            let threaded = batch.len() >= PARALLEL_PATCHES;
            let baked = map_all(batch, threaded, |key| bake(map, self.style, key));
            for (key, pieces) in batch.iter().zip(baked) {
                self.cache.insert(Arc::clone(key), &pieces);
            }
        }
        for (&(sector, detail), plan) in sectors.iter().zip(&plans) {
            self.assemble(map, sector, detail, plan, renderer);
        }
        self.trim();
    }

    /// Takes one small step toward drawing a sector: it plans, bakes one patch, or shows the quads.
    pub fn step(&mut self, map: &Map, sector: IVec2, detail: Detail, renderer: &mut impl Renderer) {
        let job = (self.job.take()).filter(|job| (job.sector, job.detail) == (sector, detail));
        let Some(mut job) = job else {
            self.trim();
            self.job = Some(Job {
                sector,
                detail,
                plan: self.planner(map).plan(sector, detail),
                baked: 0,
            });
            return;
        };
        while let Some(next) = job.plan.get(job.baked) {
            job.baked += 1;
            if let Some(key) = missing_key(next).filter(|key| self.cache.find(key).is_none()) {
                let pieces = bake(map, self.style, key);
                self.cache.insert(Arc::clone(key), &pieces);
                self.job = Some(job);
                return;
            }
        }
        self.assemble(map, sector, detail, &job.plan, renderer);
        self.trim();
    }

    pub fn has_job(&self) -> bool {
        self.job.is_some()
    }

    /// Forgets the steps taken toward a sector.
    pub fn abandon(&mut self, sector: IVec2) {
        self.job.take_if(|job| job.sector == sector);
    }

    fn planner<'a>(&'a self, map: &'a Map) -> Planner<'a> {
        Planner {
            map,
            blocks: self.blocks,
            style: self.style,
            order: self.order,
            cache: &self.cache,
        }
    }

    fn assemble(
        &mut self,
        map: &Map,
        sector: IVec2,
        detail: Detail,
        plan: &[PatchUse],
        renderer: &mut impl Renderer,
    ) {
        let mut quads = Vec::with_capacity(plan.len());
        let mut patches = Vec::with_capacity(plan.len());
        for used in plan {
            let found = match &used.patch {
                Lookup::Cached(id) => Some(*id),
                Lookup::Missing(key) => self.cache.find(key),
            };
            let Some(id) = found else { continue };
            self.cache.retain(id);
            patches.push(id);
            for piece in self.cache.pieces(id) {
                let class = used.classes[usize::from(piece.class)];
                let ink = map.palette.inks[class.ink as usize];
                if ink.color.is_none_or(|[.., alpha]| alpha > 0.0) {
                    quads.push(Quad {
                        ink,
                        sort_y: class.sort_y,
                        slice: used.slice,
                        page: piece.page(),
                        block: used.block,
                        texel: piece.placed.corner,
                        footprint: piece.footprint,
                    });
                }
            }
        }
        let detail = (patches.len() == plan.len()).then_some(detail);
        let old = self.drawn.insert(sector, Sector { detail, patches });
        let old = old.map(|old| old.patches).unwrap_or_default();
        if !(quads.is_empty() && old.is_empty()) {
            self.show(sector, quads, old, renderer);
        }
    }

    /// Replaces the quads of a sector that used the patches `old`.
    fn show(
        &mut self,
        sector: IVec2,
        quads: Vec<Quad>,
        old: Vec<PatchId>,
        renderer: &mut impl Renderer,
    ) {
        old.into_iter().for_each(|id| self.cache.release(id));
        let picture = SectorPicture {
            sector,
            corner: self.blocks.sector_corner(sector),
            quads,
        };
        renderer.draw(picture, &self.cache.pages);
    }
}

fn missing_key(used: &PatchUse) -> Option<&Arc<[u8]>> {
    match &used.patch {
        Lookup::Missing(key) => Some(key),
        Lookup::Cached(_) => None,
    }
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
