//! Micro-benchmarks of `keyline_core::ink`, on one thread and on two.

use divan::Bencher;
use divan::counter::ItemsCount;
use keyline_core::ink::{Recipe, Treatment, prepare};
use keyline_core::parallel::with_threads;

use crate::wireframe::{MILLION, meshes};

#[divan::bench(args = [1, 2], sample_count = 5)]
fn a_million_triangles(bencher: Bencher, threads: usize) {
    let terrain = [meshes::terrain(MILLION)];
    let recipe = Recipe {
        surfaces: [Treatment::PLAIN][..].into(),
        crease_angle: 40.0,
        creases_follow_normals: true,
        contact_lines: true,
        is_painted: false,
        metre: 1.0,
    };
    (bencher.counter(ItemsCount::new(2 * MILLION * MILLION)))
        .bench_local(|| with_threads(threads, || prepare(&terrain, &recipe).unwrap()));
}
