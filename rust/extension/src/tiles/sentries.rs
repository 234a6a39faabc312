//! Tells a layer when any viewport, such as a minimap's, sees a part that it has not drawn.

use std::sync::Arc;

use godot::classes::RenderingServer;
use godot::prelude::*;
use keyline_core::tiles::{Outliner, Region};
use rustc_hash::FxHashMap;

use super::canvas::{new_item, to_vector};
use super::inbox::Inbox;
use crate::engine::rid::OwnedRid;

/// An empty canvas item over each dormant region.
pub struct Sentries {
    /// The parent of all items. It is freed first, which spares Godot a search for each of them.
    root: OwnedRid,
    items: FxHashMap<Region, OwnedRid>,
    inbox: Arc<Inbox>,
}

impl Sentries {
    pub fn new(parent: Rid, inbox: &Arc<Inbox>) -> Self {
        Self {
            root: new_item(&mut RenderingServer::singleton(), parent),
            items: FxHashMap::default(),
            inbox: Arc::clone(inbox),
        }
    }

    pub fn follow(&mut self, outliner: &mut Outliner) {
        for (region, dormant) in outliner.take_region_changes() {
            if dormant {
                self.items.insert(region, self.post(region));
            } else {
                self.items.remove(&region);
            }
        }
    }

    fn post(&self, region: Region) -> OwnedRid {
        let mut server = RenderingServer::singleton();
        let item = new_item(&mut server, self.root.rid());
        let [min, max] = [region.min, region.max].map(|corner| to_vector(corner.as_dvec2()));
        let inbox = Arc::clone(&self.inbox);
        server.canvas_item_set_transform(item.rid(), Transform2D::IDENTITY.translated(min));
        server.canvas_item_set_visibility_notifier(
            item.rid(),
            true,
            Rect2::new(Vector2::ZERO, max - min),
            &Callable::from_sync_fn("seen", move |_| inbox.post_seen(region)),
            &Callable::invalid(),
        );
        item
    }
}
