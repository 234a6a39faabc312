//! The rectangle that takes the place of a Control's art under `SHAPE_RECT`.

use glam::Vec2;
use godot::builtin::Corner;
use godot::classes::{Control, StyleBoxFlat};
use godot::prelude::*;

use crate::scene2d::convert::{point, vector};

/// The names under which Controls keep the StyleBox behind them.
const BACKGROUNDS: [&str; 3] = ["panel", "normal", "background"];
const CORNERS: [Corner; 4] = [
    Corner::TOP_LEFT,
    Corner::TOP_RIGHT,
    Corner::BOTTOM_RIGHT,
    Corner::BOTTOM_LEFT,
];

#[derive(Clone, Copy, PartialEq)]
pub struct Rectangle {
    pub size: Vec2,
    pub radii: [i32; 4],
    pub detail: i32,
    pub color: Color,
}

impl Rectangle {
    pub fn of(control: &Gd<Control>) -> Self {
        let names = BACKGROUNDS
            .into_iter()
            .filter(|it| control.has_theme_stylebox(*it));
        let flat = names
            .filter_map(|it| {
                control
                    .get_theme_stylebox(it)?
                    .try_cast::<StyleBoxFlat>()
                    .ok()
            })
            .next();
        Self {
            size: point(control.get_size()),
            radii: CORNERS.map(|corner| flat.as_ref().map_or(0, |it| it.get_corner_radius(corner))),
            detail: flat.as_ref().map_or(1, |it| it.get_corner_detail()),
            color: flat.map_or(Color::WHITE, |it| it.get_bg_color().with_alpha(1.0)),
        }
    }

    pub fn draw(&self, item: Rid) {
        let mut flat = StyleBoxFlat::new_gd();
        flat.set_bg_color(self.color);
        flat.set_anti_aliased(false);
        flat.set_corner_detail(self.detail);
        for (corner, radius) in CORNERS.into_iter().zip(self.radii) {
            flat.set_corner_radius(corner, radius);
        }
        flat.draw(item, Rect2::new(Vector2::ZERO, vector(self.size)));
    }
}
