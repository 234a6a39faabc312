//! A texture that many figures share. Each figure has a slot, in which its art is drawn and then
//! searched for edges. A slot keeps its picture until it is drawn again.

use std::cell::{Cell, RefCell, RefMut};
use std::rc::Rc;

use glam::{Affine2, IVec2};
use godot::classes::image::Format;
use godot::classes::rendering_server::{
    CanvasItemTextureFilter, CanvasItemTextureRepeat, CanvasLightMode, ViewportClearMode,
};
use godot::classes::{Image, RenderingServer};
use godot::prelude::*;
use keyline_core::raster::Area;
use keyline_core::sprites::{Bounds, Packer};

use super::item::{Item, Pool};
use super::recipe::{Flavour, Recipe};
use crate::engine::offscreen::{CanvasPass, Offscreen};
use crate::engine::rid::OwnedRid;
use crate::scene2d::convert::{rect, transform, vector};
use crate::sprites::borrow::Script;
use crate::sprites::read::views::Manner;

const SHADERS: [&str; 3] = [
    "sprites/internal/clear",
    "sprites/internal/columns",
    "sprites/internal/rows",
];

/// The items that draw a page's art in one frame.
pub struct Easel {
    pub holders: Pool,
    pub copies: Pool,
    frames: Pool,
    viewport: Rid,
    canvas: OwnedRid,
    /// For art that must know where it is in the world.
    own_canvases: Vec<OwnedRid>,
    taken: usize,
    is_begun: bool,
}

impl Easel {
    fn add_canvas(viewport: Rid) -> OwnedRid {
        let mut server = RenderingServer::singleton();
        let canvas = server.canvas_create();
        server.viewport_attach_canvas(viewport, canvas);
        server.viewport_set_canvas_stacking(viewport, canvas, 1, 0);
        OwnedRid::new(canvas)
    }

    fn frame(&mut self, canvas: Rid, to_canvas: Affine2, clip: Option<Bounds>) -> Rid {
        let (mut server, frame) = (
            RenderingServer::singleton(),
            self.frames.take(canvas, to_canvas),
        );
        server.canvas_item_set_modulate(frame, Color::WHITE);
        // Clipping ends a batch.
        server.canvas_item_set_clip(frame, clip.is_some());
        let area = clip
            .filter(|it| !it.is_empty())
            .map_or_else(Rect2::default, rect);
        server
            .canvas_item_set_custom_rect_ex(frame, clip.is_some())
            .rect(area)
            .done();
        frame
    }

    /// An item whose pixels are the slot's.
    pub fn in_slot(&mut self, slot: &Slot, clip: Option<Bounds>) -> Rid {
        self.frame(
            self.canvas.rid(),
            Affine2::from_translation(slot.corner().as_vec2()),
            clip,
        )
    }

    /// An item whose pixels are the world's, to shaders too. No item above it has a place that snapping
    /// would move.
    pub fn in_world(&mut self, slot: &Slot, clip: Bounds, to_slot: Affine2) -> Rid {
        if self.taken == self.own_canvases.len() {
            self.own_canvases.push(Self::add_canvas(self.viewport));
        }
        let canvas = self.own_canvases[self.taken].rid();
        self.taken += 1;
        let to_page = Affine2::from_translation(slot.corner().as_vec2()) * to_slot;
        RenderingServer::singleton().viewport_set_canvas_transform(
            self.viewport,
            canvas,
            transform(to_page),
        );
        let axes = Affine2::from_mat2(to_slot.matrix2);
        let clip = clip.through(Affine2::from_translation(-to_slot.translation));
        let frame = self.frame(canvas, axes.inverse(), Some(clip));
        self.frame(frame, axes, None)
    }
}

pub(super) struct Page {
    pub flavour: Flavour,
    pub packer: RefCell<Packer>,
    /// Its slots are to move to other pages, so that it can be freed.
    pub is_closing: Cell<bool>,
    easel: RefCell<Easel>,
    /// A texture of one texel, for the searches' rectangles.
    texel: OwnedRid,
    _extras: (Item, Option<OwnedRid>),
    /// Of art, columns and rows.
    passes: RefCell<[(CanvasPass, Offscreen); 3]>,
}

