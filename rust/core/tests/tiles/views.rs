//! Memory and time follow the views.

use std::collections::HashSet;

use glam::{IVec2, ivec2};
use keyline_core::raster::{Area, Mask};
use keyline_core::style::Placement;
use keyline_core::tiles::{BakeStyle, Lattice, MEMORY_LIMIT, Map, Role, TileId, View};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::maps::{PLAIN, brute_force, ink, noise, ragged_map, scatter, still};
use crate::screen::Screen;
use crate::{lattice, point, seeded};

fn view(pixels: Area, footprint: f64) -> View {
    View {
        min: pixels.min.as_dvec2(),
        max: pixels.max.as_dvec2(),
        footprint,
    }
}

/// 64 kinds of tile with holes in them, scattered so that no two neighbourhoods are alike.
struct Varied {
    map: Map,
    masks: Vec<Mask>,
    size: i32,
}

impl Varied {
    fn new(size: i32, side: i32) -> Self {
        let mask = |kind: i32| {
            let is_solid = |pixel: IVec2| !noise(pixel * 4 / size + kind * 9).is_multiple_of(3);
            Mask::from_fn(IVec2::splat(size), |pixel| 255 * u8::from(is_solid(pixel)))
        };
        let masks: Vec<_> = (0..64).map(mask).collect();
        let mut map = Map::new(Lattice::square(IVec2::splat(size)), [Role::Own]);
        let add = |mask: &Mask| map.add_tile(still(mask.clone(), IVec2::ZERO));
        let tiles: Vec<_> = masks.iter().map(add).collect();
        scatter(&mut map, &tiles, side, 0);
        Self { map, masks, size }
    }

    /// The line of width 1 in a window that lies well within the map, on art that is sampled at
    /// the centre of every `stride` pixels.
    fn line_in(&self, window: Area, stride: i32) -> HashSet<IVec2> {
        let is_solid = |&texel: &IVec2| {
            let pixel = texel * stride + stride / 2;
            self.masks[noise(pixel / self.size) as usize % 64].get(pixel % self.size) > 0
        };
        let texels = window.coarse(IVec2::splat(stride)).grown(2);
        let solid = texels.points().filter(is_solid).collect();
        let line = brute_force(&solid, PLAIN.placement.reach(1.0, false), PLAIN.corners);
        let is_inked = |pixel: &IVec2| line.contains(&(pixel / stride));
        window.points().filter(is_inked).collect()
    }
}

fn inked(screen: &Screen, window: Area) -> HashSet<IVec2> {
    screen.ink_in(window).into_keys().collect()
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn whatever_is_seen_is_right_after_any_moves_and_edits(
        lattice in lattice(9..80),
        rounds in vec((vec((point(-9..9), 0..3_usize), 0..30), [point(-700..500), point(-700..500)], 1..12, 0..40_usize), 1..8),
    ) {
        let style = BakeStyle { placement: Placement::Outside, ..PLAIN };
        let mut maps = [(); 2].map(|()| Map::new(lattice, [Role::Own]));
        let mut tiles = [TileId::EMPTY; 3];
        for map in &mut maps {
            for (index, offset) in [(1, ivec2(0, -30)), (2, ivec2(50, 0))] {
                tiles[index] = map.add_tile(still(Mask::from_fn(ivec2(20, 14), |_| 255), offset));
            }
            // Too many chunks for the map to be drawn whole.
            (0..300).for_each(|far| map.set_cell(0, ivec2(1000 + 16 * far, 0), tiles[1], 0.0));
        }
        let mut screen = Screen::new(style, 1.0);
        for (edits, corners, width, steps) in rounds {
            for (cell, index) in edits {
                maps.iter_mut().for_each(|map| map.set_cell(0, cell, tiles[index], 0.0));
            }
            let windows = corners.map(|corner| Area::new(corner, IVec2::splat(300)));
            (screen.views, screen.width) = (windows.map(|it| view(it, 1.0)).into(), width as f32);
            prop_assert!(!screen.update(&mut maps[0], steps).is_complete);
            let mut fresh = Screen::new(style, screen.width);
            fresh.views = vec![view(Area::point(IVec2::ZERO).grown(2000), 1.0)];
            fresh.update(&mut maps[1], 0);
            for window in windows {
                prop_assert_eq!(screen.ink_in(window), fresh.ink_in(window));
            }
        }
    }
}

