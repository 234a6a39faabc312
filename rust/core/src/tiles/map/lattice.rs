//! The geometry of Godot's tile grids.
//!
//! Every grid is rows of cells, with every other row shifted by half a cell unless the grid is
//! square. A layout only renumbers them. A *slot* is a cell's column and row, so slots that are
//! close in number are close on screen in any layout.

use std::ops::Range;

use glam::{DVec2, I64Vec2, IVec2, Vec2Swizzles, ivec2};

use crate::raster::Area;

/// Quarter pixels in a pixel.
pub const QUARTERS: i32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GridShape {
    Square,
    Isometric,
    HalfOffset,
    Hexagon,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Stacked,
    StackedOffset,
    StairsRight,
    StairsDown,
    DiamondRight,
    DiamondDown,
}

/// A grid. One with a vertical offset axis is kept as its mirror image in the diagonal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lattice {
    shape: GridShape,
    layout: Layout,
    vertical: bool,
    tile_size: IVec2,
}

impl Lattice {
    pub fn new(shape: GridShape, layout: Layout, vertical: bool, tile_size: IVec2) -> Self {
        let square = shape == GridShape::Square;
        let layout = match layout {
            _ if square => Layout::Stacked,
            Layout::StairsRight if vertical => Layout::StairsDown,
            Layout::StairsDown if vertical => Layout::StairsRight,
            Layout::DiamondRight if vertical => Layout::DiamondDown,
            Layout::DiamondDown if vertical => Layout::DiamondRight,
            layout => layout,
        };
        Self {
            shape,
            layout,
            vertical: vertical && !square,
            // Far past what is outlined; this only keeps the arithmetic in range.
            tile_size: tile_size.clamp(IVec2::ONE, IVec2::splat(1 << 20)),
        }
    }

    pub fn square(tile_size: IVec2) -> Self {
        Self::new(GridShape::Square, Layout::Stacked, false, tile_size)
    }

    pub fn is_square(&self) -> bool {
        self.shape == GridShape::Square
    }

    pub fn tile_size(&self) -> IVec2 {
        self.tile_size
    }

    /// The box around a cell, in quarter pixels from its centre.
    pub fn cell_box(&self) -> Area {
        Area::new(self.tile_size * -QUARTERS / 2, self.tile_size * QUARTERS)
    }

    pub fn slot_of(&self, cell: IVec2) -> IVec2 {
        let site = self.site_of(cell);
        self.orient(ivec2(site.x >> 1, site.y))
    }

    pub fn cell_of(&self, slot: IVec2) -> IVec2 {
        if self.is_square() {
            return slot;
        }
        self.cell_at(self.site_of_slot(slot))
    }

    /// The slots of all of `cells`, and on a slanted layout some more.
    pub fn slots_of(&self, cells: Area) -> Area {
        let last = cells.max - 1;
        let corners = [
            cells.min,
            ivec2(last.x, cells.min.y),
            ivec2(cells.min.x, last.y),
            last,
        ];
        corners.into_iter().fold(Area::default(), |slots, cell| {
            slots.union(Area::point(self.slot_of(cell)))
        })
    }

    /// The cells of all of `slots`, and on a slanted layout some more.
    pub fn cells_of(&self, slots: Area) -> Area {
        let last = slots.max - 1;
        let corners = [
            slots.min,
            ivec2(last.x, slots.min.y),
            ivec2(slots.min.x, last.y),
            last,
        ];
        let cells = corners.into_iter().fold(Area::default(), |cells, slot| {
            cells.union(Area::point(self.cell_of(slot)))
        });
        cells.grown((!self.is_square()).into())
    }

    /// The centre of a slot in quarter pixels: `TileSet::map_to_local` of its cell.
    pub fn centre(&self, slot: IVec2) -> I64Vec2 {
        let site = self.orient(self.site_of_slot(slot)).as_i64vec2();
        site * self.site_pitch().as_i64vec2() + self.cell_box().max.as_i64vec2()
    }

    /// Quarter pixels from one slot to the next, on each axis.
    pub fn pitch(&self) -> IVec2 {
        self.site_pitch() * self.orient(ivec2(2, 1))
    }

