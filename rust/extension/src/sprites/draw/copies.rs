//! Pictures drawn from copies of sprites. Figures that show the same art share one, and so one search.

use std::cell::{Cell, RefCell};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use glam::{Affine2, Vec2};
use godot::classes::RenderingServer;
use godot::classes::rendering_server::{CanvasItemTextureFilter, CanvasItemTextureRepeat};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::nudge::Nudges;
use super::page::Slot;
use super::pages::Pages;
use super::recipe::Recipe;
use crate::sprites::borrow::Script;
use crate::sprites::read::parts::{Part, Parts, Reading};
use crate::sprites::read::pose::Pose;
use crate::sprites::read::sprite::Quad;
use crate::sprites::read::textures::Watches;

/// Pictures that no figure shows are kept for this many frames, up to this many texels in all. An
/// animation soon comes round to them again.
const SPARE: (u64, i32) = (240, 1 << 17);

pub struct Picture {
    pub slot: Slot,
    key: u64,
    textures: RefCell<Watches>,
    drawn_at: Cell<u64>,
    shown_at: Cell<u64>,
}

/// What to draw.
pub struct Motif<'a> {
    pub recipe: &'a Recipe,
    pub parts: &'a Parts,
    pub reading: &'a Reading,
    pub nudges: &'a Nudges,
    pub sampling: [i32; 2],
}

impl Motif<'_> {
    fn sprites(&self) -> impl Iterator<Item = (&Part, &Pose, Quad)> {
        let art = self
            .parts
            .art()
            .filter(|_| self.reading.rectangle.is_none());
        art.filter_map(|(part, pose)| {
            Some((
                part,
                pose,
                part.art
                    .quad
                    .clone()
                    .or_else(|| Quad::of(&part.node, false))?,
            ))
        })
    }

    fn color(&self, part: &Part, pose: &Pose) -> Color {
        pose.color
            .with_alpha(pose.color.a * part.boost / self.reading.fade.level)
    }

    /// The grid of pixel art is not the screen's, so has no ties to settle.
    fn shift(&self, part: &Part) -> Vec2 {
        if self.recipe.framing.is_flush {
            self.nudges.of(part)
        } else {
            Vec2::ZERO
        }
    }

    fn key(&self) -> u64 {
        let mut hasher = std::hash::DefaultHasher::new();
        let bits = |it: Affine2| it.to_cols_array().map(f32::to_bits);
        let color = |it: Color| [it.r, it.g, it.b, it.a].map(f32::to_bits);
        let point = |it: Vec2| it.to_array().map(f32::to_bits);
        let recipe = self.recipe;
        let clip = recipe.clip.map(|it| [it.min, it.max].map(point));
        (recipe.task(), recipe.size(), bits(recipe.to_art()), clip).hash(&mut hasher);
        recipe.hints().hash(&mut hasher);
        (self
            .reading
            .rectangle
            .map(|it| (point(it.size), it.radii, it.detail, color(it.color))))
        .hash(&mut hasher);
        for (part, pose, quad) in self.sprites() {
            let material = (
                pose.paint.hash,
                pose.paint.traits.is_live.then_some(pose.paint.for_capture),
            );
            (
                quad.key(),
                bits(pose.transform),
                point(self.shift(part)),
                color(self.color(part, pose)),
            )
                .hash(&mut hasher);
            (material, pose.z, pose.sampling_in(self.sampling)).hash(&mut hasher);
        }
        hasher.finish()
    }

    fn draw(&self, picture: &Picture, script: &mut Script) {
        let (mut server, mut easel) = (
            RenderingServer::singleton(),
            picture.slot.redraw(self.recipe, script),
        );
        let frame = easel.in_slot(&picture.slot, self.recipe.clip);
        let mut take = |transform, material, z: i32| {
            let item = easel.copies.take(frame, self.recipe.to_art() * transform);
            let mut server = RenderingServer::singleton();
            server.canvas_item_clear(item);
            server.canvas_item_set_material(item, material);
            server.canvas_item_set_z_index(item, z.clamp(-4095, 4095));
            item
        };
        if let Some(rectangle) = self.reading.rectangle {
            rectangle.draw(take(Affine2::IDENTITY, Rid::Invalid, 0));
        }
        let mut textures = Vec::new();
        for (part, pose, quad) in self.sprites() {
            let item = take(pose.transform, pose.paint.for_capture, pose.z);
            let [filter, repeat] = pose.sampling_in(self.sampling);
            server.canvas_item_set_default_texture_filter(
                item,
                CanvasItemTextureFilter::from_ord(filter),
            );
            server.canvas_item_set_default_texture_repeat(
                item,
                CanvasItemTextureRepeat::from_ord(repeat),
            );
            quad.draw(item, self.shift(part), self.color(part, pose));
            textures.push(quad.texture);
        }
        picture.textures.borrow_mut().follow(textures.iter());
    }
}

#[derive(Default)]
pub struct Copies {
    all: FxHashMap<u64, Rc<Picture>>,
    frame: u64,
}

impl Copies {
    /// The picture of `motif`. `old` is the figure's last, which is still the one if `is_same`.
    pub fn show(
        &mut self,
        motif: &Motif,
        old: Option<Rc<Picture>>,
        is_same: bool,
        (pages, script): (&mut Pages, &mut Script),
    ) -> Rc<Picture> {
        let key = old
            .as_ref()
            .filter(|_| is_same)
            .map_or_else(|| motif.key(), |it| it.key);
        // A large one that is wanted no more makes room first.
        if let Some(old) = old.filter(|it| {
            it.key != key && Rc::strong_count(it) == 2 && it.slot.texels() > SPARE.1 / 8
        }) {
            self.all.remove(&old.key);
        }
        if self.all.get(&key).is_some_and(|it| it.slot.must_move()) {
            self.all.remove(&key);
        }
        let picture = self.all.entry(key).or_insert_with(|| {
            let slot = pages.take(motif.recipe);
            Rc::new(Picture {
                slot,
                key,
                textures: RefCell::default(),
                drawn_at: u64::MAX.into(),
                shown_at: 0.into(),
            })
        });
        picture.shown_at.set(self.frame);
        let drawn_at = picture.drawn_at.get();
        let is_stale = drawn_at == u64::MAX
            || motif.reading.is_live
            || picture.textures.borrow().have_changed();
        if is_stale && drawn_at != self.frame {
            picture.drawn_at.set(self.frame);
            motif.draw(picture, script);
        }
        picture.clone()
    }

    pub fn finish(&mut self) {
        self.all.retain(|_, it| !it.slot.must_move());
        let spares = self.all.values().filter(|it| Rc::strong_count(it) == 1);
        let mut spares: Vec<_> = spares
            .map(|it| (self.frame - it.shown_at.get(), it.slot.texels(), it.key))
            .collect();
        spares.sort_unstable();
        let mut kept = 0;
        for (age, texels, key) in spares {
            kept += texels.min(SPARE.1 + 1);
            if age > SPARE.0 || kept > SPARE.1 {
                kept -= texels.min(SPARE.1 + 1);
                self.all.remove(&key);
            }
        }
        self.frame += 1;
    }
}
