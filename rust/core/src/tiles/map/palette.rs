//! The kinds of tile in a map, with their shapes stored once each.

use std::hash::Hash;
use std::num::NonZeroU32;
use std::sync::Arc;

use glam::IVec2;
use rustc_hash::FxHashMap;
use thiserror::Error;

use super::art::{Art, PixelMaps, Rgb, Shading};
use super::lattice::{Lattice, QUARTERS};
use super::timeline::Timing;
use crate::raster::{Area, Bitmap, Mask, Orientation};

/// The most pixels across that a cell and its art may span together.
pub const MAX_TILE_SIZE: i32 = 4096;
/// The most cells that they may spread over.
const MAX_SPREAD: usize = 40_000;

/// Solid cells join when their groups are equal.
pub type Group = NonZeroU32;

/// A kind of tile in one map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileId(u32);

impl TileId {
    pub const EMPTY: Self = Self(0);

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// Why a tile gets no line.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum TileLimit {
    #[error("a cell and its art may be at most {MAX_TILE_SIZE} pixels across")]
    Size,
    #[error("a cell and its art may spread over at most {MAX_SPREAD} cells")]
    Spread,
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
    /// Only a tile with a normal map has any.
    pub shading: Option<PixelMaps<Shading>>,
    /// Only a line that takes on the art's colours needs them.
    pub colors: Option<PixelMaps<Rgb>>,
    pub group: Group,
    pub ink: Ink,
    pub y_sort_origin: i32,
}

impl From<Art> for TileSpec {
    fn from(art: Art) -> Self {
        Self {
            art,
            shading: None,
            colors: None,
            group: Group::MIN,
            ink: Ink::default(),
            y_sort_origin: 0,
        }
    }
}

/// The index that stands for no mask, which is the cell's own polygon, or for no shading or
/// colours.
pub(crate) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Frame {
    /// For [`Palette::mask`].
    pub mask: u32,
    /// For [`Palette::shading`].
    pub shading: u32,
    /// For [`Palette::colors`].
    pub colors: u32,
    /// In quarter pixels from the cell's centre.
    pub area: Area,
}

#[derive(Debug, Default)]
pub(crate) struct Tile {
    pub frames: Vec<Frame>,
    /// Set only if the frames differ.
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

/// Values stored once each, and numbered.
#[derive(Debug, Default)]
struct Interned<T> {
    values: Vec<Arc<T>>,
    indices: FxHashMap<Arc<T>, u32>,
}

impl<T: Eq + Hash> Interned<T> {
    fn add(&mut self, value: T) -> u32 {
        let entry = self.indices.entry(Arc::new(value));
        *entry.or_insert_with_key(|value| {
            self.values.push(Arc::clone(value));
            self.values.len() as u32 - 1
        })
    }

    fn get(&self, index: u32) -> Option<&T> {
        self.values.get(index as usize).map(Arc::as_ref)
    }
}

#[derive(Debug)]
pub(crate) struct Palette {
    lattice: Lattice,
    tiles: Vec<Tile>,
    masks: Interned<Mask>,
    shadings: Interned<(Bitmap<Shading>, IVec2)>,
    colors: Interned<(Bitmap<Rgb>, IVec2)>,
    pub inks: Vec<Ink>,
    /// The tiles whose art is left out.
    pub refused: Vec<(TileId, TileLimit)>,
    /// Holds the cell and all art, in quarter pixels from the cell's centre.
    pub extent: Area,
    /// Whether tiles differ in ink, group or pixels, so that it matters which is on top.
    pub varied: bool,
}

impl Palette {
    pub fn new(lattice: Lattice) -> Self {
        Self {
            lattice,
            tiles: vec![Tile::default()],
            masks: Interned::default(),
            shadings: Interned::default(),
            colors: Interned::default(),
            inks: Vec::new(),
            refused: Vec::new(),
            extent: lattice.cell_box(),
            varied: false,
        }
    }

    pub fn tile(&self, id: TileId) -> &Tile {
        &self.tiles[id.index()]
    }

    pub fn mask(&self, index: u32) -> Option<&Mask> {
        self.masks.get(index)
    }