    /// The fewest slots after which the grid repeats on whole pixels.
    pub fn period(&self) -> IVec2 {
        let rows = match self.orient(self.pitch()).y % 2 {
            _ if self.is_square() => 1,
            0 => 2,
            _ => 4,
        };
        self.orient(ivec2(1, rows))
    }

    /// The argument of [`Self::shifted`] for a move by `pixels`, if that puts cells onto cells.
    pub fn step_for(&self, pixels: DVec2) -> Option<IVec2> {
        const TOLERANCE: f64 = 0.05;
        const FARTHEST: f64 = (1 << 26) as f64;
        let pitch = self.site_pitch().as_dvec2() / f64::from(QUARTERS);
        let sites = (pixels / pitch).round();
        let close = (sites * pitch).abs_diff_eq(pixels, TOLERANCE);
        let step = self.orient(sites.as_ivec2());
        let stagger = if self.is_square() { 0 } else { step.y };
        (close && sites.abs().max_element() < FARTHEST && (step.x ^ stagger) & 1 == 0)
            .then_some(step)
    }

    pub fn shifted(&self, cell: IVec2, step: IVec2) -> IVec2 {
        if step == IVec2::ZERO {
            return cell;
        }
        self.cell_at(self.site_of(cell).wrapping_add(step))
    }

    /// The part of the row `y` that a cell covers, both in eighths of a pixel from its centre.
    ///
    /// The arithmetic is exact and the ranges half open, so the cells share out every point.
    pub fn cell_span(&self, y: i32) -> Range<i32> {
        let half = (self.tile_size * 4).as_i64vec2();
        if !(-half.y..half.y).contains(&y.into()) {
            return 0..0;
        }
        let to_tip = half.y - i64::from(y).abs();
        let (width, divisor) = match self.shape {
            GridShape::Square | GridShape::HalfOffset => (half.x, 1),
            GridShape::Isometric => (half.x * to_tip, half.y),
            GridShape::Hexagon if self.vertical => (half.x * (half.y + to_tip), 2 * half.y),
            GridShape::Hexagon => (half.x * (2 * to_tip).min(half.y), half.y),
        };
        -(width / divisor) as i32..((width + divisor - 1) / divisor) as i32
    }

    fn orient(&self, v: IVec2) -> IVec2 {
        if self.vertical { v.yx() } else { v }
    }

    /// A *site* is a position along the row in half cells, and the row.
    fn site_of(&self, cell: IVec2) -> IVec2 {
        // Scripts may ask about any cell at all, so this wraps rather than overflows.
        let IVec2 { x, y } = self.orient(cell);
        let (x, y) = (i64::from(x), i64::from(y));
        let (along, row) = match self.layout {
            Layout::Stacked | Layout::StackedOffset => {
                (2 * x + i64::from(self.stagger(y as i32)), y)
            }
            Layout::StairsRight => (2 * x + y, y),
            Layout::StairsDown => (x, 2 * y + x),
            Layout::DiamondRight => (x + y, y - x),
            Layout::DiamondDown => (x - y, y + x),
        };
        ivec2(along as i32, row as i32)
    }

    fn cell_at(&self, site: IVec2) -> IVec2 {
        let IVec2 { x: along, y: row } = site;
        let (sum, difference) = (along.wrapping_add(row), along.wrapping_sub(row));
        self.orient(match self.layout {
            Layout::Stacked | Layout::StackedOffset => ivec2(along >> 1, row),
            Layout::StairsRight => ivec2(difference >> 1, row),
            Layout::StairsDown => ivec2(along, -(difference >> 1)),
            Layout::DiamondRight => ivec2(difference >> 1, sum >> 1),
            Layout::DiamondDown => ivec2(sum >> 1, -(difference >> 1)),
        })
    }

    fn site_of_slot(&self, slot: IVec2) -> IVec2 {
        let slot = self.orient(slot);
        ivec2(2 * slot.x + self.stagger(slot.y), slot.y)
    }

    fn stagger(&self, row: i32) -> i32 {
        match self.layout {
            _ if self.is_square() => 0,
            Layout::StackedOffset => !row & 1,
            _ => row & 1,
        }
    }

    fn site_pitch(&self) -> IVec2 {
        let row = match self.shape {
            GridShape::Square | GridShape::HalfOffset => 4,
            GridShape::Hexagon => 3,
            GridShape::Isometric => 2,
        };
        self.tile_size * self.orient(ivec2(2, row))
    }
}
