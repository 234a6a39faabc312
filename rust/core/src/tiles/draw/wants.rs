//! Which sectors are wanted, how soon, and in what detail.
//!
//! Around each view lie three rectangles of sectors. What is *seen* must be right in this frame.
//! What is *near* is made ready in the background, also for a little more zoom or width. What is
//! *kept* may stay if it is there. All else is dropped.

use glam::IVec2;

use super::line::Line;
use super::view::View;
use crate::raster::Area;
use crate::tiles::bake::blocks::Blocks;
use crate::tiles::bake::style::{BakeStyle, Detail};
use crate::tiles::map::cell_grid::{CellGrid, cells_of};
use crate::tiles::map::lattice::QUARTERS;
use crate::tiles::map::layers::Map;
use crate::tiles::map::palette::MAX_TILE_SIZE;

/// The widest line that is exact in any style, in pixels.
pub const MAX_WIDTH: f32 = 32.0;
const MIN_REACH: i32 = 2;
/// To keep a line closed when zoomed out, exact patches reach as far as a tile is long, within
/// these bounds. That takes in no more neighbours than reaching one pixel does.
const ZOOM_REACH: (i32, i32) = (8, 32);
const MAX_STRIDE: i32 = 64;
/// What is near is made ready for this much more or less zoom.
const ZOOM_AHEAD: f64 = 1.25;
/// A map with no more cells than cover this many pixels, in no more chunks than this, is drawn
/// whole. It then need not watch any view.
const SMALL_MAP: (u64, usize) = (4 << 20, 256);

/// What a view asks of a sector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Demand {
    /// The most pixels that a texel may span.
    stride: i32,
    /// The reach in pixels that the line's width needs.
    line: i32,
    /// The reach in pixels that a line of one screen pixel needs.
    zoom: i32,
}

