//! A stand-in for the renderer, which reads quads as `outline.gdshaderinc` does.

use std::collections::HashMap;

use glam::{DVec2, IVec2, ivec2};
use keyline_core::raster::Area;
use keyline_core::tiles::{
    BakeStyle, DrawOrder, Map, Outliner, PageId, Pages, Renderer, Request, SectorPicture, Status,
    View,
};

pub const EVERYTHING: View = View {
    min: DVec2::MIN,
    max: DVec2::MAX,
    footprint: 1.0,
};

/// What has been handed over, with its own copy of each page.
#[derive(Default)]
pub struct Shown {
    pub sectors: HashMap<IVec2, SectorPicture>,
    pages: HashMap<PageId, (i32, Vec<u8>)>,
    /// How many times a sector has been drawn.
    pub draws: usize,
}

impl Renderer for Shown {
    fn clear(&mut self) {
        *self = Self::default();
    }

    fn draw(&mut self, picture: SectorPicture, _: &Pages) {
        self.sectors.remove(&picture.sector);
        if !picture.quads.is_empty() {
            self.draws += 1;
            self.sectors.insert(picture.sector, picture);
        }
    }

    fn finish(&mut self, changed: &[PageId], pages: &Pages) {
        for &id in changed {
            self.pages.remove(&id);
            let copy = pages.get(id).map(|it| (it.size(), it.planes()[0].clone()));
            self.pages.extend(copy.map(|copy| (id, copy)));
        }
    }
}

pub struct Screen {
    pub outliner: Outliner,
    pub shown: Shown,
    pub style: BakeStyle,
    pub width: f32,
    pub views: Vec<View>,
}

impl Screen {
    pub fn new(style: BakeStyle, width: f32) -> Self {
        Self {
            outliner: Outliner::default(),
            shown: Shown::default(),
            style,
            width,
            views: vec![EVERYTHING],
        }
    }

    /// Updates with time for this many steps of background work.
    pub fn update(&mut self, map: &mut Map, steps: usize) -> Status {
        let request = Request {
            style: self.style,
            order: DrawOrder::Quadrants { size: 16 },
            line: self.width.into(),
            views: &self.views,
        };
        let mut steps = 0..steps;
        (self.outliner).update(map, request, &mut self.shown, || steps.next().is_some())
    }

    /// The pixels that a hard line inks, with the z-index of each. Panics if one is inked twice.
    pub fn ink(&self) -> HashMap<IVec2, i32> {
        self.ink_in(Area {
            min: IVec2::MIN,
            max: IVec2::MAX,
        })
    }

    /// A coarse quad inks what lies one texel from the edge.
    pub fn ink_in(&self, window: Area) -> HashMap<IVec2, i32> {
        let reach = self.style.placement.reach(self.width, false);
        let needed = reach.inside.max(reach.outside) as i32;
        let band = -(reach.inside.powi(2) as i32)..reach.outside.powi(2) as i32;
        let mut inked = HashMap::new();
        for picture in self.shown.sectors.values() {
            for quad in &picture.quads {
                let [u, v, width, height] = quad.source().map(|value| value as i32);
                let (first, last) = (ivec2(u, v), ivec2(u + width, v + height));
                if needed < first.y >> 16 {
                    continue;
                }
                let shrink = |bits: IVec2| ((bits >> 9_i32 & 63_i32) - needed).max(IVec2::ZERO);
                let area = quad.area().moved(picture.corner.as_ivec2());
                let shrunk = Area {
                    min: area.min + shrink(first),
                    max: area.max - shrink(last),
                };
                assert!(!shrunk.is_empty(), "a quad turned inside out");
                let texels = (last & 511_i32) - (first & 511_i32);
                let (side, bytes) = &self.shown.pages[&quad.page];
                for pixel in shrunk.intersection(window).points() {
                    let within = (2 * (pixel - area.min) + 1) * texels / (2 * area.size());
                    let texel = (first & 511_i32) + within;
                    let bytes = &bytes[2 * (texel.x + texel.y * side) as usize..];
                    let bits = i32::from(u16::from_le_bytes([bytes[0], bytes[1]]));
                    if bits >= 0x8000 && band.contains(&((bits & 0x7FF) - 0x400)) {
                        let before = inked.insert(pixel, quad.ink.z_index);
                        assert_eq!(before, None, "a pixel was inked twice");
                    }
                }
            }
        }
        inked
    }
}
