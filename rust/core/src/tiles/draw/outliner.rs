//! Keeping a map's outline up to date wherever it is seen.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::IVec2;
use rustc_hash::FxHashSet;

use super::line::Line;
use super::quad::Renderer;
use super::sectors::Sectors;
use super::view::View;
use super::wants::{Verdict, Want, Wants, WidthTrend};
use crate::tiles::bake::cache::MEMORY_LIMIT;
use crate::tiles::bake::plan::DrawOrder;
use crate::tiles::bake::style::{BakeStyle, Detail};
use crate::tiles::map::cell_grid::cells_of;
use crate::tiles::map::layers::{Follower, Map};

/// Past this many bytes, views that are zoomed out get coarse patches.
const COARSE_ABOVE: usize = 24 << 20;
/// Past this many, nothing is drawn before it is seen.
const BACKGROUND_BELOW: usize = MEMORY_LIMIT / 2;
/// Sectors drawn before the memory is looked at again, which also bounds the keys in flight.
const BATCH: usize = 64;

/// The outline that is asked for.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub style: BakeStyle,
    pub order: DrawOrder,
    pub line: Line,
    pub views: &'a [View],
}

/// How an update left the outline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Status {
    /// More time would be used, on parts that are not yet seen.
    pub is_busy: bool,
    /// All of the map is drawn, for any view. No update is needed until it or the line changes.
    pub is_complete: bool,
    /// What is seen needs more than [`MEMORY_LIMIT`], so parts of it have no line.
    pub is_out_of_memory: bool,
}

impl Status {
    /// Of two outlines together.
    pub fn and(self, other: Self) -> Self {
        Self {
            is_busy: self.is_busy || other.is_busy,
            is_complete: self.is_complete && other.is_complete,
            is_out_of_memory: self.is_out_of_memory || other.is_out_of_memory,
        }
    }
}

/// Turns a [`Map`] into quads. [`Self::update`] is all there is to call, as often as one likes.
#[derive(Default)]
pub struct Outliner(Option<Outline>);

impl Outliner {
    /// Makes all that the views see right, drops what is far from them, and then works on what is
    /// near them, in small steps, for as long as `has_time` says.
    ///
    /// Any argument but `renderer` may differ from the last call's.
    pub fn update(
        &mut self,
        map: &mut Map,
        request: Request,
        renderer: &mut impl Renderer,
        has_time: impl FnMut() -> bool,
    ) -> Status {
        self.0.take_if(|outline| {
            let Sectors { style, order, .. } = outline.sectors;
            (outline.map, style, order) != (map.id, request.style, request.order)
        });
        let outline = self.0.get_or_insert_with(|| {
            renderer.clear();
            Outline::new(map, request)
        });
        outline.update(map, request, renderer, has_time)
    }

    /// The most pixels from a tile's art at which it has any bearing on the outline.
    pub fn margin(&self) -> i32 {
        self.0.as_ref().map_or(0, |outline| outline.margin)
    }

    pub fn patch_count(&self) -> usize {
        (self.0.as_ref()).map_or(0, |outline| outline.sectors.cache.patch_count())
    }

    /// The bytes that patches take.
    pub fn memory(&self) -> usize {
        (self.0.as_ref()).map_or(0, |outline| outline.sectors.cache.memory())
    }
}

/// The outline of one map in one style.
struct Outline {
    map: usize,
    sectors: Sectors,
    trend: WidthTrend,
    wants: Wants,
    /// The most pixels that any patch so far has looked beyond its block.
    margin: i32,
    /// Whether views that are zoomed out have proved too costly to draw exactly.
    coarse: bool,
    /// The sectors to draw in the background, and the same by their distance from a view.
    waiting: FxHashSet<IVec2>,
    queue: BinaryHeap<(Reverse<u32>, [i32; 2])>,
    /// The sectors in view that there was no memory for.
    starved: Vec<IVec2>,
}

impl Outline {
    fn new(map: &Map, request: Request) -> Self {
        Self {
            map: map.id,
            sectors: Sectors::new(map, request.style, request.order),
            trend: WidthTrend::default(),
            wants: Wants::default(),
            margin: 0,
            coarse: false,
            waiting: FxHashSet::default(),
            queue: BinaryHeap::new(),
            starved: Vec::new(),
        }
    }

    fn update(
        &mut self,
        map: &mut Map,
        request: Request,
        renderer: &mut impl Renderer,
        mut has_time: impl FnMut() -> bool,
    ) -> Status {
        let is_zoomed_out = request.views.iter().any(|view| view.footprint >= 2.0);
        self.coarse &= is_zoomed_out;
        let mut doubtful = FxHashSet::default();
        loop {
            self.follow_wants(map, request, &mut doubtful);
            self.follow_changes(map, &mut doubtful);
            let due = self.review(doubtful, renderer);
            let may_coarsen = is_zoomed_out && !self.coarse;
            let left = self.draw_due(map, &due, may_coarsen, renderer);
            if !(may_coarsen && self.sectors.cache.exceeds(COARSE_ABOVE)) {
                break;
            }
            self.coarse = true;
            doubtful = left.iter().map(|&(sector, _)| sector).collect();
        }

        while self.is_busy() && has_time() {
            self.step(map, renderer);
        }
        if !(self.is_busy() && self.sectors.has_job()) {
            self.sectors.trim();
        }
        let pages = &mut self.sectors.cache.pages;
        renderer.finish(&pages.take_changed(), pages);
        Status {
            is_busy: self.is_busy(),
            is_complete: self.wants.is_whole && self.waiting.is_empty() && self.starved.is_empty(),
            is_out_of_memory: !self.starved.is_empty(),
        }
    }

