//! Micro-benchmarks of `keyline_core::tiles`.

use divan::Bencher;
use divan::counter::ItemsCount;
use glam::{DVec2, IVec2, Vec2};
use keyline_core::parallel::with_threads;
use keyline_core::raster::{Area, Mask};
use keyline_core::style::{Corners, Placement};
use keyline_core::tiles::{
    Art, BakeStyle, DrawOrder, Effects, Lattice, Map, Outliner, PageId, Pages, Renderer, Request,
    Role, SectorPicture, SideCodes, TileId, Timing, View,
};

const TILE: IVec2 = IVec2::splat(16);
/// Sides of maps of one and of ten million cells.
const SIDES: [i32; 2] = [1024, 3238];

/// A cave whose floors have ragged tiles in every `ragged_every`th column.
fn cave(side: i32, ragged_every: i32) -> Map {
    let mut map = Map::new(Lattice::square(TILE), [Role::Own]);
    let tiles = [-9, 1, 3, 5, 7].map(|top| {
        let mask = Mask::from_fn(
            TILE,
            |pixel| if pixel.y > top + pixel.x % 3 { 255 } else { 0 },
        );
        let art = Art::Frames {
            masks: vec![mask],
            offset: IVec2::ZERO,
            timing: Timing::default(),
        };
        map.add_tile(art.into())
    });
    let is_rock = |cell: IVec2| {
        let wave = |x, y| cell.as_vec2().dot(Vec2::new(x, y)).sin();
        wave(0.21, 0.05) + wave(-0.07, 0.23) + wave(0.13, -0.17) > 0.0
    };
    for cell in Area::new(IVec2::ZERO, IVec2::splat(side))
        .points()
        .filter(|&cell| is_rock(cell))
    {
        let is_ragged = cell.x % ragged_every == 0 && !is_rock(cell - IVec2::Y);
        let kind = if is_ragged {
            1 + (cell.x * 7 + cell.y * 3) % 4
        } else {
            0
        };
        map.set_cell(0, cell, tiles[kind as usize], 0.0);
    }
    map
}

struct QuadCount(usize);

impl Renderer for QuadCount {
    fn clear(&mut self) {}

    fn draw(&mut self, picture: SectorPicture, _: &Pages) {
        self.0 += picture.quads.len();
    }

    fn finish(&mut self, _: &[PageId], _: &Pages) {}
}

/// Draws all that has changed for a view of the whole map, and counts the quads.
fn draw(outliner: &mut Outliner, map: &mut Map, width: f32, smooth: bool) -> usize {
    let request = Request {
        style: BakeStyle {
            placement: Placement::Inside,
            corners: Corners::Round,
            smooth,
            alpha_cut: 128,
            linear: smooth,
            snapped: false,
            effects: Effects::empty(),
            min_hole: 0,
            shadow: None,
        },
        order: DrawOrder::Quadrants { size: 16 },
        line: width.into(),
        views: &[View {
            min: DVec2::MIN,
            max: DVec2::MAX,
            footprint: 1.0,
        }],
    };
    let mut quads = QuadCount(0);
    outliner.update(map, request, &mut quads, || false);
    quads.0
}

#[divan::bench(args = SIDES, sample_count = 5)]
fn side_codes(bencher: Bencher, side: i32) {
    let mut map = cave(side, 2);
    bencher
        .counter(ItemsCount::new(side.unsigned_abs().pow(2)))
        .bench_local(|| SideCodes::default().update(&mut map, 16));
}

#[divan::bench(consts = [1, 2], args = SIDES, sample_count = 5)]
fn outline_on_threads<const THREADS: usize>(bencher: Bencher, side: i32) {
    let mut map = cave(side, 2);
    bencher
        .counter(ItemsCount::new(side.unsigned_abs().pow(2)))
        .bench_local(|| {
            with_threads(THREADS, || {
                draw(&mut Outliner::default(), &mut map, 1.0, false)
            })
        });
}

/// Mostly baking: a small map with many neighbourhoods.
#[divan::bench(args = [(1.0, false), (32.0, false), (1.0, true)], sample_count = 10)]
fn bake_at_width_and_smoothing(bencher: Bencher, (width, smooth): (f32, bool)) {
    let mut map = cave(128, 1);
    bencher.bench_local(|| {
        with_threads(1, || {
            draw(&mut Outliner::default(), &mut map, width, smooth)
        })
    });
}

#[divan::bench(args = [64, 2048])]
fn edit_one_cell(bencher: Bencher, side: i32) {
    let mut map = cave(side, 2);
    let mut tiles = [TileId::EMPTY, map.add_tile(Art::Cell.into())];
    let (mut codes, mut outliner) = (SideCodes::default(), Outliner::default());
    let mut edit = || {
        tiles.reverse();
        map.set_cell(0, IVec2::splat(24), tiles[0], 0.0);
        (
            codes.update(&mut map, 16),
            draw(&mut outliner, &mut map, 1.0, false),
        )
    };
    edit();
    bencher.bench_local(edit);
}
