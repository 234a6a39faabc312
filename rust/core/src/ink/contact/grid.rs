//! Finds the boxes that overlap another, among boxes that come and go.
//!
//! Each is kept in one cell of a grid whose cells are at least its size, as in Ulrich, "Loose
//! Octrees", 2000. Only the cells that hold something are stored.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use glam::IVec3;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::mesh::Bounds;

type Cells = FxHashMap<IVec3, SmallVec<[(u64, Bounds); 1]>>;

/// The grids, by the power of two that their cells' sides are.
#[derive(Default)]
pub struct Grid(BTreeMap<i32, Cells>);

fn home(bounds: Bounds) -> (i32, IVec3) {
    let level = bounds.size().max_element().max(0.01).log2().ceil() as i32;
    (
        level,
        (bounds.centre() / 2f32.powi(level)).floor().as_ivec3(),
    )
}

impl Grid {
    /// The box must be finite.
    pub fn insert(&mut self, key: u64, bounds: Bounds) {
        let (level, cell) = home(bounds);
        let cells = self.0.entry(level).or_default();
        cells.entry(cell).or_default().push((key, bounds));
    }

    pub fn remove(&mut self, key: u64, bounds: Bounds) {
        let (level, cell) = home(bounds);
        let cells = self.0.entry(level).or_default();
        let entries = cells.entry(cell).or_default();
        entries.retain(|(other, _)| *other != key);
        if entries.is_empty() {
            cells.remove(&cell);
        }
        if cells.is_empty() {
            self.0.remove(&level);
        }
    }

    pub fn search(
        &self,
        bounds: Bounds,
        mut visit: impl FnMut(u64, Bounds) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut visit_all = |entries: &SmallVec<[(u64, Bounds); 1]>| {
            let mut found = entries.iter().filter(|(_, other)| other.overlaps(bounds));
            found.try_for_each(|&(key, other)| visit(key, other))
        };
        for (&level, cells) in &self.0 {
            let side = 2f32.powi(level);
            let reach = bounds.grown(side / 2.0);
            let [low, high] = [reach.min, reach.max].map(|corner| (corner / side).floor());
            if (high - low + 1.0).element_product() > cells.len() as f32 {
                cells.values().try_for_each(&mut visit_all)?;
                continue;
            }
            let [low, high] = [low, high].map(|corner| corner.as_ivec3());
            for z in low.z..=high.z {
                for y in low.y..=high.y {
                    let row = (low.x..=high.x).filter_map(|x| cells.get(&IVec3::new(x, y, z)));
                    { row }.try_for_each(&mut visit_all)?;
                }
            }
        }
        ControlFlow::Continue(())
    }
}