    /// A frame's shading, and its corner in quarter pixels from that of the frame's area.
    pub fn shading(&self, index: u32) -> Option<&(Bitmap<Shading>, IVec2)> {
        self.shadings.get(index)
    }

    /// Like [`Self::shading`].
    pub fn colors(&self, index: u32) -> Option<&(Bitmap<Rgb>, IVec2)> {
        self.colors.get(index)
    }

    pub fn add(&mut self, spec: TileSpec) -> TileId {
        let id = TileId(self.tiles.len() as u32);
        let (mut frames, timing) = match spec.art {
            Art::Blank => (Vec::new(), None),
            Art::Cell => (vec![self.cell_frame()], None),
            Art::Frames {
                masks,
                offset,
                timing,
            } => {
                let frames = masks.iter().map(|mask| self.frame(mask, offset));
                (frames.collect(), Some(timing))
            }
        };
        let mut area = (frames.iter()).fold(Area::default(), |all, frame| all.union(frame.area));
        if let Some(limit) = self.limit_passed_by(area) {
            self.refused.push((id, limit));
            (frames, area) = Default::default();
        }
        if let Some(maps) = spec.shading {
            self.varied = true;
            for (frame, map) in frames.iter_mut().zip(maps.frames) {
                let corner = corner_of(map.size(), maps.offset) - frame.area.min;
                frame.shading = self.shadings.add((map, corner));
            }
        }
        if let Some(maps) = spec.colors {
            self.varied = true;
            for (frame, map) in frames.iter_mut().zip(maps.frames) {
                let corner = corner_of(map.size(), maps.offset) - frame.area.min;
                frame.colors = self.colors.add((map, corner));
            }
        }
        let known_ink = self.inks.iter().position(|ink| *ink == spec.ink);
        let ink = known_ink.unwrap_or_else(|| {
            self.inks.push(spec.ink);
            self.inks.len() - 1
        });
        let is_cell = |frame: &Frame| frame.mask == NONE;
        let tile = Tile {
            area,
            fills_cell: !frames.is_empty() && frames.iter().all(is_cell),
            timing: timing.filter(|_| frames.iter().any(|frame| *frame != frames[0])),
            frames,
            group: Some(spec.group),
            ink: ink as u32,
            y_sort_origin: spec.y_sort_origin,
        };
        self.extent = self.extent.union(tile.area);
        self.varied |= ink > 0 || (self.tiles.get(1)).is_some_and(|it| it.group != tile.group);
        self.tiles.push(tile);
        id
    }

    pub fn cell_frame(&self) -> Frame {
        Frame {
            mask: NONE,
            shading: NONE,
            colors: NONE,
            area: self.lattice.cell_box(),
        }
    }

    fn limit_passed_by(&self, art: Area) -> Option<TileLimit> {
        let span = art.union(self.lattice.cell_box());
        if span.size().max_element() > MAX_TILE_SIZE * QUARTERS {
            return Some(TileLimit::Size);
        }
        (span.coarse(self.lattice.pitch()).len() > MAX_SPREAD).then_some(TileLimit::Spread)
    }

    fn frame(&mut self, mask: &Mask, offset: IVec2) -> Frame {
        let used = mask.used_area();
        if used.is_empty() {
            return Frame::default();
        }
        let area = used.scaled(QUARTERS).moved(corner_of(mask.size(), offset));
        let mask = mask.cut(used, Orientation::default());
        if self.lattice.is_square() && area == self.lattice.cell_box() && mask.is_opaque() {
            return self.cell_frame();
        }
        Frame {
            mask: self.masks.add(mask),
            shading: NONE,
            colors: NONE,
            area,
        }
    }
}

/// The corner, in quarter pixels, of a picture that is centred on the pixel `offset`.
fn corner_of(size: IVec2, offset: IVec2) -> IVec2 {
    // Far past what is outlined; this only keeps the arithmetic in range.
    const FARTHEST: IVec2 = IVec2::splat(1 << 20);
    offset.clamp(-FARTHEST, FARTHEST) * QUARTERS - size * QUARTERS / 2
}
