//! Textures that many figures share. Each figure has a slot, in which its art is drawn and then
//! searched for edges. A slot keeps its picture until it is drawn again.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use glam::{Affine2, IVec2};
use godot::classes::rendering_server::{CanvasItemTextureFilter, ViewportClearMode};
use godot::classes::{RenderingServer, ShaderMaterial};
use godot::prelude::*;
use keyline_core::raster::Area;
use keyline_core::sprites::{Framing, Packer};

use super::item::{Item, material};
use super::offscreen::{Offscreen, Offscreens, Step};
use crate::engine::rid::OwnedRid;
use crate::scene2d::convert::{transform, vector};
use crate::sprites::look::{Look, set_uniform};

/// The side of a page. A figure that needs more gets one of its own size.
const SIDE: i32 = 512;

struct Pass {
    view: Rc<Offscreen>,
    item: Item,
    canvas: OwnedRid,
    material: Gd<ShaderMaterial>,
}

impl Pass {
    fn new(step: Step, shader: &str, size: IVec2, offscreens: &mut Offscreens) -> Self {
        let mut server = RenderingServer::singleton();
        let canvas = OwnedRid::new(server.canvas_create());
        let view = offscreens.add(step, canvas.rid(), step != Step::Art);
        view.resize(size);
        server.viewport_set_clear_mode(view.rid(), ViewportClearMode::NEVER);
        let material = material(shader);
        let item = Item::with_material(canvas.rid(), &material);
        server.canvas_item_set_z_index(item.rid(), RenderingServer::CANVAS_ITEM_Z_MIN);
        server.canvas_item_set_default_texture_filter(item.rid(), CanvasItemTextureFilter::NEAREST);
        Self {
            view,
            item,
            canvas,
            material,
        }
    }
}

struct Page {
    passes: [Pass; 3],
    packer: RefCell<Packer>,
    /// Its passes hold this frame's work.
    is_begun: Cell<bool>,
}

impl Page {
    fn new(size: IVec2, offscreens: &mut Offscreens) -> Self {
        let packer = Packer::new(size);
        let steps = [
            (Step::Art, "copy"),
            (Step::Columns, "columns"),
            (Step::Rows, "rows"),
        ];
        let passes = steps.map(|(step, shader)| Pass::new(step, shader, packer.size(), offscreens));
        set_uniform(&passes[1].material, "art", passes[0].view.texture);
        set_uniform(&passes[2].material, "columns", passes[1].view.texture);
        Self {
            passes,
            packer: packer.into(),
            is_begun: false.into(),
        }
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

    /// Whether it holds this much, and not far more.
    pub fn suits(&self, size: IVec2) -> bool {
        let own = self.area.size();
        own.cmpge(size).all() && own.cmple(size * 2 + 32).all()
    }

    /// The canvas in which its art is drawn.
    pub fn canvas(&self) -> Rid {
        self.page.passes[0].canvas.rid()
    }

    /// The textures of art and of distances.
    pub fn textures(&self) -> [Rid; 2] {
        [0, 2].map(|pass| self.page.passes[pass].view.texture)
    }

    /// Has it searched in this frame. It starts with a capture, which was drawn with the given
    /// modulation, or else empty.
    pub fn redraw(&self, framing: &Framing, look: &Look, capture: Option<(Rid, Color)>) {
        let mut server = RenderingServer::singleton();
        let [art, columns, rows] = self.page.passes.each_ref().map(|it| it.item.rid());
        if !self.page.is_begun.replace(true) {
            for pass in &self.page.passes {
                server.canvas_item_clear(pass.item.rid());
                pass.view.draw();
            }
        }
        let corner = self.corner().as_vec2();
        let size = vector((framing.size * framing.samples).as_vec2());
        let place = Rect2::new(vector(corner), size);
        match capture {
            Some((texture, modulation)) => {
                let source = Rect2::new(Vector2::ZERO, size);
                let copy =
                    server.canvas_item_add_texture_rect_region_ex(art, place, texture, source);
                copy.modulate(modulation).done();
            }
            None => server.canvas_item_add_rect(art, place, Color::TRANSPARENT_BLACK),
        }
        // As search.gdshaderinc unpacks it. Only alpha reaches a shader untouched.
        let task = framing.search[0]
            | framing.search[1] << 6
            | (look.style.corners as i32) << 12
            | (framing.samples - 1) << 14
            | i32::from(look.alpha_cut) << 15;
        let square = Affine2::from_scale_angle_translation(framing.size.as_vec2(), 0.0, corner);
        for item in [columns, rows] {
            server.canvas_item_add_set_transform(item, transform(square));
            let color = Color::WHITE.with_alpha(task as f32);
            server.canvas_item_add_rect(item, Rect2::new(Vector2::ZERO, Vector2::ONE), color);
        }
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.page.packer.borrow_mut().give_back(self.area);
    }
}

#[derive(Default)]
pub struct Pages(Vec<Rc<Page>>);

impl Pages {
    pub fn take(&mut self, size: IVec2, offscreens: &mut Offscreens) -> Slot {
        let slot = |page: &Rc<Page>| {
            let area = page.packer.borrow_mut().take(size)?;
            Some(Slot {
                page: page.clone(),
                area,
            })
        };
        let is_fine = |it: &Slot| it.suits(size);
        self.0
            .iter()
            .filter_map(slot)
            .find(is_fine)
            .unwrap_or_else(|| {
                // With room for what a pan adds.
                let size = if size.max_element() > SIDE {
                    (size + 64).min(IVec2::splat(4096))
                } else {
                    IVec2::splat(SIDE)
                };
                let page = Rc::new(Page::new(size, offscreens));
                self.0.push(page.clone());
                slot(&page).expect("a new page has the room")
            })
    }

    pub fn is_used(&self) -> bool {
        self.0.iter().any(|page| Rc::strong_count(page) > 1)
    }

    /// Ends a frame. One empty page is kept.
    pub fn finish(&mut self) {
        let mut has_spare = false;
        self.0.retain(|page| {
            page.is_begun.set(false);
            let is_usual = page.packer.borrow().size() == IVec2::splat(SIDE);
            Rc::strong_count(page) > 1 || (is_usual && !std::mem::replace(&mut has_spare, true))
        });
    }
}
