//! Wires on the cells of a GridMap.

use std::collections::BTreeMap;

use godot::classes::GridMap;
use godot::prelude::*;
use keyline_core::grid_map::BatchKey;

use super::cache::Conversion;
use super::look::Pass;
use super::proxy::Proxy;
use crate::grid_map::Contents;

#[derive(Default)]
pub struct Grid {
    contents: Contents,
    /// Each batch's item in `contents`, and its wires.
    batches: BTreeMap<BatchKey, (usize, Proxy)>,
}

impl Grid {
    /// The conversions that it lets go of are added to `kept`.
    pub fn follow(&mut self, node: &mut Gd<GridMap>, passes: &[Pass], kept: &mut Vec<Conversion>) {
        let contents = Contents::of(node);
        let is_current = |(item, proxy): &(usize, Proxy)| proxy.draws(&contents.items[*item].mesh);
        if contents != self.contents || !self.batches.values().all(is_current) {
            self.contents = contents;
            self.rebuild(node, passes, kept);
        }
        for (item, proxy) in self.batches.values_mut() {
            proxy.follow_grid(&self.contents.items[*item].mesh, node);
        }
    }

    fn rebuild(&mut self, node: &Gd<GridMap>, passes: &[Pass], kept: &mut Vec<Conversion>) {
        kept.extend(self.conversions());
        let mut old = std::mem::take(&mut self.batches);
        for batch in self.contents.batches(node) {
            let mesh = &self.contents.items[batch.item].mesh;
            if mesh.get_surface_count() == 0 {
                continue;
            }
            let mut proxy = match old.remove(&batch.key) {
                Some((_, proxy)) if proxy.draws(mesh) => proxy,
                _ => Proxy::new(mesh, passes, true),
            };
            proxy.set_cells(&batch.transforms);
            self.batches.insert(batch.key, (batch.item, proxy));
        }
    }

    pub fn proxies(&self) -> impl Iterator<Item = &Proxy> {
        self.batches.values().map(|(_, proxy)| proxy)
    }

    pub fn conversions(&self) -> impl Iterator<Item = Conversion> {
        self.proxies().flat_map(|proxy| proxy.conversions.clone())
    }
}
