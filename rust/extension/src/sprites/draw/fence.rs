//! Keeps what is above a figure out of a capture of it.
//!
//! The view is wiped just before the figure, copied just after it, and put back at the end.

use godot::classes::canvas_item::ClipChildrenMode;
use godot::classes::{CanvasItem, Engine, RenderingServer, ShaderMaterial};
use godot::prelude::*;
use keyline_core::sprites::Bounds;

use super::eraser::Eraser;
use super::item::{Item, Order, material};
use crate::scene2d::convert::rect;
use crate::sprites::read::parts::Parts;
use crate::sprites::read::place::on_canvas;
use crate::sprites::read::pose::z_of;

pub struct Fence {
    /// The node that its items are under.
    pub host: InstanceId,
    eraser: Eraser,
    copy: Item,
    restore: Item,
    _material: Gd<ShaderMaterial>,
}

/// The node for a figure's fence to be under, if it needs one, and then the child of that which leads to
/// the figure, unless it is the root.
///
/// A group draws its children into a buffer of its own, so the fence stands outside it where it can.
pub fn host_of(parts: &Parts) -> Option<(&Gd<CanvasItem>, Option<&Gd<CanvasItem>>)> {
    // In the editor, almost any node draws something.
    let blank = parts.blank_ancestors();
    if blank == parts.ancestors.len() && !Engine::singleton().is_editor_hint() {
        return None;
    }
    let root = &parts.root().node;
    let is_group = |it: &Gd<CanvasItem>| {
        it.is_class("CanvasGroup") || it.get_clip_children_mode() != ClipChildrenMode::DISABLED
    };
    let below = std::iter::once(root).chain(&parts.ancestors[..blank]);
    let outermost = (parts.ancestors.iter().zip(below))
        .filter(|(_, it)| is_group(it))
        .last();
    Some(outermost.map_or((root, None), |(host, group)| (host, Some(group))))
}

impl Fence {
    pub fn new(host: &Gd<CanvasItem>) -> Self {
        let (parent, material) = (host.get_canvas_item(), material("restore"));
        Self {
            host: host.instance_id(),
            eraser: Eraser::under(parent),
            copy: Item::under(parent),
            restore: Item::with_material(parent, &material),
            _material: material,
        }
    }

    pub fn set_layers(&mut self, layers: u32) {
        self.eraser.set_layers(layers);
        self.copy.set_layers(layers);
        self.restore.set_layers(layers);
    }

    /// `area` and the orders just before and after the figure are as seen from its root.
    pub fn draw(&mut self, parts: &Parts, mut area: Bounds, mut orders: [Order; 2]) {
        if let Some((host, Some(group))) = host_of(parts) {
            area = area.through(on_canvas(host).inverse() * parts.global());
            let z = z_of(&parts.root().node) - z_of(host);
            // No other child of the host is in the capture.
            let first = if group.is_draw_behind_parent_enabled() {
                i32::MIN
            } else {
                i32::MIN + 1
            };
            let y = group.get_transform().origin.y;
            for (order, (index, y)) in orders
                .iter_mut()
                .zip([(first, y.ceil() - 1.0), (i32::MAX - 1, y.ceil())])
            {
                let y = if host.is_y_sort_enabled() { y } else { 0.0 };
                *order = Order {
                    z: order.z.map(|own| own + z),
                    index,
                    y,
                    ..*order
                };
            }
        }
        let [first, last] = orders;
        let top = Order {
            z: None,
            index: i32::MAX,
            escapes: true,
            ..last
        };
        self.eraser.draw(area, first);
        self.copy.draw(Bounds::EMPTY, last);
        self.restore.draw(area, top);
        let (mut server, copy) = (RenderingServer::singleton(), self.copy.rid());
        server.canvas_item_set_copy_to_backbuffer(copy, true, Rect2::default());
        // Godot copies even for an item that is out of view, unless that clips.
        server
            .canvas_item_set_custom_rect_ex(copy, true)
            .rect(rect(last.to_own(area)))
            .done();
        server.canvas_item_set_clip(copy, true);
    }
}
