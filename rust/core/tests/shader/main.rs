//! Tests of the scanner of users' shaders, and of all that is built on it.

mod any_text;
mod generated;
mod invariants;
mod spatial;

use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..Config::default()
    }
}