impl Page {
    pub fn new(host: Rid, size: IVec2, flavour: Flavour) -> Self {
        let mut server = RenderingServer::singleton();
        let mut passes = SHADERS.map(|shader| {
            let view = Offscreen::flat(host);
            // New video memory may hold NaN, which filtering would take from beside a slot.
            let mode = match flavour.is_spare {
                true => ViewportClearMode::ALWAYS,
                false => ViewportClearMode::ONLY_NEXT_FRAME,
            };
            server.viewport_set_clear_mode(view.rid, mode);
            (CanvasPass::new(view.rid, shader), view)
        });
        let (art, viewport, columns) = (passes[0].1.texture, passes[0].1.rid, passes[1].1.texture);
        passes[0].1.use_eight_bits();
        passes[1].0.set("art", art);
        passes[2].0.set("columns", columns);
        flavour.manner.apply(viewport);
        let canvas = Easel::add_canvas(viewport);
        // Compatibility begins a canvas unblended if the last one ended so.
        let blended = Item::under(passes[0].0.item());
        server.canvas_item_add_rect(
            blended.rid(),
            Rect2::new(Vector2::ZERO, Vector2::ONE),
            Color::TRANSPARENT_BLACK,
        );
        let light = flavour.is_lit.then(|| {
            let light = server.canvas_light_create();
            server.canvas_light_set_mode(light, CanvasLightMode::DIRECTIONAL);
            server.canvas_light_set_color(light, Color::BLACK);
            server.canvas_light_set_layer_range(light, 1, 1);
            server.canvas_light_attach_to_canvas(light, canvas.rid());
            OwnedRid::new(light)
        });
        let easel = Easel {
            holders: Pool::default(),
            copies: Pool::default(),
            frames: Pool::default(),
            viewport,
            canvas,
            own_canvases: Vec::new(),
            taken: 0,
            is_begun: false,
        };
        let texel = Image::create_empty(1, 1, false, Format::RGBA8);
        Self {
            flavour,
            texel: OwnedRid::new(server.texture_2d_create(&texel.expect("its size is valid"))),
            packer: Packer::new(size).into(),
            is_closing: false.into(),
            easel: easel.into(),
            _extras: (blended, light),
            passes: passes.into(),
        }
    }

    /// The viewport of one of its passes.
    pub fn viewport(&self, pass: usize) -> Rid {
        self.passes.borrow()[pass].1.rid
    }

    pub fn take(self: &Rc<Self>, size: IVec2) -> Option<Slot> {
        let area = self.packer.borrow_mut().take(size)?;
        Some(Slot {
            page: self.clone(),
            area,
        })
    }

    pub fn finish(&self) {
        let easel = &mut *self.easel.borrow_mut();
        if std::mem::take(&mut easel.is_begun) {
            [&mut easel.copies, &mut easel.holders, &mut easel.frames]
                .into_iter()
                .for_each(Pool::reset);
            easel
                .own_canvases
                .truncate(std::mem::take(&mut easel.taken));
        }
    }
}

impl Manner {
    /// Has one of our viewports draw as the game's does.
    pub fn apply(self, viewport: Rid) {
        let mut server = RenderingServer::singleton();
        server.viewport_set_canvas_cull_mask(viewport, !self.culled);
        server.viewport_set_snap_2d_transforms_to_pixel(viewport, self.snaps_transforms);
        server.viewport_set_snap_2d_vertices_to_pixel(viewport, self.snaps_vertices);
        let [filter, repeat] = self.sampling.map(|it| it.max(1));
        server.viewport_set_default_canvas_item_texture_filter(
            viewport,
            CanvasItemTextureFilter::from_ord(filter),
        );
        server.viewport_set_default_canvas_item_texture_repeat(
            viewport,
            CanvasItemTextureRepeat::from_ord(repeat),
        );
    }
}

pub struct Slot {
    page: Rc<Page>,
    area: Area,
}

impl Slot {
    pub fn corner(&self) -> IVec2 {
        self.area.min
    }

    pub fn texels(&self) -> i32 {
        self.area.size().element_product()
    }

    /// Whether its holder must take another.
    pub fn must_move(&self) -> bool {
        self.page.is_closing.get()
    }

    /// Whether it holds this, and not far more.
    pub fn suits(&self, recipe: &Recipe) -> bool {
        let (own, size) = (self.area.size(), recipe.size());
        self.page.flavour == recipe.flavour
            && !self.must_move()
            && own.cmpge(size).all()
            && own.cmple(size * 5 / 4 + 24).all()
    }

    /// The textures of art and of distances.
    pub fn textures(&self) -> [Rid; 2] {
        [0, 2].map(|pass| self.page.passes.borrow()[pass].1.texture)
    }

    /// Has it cleared and searched in this frame. The art is for the caller to add.
    pub fn redraw(&self, recipe: &Recipe, script: &mut Script) -> RefMut<'_, Easel> {
        let (mut server, mut easel) = (RenderingServer::singleton(), self.page.easel.borrow_mut());
        let mut passes = self.page.passes.borrow_mut();
        if !std::mem::replace(&mut easel.is_begun, true) {
            for (pass, view) in passes.iter_mut() {
                pass.start_over();
                script.draw_once(view, self.page.packer.borrow().size());
            }
        }
        let [art, columns, rows] = passes.each_ref().map(|it| it.0.item());
        let corner = self.corner().as_vec2();
        server.canvas_item_add_rect(
            art,
            rect(Bounds::new(corner, recipe.size().as_vec2())),
            Color::WHITE,
        );
        let square =
            Affine2::from_scale_angle_translation(recipe.framing.size.as_vec2(), 0.0, corner);
        // The hints arrive as UV, which Godot divides by the texture's size.
        let source = Rect2::new(vector(recipe.hints().as_vec2()), Vector2::ZERO);
        let texel = self.page.texel.rid();
        for item in [columns, rows] {
            server.canvas_item_add_set_transform(item, transform(square));
            // Only alpha reaches a shader untouched.
            let color = Color::WHITE.with_alpha(recipe.task() as f32);
            let unit = Rect2::new(Vector2::ZERO, Vector2::ONE);
            let draw = server.canvas_item_add_texture_rect_region_ex(item, unit, texel, source);
            draw.modulate(color).clip_uv(false).done();
        }
        easel
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.page.packer.borrow_mut().give_back(self.area);
    }
}
