//! What is handed to the renderer.

use glam::{DVec2, I64Vec2, IVec2};

use crate::raster::{Area, MAX_PAGE_SIZE};
use crate::tiles::bake::cache::{PageId, Pages};
use crate::tiles::bake::patch::{Footprint, Resolution};
use crate::tiles::map::palette::Ink;
use crate::tiles::map::timeline::Slice;

/// The number of values that an inset or a distance may take in [`Quad::source`].
const STEPS: i32 = 64;

/// Shows quads. The outliner calls these in an order that is always safe.
pub trait Renderer {
    /// Forgets every sector and page.
    fn clear(&mut self);

    /// Replaces the quads of a sector. Their pages exist, but may be written to until `finish`.
    fn draw(&mut self, picture: SectorPicture, pages: &Pages);

    /// Ends an update. The `changed` pages have been written to, or dropped.
    fn finish(&mut self, changed: &[PageId], pages: &Pages);
}

/// All the quads of a sector.
#[derive(Debug)]
pub struct SectorPicture {
    pub sector: IVec2,
    /// In pixels.
    pub corner: I64Vec2,
    pub quads: Vec<Quad>,
}

/// A piece of a patch at its place in a sector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quad {
    pub ink: Ink,
    /// The y by which the inking tile is sorted, in quarter pixels from the sector's corner; 0 if
    /// the layer is not y-sorted.
    pub sort_y: i32,
    pub slice: Slice,
    pub page: PageId,
    pub(crate) block: IVec2,
    pub(crate) texel: [u16; 2],
    pub(crate) footprint: Footprint,
}

impl Quad {
    /// Whether it must be drawn after the quads that are not.
    pub fn is_on_top(&self) -> bool {
        self.footprint.is_on_top
    }

    /// In pixels from the sector's corner.
    pub fn area(&self) -> Area {
        let corner = IVec2::from(self.footprint.corner.map(i32::from));
        Area::new(
            self.block + corner,
            self.footprint.size.map(i32::from).into(),
        )
    }

    /// The position and size to draw at, if the sector's corner lies at `corner`.
    pub fn destination(&self, corner: DVec2) -> [f32; 4] {
        let area = self.area();
        let (position, size) = (
            (corner + area.min.as_dvec2()).as_vec2(),
            area.size().as_vec2(),
        );
        [position.x, position.y, size.x, size.y]
    }

    /// The position and size of the source rectangle to draw with.
    ///
    /// A rectangle command has no custom data, so each side's coordinate carries, above its texel,
    /// what `outline.gdshaderinc` needs to shrink that side. All of it fits a float exactly.
    pub fn source(&self) -> [f32; 4] {
        let Footprint {
            texels,
            resolution,
            nearest,
            insets,
            ..
        } = self.footprint;
        let (code, border) = match resolution {
            Resolution::Exact([x, y]) => (x.ilog2() + 3 * y.ilog2(), [x, y]),
            Resolution::Coarse(stride) => (8 + stride.ilog2(), [1, 1]),
        };
        let flags = i32::from(self.ink.color.is_some()) + 2 * code as i32;
        let shared = IVec2::new(flags, nearest.into());
        let first = IVec2::from(self.texel.map(i32::from)) + IVec2::from(border.map(i32::from));
        let last = first + IVec2::from(texels.map(i32::from));
        let pack = |texel: IVec2, insets: [u8; 2], is_last: i32| {
            let insets = IVec2::from(insets.map(i32::from)).min(IVec2::splat(STEPS - 1));
            (texel + MAX_PAGE_SIZE * (insets + STEPS * (is_last + 2 * shared))).as_vec2()
        };
        let position = pack(first, [insets[0], insets[1]], 0);
        let size = pack(last, [insets[2], insets[3]], 1) - position;
        [position.x, position.y, size.x, size.y]
    }
}
