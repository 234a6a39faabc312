//! The kinds of tile in a map, with their shapes stored once each.

use std::sync::Arc;

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::{Area, Group, Lattice, Mask, QUARTERS, Timing};

/// A kind of tile in one [`Map`](super::Map).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileId(u32);

impl TileId {
    pub const EMPTY: Self = Self(0);
}

/// The shape that a tile adds to the outlined figure.
#[derive(Clone, Debug)]
pub enum Art {
    /// None, though the cell counts in side codes.
    Blank,
    /// The cell's own polygon.
    Cell,
    /// One mask a frame, each centred `offset` pixels from the cell's centre.
    Frames {
        masks: Vec<Mask>,
        offset: IVec2,
        timing: Timing,
    },
}

/// How a tile's part of the line is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ink {
    /// Replaces the layer's outline colour.
    pub color: Option<[f32; 4]>,
    pub z_index: i32,
}

#[derive(Clone, Debug)]
pub struct TileSpec {
    pub art: Art,
    pub group: Group,
    pub ink: Ink,
    pub y_sort_origin: i32,
}

impl From<Art> for TileSpec {
    fn from(art: Art) -> Self {
        Self {
            art,
            group: Group::MIN,
            ink: Ink::default(),
            y_sort_origin: 0,
        }
    }
}

/// An index into [`Palette::mask`], or [`CELL_SHAPE`].
pub(super) type ShapeId = u32;
pub(super) const CELL_SHAPE: ShapeId = ShapeId::MAX;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Frame {
    pub shape: ShapeId,
    /// In quarter pixels from the cell's centre.
    pub area: Area,
}

#[derive(Debug, Default)]
pub(super) struct Tile {
    pub frames: Vec<Frame>,
    /// Set only if the frames differ in shape.
    pub timing: Option<Timing>,
    /// Holds every frame.
    pub area: Area,
    /// Whether the tile is opaque all over its cell and nowhere else.
    pub fills_cell: bool,
    /// `None` for the empty tile.
    pub group: Option<Group>,
    /// An index into [`Palette::inks`].
    pub ink: u32,
    pub y_sort_origin: i32,
}

#[derive(Debug)]
pub(super) struct Palette {
    lattice: Lattice,
    tiles: Vec<Tile>,
    masks: Vec<Arc<Mask>>,
    shapes: FxHashMap<Arc<Mask>, ShapeId>,
    pub inks: Vec<Ink>,
    /// Holds the cell and all art, in quarter pixels from the cell's centre.
    pub extent: Area,
    /// Whether tiles differ in ink or group, so that it matters which is on top.
    pub varied: bool,
}

impl Palette {
    pub fn new(lattice: Lattice) -> Self {
        Self {
            lattice,
            tiles: vec![Tile::default()],
            masks: Vec::new(),
            shapes: FxHashMap::default(),
            inks: Vec::new(),
            extent: lattice.cell_box(),
            varied: false,
        }
    }

    pub fn tile(&self, id: TileId) -> &Tile {
        &self.tiles[id.0 as usize]
    }

    pub fn mask(&self, shape: ShapeId) -> Option<&Mask> {
        self.masks.get(shape as usize).map(Arc::as_ref)
    }

    pub fn add(&mut self, spec: TileSpec) -> TileId {
        let (frames, timing) = match spec.art {
            Art::Blank => (Vec::new(), None),
            Art::Cell => (vec![self.cell_frame()], None),
            Art::Frames {
                masks,
                offset,
                timing,
            } => {
                let frames: Vec<_> = masks.iter().map(|mask| self.frame(mask, offset)).collect();
                let changes = frames.iter().any(|frame| *frame != frames[0]);
                (frames, changes.then_some(timing))
            }
        };
        let ink = self
            .inks
            .iter()
            .position(|ink| *ink == spec.ink)
            .unwrap_or_else(|| {
                self.inks.push(spec.ink);
                self.inks.len() - 1
            });
        let tile = Tile {
            area: frames
                .iter()
                .fold(Area::default(), |all, frame| all.union(frame.area)),
            fills_cell: timing.is_none() && frames.first() == Some(&self.cell_frame()),
            frames,
            timing,
            group: Some(spec.group),
            ink: ink as u32,
            y_sort_origin: spec.y_sort_origin,
        };
        self.extent = self.extent.union(tile.area);
        self.varied |= ink > 0
            || self
                .tiles
                .get(1)
                .is_some_and(|first| first.group != tile.group);
        self.tiles.push(tile);
        TileId(self.tiles.len() as u32 - 1)
    }

    pub fn cell_frame(&self) -> Frame {
        Frame {
            shape: CELL_SHAPE,
            area: self.lattice.cell_box(),
        }
    }

    fn frame(&mut self, mask: &Mask, offset: IVec2) -> Frame {
        // Far past what is outlined; this only keeps the arithmetic in range.
        const FARTHEST: IVec2 = IVec2::splat(1 << 20);
        let (mask, area) = mask.trimmed();
        if area.is_empty() {
            return Frame::default();
        }
        let area = area.moved(offset.clamp(-FARTHEST, FARTHEST) * QUARTERS);
        if self.lattice.is_square() && area == self.lattice.cell_box() && mask.is_opaque() {
            return self.cell_frame();
        }
        let shape = *self
            .shapes
            .entry(Arc::new(mask))
            .or_insert_with_key(|mask| {
                self.masks.push(Arc::clone(mask));
                self.masks.len() as ShapeId - 1
            });
        Frame { shape, area }
    }
}