    /// Adds the sectors that are wanted otherwise than before to `doubtful`.
    fn follow_wants(&mut self, map: &Map, request: Request, doubtful: &mut FxHashSet<IVec2>) {
        let (blocks, extent) = (self.sectors.blocks, map.palette.extent);
        let new = Wants::new(
            (map, blocks, request.style),
            (request.line, &mut self.trend),
            request.views,
            self.coarse,
        );
        let old = std::mem::replace(&mut self.wants, new);
        self.margin = self.margin.max(self.wants.margin(request.style));
        for gone in (old.all.iter()).filter(|want| !self.wants.all.contains(want)) {
            doubtful.extend(self.sectors.within(gone.kept()));
        }
        for come in (self.wants.all.iter()).filter(|want| !old.all.contains(want)) {
            let cells = blocks.cells_near(come.kept(), extent, self.margin);
            for chunk in map.own_cells().flat_map(|own| own.chunks_in(cells)) {
                let sectors = blocks.sectors_near(cells_of(chunk), extent, self.margin);
                doubtful.extend(sectors.intersection(come.kept()).points());
            }
        }
    }

    /// Adds the wanted sectors whose cells have changed to `doubtful`.
    fn follow_changes(&mut self, map: &mut Map, doubtful: &mut FxHashSet<IVec2>) {
        let Sectors { blocks, style, .. } = self.sectors;
        let follower = match style.shadow {
            Some(_) => Follower::ShadowOutliner,
            None => Follower::Outliner,
        };
        for cells in map.take_changes(follower) {
            let within = |margin| blocks.sectors_near(cells, map.palette.extent, margin);
            let changed = within(self.margin);
            for kept in self.wants.all.iter().map(Want::kept) {
                for sector in changed.intersection(kept).points() {
                    let drawn = self.sectors.detail(sector);
                    if drawn.is_none_or(|it| within(it.margin(style)).contains(sector)) {
                        self.sectors.outdate(sector);
                        doubtful.insert(sector);
                    }
                    self.sectors.abandon(sector);
                }
            }
        }
    }

    /// Drops or queues each doubtful sector, and returns those that cannot wait.
    fn review(
        &mut self,
        mut doubtful: FxHashSet<IVec2>,
        renderer: &mut impl Renderer,
    ) -> Vec<(IVec2, Detail)> {
        if doubtful.is_empty() {
            return Vec::new();
        }
        // Whatever has changed may have made room.
        doubtful.extend(self.starved.drain(..));
        let mut due = Vec::new();
        for sector in doubtful {
            match self.verdict(sector) {
                Verdict::DrawNow(detail) => due.push((sector, detail)),
                Verdict::DrawLater(_) => _ = self.waiting.insert(sector),
                Verdict::Leave => {}
                Verdict::Drop => self.sectors.remove(sector, renderer),
            }
        }
        let Self { wants, sectors, .. } = self;
        self.waiting.retain(|&sector| {
            matches!(
                wants.judge(sector, sectors.detail(sector)),
                Verdict::DrawLater(_)
            )
        });
        let entry = |&sector: &IVec2| (Reverse(wants.distance(sector)), sector.to_array());
        self.queue = self.waiting.iter().map(entry).collect();
        // Neighbours then share pages, which are drawn in one batch and fall empty together.
        due.sort_unstable_by_key(|(sector, _)| (sector.y, sector.x));
        due
    }

    /// Returns what it left undrawn because `may_coarsen` and the time for that has come.
    fn draw_due<'a>(
        &mut self,
        map: &Map,
        mut due: &'a [(IVec2, Detail)],
        may_coarsen: bool,
        renderer: &mut impl Renderer,
    ) -> &'a [(IVec2, Detail)] {
        while !due.is_empty() {
            self.sectors.trim();
            if may_coarsen && self.sectors.cache.exceeds(COARSE_ABOVE) {
                break;
            }
            if self.sectors.cache.exceeds(BACKGROUND_BELOW) {
                self.drop_unseen(renderer);
            }
            let batch;
            (batch, due) = due.split_at(due.len().min(BATCH));
            self.sectors.draw(map, batch, renderer);
            let sectors = batch.iter().map(|&(sector, _)| sector);
            (self.starved).extend(sectors.filter(|&it| self.sectors.detail(it).is_none()));
        }
        due
    }

    fn drop_unseen(&mut self, renderer: &mut impl Renderer) {
        let unseen = self.sectors.all().filter(|&it| !self.wants.is_seen(it));
        for sector in unseen.collect::<Vec<_>>() {
            self.sectors.remove(sector, renderer);
            if self.waiting.insert(sector) {
                (self.queue).push((Reverse(self.wants.distance(sector)), sector.to_array()));
            }
        }
        self.sectors.trim();
    }

    fn is_busy(&self) -> bool {
        !self.queue.is_empty() && !self.sectors.cache.exceeds(BACKGROUND_BELOW)
    }

    fn step(&mut self, map: &Map, renderer: &mut impl Renderer) {
        let Some(&(_, sector)) = self.queue.peek() else {
            return;
        };
        let sector = IVec2::from(sector);
        if let Verdict::DrawLater(detail) = self.verdict(sector) {
            self.sectors.step(map, sector, detail, renderer);
        } else {
            self.queue.pop();
            self.waiting.remove(&sector);
        }
    }

    fn verdict(&self, sector: IVec2) -> Verdict {
        self.wants.judge(sector, self.sectors.detail(sector))
    }
}
