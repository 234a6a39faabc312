//! A stand-in for the renderer, which reads quads as `outline.gdshaderinc` does.

use std::collections::HashMap;

use glam::{IVec2, ivec2};
use keyline_core::style::Reach;
use keyline_core::tiles::{Area, Map, Outliner, SectorPicture};

#[derive(Default)]
pub struct Screen {
    sectors: HashMap<IVec2, SectorPicture>,
}

impl Screen {
    pub fn update(&mut self, outliner: &mut Outliner, map: &mut Map) {
        let changes = map.take_changes();
        outliner.invalidate(map, &changes);
        while outliner.is_dirty() {
            let pictures = outliner.redraw(map).into_iter();
            self.sectors
                .extend(pictures.map(|picture| (picture.sector, picture)));
        }
    }

    /// The pixels that a hard line inks, with the z-index of each. Panics if one is inked twice.
    pub fn ink(&self, outliner: &Outliner, reach: Reach) -> HashMap<IVec2, i32> {
        let needed = reach.inside.max(reach.outside) as i32;
        let band = -(reach.inside.powi(2) as i32)..=reach.outside.powi(2) as i32;
        let mut inked = HashMap::new();
        for picture in self.sectors.values() {
            for quad in &picture.quads {
                let [u, v, width, height] = quad.source().map(|value| value as i32);
                let (first, last) = (ivec2(u, v), ivec2(u + width, v + height));
                if needed < first.y >> 17 {
                    continue;
                }
                let shrink = |bits: IVec2| ((bits >> 10_i32 & 63_i32) - needed).max(IVec2::ZERO);
                let area = quad.area();
                let shrunk = Area {
                    min: area.min + shrink(first),
                    max: area.max - shrink(last),
                };
                assert!(!shrunk.is_empty(), "a quad turned inside out");
                let scale = 1 + (first.x >> 18);
                let page = outliner.pages()[usize::from(quad.page)]
                    .as_ref()
                    .expect("a live page");
                for pixel in shrunk.points() {
                    let texel = (first & 1023_i32) + (pixel - area.min) * scale + scale / 2;
                    let bytes = &page.bytes()[2 * (texel.x + texel.y * page.size()) as usize..];
                    if band
                        .contains(&(i32::from(u16::from_le_bytes([bytes[0], bytes[1]])) - 0xC000))
                    {
                        let before =
                            inked.insert(picture.corner.as_ivec2() + pixel, quad.ink.z_index);
                        assert_eq!(before, None, "a pixel was inked twice");
                    }
                }
            }
        }
        inked
    }
}
