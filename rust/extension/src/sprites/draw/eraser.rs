//! An item that wipes a view.

use godot::classes::{RenderingServer, ShaderMaterial};
use godot::prelude::*;
use keyline_core::sprites::Bounds;

use super::item::{Item, Order, material};

pub struct Eraser {
    /// Draws nothing, with blending on. Compatibility would leave that off for a CanvasGroup that
    /// comes next, which then punches a hole in the picture.
    after: Item,
    item: Item,
    pub material: Gd<ShaderMaterial>,
}

impl Eraser {
    pub fn under(parent: Rid) -> Self {
        let material = material("erase");
        let item = Item::with_material(parent, &material);
        let after = Item::under(item.rid());
        RenderingServer::singleton()
            .canvas_item_set_self_modulate(after.rid(), Color::TRANSPARENT_BLACK);
        Self {
            after,
            item,
            material,
        }
    }

    pub fn set_layers(&mut self, layers: u32) {
        self.item.set_layers(layers);
        self.after.set_layers(layers);
    }

    /// What is above its parent may draw outside a rectangle that clips that, so none clips it.
    pub fn draw(&mut self, area: Bounds, order: Order) {
        self.item.draw(
            area,
            Order {
                escapes: true,
                ..order
            },
        );
        self.after.draw(
            order.to_own(area),
            Order {
                z: Some(0),
                ..Order::default()
            },
        );
    }
}
