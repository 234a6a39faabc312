//! Viewports of our own, which draw when asked, in order, before any of the game's that needs them.

use std::cell::Cell;
use std::rc::{Rc, Weak};

use glam::{Affine2, IVec2};
use godot::classes::rendering_server::{
    CanvasItemTextureFilter, CanvasItemTextureRepeat, ViewportUpdateMode,
};
use godot::classes::{RenderingServer, Viewport};
use godot::obj::EngineEnum;
use godot::prelude::*;

use crate::engine::rid::OwnedRid;
use crate::scene2d::convert::transform;
use crate::sprites::read::views::View;

/// That of one which draws the game's canvas. Compatibility gives a smaller viewport no copy of its
/// screen, which groups and fences need.
pub const LEAST_SIZE: IVec2 = IVec2::splat(41);

/// Each reads the one before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Capture,
    Art,
    Columns,
    Rows,
    Cover,
}

pub struct Offscreen {
    viewport: OwnedRid,
    pub texture: Rid,
    canvas: Rid,
    step: Step,
    size: Cell<IVec2>,
}

impl Offscreen {
    pub fn rid(&self) -> Rid {
        self.viewport.rid()
    }

    pub fn size(&self) -> IVec2 {
        self.size.get()
    }

    pub fn resize(&self, size: IVec2) {
        if self.size.replace(size) != size {
            RenderingServer::singleton().viewport_set_size(self.rid(), size.x, size.y);
        }
    }

    /// Has it draw in this frame.
    pub fn draw(&self) {
        RenderingServer::singleton().viewport_set_update_mode(self.rid(), ViewportUpdateMode::ONCE);
    }

    /// Has it draw these layers of the game's canvas in this frame, as `like` would.
    pub fn draw_game(&self, from_canvas: Affine2, layers: u32, like: &View) {
        let (mut server, rid) = (RenderingServer::singleton(), self.rid());
        // Godot would snap the canvas's own transform once more.
        server.viewport_set_global_canvas_transform(rid, transform(from_canvas));
        server.viewport_set_canvas_transform(rid, self.canvas, Transform2D::IDENTITY);
        server.viewport_set_canvas_cull_mask(rid, layers);
        server.viewport_set_snap_2d_transforms_to_pixel(rid, like.snaps_transforms);
        server.viewport_set_snap_2d_vertices_to_pixel(rid, like.snaps_vertices);
        let (filter, repeat) = sampling([0; 2], &like.viewport);
        server.viewport_set_default_canvas_item_texture_filter(rid, filter);
        server.viewport_set_default_canvas_item_texture_repeat(rid, repeat);
        self.draw();
    }
}

/// The server's names for an item's filter and repeat, of which 0 leaves it to `viewport`.
pub fn sampling(
    [filter, repeat]: [i32; 2],
    viewport: &Gd<Viewport>,
) -> (CanvasItemTextureFilter, CanvasItemTextureRepeat) {
    let default_filter = || {
        *[1, 2, 4, 3]
            .get(viewport.get_default_canvas_item_texture_filter().ord() as usize)
            .unwrap_or(&2)
    };
    let default_repeat = || {
        *[1, 2, 3]
            .get(viewport.get_default_canvas_item_texture_repeat().ord() as usize)
            .unwrap_or(&1)
    };
    (
        CanvasItemTextureFilter::from_ord(if filter == 0 {
            default_filter()
        } else {
            filter
        }),
        CanvasItemTextureRepeat::from_ord(if repeat == 0 {
            default_repeat()
        } else {
            repeat
        }),
    )
}

#[derive(Default)]
pub struct Offscreens {
    all: Vec<Weak<Offscreen>>,
    /// The viewport that they are ordered under, and how many the tree had then.
    ordered: Option<(Rid, usize)>,
}

impl Offscreens {
    /// One that shows `canvas`, on nothing.
    pub fn add(&mut self, step: Step, canvas: Rid, half_float: bool) -> Rc<Offscreen> {
        let mut server = RenderingServer::singleton();
        let rid = server.viewport_create();
        server.viewport_set_disable_3d(rid, true);
        server.viewport_set_transparent_background(rid, true);
        server.viewport_set_use_hdr_2d(rid, half_float);
        server.viewport_set_update_mode(rid, ViewportUpdateMode::DISABLED);
        server.viewport_attach_canvas(rid, canvas);
        // A canvas layer that no light reaches.
        server.viewport_set_canvas_stacking(rid, canvas, i32::MAX, 0);
        let offscreen = Rc::new(Offscreen {
            viewport: OwnedRid::new(rid),
            texture: server.viewport_get_texture(rid),
            canvas,
            step,
            size: Cell::default(),
        });
        self.all.push(Rc::downgrade(&offscreen));
        self.ordered = None;
        offscreen
    }

    /// Whether another of this step has this size.
    pub fn has_size(&self, own: &Offscreen, size: IVec2) -> bool {
        let mut all = self.all.iter().filter_map(Weak::upgrade);
        all.any(|it| it.step == own.step && it.size() == size && it.rid() != own.rid())
    }

    /// Godot draws deeper viewports first, and siblings in the order of their activation. So these
    /// follow any viewport whose picture a sprite shows.
    pub fn precede(&mut self, views: &[View], viewport_count: usize) {
        let above = |it: &Gd<Viewport>| it.get_parent()?.get_viewport();
        let depth = |it: &&View| std::iter::successors(above(&it.viewport), above).count();
        let Some(deepest) = views
            .iter()
            .filter(|_| !self.all.is_empty())
            .max_by_key(depth)
        else {
            return;
        };
        let host = deepest.viewport.get_viewport_rid();
        if self.ordered.replace((host, viewport_count)) == self.ordered {
            return;
        }
        let mut server = RenderingServer::singleton();
        let mut all: Vec<_> = self.all.iter().filter_map(Weak::upgrade).collect();
        all.sort_by_key(|it| it.step);
        for offscreen in &all {
            server.viewport_set_parent_viewport(offscreen.rid(), host);
            server.viewport_set_active(offscreen.rid(), false);
            server.viewport_set_active(offscreen.rid(), true);
        }
        self.all = all.iter().map(Rc::downgrade).collect();
    }
}