#[test]
fn panning_across_a_million_varied_tiles_keeps_every_line_in_little_memory() {
    let mut varied = Varied::new(64, 1000);
    let mut screen = Screen::new(PLAIN, 1.0);
    for step in 0..100 {
        let window = Area::new(IVec2::splat(100 + step * 620), ivec2(1280, 720));
        screen.views = vec![view(window, 1.0)];
        assert!(!screen.update(&mut varied.map, 200).is_out_of_memory);
        assert!(screen.outliner.memory() < 16 << 20);
        let corner = Area::new(window.max - 100, IVec2::splat(100));
        assert!(inked(&screen, corner) == varied.line_in(corner, 1));
    }
    screen.views.clear();
    screen.update(&mut varied.map, 0);
    assert!(screen.shown.sectors.is_empty() && screen.outliner.patch_count() < 300);
}

#[test]
fn a_step_of_background_work_bakes_one_small_patch_at_most() {
    let mut varied = Varied::new(256, 40);
    let mut screen = Screen::new(PLAIN, 1.0);
    let window = Area::new(IVec2::splat(3000), IVec2::splat(96));
    screen.views = vec![view(window, 1.0)];
    screen.update(&mut varied.map, 0);
    let mut steps = 0;
    loop {
        let before = screen.outliner.patch_count();
        let status = screen.update(&mut varied.map, 1);
        assert!(screen.outliner.patch_count() <= before + 1);
        steps += 1;
        if !status.is_busy {
            break;
        }
    }
    // The view touches 4 cells, and the 12 around them are 16 patches each.
    assert!(steps > 12 * 16, "{steps}");
    let (draws, moved) = (screen.shown.draws, window.moved(ivec2(200, -200)));
    screen.views = vec![view(moved, 1.0)];
    screen.update(&mut varied.map, 0);
    assert_eq!(screen.shown.draws, draws, "what was near was ready");
    assert!(inked(&screen, moved) == varied.line_in(moved, 1));
}

#[test]
fn a_small_map_is_completed_wherever_the_view_is() {
    let (mut map, tiles) = ragged_map();
    scatter(&mut map, &tiles[..2], 60, 0);
    let whole = ink(&mut map, PLAIN, 1.0);
    let mut screen = Screen::new(PLAIN, 1.0);
    screen.views.clear();
    let status = screen.update(&mut map, 5);
    assert!(status.is_busy && !status.is_complete);
    let status = screen.update(&mut map, usize::MAX);
    assert!(status.is_complete && !status.is_busy && screen.ink() == whole);
}

#[test]
fn a_growing_width_is_prepared_for_before_it_is_needed() {
    let (mut map, tiles) = ragged_map();
    scatter(&mut map, &tiles[..1], 40, 0);
    let mut screen = Screen::new(PLAIN, 1.0);
    screen.update(&mut map, 0);
    for width in 1..=32 {
        let draws = screen.shown.draws;
        screen.width = width as f32;
        screen.update(&mut map, 0);
        assert_eq!(screen.shown.draws, draws, "width {width} had to wait");
        screen.update(&mut map, 30);
    }
    assert!(screen.update(&mut map, 0).is_complete);
}

#[test]
fn a_minimap_of_a_varied_map_is_coarse_and_the_main_view_exact() {
    let mut varied = Varied::new(64, 200);
    let mut screen = Screen::new(PLAIN, 1.0);
    let minimap = view(Area::new(IVec2::ZERO, IVec2::splat(12_800)), 12.0);
    for corner in [3000, 6000] {
        let window = Area::new(IVec2::splat(corner), IVec2::splat(200));
        screen.views = vec![view(window, 1.0), minimap];
        let status = screen.update(&mut varied.map, usize::MAX);
        assert!(!status.is_out_of_memory && screen.outliner.memory() < 40 << 20);
        assert!(inked(&screen, window) == varied.line_in(window, 1));
    }
    for corner in [3000, 12_000] {
        let window = Area::new(IVec2::splat(corner), IVec2::splat(400));
        assert!(inked(&screen, window) == varied.line_in(window, 8));
    }
}

#[test]
fn memory_stops_at_its_limit_and_a_smaller_view_clears_it() {
    // All of it, at its own size, would take 500 MiB.
    let mut varied = Varied::new(64, 250);
    let mut screen = Screen::new(PLAIN, 1.0);
    assert!(screen.update(&mut varied.map, 0).is_out_of_memory);
    assert!(screen.outliner.memory() < MEMORY_LIMIT * 11 / 10);
    let window = Area::new(IVec2::splat(15_500), IVec2::splat(300));
    screen.views = vec![view(window, 1.0)];
    assert!(!screen.update(&mut varied.map, 0).is_out_of_memory);
    assert!(inked(&screen, window) == varied.line_in(window, 1));
    assert!(screen.outliner.memory() < 8 << 20);
}
