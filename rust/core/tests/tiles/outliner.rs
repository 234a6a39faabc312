use std::collections::{HashMap, HashSet};

use glam::{DVec2, IVec2, ivec2};
use keyline_core::parallel::with_threads;
use keyline_core::style::{Corners, Placement, Reach};
use keyline_core::tiles::{
    Area, Art, BakeStyle, DrawOrder, Group, Ink, Lattice, LimitError, MAX_CELL, Map, Mask,
    Outliner, Role, Standing, TileId, TileSpec, Timing,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::screen::Screen;
use crate::{lattice, point, seeded};

const ORDER: DrawOrder = DrawOrder::Quadrants { size: 16 };
const PLAIN: BakeStyle = BakeStyle {
    placement: Placement::Inside,
    corners: Corners::Round,
    smooth: false,
    alpha_cut: 128,
    linear: false,
};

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

fn still(mask: Mask, offset: IVec2) -> TileSpec {
    Art::Frames {
        masks: vec![mask],
        offset,
        timing: Timing::default(),
    }
    .into()
}

/// The definition of an exact outline.
fn brute_force(solid: &HashSet<IVec2>, reach: Reach, corners: Corners) -> HashSet<IVec2> {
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

fn draw(map: &mut Map, style: BakeStyle, width: f32) -> (Outliner, Screen) {
    let mut outliner = Outliner::new(map, style, ORDER, width);
    let mut screen = Screen::default();
    screen.update(&mut outliner, map);
    (outliner, screen)
}

fn ink(map: &mut Map, style: BakeStyle, width: f32) -> HashMap<IVec2, i32> {
    let (outliner, screen) = draw(map, style, width);
    screen.ink(&outliner, style.placement.reach(width, false))
}

/// A repeatable number for a point.
fn noise(point: IVec2) -> u32 {
    let mixed =
        (point.x as u32).wrapping_mul(0x9E37_79B1) ^ (point.y as u32).wrapping_mul(0x85EB_CA6B);
    (mixed ^ mixed >> 15).wrapping_mul(0x2C1B_3C6D) >> 8
}

/// A 16 px map with eight ragged tiles, so that nearly every neighbourhood is new.
fn ragged_map() -> (Map, Vec<TileId>) {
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

fn scatter(map: &mut Map, tiles: &[TileId], side: i32, seed: i32) {
    for cell in Area::new(IVec2::ZERO, IVec2::splat(side)).points() {
        map.set_cell(
            0,
            cell,
            tiles[noise(cell + seed * 1000) as usize % tiles.len()],
            0.0,
        );
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn any_art_on_any_grid_matches_brute_force(
        lattice in lattice(),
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
        lattice in lattice(),
        style in style(),
        arts in vec(art(), 3),
        rounds in vec((vec((0..2_usize, point(-5..5), 0..6_usize), 1..20), 1..14), 1..5),
        centre in select(vec![IVec2::ZERO, ivec2(-16, 17), IVec2::splat(MAX_CELL / 8)]),
    ) {
        let mut map = Map::new(lattice, [Role::Passive, Role::Own]);
        let (mut outliner, mut screen) = draw(&mut map, style, 1.0);
        let mut specs: Vec<_> = arts.into_iter().map(|(mask, offset)| still(mask, offset)).collect();
        specs.push(TileSpec { group: Group::MAX, ink: Ink { color: None, z_index: 1 }, ..Art::Cell.into() });
        for (edits, width) in rounds {
            for (layer, cell, index) in edits {
                let tile = specs.get(index).map_or(TileId::EMPTY, |spec| map.add_tile(spec.clone()));
                map.set_cell(layer, centre + cell, tile, 0.0);
            }
            let width = width as f32;
            outliner.set_width(&map, width);
            outliner.hurry(DVec2::MIN, DVec2::MAX);
            screen.update(&mut outliner, &mut map);
            prop_assert_eq!(screen.ink(&outliner, style.placement.reach(width, false)), ink(&mut map, style, width));
        }
    }

    #[test]
    fn restacking_equals_a_new_map(
        lattice in lattice(),
        style in style(),
        cells in vec((0..3_usize, point(-3..3)), 1..30),
        stacks in vec((Just(vec![0, 1, 2]).prop_shuffle(), [0..3_usize, 0..3_usize], 0..2), 1..5),
    ) {
        // Layer 0 is outlined, and each other one is a peer, passive or absent.
        let standing = |layer: usize, roles: [usize; 2], z_index: i32| {
            let others = [Some(Role::Peer), Some(Role::Passive), None];
            let role = if layer == 0 { Some(Role::Own) } else { others[roles[layer - 1]] }?;
            Some(Standing { z_index: z_index * layer as i32, ..role.into() })
        };
        let fill = |map: &mut Map, index, layer| {
            let tile = map.add_tile(Art::Cell.into());
            for &(_, cell) in cells.iter().filter(|(of, _)| *of == layer) {
                map.set_cell(index, cell, tile, 0.0);
            }
        };
        let mut map = Map::new(lattice, Vec::<Role>::new());
        let (mut outliner, mut screen) = draw(&mut map, style, 3.0);
        let mut last = Vec::new();
        for (order, roles, z_index) in stacks {
            let (layers, standings): (Vec<usize>, Vec<_>) = (order.into_iter())
                .filter_map(|layer| Some((layer, standing(layer, roles, z_index)?)))
                .unzip();
            let kept = layers.iter().map(|layer| last.iter().position(|old| old == layer));
            map.restack(standings.iter().copied().zip(kept));
            let mut fresh = Map::new(lattice, standings);
            for (index, &layer) in layers.iter().enumerate() {
                fill(&mut fresh, index, layer);
                if !last.contains(&layer) {
                    fill(&mut map, index, layer);
                }
            }
            last = layers;
            screen.update(&mut outliner, &mut map);
            prop_assert_eq!(screen.ink(&outliner, style.placement.reach(3.0, false)), ink(&mut fresh, style, 3.0));
        }
    }

    #[test]
    fn peers_share_out_one_outline(
        lattice in lattice(),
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
    assert_eq!(draw(&mut map, PLAIN, 1.0).0.patch_count(), 1);
    assert_eq!(ink(&mut map, PLAIN, 1.0).len(), 2 * 60);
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
    let (mut outliner, mut screen) = draw(&mut map, PLAIN, 1.0);
    for seed in 0..40 {
        scatter(&mut map, &tiles, 24, seed);
        screen.update(&mut outliner, &mut map);
        // 40 rounds bake 23,000 patches, of which 576 are in use at a time.
        assert!(outliner.patch_count() < 3000 && outliner.memory() < 4 << 20);
    }
    assert!(screen.ink(&outliner, PLAIN.placement.reach(1.0, false)) == ink(&mut map, PLAIN, 1.0));
}

#[test]
fn a_growing_width_is_prepared_for_before_it_is_needed() {
    let (mut map, tiles) = ragged_map();
    scatter(&mut map, &tiles[..1], 40, 0);
    let (mut outliner, mut screen) = draw(&mut map, PLAIN, 1.0);
    for width in 1..=32 {
        outliner.set_width(&map, width as f32);
        outliner.hurry(DVec2::MIN, DVec2::MAX);
        assert!(
            !outliner.is_dirty(),
            "width {width} had to wait for patches"
        );
        outliner.advance(DVec2::ZERO, 4);
        screen.update(&mut outliner, &mut map);
    }
    assert!(!outliner.has_backlog());
}

#[test]
fn a_huge_map_is_drawn_from_the_view_outward() {
    let (mut map, tiles) = ragged_map();
    for sector in Area::new(IVec2::ZERO, IVec2::splat(40)).points() {
        map.set_cell(0, sector * 16 + 8, tiles[0], 0.0);
    }
    let whole = ink(&mut map, PLAIN, 1.0);
    let reach = PLAIN.placement.reach(1.0, false);
    let mut outliner = Outliner::new(&map, PLAIN, ORDER, 1.0);
    let mut screen = Screen::default();
    outliner.postpone_bulk();
    let (min, max) = (DVec2::splat(300.0), DVec2::new(700.0, 400.0));
    outliner.wake(min, max);
    outliner.hurry(min, max);
    screen.update(&mut outliner, &mut map);
    assert_eq!(screen.ink(&outliner, reach).len(), 2 * whole.len() / 1600);
    let mut settle = |outliner: &mut Outliner| {
        while outliner.has_backlog() {
            outliner.advance(DVec2::ZERO, 100);
            screen.update(outliner, &mut map);
        }
        screen.ink(outliner, reach)
    };
    assert_eq!(settle(&mut outliner).len(), 8 * 8 * whole.len() / 1600);
    let regions: Vec<_> = outliner.take_region_changes().collect();
    for (region, _) in regions.into_iter().filter(|&(_, dormant)| dormant) {
        outliner.wake(region.min.as_dvec2(), region.max.as_dvec2());
    }
    assert!(settle(&mut outliner) == whole && !outliner.has_dormant_regions());
}

#[test]
fn art_past_the_limits_is_refused_and_the_old_line_removed() {
    for (cell_size, offset, error) in [
        (16, i32::MAX, LimitError::TileSize),
        (2, 900, LimitError::Spread),
    ] {
        let mut map = Map::new(Lattice::square(IVec2::splat(cell_size)), [Role::Own]);
        let tile = map.add_tile(Art::Cell.into());
        map.set_cell(0, IVec2::ZERO, tile, 0.0);
        let (mut outliner, mut screen) = draw(&mut map, PLAIN, 1.0);
        let far = map.add_tile(still(
            Mask::from_fn(IVec2::ONE, |_| 255),
            IVec2::splat(offset),
        ));
        map.set_cell(0, IVec2::ONE, far, 0.0);
        screen.update(&mut outliner, &mut map);
        assert_eq!(outliner.error(), Some(error));
        assert!(
            screen
                .ink(&outliner, PLAIN.placement.reach(1.0, false))
                .is_empty()
        );
    }
}

#[test]
fn memory_stops_at_its_limit() {
    // Large tiles that are all edge, in ever new neighbourhoods, would take 500 MiB.
    let size = IVec2::splat(256);
    let mut map = Map::new(Lattice::square(size), [Role::Own]);
    let mask = |gap| Mask::from_fn(size, |pixel| if pixel.y % 8 == gap { 0 } else { 255 });
    let tiles: Vec<_> = (0..8)
        .map(|gap| map.add_tile(still(mask(gap), IVec2::ZERO)))
        .collect();
    scatter(&mut map, &tiles, 60, 0);
    let (outliner, _) = draw(&mut map, PLAIN, 1.0);
    assert_eq!(outliner.error(), Some(LimitError::Memory));
    assert!(outliner.memory() < keyline_core::tiles::MEMORY_LIMIT * 11 / 10);
}
