use std::collections::{HashMap, HashSet};

use glam::{IVec2, ivec2};
use keyline_core::parallel::with_threads;
use keyline_core::raster::{Area, Mask};
use keyline_core::style::{Corners, Placement};
use keyline_core::tiles::{
    Art, BakeStyle, Group, Ink, Lattice, MAX_CELL, Map, Role, Stacking, TileId, TileLimit, TileSpec,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::maps::{PLAIN, brute_force, ink, ragged_map, scatter, still};
use crate::screen::Screen;
use crate::{lattice, point, seeded};

fn style() -> impl Strategy<Value = BakeStyle> {
    let placement = select(vec![
        Placement::Inside,
        Placement::Outside,
        Placement::Centered,
    ]);
    let corners = select(vec![Corners::Round, Corners::Square, Corners::Diamond]);
    (placement, corners).prop_map(|(placement, corners)| BakeStyle {
        placement,
        corners,
        ..PLAIN
    })
}

/// A mask of any size with a bite out of it, and its offset.
fn art() -> impl Strategy<Value = (Mask, IVec2)> {
    (point(1..24), point(0..24), 0..90, point(-9..9)).prop_map(|(size, bite, area, offset)| {
        (
            Mask::from_fn(size, |pixel| {
                if pixel.distance_squared(bite) < area {
                    0
                } else {
                    255
                }
            }),
            offset,
        )
    })
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn any_art_on_any_grid_matches_brute_force(
        lattice in prop_oneof![3 => lattice(3..14), 1 => lattice(60..150)],
        style in style(),
        width in select(vec![1.0, 1.5, 2.0, 3.0, 5.0, 10.0]),
        arts in vec(art(), 3),
        cells in vec((point(-3..3), 0..3_usize), 1..16),
    ) {
        let mut map = Map::new(lattice, [Role::Own]);
        let mut solid = HashSet::new();
        for (cell, index) in cells.into_iter().collect::<HashMap<_, _>>() {
            let (mask, offset) = &arts[index];
            let tile = map.add_tile(still(mask.clone(), *offset));
            map.set_cell(0, cell, tile, 0.0);
            let centre = lattice.centre(lattice.slot_of(cell)).as_dvec2() / 4.0;
            let corner = (centre + offset.as_dvec2() - mask.size().as_dvec2() / 2.0 - 0.5).ceil().as_ivec2();
            let pixels = Area::new(IVec2::ZERO, mask.size()).points();
            solid.extend(pixels.filter(|&pixel| mask.get(pixel) > 0).map(|pixel| corner + pixel));
        }
        let inked: HashSet<_> = ink(&mut map, style, width).into_keys().collect();
        prop_assert_eq!(inked, brute_force(&solid, style.placement.reach(width, false), style.corners));
    }

    #[test]
    fn any_run_of_edits_equals_a_rebuild(
        lattice in lattice(3..14),
        style in style(),
        arts in vec(art(), 3),
        rounds in vec((vec((0..2_usize, point(-5..5), 0..6_usize), 1..20), 1..14), 1..5),
        centre in select(vec![IVec2::ZERO, ivec2(-16, 17), IVec2::splat(MAX_CELL / 8)]),
    ) {
        let mut map = Map::new(lattice, [Role::Passive, Role::Own]);
        let mut screen = Screen::new(style, 1.0);
        screen.update(&mut map, 0);
        let mut specs: Vec<_> = arts.into_iter().map(|(mask, offset)| still(mask, offset)).collect();
        specs.push(TileSpec { group: Group::MAX, ink: Ink { color: None, z_index: 1 }, ..Art::Cell.into() });
        for (edits, width) in rounds {
            for (layer, cell, index) in edits {
                let tile = specs.get(index).map_or(TileId::EMPTY, |spec| map.add_tile(spec.clone()));
                map.set_cell(layer, centre + cell, tile, 0.0);
            }
            screen.width = width as f32;
            screen.update(&mut map, 3);
            prop_assert_eq!(screen.ink(), ink(&mut map, style, screen.width));
        }
    }

    #[test]
    fn restacking_equals_a_new_map(
        lattice in lattice(3..14),
        style in style(),
        cells in vec((0..3_usize, point(-3..3)), 1..30),
        stacks in vec((Just(vec![0, 1, 2]).prop_shuffle(), [0..3_usize, 0..3_usize], 0..2), 1..5),
    ) {
        // Layer 0 is outlined, and each other one is a peer, passive or absent.
        let stacking = |layer: usize, roles: [usize; 2], z_index: i32| {
            let others = [Some(Role::Peer), Some(Role::Passive), None];
            let role = if layer == 0 { Some(Role::Own) } else { others[roles[layer - 1]] }?;
            Some(Stacking { z_index: z_index * layer as i32, ..role.into() })
        };
        let fill = |map: &mut Map, index, layer| {
            let tile = map.add_tile(Art::Cell.into());
            for &(_, cell) in cells.iter().filter(|(of, _)| *of == layer) {
                map.set_cell(index, cell, tile, 0.0);
            }
        };
        let mut map = Map::new(lattice, Vec::<Role>::new());
        let mut screen = Screen::new(style, 3.0);
        screen.update(&mut map, 0);
        let mut last = Vec::new();
        for (order, roles, z_index) in stacks {
            let (layers, stackings): (Vec<usize>, Vec<_>) = (order.into_iter())
                .filter_map(|layer| Some((layer, stacking(layer, roles, z_index)?)))
                .unzip();
            let kept = layers.iter().map(|layer| last.iter().position(|old| old == layer));
            map.restack(stackings.iter().copied().zip(kept));
            let mut fresh = Map::new(lattice, stackings);
            for (index, &layer) in layers.iter().enumerate() {
                fill(&mut fresh, index, layer);
                if !last.contains(&layer) {
                    fill(&mut map, index, layer);
                }
            }
            last = layers;
            screen.update(&mut map, 0);
            prop_assert_eq!(screen.ink(), ink(&mut fresh, style, 3.0));
        }
    }

    #[test]
    fn peers_share_out_one_outline(
        lattice in lattice(3..14),
        style in style(),
        cells in vec((0..2_usize, point(-3..3)), 1..30),
    ) {
        let line = |roles: [Role; 2]| {
            let mut map = Map::new(lattice, roles);
            let tile = map.add_tile(Art::Cell.into());
            for &(layer, cell) in &cells {
                map.set_cell(if roles[0] == roles[1] { 0 } else { layer }, cell, tile, 0.0);
            }
            ink(&mut map, style, 4.0).into_keys().collect::<HashSet<_>>()
        };
        let (lower, upper) = (line([Role::Own, Role::Peer]), line([Role::Peer, Role::Own]));
        prop_assert!(lower.is_disjoint(&upper));
        prop_assert_eq!(&lower | &upper, line([Role::Own; 2]));
    }
}

#[test]
fn two_cells_a_million_apart_cost_two_chunks() {
    let mut map = Map::new(Lattice::square(IVec2::splat(16)), [Role::Own]);
    let tile = map.add_tile(Art::Cell.into());
    for cell in [ivec2(3, 3), ivec2(1_000_003, -999_997)] {
        map.set_cell(0, cell, tile, 0.0);
    }
    assert_eq!(map.cells(0).chunk_count(), 2);
    let mut screen = Screen::new(PLAIN, 1.0);
    screen.update(&mut map, 0);
    assert_eq!(screen.outliner.patch_count(), 1);
    assert_eq!(screen.ink().len(), 2 * 60);
    map.set_cell(0, ivec2(3, 3), TileId::EMPTY, 0.0);
    assert_eq!(map.cells(0).chunk_count(), 1);
}

#[test]
fn the_picture_is_the_same_on_any_number_of_threads() {
    let (mut map, tiles) = ragged_map();
    scatter(&mut map, &tiles[..2], 90, 0);
    let [one, three] = [1, 3].map(|threads| with_threads(threads, || ink(&mut map, PLAIN, 1.0)));
    assert!(one.len() > 90 * 90 * 16);
    assert!(one == three);
}

#[test]
fn patches_that_fall_out_of_use_are_dropped() {
    let (mut map, tiles) = ragged_map();
    let mut screen = Screen::new(PLAIN, 1.0);
    for seed in 0..40 {
        scatter(&mut map, &tiles, 24, seed);
        screen.update(&mut map, 0);
        // 40 rounds bake 23,000 patches, of which 576 are in use at a time.
        assert!(screen.outliner.patch_count() < 3000 && screen.outliner.memory() < 4 << 20);
    }
    assert!(screen.ink() == ink(&mut map, PLAIN, 1.0));
}

#[test]
fn another_map_or_style_replaces_the_old_line() {
    let mut screen = Screen::new(PLAIN, 2.0);
    for (side, placement) in [
        (30, Placement::Inside),
        (5, Placement::Inside),
        (5, Placement::Outside),
    ] {
        let (mut map, tiles) = ragged_map();
        scatter(&mut map, &tiles[..2], side, 0);
        screen.style.placement = placement;
        let expected = ink(&mut map, screen.style, 2.0);
        screen.update(&mut map, 0);
        assert!(screen.ink() == expected);
    }
}

#[test]
fn a_tile_past_a_limit_costs_only_its_own_line_and_only_while_it_is_used() {
    for (cell_size, offset, limit) in [(16, i32::MAX, TileLimit::Size), (2, 900, TileLimit::Spread)]
    {
        let mut map = Map::new(Lattice::square(IVec2::splat(cell_size)), [Role::Own]);
        let tile = map.add_tile(Art::Cell.into());
        map.set_cell(0, IVec2::ZERO, tile, 0.0);
        let mut screen = Screen::new(PLAIN, 1.0);
        screen.update(&mut map, 0);
        let before = screen.ink();
        let dot = Mask::from_fn(IVec2::ONE, |_| 255);
        let far = map.add_tile(still(dot, IVec2::splat(offset)));
        for (tile, refused) in [(far, Some((far, limit))), (TileId::EMPTY, None)] {
            map.set_cell(0, IVec2::ONE, tile, 0.0);
            screen.update(&mut map, 0);
            assert_eq!(map.refused_tile(), refused);
            assert!(!before.is_empty() && screen.ink() == before);
        }
    }
}
