//! Gives back the copy of the screen that smooth lines have Godot keep for a viewport.

use godot::classes::rendering_server::ViewportMsaa;
use godot::classes::sub_viewport::{ClearMode, UpdateMode};
use godot::classes::{RenderingServer, SubViewport, Viewport};
use godot::prelude::*;
use keyline_core::outline::patches::Room;

use crate::engine::frame;

#[derive(Default)]
pub struct BackBuffer {
    /// When a line last read the screen, unless the copy has been freed since.
    last_read: Option<u64>,
}

impl BackBuffer {
    /// Call this just before each frame that `viewport` draws.
    pub fn update(&mut self, viewport: &Gd<Viewport>, is_read: bool) {
        let now = frame::now();
        if is_read {
            self.last_read = Some(now);
        } else if (self.last_read.take_if(|then| now > *then + Room::PATIENCE)).is_some() {
            free(viewport);
        }
    }
}

/// Godot frees the copy only with the picture itself, which it makes anew for a new background.
fn free(viewport: &Gd<Viewport>) {
    let keeps_picture = |it: Gd<SubViewport>| {
        it.get_clear_mode() != ClearMode::ALWAYS || it.get_update_mode() == UpdateMode::ONCE
    };
    if viewport.clone().try_cast().is_ok_and(keeps_picture) {
        return;
    }
    let (mut server, rid) = (RenderingServer::singleton(), viewport.get_viewport_rid());
    let is_clear = viewport.has_transparent_background();
    server.viewport_set_transparent_background(rid, !is_clear);
    server.viewport_set_transparent_background(rid, is_clear);
    // Compatibility's buffers for MSAA may still name the old picture.
    if server.get_current_rendering_method() == "gl_compatibility" {
        server.viewport_set_msaa_3d(rid, ViewportMsaa::DISABLED);
        server.viewport_set_msaa_3d(rid, ViewportMsaa::from_ord(viewport.get_msaa_3d().ord()));
    }
}
