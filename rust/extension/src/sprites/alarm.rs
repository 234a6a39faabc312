//! Waking a figure that sleeps.

use godot::classes::{CanvasItem, RenderingServer};
use godot::prelude::*;
use keyline_core::sprites::Bounds;

use super::draw::item::Item;
use super::inbox;
use crate::engine::connection::closure;
use crate::scene2d::convert::rect;

pub fn wake(root: InstanceId) {
    inbox::note(|changes| changes.woken.insert(root));
}

/// Has Godot wake a figure that comes near a view. It looks at every item in each frame anyway.
pub struct Alarm {
    root: Gd<CanvasItem>,
    /// For a root that has a notifier, or whose own rectangle clips.
    item: Option<Item>,
    state: (Option<Bounds>, bool),
}

impl Alarm {
    pub fn new(root: &Gd<CanvasItem>) -> Self {
        let is_busy = ["Control", "CanvasGroup", "VisibleOnScreenNotifier2D"]
            .iter()
            .any(|it| root.is_class(*it));
        Self {
            root: root.clone(),
            item: is_busy.then(|| Item::under(root.get_canvas_item())),
            state: (None, false),
        }
    }

    /// `area` is in the root's pixels. Godot also culls the root by it, even if it does not ring.
    pub fn set(&mut self, area: Option<Bounds>, rings: bool) {
        if std::mem::replace(&mut self.state, (area, rings)) == self.state
            || !self.root.is_instance_valid()
        {
            return;
        }
        let (mut server, id) = (RenderingServer::singleton(), self.root.instance_id());
        let item = self
            .item
            .as_ref()
            .map_or_else(|| self.root.get_canvas_item(), Item::rid);
        let none = Callable::invalid();
        // Only a new notifier reports that it is in view already.
        server.canvas_item_set_visibility_notifier(item, false, Rect2::default(), &none, &none);
        if let Some(area) = area {
            let enter = if rings {
                closure("wake", move |_| wake(id))
            } else {
                none.clone()
            };
            server.canvas_item_set_visibility_notifier(item, true, rect(area), &enter, &none);
        }
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        self.set(None, false);
    }
}
