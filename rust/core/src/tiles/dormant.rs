//! The parts of a huge map that no one has come near. Their quads would take a tenth as much memory
//! as the tiles, so they are not drawn until someone does.

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::Area;

/// Sectors along the side of a region, which is the unit of waking.
const REGION: IVec2 = IVec2::splat(4);

#[derive(Default)]
pub(super) struct Dormant {
    /// A bit for each sector of a region.
    regions: FxHashMap<IVec2, u16>,
    /// The regions that came or went since they were last asked for.
    changed: Vec<IVec2>,
}

impl Dormant {
    pub fn is_empty(&self) -> bool {
        self.regions.is_empty()
    }

    pub fn add(&mut self, sector: IVec2) {
        let region = sector.div_euclid(REGION);
        let sectors = self.regions.entry(region).or_insert_with(|| {
            self.changed.push(region);
            0
        });
        *sectors |= 1 << sectors_of(region).index(sector);
    }

    /// Whether a sector lies in a dormant region.
    pub fn surrounds(&self, sector: IVec2) -> bool {
        self.regions.contains_key(&sector.div_euclid(REGION))
    }

    /// Removes the regions that touch an area of sectors, and returns their sectors.
    pub fn wake(&mut self, sectors: Area) -> Vec<IVec2> {
        let area = sectors.coarse(REGION);
        let woken: Vec<_> = if area.len() < self.regions.len() {
            let remove = |region| self.regions.remove_entry(&region);
            area.points().filter_map(remove).collect()
        } else {
            let is_near = |region: &IVec2, _: &mut u16| area.contains(*region);
            self.regions.extract_if(is_near).collect()
        };
        self.changed.extend(woken.iter().map(|(region, _)| region));
        let members = |(region, bits): (IVec2, u16)| {
            let all = sectors_of(region);
            all.points()
                .filter(move |&sector| bits >> all.index(sector) & 1 != 0)
        };
        woken.into_iter().flat_map(members).collect()
    }

    /// The sectors of each region that came or went, and whether it is dormant now.
    pub fn take_changes(&mut self) -> impl Iterator<Item = (Area, bool)> {
        let describe = |region| (sectors_of(region), self.regions.contains_key(&region));
        std::mem::take(&mut self.changed).into_iter().map(describe)
    }
}

fn sectors_of(region: IVec2) -> Area {
    Area::new(region * REGION, REGION)
}
