//! The division of the plane into blocks, which are baked, and sectors, which are redrawn.

use glam::{DVec2, I64Vec2, IVec2};

use super::{Area, Lattice, QUARTERS};

/// Cells smaller than this many pixels share a block.
const MIN_BLOCK_SIZE: i32 = 8;
/// Slots along the side of a sector, like the cells of Godot's default rendering quadrant.
const SECTOR_SLOTS: i32 = 16;

#[derive(Clone, Copy, Debug)]
pub(super) struct Blocks {
    lattice: Lattice,
    /// Slots to a block: a whole number of the grid's periods, so that all blocks are alike.
    pub slots: IVec2,
    /// Pixels to a block.
    pub size: IVec2,
    /// Blocks to a sector.
    pub per_sector: IVec2,
}

impl Blocks {
    pub fn new(lattice: Lattice) -> Self {
        let period = lattice.period() * lattice.pitch() / QUARTERS;
        let periods = (period + MIN_BLOCK_SIZE - 1) / period;
        let slots = lattice.period() * periods;
        Self {
            lattice,
            slots,
            size: period * periods,
            per_sector: (SECTOR_SLOTS / slots).max(IVec2::ONE),
        }
    }

    pub fn sector_slots(&self) -> IVec2 {
        self.slots * self.per_sector
    }

    /// In pixels.
    pub fn sector_corner(&self, sector: IVec2) -> I64Vec2 {
        sector.as_i64vec2() * (self.size * self.per_sector).as_i64vec2()
    }

    /// The sectors that touch a rectangle of pixels.
    pub fn sectors_between(&self, min: DVec2, max: DVec2) -> Area {
        let size = (self.size * self.per_sector).as_dvec2();
        // No cell lies this far out, and within it an area's size cannot overflow.
        let whole = |at: DVec2| {
            at.as_ivec2()
                .clamp(IVec2::splat(-1 << 28), IVec2::splat(1 << 28))
        };
        Area {
            min: whole((min / size).floor()),
            max: whole((max / size).ceil()),
        }
    }

    /// The first block grown by `margin` pixels, in quarter pixels.
    pub fn window(&self, margin: i32) -> Area {
        Area::new(IVec2::ZERO, self.size)
            .grown(margin)
            .scaled(QUARTERS)
    }

    /// An area that holds every slot of [`Self::stencil`].
    pub fn stencil_bounds(&self, extent: Area, margin: i32) -> Area {
        let (window, cell) = (self.window(margin), self.lattice.cell_box());
        // Where a cell's centre may lie, from that of an unshifted first cell.
        let centres = Area {
            min: window.min - extent.max - cell.max + 1,
            max: window.max - extent.min - cell.max,
        };
        let mut slots = centres.coarse(self.lattice.pitch());
        if self.lattice.is_square() {
            slots.min = (centres.min - 1).div_euclid(self.lattice.pitch()) + 1;
        }
        slots
    }

    /// The slots whose art, within `extent` of their centres, can come within `margin` pixels of
    /// the first block, each with its centre. Every other block's stencil is this one moved.
    pub fn stencil(&self, extent: Area, margin: i32) -> impl Iterator<Item = (IVec2, IVec2)> {
        let window = self.window(margin);
        (self.stencil_bounds(extent, margin).points())
            .map(|slot| (slot, self.lattice.centre(slot).as_ivec2()))
            .filter(move |&(_, centre)| extent.moved(centre).intersects(window))
    }
}
