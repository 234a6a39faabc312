//! Has Godot report a sleeping figure that comes near a view. It looks at every item in each frame
//! anyway.

use godot::classes::{CanvasItem, RenderingServer};
use godot::prelude::*;
use keyline_core::sprites::Bounds;

use super::draw::item::Item;
use super::inbox;
use crate::engine::connection::closure;
use crate::scene2d::convert::rect;

/// Godot adds its area to all that its node draws.
pub struct Notifier {
    node: Gd<CanvasItem>,
    /// That of the figure.
    root: InstanceId,
    /// For a node that has a notifier, or whose own rectangle clips.
    item: Option<Item>,
    state: (Option<Bounds>, bool),
}

impl Notifier {
    pub fn new(node: &Gd<CanvasItem>, root: InstanceId) -> Self {
        Self {
            node: node.clone(),
            root,
            item: None,
            state: (None, false),
        }
    }

    /// `area` is in the node's pixels. Godot also culls the node by it, even if it does not report.
    pub fn set(&mut self, area: Option<Bounds>, reports: bool) {
        if std::mem::replace(&mut self.state, (area, reports)) == self.state
            || !self.node.is_instance_valid()
        {
            return;
        }
        let (mut server, root, own) = (
            RenderingServer::singleton(),
            self.root,
            self.node.get_canvas_item(),
        );
        let is_busy = ["Control", "CanvasGroup", "VisibleOnScreenNotifier2D"]
            .iter()
            .any(|it| self.node.is_class(*it));
        let item = match is_busy {
            true => self.item.get_or_insert_with(|| Item::under(own)).rid(),
            false => own,
        };
        let none = Callable::invalid();
        // Only a new notifier reports that it is in view already.
        server.canvas_item_set_visibility_notifier(item, false, Rect2::default(), &none, &none);
        if let Some(area) = area {
            let enter = match reports {
                true => closure("sighted", move |_| {
                    inbox::note(|changes| changes.sighted.insert(root))
                }),
                false => none.clone(),
            };
            server.canvas_item_set_visibility_notifier(item, true, rect(area), &enter, &none);
        }
    }
}

impl Drop for Notifier {
    fn drop(&mut self) {
        self.set(None, false);
    }
}
