//! Sectors whose redrawing can wait until they come into view, or there is time.

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::Area;

/// Each sector with the reach that its present picture is right for.
#[derive(Default)]
pub(super) struct Backlog(FxHashMap<IVec2, i32>);

impl Backlog {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds a sector that shows lines of up to `reach` rightly; 0 if it shows nothing yet.
    pub fn add(&mut self, sector: IVec2, reach: i32) {
        let known = self.0.entry(sector).or_insert(reach);
        *known = reach.min(*known);
    }

    pub fn remove(&mut self, sector: IVec2) {
        self.0.remove(&sector);
    }

    /// The sectors in `view` that would be wrong for a line of `reach`.
    pub fn due(&self, view: Area, reach: i32) -> impl Iterator<Item = IVec2> {
        let is_due = move |&(&sector, &right_for): &(&IVec2, &i32)| {
            right_for < reach && view.contains(sector)
        };
        self.0.iter().filter(is_due).map(|(&sector, _)| sector)
    }

    /// The `count` sectors nearest to `focus`.
    pub fn nearest(&self, focus: IVec2, count: usize) -> Vec<IVec2> {
        let mut sectors: Vec<_> = self.0.keys().copied().collect();
        if count < sectors.len() {
            sectors.select_nth_unstable_by_key(count, |sector| sector.chebyshev_distance(focus));
            sectors.truncate(count);
        }
        sectors
    }
}
