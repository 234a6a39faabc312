//! Micro-benchmarks of the core. `cargo xtask bench` runs them.

mod ink;
mod outline;
mod tiles;
mod wireframe;

fn main() {
    divan::main();
}
