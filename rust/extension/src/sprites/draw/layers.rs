//! The visibility layers above the 20 that the inspector shows, which pick out what a view of ours
//! sees. They are set on the server alone, so no node's property changes.

use godot::classes::{CanvasItem, RenderingServer, Viewport};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

const FIRST: u32 = 20;
pub const PUBLIC: u32 = (1 << FIRST) - 1;
pub const CAPTURE_LAYERS: u32 = 11;
/// For what only the game's own viewports draw.
pub const GAME_ONLY: u32 = 1 << 31;

pub fn capture_bit(layer: u32) -> u32 {
    1 << (FIRST + layer)
}

#[derive(Default)]
struct Lent {
    items: FxHashMap<InstanceId, u32>,
    viewports: FxHashSet<InstanceId>,
}

/// What is asked for lasts for one frame.
#[derive(Default)]
pub struct PrivateLayers {
    wanted: Lent,
    applied: Lent,
}

impl PrivateLayers {
    pub fn add(&mut self, item: &Gd<CanvasItem>, bit: u32) {
        *self.wanted.items.entry(item.instance_id()).or_default() |= bit;
    }

    /// Keeps one of the game's viewports from seeing what is meant for ours.
    pub fn shield(&mut self, viewport: &Gd<Viewport>) {
        self.wanted.viewports.insert(viewport.instance_id());
    }

    /// All are set anew in each frame, since a node that sets its own layers drops ours.
    pub fn apply(&mut self) {
        let mut server = RenderingServer::singleton();
        let Self { wanted, applied } = self;
        let released = applied
            .items
            .keys()
            .filter(|it| !wanted.items.contains_key(it));
        for id in released.chain(wanted.items.keys()) {
            if let Ok(item) = Gd::<CanvasItem>::try_from_instance_id(*id) {
                let own = item.get_visibility_layer();
                let layers = wanted.items.get(id).map_or(own, |bits| own & PUBLIC | bits);
                server.canvas_item_set_visibility_layer(item.get_canvas_item(), layers);
            }
        }
        for id in applied.viewports.union(&wanted.viewports) {
            if let Ok(viewport) = Gd::<Viewport>::try_from_instance_id(*id) {
                let own = viewport.get_canvas_cull_mask();
                let mask = if wanted.viewports.contains(id) {
                    own & PUBLIC | GAME_ONLY
                } else {
                    own
                };
                server.viewport_set_canvas_cull_mask(viewport.get_viewport_rid(), mask);
            }
        }
        *applied = std::mem::take(wanted);
    }
}

impl Drop for PrivateLayers {
    fn drop(&mut self) {
        self.wanted = Lent::default();
        self.apply();
    }
}
