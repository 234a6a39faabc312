use keyline_core::outline::search::{MOST_TAPS, neighbor_count, neighbors, steps};
use keyline_core::style::Corners;

#[test]
fn steps_reach_every_distance_in_one_direction() {
    for reach in 1..=64 {
        let mut reached = vec![0];
        for step in steps(reach) {
            let moves = |from: i32| (0..=step.taps).map(move |tap| from + tap * step.stride);
            reached = reached.into_iter().flat_map(moves).collect();
            assert!(step.taps <= MOST_TAPS);
            // The shaders keep an offset in eight bits.
            assert!(reach + step.taps * step.stride <= 127);
        }
        assert!((0..=reach).all(|distance| reached.contains(&distance)));
    }
}

#[test]
fn width_one_tests_four_neighbours_or_eight() {
    let count = |limit| {
        [Corners::Round, Corners::Square, Corners::Diamond]
            .map(|corners| neighbor_count(&neighbors(), limit, corners))
    };
    assert_eq!(
        [0.9, 1.0, 3.0].map(count),
        [[0, 0, 0], [4, 8, 4], [28, 48, 28]]
    );
}
