//! A sprite that draws its own line. It has no material, so it is lent one on the server alone, and
//! sprites that look alike share that and stay one batch.

use std::cell::Cell;
use std::rc::{Rc, Weak};

use glam::Vec2;
use godot::classes::{CanvasItem, RenderingServer};
use godot::prelude::*;
use keyline_core::sprites::search_limit;
use rustc_hash::FxHashMap;

use crate::sprites::convert::vector;
use crate::sprites::inbox::Visibility;
use crate::sprites::look::{Look, set_uniform};
use crate::style::LineMaterial;

/// The bits of the shader's limit and of each of its uniforms.
type Key = [u32; 15];

struct Material {
    line: LineMaterial,
    key: Cell<Key>,
}

#[derive(Default)]
pub struct LoneMaterials {
    by_key: FxHashMap<Key, Weak<Material>>,
    /// At this many, those that nothing holds are dropped.
    purge_at: usize,
}

impl LoneMaterials {
    /// `old` is changed to suit if nothing else holds it, as under a tween.
    fn get(
        &mut self,
        look: &Look,
        centre: Vec2,
        old: Option<&Rc<Material>>,
    ) -> Option<Rc<Material>> {
        let is_plain = look.painter.is_none()
            && look.visibility == Visibility::Visible
            && look.bounds.is_none();
        let limit = search_limit(&look.style).filter(|_| is_plain)?;
        let style = &look.style;
        let [line, fill] = [style.color, style.fill_color].map(|it| look.color(it));
        let reach = style.placement.reach(style.width, false);
        let corners = style.corners as usize;
        let threshold = (f32::from(look.alpha_cut) - 0.5) / 255.0;
        let key = [
            limit as f32,
            line.r,
            line.g,
            line.b,
            line.a,
            fill.r,
            fill.g,
            fill.b,
            fill.a,
            reach.inside,
            reach.outside,
            corners as f32,
            threshold,
            centre.x,
            centre.y,
        ]
        .map(f32::to_bits);
        if let Some(known) = self.by_key.get(&key).and_then(Weak::upgrade) {
            return Some(known);
        }
        let material = match old.filter(|it| Rc::strong_count(it) == 1 && it.key.get()[0] == key[0])
        {
            Some(old) => {
                self.by_key.remove(&old.key.replace(key));
                old.clone()
            }
            None => Rc::new(Material {
                line: LineMaterial::new(
                    "sprites/internal/lone.gdshaderinc",
                    &[&format!("LIMIT {limit}")],
                    None,
                ),
                key: key.into(),
            }),
        };
        let shader = &material.line.material;
        set_uniform(shader, "line_color", line);
        set_uniform(shader, "fill_color", fill);
        set_uniform(shader, "reach", Vector2::new(reach.inside, reach.outside));
        set_uniform(
            shader,
            "metric",
            [Vector3::RIGHT, Vector3::UP, Vector3::BACK][corners],
        );
        set_uniform(shader, "threshold", threshold);
        set_uniform(shader, "centre", vector(centre));
        if self.by_key.len() >= self.purge_at {
            self.by_key.retain(|_, it| it.strong_count() > 0);
            self.purge_at = 2 * self.by_key.len() + 16;
        }
        self.by_key.insert(key, Rc::downgrade(&material));
        Some(material)
    }
}

pub struct Lone {
    sprite: Gd<CanvasItem>,
    centre: Vec2,
    material: Rc<Material>,
}

impl Lone {
    /// Keeps `old` or makes another, if a sprite can draw this look. `was_touched` says that Godot
    /// may have taken our material off.
    pub fn show(
        old: Option<Self>,
        sprite: &Gd<CanvasItem>,
        centre: Vec2,
        look: &Look,
        was_touched: bool,
        materials: &mut LoneMaterials,
    ) -> Option<Self> {
        let Some(mut lone) = old else {
            let material = materials.get(look, centre, None)?;
            let lone = Self {
                sprite: sprite.clone(),
                centre,
                material,
            };
            lone.lend();
            return Some(lone);
        };
        if was_touched {
            lone.lend();
        }
        lone.centre = centre;
        lone.restyle(look, materials).then_some(lone)
    }

    /// Returns whether it can draw this look.
    pub fn restyle(&mut self, look: &Look, materials: &mut LoneMaterials) -> bool {
        let Some(material) = materials.get(look, self.centre, Some(&self.material)) else {
            return false;
        };
        let old = std::mem::replace(&mut self.material, material);
        if !Rc::ptr_eq(&old, &self.material) {
            self.lend();
        }
        true
    }

    fn lend(&self) {
        self.set_material(self.material.line.material.get_rid());
    }

    /// The sprite's own comes first, if it has gained one.
    fn set_material(&self, ours: Rid) {
        if self.sprite.is_instance_valid() {
            let material = self.sprite.get_material().map_or(ours, |it| it.get_rid());
            RenderingServer::singleton()
                .canvas_item_set_material(self.sprite.get_canvas_item(), material);
        }
    }
}

impl Drop for Lone {
    fn drop(&mut self) {
        self.set_material(Rid::Invalid);
    }
}
