//! Micro-benchmarks of `keyline_core::outline`: a frame's work for each number of objects.

use divan::Bencher;
use glam::{Affine3A, IVec2, Mat4, Vec3};
use keyline_core::outline::coverage::Coverage;
use keyline_core::outline::ids::{IdPool, OutlineId};
use keyline_core::outline::pen::Pen;
use keyline_core::outline::table::{Shape, StyleTable};
use keyline_core::scene3d::lens::Lens;
use keyline_core::style::Style;

const COUNTS: [u16; 2] = [1_000, 10_000];

#[divan::bench(args = COUNTS)]
fn screen_bounds(count: u16) -> usize {
    let size = IVec2::new(640, 360);
    let lens = Lens::new(
        Affine3A::IDENTITY,
        Mat4::perspective_rh_gl(1.0, 1.8, 0.1, 500.0),
        size,
    );
    let mut coverage = Coverage::new(size);
    for index in 0..count {
        let place = Vec3::new(
            f32::from(index % 100) - 50.0,
            f32::from(index / 100) - 50.0,
            -100.0,
        );
        if let Some(footprint) =
            lens.footprint(Affine3A::from_translation(place), Vec3::ZERO, Vec3::ONE)
        {
            coverage.add(&footprint);
        }
    }
    coverage.rectangles(IVec2::ONE).len()
}

#[divan::bench(args = COUNTS)]
fn ids(bencher: Bencher, count: u16) {
    let mut pool = IdPool::default();
    bencher.bench_local(|| ((0..count).map(|key| pool.id(key)).max(), pool.end_frame()));
}

#[divan::bench(args = COUNTS)]
fn style_table(bencher: Bencher, count: u16) {
    let style = Style {
        width: 8.0,
        ..Style::default()
    };
    let shape = |id| Shape::new(OutlineId(id), 0, f32::from(id).sin());
    let shapes: Vec<_> = (1..=count).map(shape).collect();
    bencher.bench(|| {
        StyleTable::new(
            &shapes,
            &[Pen {
                style,
                ..Pen::default()
            }],
            0,
            false,
        )
    });
}
