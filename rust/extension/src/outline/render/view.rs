//! Viewports that draw on behalf of the game's own.

use glam::IVec2;
use godot::classes::rendering_server::ViewportUpdateMode;
use godot::classes::{RenderingServer, SubViewport, Viewport};
use godot::prelude::*;

use crate::engine::rid::OwnedRid;
use crate::outline::math::vector2i;

/// The size of a viewport's picture, whatever its stretch mode.
pub fn pixel_size(viewport: &Gd<Viewport>) -> IVec2 {
    let size = viewport.clone().try_cast::<SubViewport>().map_or_else(
        |window| {
            (window.get_visible_rect().size * window.get_stretch_transform().scale())
                .round()
                .to_vector2i()
        },
        |viewport| viewport.get_size(),
    );
    IVec2::new(size.x, size.y)
}

enum Owner {
    /// One of the compositor's children, whose texture the game can have.
    Node(Gd<SubViewport>),
    Server(#[expect(dead_code, reason = "held to be freed")] OwnedRid),
}

pub struct View {
    pub rid: Rid,
    pub texture: Rid,
    owner: Owner,
    /// `None` while it is switched off.
    size: Option<IVec2>,
}

impl View {
    /// Borrows `node`, or makes a half-float viewport if there is none.
    pub fn new(host: Rid, node: Option<Gd<SubViewport>>) -> Self {
        let mut server = RenderingServer::singleton();
        let (rid, owner) = match node {
            Some(node) => (node.get_viewport_rid(), Owner::Node(node)),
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

    /// Draws at this size whenever the host draws, or not at all.
    pub fn run(&mut self, size: Option<IVec2>) {
        if size == self.size {
            return;
        }
        let mut server = RenderingServer::singleton();
        match (size, &mut self.owner) {
            (Some(size), Owner::Node(node)) => node.set_size(vector2i(size)),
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

impl Drop for View {
    fn drop(&mut self) {
        if matches!(&self.owner, Owner::Node(node) if node.is_instance_valid()) {
            self.run(Some(IVec2::splat(2)));
            self.run(None);
            // The server reports an error when a viewport leaves a scenario that has been freed.
            RenderingServer::singleton().viewport_set_scenario(self.rid, Rid::Invalid);
        }
    }
}
