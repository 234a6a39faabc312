//! A sprite that draws its own line. It has no material, so it is lent one on the server alone, and
//! sprites that look alike share that and stay one batch.

use glam::Vec2;
use godot::classes::{CanvasItem, RenderingServer};
use godot::prelude::*;
use keyline_core::sprites::search_limit;

use crate::sprites::settings::{Settings, Visibility};
use crate::style::{LineMaterial, ShaderVariant, Uniform};

pub struct Lone {
    sprite: Gd<CanvasItem>,
    centre: Vec2,
    material: LineMaterial,
}

impl Lone {
    /// Keeps `old` or makes another, if a sprite can draw these settings. `was_touched` says that Godot
    /// may have taken our material off.
    pub fn show(
        old: Option<Self>,
        sprite: &Gd<CanvasItem>,
        centre: Vec2,
        settings: &Settings,
        was_touched: bool,
    ) -> Option<Self> {
        let mut lone = old.unwrap_or_else(|| Self {
            sprite: sprite.clone(),
            centre,
            material: LineMaterial::default(),
        });
        if was_touched {
            lone.set_material(lone.material.rid());
        }
        lone.centre = centre;
        lone.restyle(settings).then_some(lone)
    }

    /// Returns whether it can draw these settings.
    pub fn restyle(&mut self, settings: &Settings) -> bool {
        let [line] = &settings.lines[..] else {
            return false;
        };
        let look = &line.look;
        let is_special = line.unshaded || line.on_top || line.visibility != Visibility::Visible;
        let is_plain =
            look.painter.is_none() && !is_special && settings.silhouette.bounds.is_none();
        let Some(features) = search_limit(&look.style).filter(|_| is_plain) else {
            return false;
        };
        let variant = ShaderVariant {
            host: "sprites/internal/lone.gdshaderinc",
            features,
            painter: None,
        };
        let uniforms = [
            (
                "threshold",
                Uniform::float((f32::from(settings.silhouette.alpha_cut()) - 0.5) / 255.0),
            ),
            (
                "centre",
                Uniform::vector([self.centre.x, self.centre.y, 0.0, 0.0]),
            ),
        ];
        if self.material.set(variant, &look.style, &uniforms) {
            self.set_material(self.material.rid());
        }
        true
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
