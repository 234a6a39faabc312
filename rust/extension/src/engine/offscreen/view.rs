//! Viewports that draw on behalf of the game's own.

use std::cell::Cell;
use std::rc::Rc;

use glam::IVec2;
use godot::classes::rendering_server::ViewportUpdateMode;
use godot::classes::{RenderingServer, SubViewport};
use godot::prelude::*;

use crate::engine::rid::OwnedRid;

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
}

impl Offscreen {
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
        // Mesa compiles a shader apart for a screen texture whose size is a power of two.
        view.run(Some(IVec2::splat(100)));
        server.viewport_set_update_mode(view.rid, ViewportUpdateMode::ONCE);
        view
    }

    /// Draws at this size whenever the host draws, or not at all.
    pub fn run(&mut self, size: Option<IVec2>) {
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
            self.run(Some(IVec2::splat(2)));
            self.run(None);
            // The server reports an error when a viewport leaves a scenario that has been freed.
            RenderingServer::singleton().viewport_set_scenario(self.rid, Rid::Invalid);
        }
    }
}
