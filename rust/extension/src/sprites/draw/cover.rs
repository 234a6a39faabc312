//! What is drawn over a figure: a small view of the game's canvas, wiped just after the figure.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use glam::{Affine2, IVec2, Vec2};
use godot::classes::{RenderingServer, ShaderMaterial};
use godot::prelude::*;
use keyline_core::sprites::Bounds;

use super::item::{Item, Stand};
use super::rig::Rig;
use crate::engine::offscreen::Offscreen;
use crate::engine::shaders;
use crate::scene2d::convert::{transform, vector};
use crate::sprites::borrow::{Setting, Turn, ungroup};
use crate::sprites::canvases::Canvas;
use crate::sprites::read::place::Place;

const SIZE_STEP: i32 = 32;
const MAX_SIDE: f32 = 4000.0;
/// Compatibility gives a smaller viewport no copy of its screen.
const LEAST_SIZE: IVec2 = IVec2::splat(41);

pub struct CoverView {
    pub rid: Rid,
    view: RefCell<Offscreen>,
    /// No other cover has the same, since each wipe knows its view by that.
    size: Cell<IVec2>,
}

pub struct Cover {
    view: Rc<CoverView>,
    wipe: Item,
    material: Gd<ShaderMaterial>,
}

impl Cover {
    pub fn new(canvas: Rid, rig: &mut Rig) -> Self {
        let (mut server, view) = (RenderingServer::singleton(), Offscreen::flat(rig.host));
        server.viewport_attach_canvas(view.rid, canvas);
        // A canvas layer that no light reaches.
        server.viewport_set_canvas_stacking(view.rid, canvas, i32::MAX, 0);
        let view = Rc::new(CoverView {
            rid: view.rid,
            view: view.into(),
            size: Cell::default(),
        });
        rig.covers.push(Rc::downgrade(&view));
        rig.ordered = None;
        let (wipe, material) = (
            Item::under(Rid::Invalid),
            shaders::material("sprites/internal/wipe"),
        );
        server.canvas_item_set_material(wipe.rid(), material.get_rid());
        server.canvas_item_set_visible(wipe.rid(), false);
        Self {
            view,
            wipe,
            material,
        }
    }

    /// Has `area` of the canvas drawn in this frame, and wiped just after `line`, which fills `own_area`.
    /// Returns the texture, and the way from the canvas to its UV.
    pub fn draw(
        &mut self,
        area: Bounds,
        (line, own_area): (&Item, Bounds),
        place: &Place,
        canvas: &Canvas,
        rig: &mut Rig,
    ) -> Option<(Rid, Affine2)> {
        let like = canvas.views.first()?;
        let seen = (canvas.views.iter()).fold(Bounds::EMPTY, |all, it| {
            all.union(it.area.intersection(area))
        });
        let pixels = seen.through(like.to_screen);
        if pixels.is_empty() {
            return None;
        }
        let scale = (MAX_SIDE / pixels.size().max_element()).min(1.0);
        let corner = (pixels.min * scale).floor();
        let needed = ((pixels.max * scale).ceil() - corner).as_ivec2();
        let own = self.view.size.get();
        if own.cmplt(needed).any() || own.cmpgt(needed * 2 + 3 * SIZE_STEP).any() {
            let least = LEAST_SIZE.max((needed + SIZE_STEP - 1) / SIZE_STEP * SIZE_STEP + 1);
            let is_taken = |size| {
                rig.covers
                    .iter()
                    .filter_map(|it| it.upgrade())
                    .any(|it| it.size.get() == size)
            };
            let size = (0..)
                .map(|it| least + IVec2::new(it % 16, it / 16))
                .find(|&it| !is_taken(it))?;
            self.view.size.set(size);
            self.material
                .set_shader_parameter("only_in", &vector(size.as_vec2()).to_variant());
        }
        let to_pixels = Affine2::from_scale_angle_translation(Vec2::splat(scale), 0.0, -corner)
            * like.to_screen;
        let (mut view, size) = (self.view.view.borrow_mut(), self.view.size.get());
        // Godot would snap the canvas's own transform once more.
        RenderingServer::singleton()
            .viewport_set_global_canvas_transform(view.rid, transform(to_pixels));
        like.manner.apply(view.rid);
        rig.script.draw_once(&mut view, size);

        let own_area = own_area.through(Affine2::from_translation(Vec2::NEG_Y * line.stand().y));
        self.wipe.draw(own_area, Stand::under(line.rid()));
        let changes = rig.script.during(Turn::Cover);
        changes.swap(
            self.wipe.rid(),
            Setting::Visible(true),
            Setting::Visible(false),
        );
        // A wipe within a group would wipe only that group's buffer.
        place.ancestors().for_each(|it| ungroup(&it.node, changes));
        Some((
            view.texture,
            Affine2::from_scale(size.as_vec2().recip()) * to_pixels,
        ))
    }
}
