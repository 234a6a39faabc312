//! Viewports that draw on behalf of the game's own.

use std::cell::Cell;
use std::rc::Rc;

use glam::IVec2;
use godot::classes::rendering_server::ViewportUpdateMode;
use godot::classes::{RenderingServer, SubViewport};
use godot::prelude::*;
use keyline_core::outline::patches::Room;

use crate::engine::frame;
use crate::engine::rid::OwnedRid;

/// The longest side that a view can have, on a device that draws a picture of this size. Godot does not
/// tell it on every renderer, but it is a power of two, and these are the least that devices have.
pub fn largest_view(picture: IVec2) -> i32 {
    let is_desktop = !cfg!(any(
        target_family = "wasm",
        target_os = "android",
        target_os = "ios"
    ));
    let least = if is_desktop { 8192 } else { 4096 };
    (picture.max_element().max(least) as u32).next_power_of_two() as i32
}

/// A viewport in the tree, whose texture the game can have.
#[derive(Clone)]
pub struct ViewNode {
    pub node: Gd<SubViewport>,
    size: Rc<Cell<Option<IVec2>>>,
}

impl ViewNode {
    pub fn new(node: Gd<SubViewport>) -> Self {
        Self {
            node,
            size: Rc::default(),
        }
    }

    /// Gives the node the size that its view was last run at. Scripts hear of that and may do
    /// anything, so it comes after the rest of a frame's work.
    pub fn resize(&mut self) {
        if let Some(size) = self.size.take().filter(|_| self.node.is_instance_valid()) {
            self.node.set_size(Vector2i::from_array(size.into()));
        }
    }
}

enum Owner {
    Node(ViewNode),
    Server(#[expect(dead_code, reason = "held to be freed")] OwnedRid),
}

pub struct Offscreen {
    pub rid: Rid,
    pub texture: Rid,
    owner: Owner,
    /// `None` while it is switched off.
    size: Option<IVec2>,
    /// Since when it has rested with its memory.
    resting_since: Option<u64>,
}

impl Offscreen {
    /// The size of a view that only has shaders compiled. Mesa compiles a shader apart for a texture
    /// whose size is a power of two.
    pub const TINY: IVec2 = IVec2::splat(100);

    /// Borrows `node`, or makes a half-float viewport if there is none.
    pub fn new(host: Rid, node: Option<ViewNode>) -> Self {
        let mut server = RenderingServer::singleton();
        let (rid, owner) = match node {
            Some(node) => (node.node.get_viewport_rid(), Owner::Node(node)),
            None => {
                let rid = server.viewport_create();
                server.viewport_set_use_hdr_2d(rid, true);
                server.viewport_set_active(rid, true);
                (rid, Owner::Server(OwnedRid::new(rid)))
            }
        };
        server.viewport_set_parent_viewport(rid, host);
        server.viewport_set_update_mode(rid, ViewportUpdateMode::DISABLED);
        Self {
            rid,
            texture: server.viewport_get_texture(rid),
            owner,
            size: None,
            resting_since: None,
        }
    }

    /// A half-float view for a canvas, which starts each frame clear.
    pub fn flat(host: Rid) -> Self {
        let (view, mut server) = (Self::new(host, None), RenderingServer::singleton());
        server.viewport_set_transparent_background(view.rid, true);
        server.viewport_set_disable_3d(view.rid, true);
        view
    }

    /// A tiny view for a canvas, which is drawn with the coming frame alone.
    pub fn once(host: Rid, half_float: bool) -> Self {
        let (mut view, mut server) = (Self::flat(host), RenderingServer::singleton());
        server.viewport_set_use_hdr_2d(view.rid, half_float);
        server.viewport_set_transparent_background(view.rid, half_float);
        view.run(Some(Self::TINY));
        server.viewport_set_update_mode(view.rid, ViewportUpdateMode::ONCE);
        view
    }

    /// Halves the memory of a [flat](Self::flat) view.
    pub fn use_eight_bits(&self) {
        self.set_half_float(false);
    }

    /// Godot makes the view anew only if this changes.
    pub fn set_half_float(&self, is_on: bool) {
        RenderingServer::singleton().viewport_set_use_hdr_2d(self.rid, is_on);
    }

    /// Draws nothing in this frame. After some seconds of that, it gives its memory back.
    pub fn rest(&mut self) {
        if self.size.is_some() {
            self.run(None);
            self.resting_since = Some(frame::now());
        } else if (self.resting_since).is_some_and(|then| frame::now() > then + Room::PATIENCE) {
            self.shrink();
        }
    }

    fn shrink(&mut self) {
        self.run(Some(IVec2::splat(2)));
        self.run(None);
    }

    /// Draws at this size whenever the host draws, or keeps its picture.
    pub fn run(&mut self, size: Option<IVec2>) {
        self.resting_since = None;
        if size == self.size {
            return;
        }
        let mut server = RenderingServer::singleton();
        match (size, &mut self.owner) {
            (Some(size), Owner::Node(node)) => node.size.set(Some(size)),
            (Some(size), Owner::Server(_)) => server.viewport_set_size(self.rid, size.x, size.y),
            (None, _) => {}
        }
        let mode = size.map_or(ViewportUpdateMode::DISABLED, |_| {
            ViewportUpdateMode::WHEN_PARENT_VISIBLE
        });
        server.viewport_set_update_mode(self.rid, mode);
        self.size = size;
    }

    /// Draws at this size in the coming frame alone, whether or not the host draws.
    pub fn draw_once(&mut self, size: IVec2) {
        self.run(Some(size));
        RenderingServer::singleton().viewport_set_update_mode(self.rid, ViewportUpdateMode::ONCE);
    }

    /// Makes it draw after its siblings. Godot draws those in the order of their activation.
    pub fn draw_last(rid: Rid) {
        let mut server = RenderingServer::singleton();
        server.viewport_set_active(rid, false);
        server.viewport_set_active(rid, true);
    }
}

impl Drop for Offscreen {
    fn drop(&mut self) {
        if matches!(&self.owner, Owner::Node(it) if it.node.is_instance_valid()) {
            self.shrink();
            // The server reports an error when a viewport leaves a scenario that has been freed.
            RenderingServer::singleton().viewport_set_scenario(self.rid, Rid::Invalid);
        }
    }
}
