//! The division of the plane into blocks, which are baked, and sectors, which are drawn and dropped.

use glam::{DVec2, I64Vec2, IVec2};

use super::style::BakeStyle;
use crate::raster::Area;
use crate::tiles::map::lattice::{Lattice, QUARTERS};

/// Cells smaller than this many pixels share a block.
const MIN_BLOCK_SIZE: i32 = 8;
/// The same where patches look far beyond their blocks, which is then most of their cost.
const MIN_FAR_BLOCK_SIZE: i32 = 48;
/// Cells larger than this are cut into several blocks, so that baking one is a small step.
const MAX_BLOCK_SIZE: i32 = 64;
/// A sector is up to this many pixels across, and up to this many blocks.
const SECTOR_SIZE: i32 = 256;
const SECTOR_BLOCKS: i32 = 16;
/// No cell lies this many slots or sectors out, and within it an area's size cannot overflow.
const FARTHEST: f64 = (3 << 27) as f64;

/// The blocks repeat with the grid, so that like surroundings give like patches.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blocks {
    lattice: Lattice,
    /// The pixels after which they repeat.
    period: I64Vec2,
    /// Blocks to a period.
    parts: I64Vec2,
    /// Blocks to a sector.
    per_sector: I64Vec2,
}

impl Blocks {
    pub fn new(lattice: Lattice, style: BakeStyle) -> Self {
        let grid = lattice.period() * lattice.pitch() / QUARTERS;
        let least = match style.looks_far() {
            true => MIN_FAR_BLOCK_SIZE,
            false => MIN_BLOCK_SIZE,
        };
        let period = grid * ((grid + least - 1) / grid);
        let parts = (period + MAX_BLOCK_SIZE - 1) / MAX_BLOCK_SIZE;
        let per_sector = (SECTOR_SIZE * parts / period).min(IVec2::splat(SECTOR_BLOCKS));
        Self {
            lattice,
            period: period.as_i64vec2(),
            parts: parts.as_i64vec2(),
            per_sector: per_sector.as_i64vec2(),
        }
    }

    /// In pixels.
    pub fn sector_corner(&self, sector: IVec2) -> I64Vec2 {
        self.block_corner(sector.as_i64vec2() * self.per_sector)
    }

    /// On each axis, where a sector's blocks begin and the last ends, in pixels from its corner.
    pub fn edges(&self, sector: IVec2) -> [Vec<i32>; 2] {
        let (first, corner) = (
            sector.as_i64vec2() * self.per_sector,
            self.sector_corner(sector),
        );
        [0, 1].map(|axis| {
            let edge = |block| (self.block_corner(first + block) - corner)[axis] as i32;
            (0..=self.per_sector[axis]).map(edge).collect()
        })
    }

    /// The sectors that touch a rectangle of pixels.
    pub fn sectors_between(&self, min: DVec2, max: DVec2) -> Area {
        // Sector i begins at floor(i * pixels / parts).
        let (pixels, parts) = (self.period * self.per_sector, self.parts.as_dvec2());
        let begun_before = |at: DVec2| (at * parts / pixels.as_dvec2()).ceil();
        Area {
            min: whole(begun_before(min.floor() + 1.0) - 1.0),
            max: whole(begun_before(max.ceil())),
        }
    }

    /// The sectors that art can come within `margin` pixels of, if it lies within `extent` of the
    /// centres of `cells`.
    pub fn sectors_near(&self, cells: Area, extent: Area, margin: i32) -> Area {
        let slots = self.lattice.slots_of(cells).grown(self.stagger());
        let pixel = |slot, offset: IVec2| {
            (self.lattice.centre(slot) + offset.as_i64vec2()).as_dvec2() / f64::from(QUARTERS)
        };
        let reach = extent.grown(margin * QUARTERS);
        self.sectors_between(pixel(slots.min, reach.min), pixel(slots.max - 1, reach.max))
    }

    /// The converse of [`Self::sectors_near`].
    pub fn cells_near(&self, sectors: Area, extent: Area, margin: i32) -> Area {
        let reach = extent.grown(margin * QUARTERS);
        let slot = |sector, offset: IVec2| {
            let centre = self.sector_corner(sector).as_dvec2() * f64::from(QUARTERS)
                - (offset + self.lattice.cell_box().max).as_dvec2();
            centre / self.lattice.pitch().as_dvec2()
        };
        let slots = Area {
            min: whole(slot(sectors.min, reach.max).floor() + 1.0),
            max: whole(slot(sectors.max, reach.min).ceil()),
        };
        self.lattice.cells_of(slots.grown(self.stagger()))
    }

    fn block_corner(&self, block: I64Vec2) -> I64Vec2 {
        let periods = block.div_euclid(self.parts);
        periods * self.period + block.rem_euclid(self.parts) * self.period / self.parts
    }

    /// How many slots a cell may lie off its column or row.
    fn stagger(&self) -> i32 {
        (!self.lattice.is_square()).into()
    }
}

fn whole(at: DVec2) -> IVec2 {
    at.min(DVec2::splat(FARTHEST))
        .max(DVec2::splat(-FARTHEST))
        .as_ivec2()
}
