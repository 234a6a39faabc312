//! Seeded property tests of `keyline_core::outline`.

mod contact;
mod ids;
mod screen;
mod search;
mod snap;
mod table;

use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..Config::default()
    }
}