impl Demand {
    /// What meets both.
    fn and(self, other: Self) -> Self {
        Self {
            stride: self.stride.min(other.stride),
            line: self.line.max(other.line),
            zoom: self.zoom.max(other.zoom),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Want {
    seen: Area,
    near: Area,
    now: Demand,
    ahead: Demand,
}

impl Want {
    pub fn kept(&self) -> Area {
        self.near.grown(1)
    }
}

/// What to do about a sector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    DrawNow(Detail),
    DrawLater(Detail),
    Leave,
    Drop,
}

/// Follows the line's width, to tell how far patches should reach before it gets there.
#[derive(Default)]
pub(super) struct WidthTrend {
    width: Option<f32>,
    /// How many times in a row it has grown.
    rises: u32,
    ahead: i32,
}

impl WidthTrend {
    /// The reach to bake. A line that has grown once may again, so it gets all that is cheap; one
    /// that keeps growing gets the widest, for a tween to find.
    fn follow(&mut self, style: BakeStyle, line: Line, cheap: i32) -> i32 {
        let needed = line.need(style, 1.0).reach;
        let extent = line.style.extent(1.0, 1.0);
        let width = extent.inside + extent.outside;
        match self.width.replace(width) {
            Some(old) if width > old => self.rises = self.rises.saturating_add(1),
            Some(old) if width < old => self.rises = 0,
            Some(_) => {}
            None => self.ahead = needed,
        }
        let widest = match Line::from(MAX_WIDTH).need(style, 1.0).reach {
            widest if widest < needed => (needed + 15) / 16 * 16,
            widest => widest,
        };
        if self.rises > 0 {
            self.ahead = self.ahead.max(cheap.min(widest));
        }
        if needed > self.ahead || (self.rises > 2 && 2 * needed > self.ahead) {
            self.ahead = self.ahead.max(widest);
        }
        self.ahead
    }
}

#[derive(Default)]
pub(super) struct Wants {
    pub all: Vec<Want>,
    /// Whether they take in all of the map, at any zoom.
    pub is_whole: bool,
    zoom_reach: i32,
    max_reach: i32,
}

impl Wants {
    /// With `coarse`, views that are zoomed out make do with a texel for every screen pixel or so.
    pub fn new(
        (map, blocks, style): (&Map, Blocks, BakeStyle),
        (line, trend): (Line, &mut WidthTrend),
        views: &[View],
        coarse: bool,
    ) -> Self {
        let tile_size = map.lattice.tile_size();
        if tile_size.max_element() > MAX_TILE_SIZE {
            // Every tile is refused.
            return Self {
                is_whole: true,
                ..Self::default()
            };
        }
        let zoom_reach = (tile_size.min_element().max(ZOOM_REACH.0) - style.slack())
            .min(ZOOM_REACH.1 + i32::from(style.smooth));
        let steady = (!line.follows_view()).then(|| trend.follow(style, line, zoom_reach));
        let stride = |footprint: f64| match footprint as i32 {
            pixels @ 2.. if coarse => 1 << pixels.min(MAX_STRIDE).ilog2(),
            _ => 1,
        };
        let zoom = |footprint: f64| {
            // A smooth line fades over a further half screen pixel.
            let pixels = if style.smooth { 1.5 } else { 1.0 } * footprint - 1e-3;
            (pixels.ceil() as i32).clamp(1, 2 * MAX_STRIDE)
        };
        let want = |view: &View| {
            let seen = blocks.sectors_between(view.min, view.max);
            let zoom_ahead = zoom(view.footprint * ZOOM_AHEAD).unsigned_abs();
            let need = line.need(style, view.footprint);
            let line_ahead = steady.unwrap_or_else(|| {
                let reach = line.need(style, view.footprint * ZOOM_AHEAD).reach;
                (reach.max(need.reach) + 3) / 4 * 4
            });
            let stride = |footprint| stride(footprint).max(need.stride);
            Want {
                seen,
                near: seen.grown(1 + (seen.size().max_element() / 16).min(8)),
                now: Demand {
                    stride: stride(view.footprint),
                    line: need.reach,
                    zoom: zoom(view.footprint),
                },
                ahead: Demand {
                    stride: stride(view.footprint / ZOOM_AHEAD).max(stride(view.footprint).min(2)),
                    line: line_ahead,
                    zoom: zoom_ahead.next_power_of_two() as i32,
                },
            }
        };
        let mut all: Vec<_> = views.iter().map(want).collect();

        let is_exact = line.need(style, 1.0).stride == 1;
        let whole = steady.filter(|_| is_exact && !coarse && is_small(map));
        if let Some(line_ahead) = whole {
            let demand = Demand {
                stride: 1,
                line: line_ahead,
                zoom: zoom_reach,
            };
            let reach = line_ahead.max(zoom_reach);
            let margin = Detail { stride: 1, reach }.margin(style);
            let chunks = map.own_cells().flat_map(CellGrid::chunks);
            let cells = chunks.map(cells_of).reduce(Area::union);
            all.extend(cells.map(|cells| Want {
                seen: Area::default(),
                near: blocks.sectors_near(cells, map.palette.extent, margin),
                now: demand,
                ahead: demand,
            }));
        }
        Self {
            all,
            is_whole: whole.is_some(),
            zoom_reach,
            max_reach: style.max_reach(),
        }
    }

    /// `drawn` is the detail of the sector's picture, if that is up to date.
    pub fn judge(&self, sector: IVec2, drawn: Option<Detail>) -> Verdict {
        let demand = |area: fn(&Want) -> Area, demand: fn(&Want) -> Demand| {
            let wants = self.all.iter().filter(|want| area(want).contains(sector));
            wants.map(demand).reduce(Demand::and)
        };
        let Some(kept) = demand(Want::kept, |want| want.ahead) else {
            return Verdict::Drop;
        };
        let Some(ahead) = demand(|want| want.near, |want| want.ahead) else {
            return drawn.map_or(Verdict::Drop, |_| Verdict::Leave);
        };
        let meets = |demand: Demand| {
            drawn.is_some_and(|drawn| {
                // A patch may be too fine to reach as far as a wide line does.
                drawn.stride <= demand.stride
                    && drawn.reach >= self.reach(drawn.stride, demand)
                    && (drawn.stride >= ahead.stride || drawn.reach * drawn.stride >= demand.line)
            })
        };
        let is_wasteful = drawn.is_some_and(|drawn| drawn.stride < kept.stride);
        if !demand(|want| want.seen, |want| want.now).is_none_or(meets) {
            Verdict::DrawNow(self.detail(ahead))
        } else if !meets(ahead) || is_wasteful {
            Verdict::DrawLater(self.detail(ahead))
        } else {
            Verdict::Leave
        }
    }

    pub fn is_seen(&self, sector: IVec2) -> bool {
        self.all.iter().any(|want| want.seen.contains(sector))
    }

    /// How many sectors lie between this one and the nearest view.
    pub fn distance(&self, sector: IVec2) -> u32 {
        let seen = self.all.iter().map(|want| want.seen);
        let distance = |seen: Area| sector.chebyshev_distance(sector.clamp(seen.min, seen.max - 1));
        let distances = seen.filter(|seen| !seen.is_empty()).map(distance);
        distances.min().unwrap_or(0)
    }

    /// The most pixels that a patch which is wanted now looks beyond its block.
    pub fn margin(&self, style: BakeStyle) -> i32 {
        let Some(all) = self.all.iter().map(|want| want.ahead).reduce(Demand::and) else {
            return 0;
        };
        let margin = |want: &Want| {
            let stride = want.ahead.stride;
            self.detail(Demand { stride, ..all }).margin(style)
        };
        self.all.iter().map(margin).max().unwrap_or(0)
    }

    fn detail(&self, demand: Demand) -> Detail {
        Detail {
            stride: demand.stride,
            reach: self.reach(demand.stride, demand),
        }
    }

    /// The reach in texels with which a patch of `stride` meets a demand.
    fn reach(&self, stride: i32, demand: Demand) -> i32 {
        let reach = if stride == 1 {
            demand.line.max(demand.zoom.min(self.zoom_reach))
        } else {
            (demand.line / stride + 1).max((demand.zoom / stride + 1).min(ZOOM_REACH.1))
        };
        reach.min(self.max_reach).max(MIN_REACH)
    }
}

fn is_small(map: &Map) -> bool {
    let cell = map.lattice.pitch().as_u64vec2().element_product() / QUARTERS.pow(2) as u64;
    map.own_cells().all(|cells| {
        cells.chunk_count() <= SMALL_MAP.1 && cells.cell_count() as u64 * cell <= SMALL_MAP.0
    })
}
