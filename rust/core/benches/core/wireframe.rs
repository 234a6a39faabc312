//! Micro-benchmarks of `keyline_core::wireframe`, on one thread and on two.

#[path = "../../tests/wireframe/meshes.rs"]
pub mod meshes;

use divan::Bencher;
use divan::counter::ItemsCount;
use keyline_core::mesh::Surface;
use keyline_core::parallel::with_threads;
use keyline_core::wireframe::{self, Edges, Layout, Settings};

/// The sides of terrains of a million triangles and of ten million.
pub const MILLION: u32 = 708;
const TEN_MILLION: u32 = 2237;

fn measure<T: Send>(
    bencher: Bencher,
    cells: u32,
    threads: usize,
    work: impl Fn(Vec<Surface<'static>>) -> T + Sync,
) {
    let terrain = meshes::terrain(cells);
    (bencher.counter(ItemsCount::new(2 * cells * cells)))
        .with_inputs(|| vec![terrain.clone()])
        .bench_local_values(|surfaces| with_threads(threads, || work(surfaces)));
}

fn unwrap(bencher: Bencher, cells: u32, threads: usize, layout: Layout, edges: Edges) {
    let settings = Settings {
        layout,
        edges,
        previous_layout: None,
    };
    measure(bencher, cells, threads, |surfaces| {
        wireframe::unwrap(surfaces, settings).unwrap()
    });
}

#[divan::bench(consts = [MILLION, TEN_MILLION], args = [1, 2], sample_count = 5)]
fn all_edges<const CELLS: u32>(bencher: Bencher, threads: usize) {
    unwrap(bencher, CELLS, threads, Layout::Compact, Edges::All);
}

#[divan::bench(consts = [MILLION, TEN_MILLION], args = [1, 2], sample_count = 3)]
fn quads<const CELLS: u32>(bencher: Bencher, threads: usize) {
    unwrap(bencher, CELLS, threads, Layout::Compact, Edges::Quads);
}

#[divan::bench(consts = [MILLION, TEN_MILLION], args = [1, 2], sample_count = 3)]
fn creases<const CELLS: u32>(bencher: Bencher, threads: usize) {
    unwrap(
        bencher,
        CELLS,
        threads,
        Layout::Compact,
        Edges::Creases(30.0),
    );
}

#[divan::bench(args = [1, 2], sample_count = 5)]
fn stacked(bencher: Bencher, threads: usize) {
    unwrap(bencher, MILLION, threads, Layout::StackedUv, Edges::All);
}

#[divan::bench(args = [1, 2], sample_count = 5)]
fn crease_ribbons(bencher: Bencher, threads: usize) {
    measure(bencher, MILLION, threads, |surfaces| {
        wireframe::ribbons(surfaces, Edges::Creases(30.0)).unwrap()
    });
}

/// The worst case for finding T-junctions: two sides in three start out as borders.
#[divan::bench(consts = [true, false], args = [1, 2], sample_count = 3)]
fn brick_creases<const TOUCHING: bool>(bencher: Bencher, threads: usize) {
    let wall = meshes::bricks(MILLION, if TOUCHING { 1.0 } else { 0.9 });
    (bencher.counter(ItemsCount::new(2 * MILLION * MILLION)))
        .with_inputs(|| vec![wall.clone()])
        .bench_local_values(|surfaces| {
            with_threads(threads, || {
                wireframe::unwrap_bare(surfaces, Edges::Creases(30.0)).unwrap()
            })
        });
}
