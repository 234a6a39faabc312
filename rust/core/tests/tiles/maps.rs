//! Maps, and the line that they should have.

use std::collections::{HashMap, HashSet};

use glam::IVec2;
use keyline_core::raster::{Area, Mask};
use keyline_core::style::{Corners, Placement, Reach};
use keyline_core::tiles::{Art, BakeStyle, Effects, Lattice, Map, Role, TileId, TileSpec, Timing};

use crate::screen::Screen;

pub const PLAIN: BakeStyle = BakeStyle {
    placement: Placement::Inside,
    corners: Corners::Round,
    smooth: false,
    alpha_cut: 128,
    linear: false,
    snapped: false,
    effects: Effects::empty(),
    min_hole: 0,
    shadow: None,
};

pub fn still(mask: Mask, offset: IVec2) -> TileSpec {
    Art::Frames {
        masks: vec![mask],
        offset,
        timing: Timing::default(),
    }
    .into()
}

/// The definition of an exact outline.
pub fn brute_force(solid: &HashSet<IVec2>, reach: Reach, corners: Corners) -> HashSet<IVec2> {
    let length = |offset: IVec2| match corners {
        Corners::Round => offset.as_vec2().length(),
        Corners::Square => offset.abs().max_element() as f32,
        Corners::Diamond => offset.abs().element_sum() as f32,
    };
    let disc = Area::point(IVec2::ZERO).grown(reach.inside.max(reach.outside) as i32);
    let mut line = HashSet::new();
    for &pixel in solid {
        for offset in disc
            .points()
            .filter(|&offset| !solid.contains(&(pixel + offset)))
        {
            line.extend((length(offset) <= reach.inside).then_some(pixel));
            line.extend((length(offset) <= reach.outside).then_some(pixel + offset));
        }
    }
    line
}

/// The line of a map that is drawn anew and whole.
pub fn ink(map: &mut Map, style: BakeStyle, width: f32) -> HashMap<IVec2, i32> {
    let mut screen = Screen::new(style, width);
    screen.update(map, 0);
    screen.ink()
}

/// A repeatable number for a point.
pub fn noise(point: IVec2) -> u32 {
    let mixed =
        (point.x as u32).wrapping_mul(0x9E37_79B1) ^ (point.y as u32).wrapping_mul(0x85EB_CA6B);
    (mixed ^ mixed >> 15).wrapping_mul(0x2C1B_3C6D) >> 8
}

/// A 16 px map with eight ragged tiles, so that nearly every neighbourhood is new.
pub fn ragged_map() -> (Map, Vec<TileId>) {
    let size = IVec2::splat(16);
    let mut map = Map::new(Lattice::square(size), [Role::Own]);
    let mask = |top| {
        Mask::from_fn(
            size,
            |pixel| if pixel.y > top + pixel.x % 3 { 255 } else { 0 },
        )
    };
    let tiles = (0..8)
        .map(|top| map.add_tile(still(mask(top), IVec2::ZERO)))
        .collect();
    (map, tiles)
}

pub fn scatter(map: &mut Map, tiles: &[TileId], side: i32, seed: i32) {
    for cell in Area::new(IVec2::ZERO, IVec2::splat(side)).points() {
        map.set_cell(
            0,
            cell,
            tiles[noise(cell + seed * 1000) as usize % tiles.len()],
            0.0,
        );
    }
}
