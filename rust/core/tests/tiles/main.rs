//! Seeded property tests of `keyline_core::tiles`.

mod maps;
mod outliner;
mod screen;
mod sides;
mod views;

use glam::{IVec2, ivec2};
use keyline_core::tiles::{GridShape, Lattice, Layout};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn point(range: std::ops::Range<i32>) -> impl Strategy<Value = IVec2> {
    (range.clone(), range).prop_map(|(x, y)| ivec2(x, y))
}

fn lattice(sizes: std::ops::Range<i32>) -> impl Strategy<Value = Lattice> {
    use {GridShape::*, Layout::*};
    let shape = select(vec![Square, Square, Isometric, HalfOffset, Hexagon]);
    let layout = select(vec![
        Stacked,
        StackedOffset,
        StairsRight,
        StairsDown,
        DiamondRight,
        DiamondDown,
    ]);
    (shape, layout, any::<bool>(), point(sizes))
        .prop_map(|(shape, layout, vertical, size)| Lattice::new(shape, layout, vertical, size))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn slots_renumber_cells(lattice in lattice(3..14), cell in point(-99..99)) {
        prop_assert_eq!(lattice.cell_of(lattice.slot_of(cell)), cell);
    }

    #[test]
    fn a_move_by_whole_cells_is_a_step(lattice in lattice(3..14), [a, b, cell] in [point(-99..99), point(-99..99), point(-99..99)]) {
        let centre = |cell| lattice.centre(lattice.slot_of(cell)).as_dvec2() / 4.0;
        let step = lattice.step_for(centre(b) - centre(a)).expect("cells line up");
        prop_assert_eq!(centre(lattice.shifted(cell, step)) - centre(cell), centre(b) - centre(a));
        prop_assert_eq!(lattice.step_for(centre(b) - centre(a) + lattice.tile_size().as_dvec2().with_y(0.0) / 2.0), None);
    }

    #[test]
    fn every_point_lies_in_one_cell(lattice in lattice(3..14), eighths in point(-100..100)) {
        let slots = keyline_core::raster::Area::point(IVec2::ZERO).grown(14);
        let holders = slots.points().filter(|&slot| {
            let from_centre = eighths - lattice.centre(slot).as_ivec2() * 2;
            lattice.cell_span(from_centre.y).contains(&from_centre.x)
        });
        prop_assert_eq!(holders.count(), 1);
    }
}
