use std::cell::Cell as Counter;
use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine3A, IVec2, IVec3, Mat4, Vec2, Vec3};
use keyline_core::scene3d::grid_map::{Cell, Finder, Source};
use keyline_core::scene3d::lens::{Footprint, Frustum, Lens, Overlap};
use proptest::prelude::*;

#[derive(Default)]
struct Map {
    items: BTreeMap<[i32; 3], i32>,
    version: u64,
    asked: Counter<usize>,
    listed: Counter<usize>,
}

impl Map {
    fn floor(side: i32) -> Self {
        let places = (0..side * side).map(|i| [i % side - side / 2, 0, i / side - side / 2]);
        let items = places.map(|place| (place, 0)).collect();
        Self {
            items,
            ..Self::default()
        }
    }

    fn fill(&mut self, place: [i32; 3], item: i32) {
        self.items.insert(place, item);
        self.version += 1;
    }
}

impl Source for Map {
    fn octant_size(&self) -> i32 {
        4
    }

    fn cell(&self, position: IVec3) -> Option<Cell> {
        self.asked.update(|count| count + 1);
        let item = *self.items.get(&position.to_array())?;
        Some(Cell {
            position,
            item,
            orientation: 22,
        })
    }

    fn list(&self) -> Vec<i32> {
        self.listed.update(|count| count + 1);
        let entry = |([x, y, z], item): (&[i32; 3], &i32)| {
            [x & 0xFFFF | y << 16, z & 0xFFFF, item | 22 << 16]
        };
        self.items.iter().flat_map(entry).collect()
    }

    fn needs_whole_batch(&self, item: i32) -> bool {
        item == 1
    }

    fn version(&self) -> u64 {
        self.version
    }
}

/// What a camera at `eye` sees around `target`, in a window of this many pixels in 100.
fn view(eye: Vec3, target: Vec3, window: f32, far: f32) -> Frustum {
    let camera = Affine3A::look_at_rh(eye, target, Vec3::Y).inverse();
    let lens = Lens::new(
        camera,
        Mat4::perspective_rh_gl(1.0, 1.0, 0.05, 4000.0),
        IVec2::splat(100),
    );
    let [min, max] = [-window, window].map(|side| Vec2::splat(50.0 + side / 2.0));
    lens.frustum(&Footprint {
        min,
        max,
        near: f32::MIN,
        far,
    })
}

fn found(finder: &mut Finder, map: &Map, view: Frustum) -> BTreeSet<[i32; 3]> {
    let batches = finder.find(map, &[view], Vec3::ONE);
    let cells: Vec<_> = batches.iter().flat_map(|batch| &*batch.cells).collect();
    let places: BTreeSet<_> = cells.iter().map(|cell| cell.position.to_array()).collect();
    assert_eq!(places.len(), cells.len(), "no cell comes twice");
    assert!(cells.iter().all(|cell| cell.orientation == 22 && map.items[&cell.position.to_array()] == cell.item));
    places
}

#[test]
fn a_narrow_view_costs_the_same_in_any_map_and_reads_no_list() {
    let costs = [30, 300].map(|side| {
        let map = Map::floor(side);
        let narrow = view(Vec3::new(0.0, 3.0, 5.0), Vec3::ZERO, 20.0, 7.0);
        assert!(found(&mut Finder::default(), &map, narrow).contains(&[0, 0, 0]));
        (map.asked.get(), map.listed.get())
    });
    assert_eq!(costs, [(costs[0].0, 0); 2]);
    assert!(costs[0].0 < 400, "{costs:?}");
}

#[test]
fn a_map_out_of_view_is_listed_again_only_for_new_cells_and_then_seldom() {
    let (mut map, mut finder) = (Map::floor(200), Finder::default());
    let sky = view(Vec3::Y * 50.0, Vec3::new(0.0, 90.0, 5.0), 100.0, f32::MAX);
    for _ in 0..50 {
        assert!(found(&mut finder, &map, sky).is_empty());
    }
    assert_eq!((map.asked.get(), map.listed.get()), (0, 1));
    map.fill([0, 90, 5], 0);
    assert_eq!(found(&mut finder, &map, sky), [[0, 90, 5]].into());
    map.items.remove(&[0, 90, 5]);
    let away = view(Vec3::Y * -50.0, Vec3::new(0.0, -90.0, 5.0), 100.0, f32::MAX);
    for _ in 0..100 {
        map.version += 1;
        found(&mut finder, &map, away);
    }
    assert_eq!(map.listed.get(), 2 + 5);
}

#[test]
fn a_batch_with_levels_of_detail_comes_whole() {
    let mut map = Map::default();
    (-9..9).for_each(|x| map.fill([x, 0, 0], 1));
    let thin = view(Vec3::new(-2.5, 0.0, 3.0), Vec3::X * -2.5, 0.1, 4.0);
    let batches = Finder::default().find(&map, &[thin], Vec3::splat(0.6));
    let batch = batches
        .iter()
        .find(|batch| batch.cells.iter().any(|cell| cell.position.x == -2));
    assert!(
        batch
            .unwrap()
            .cells
            .iter()
            .map(|cell| cell.position.x)
            .eq(-4..=-1)
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..super::seeded() })]

    #[test]
    fn every_cell_in_view_is_found_after_each_edit(
        side in prop_oneof![0..8, 60..120],
        window in 1.0f32..100.0,
        far in prop_oneof![5.0f32..60.0, Just(f32::MAX)],
        steps in proptest::collection::vec(([-25..25, -2..2, -25..25], -1..2, -30.0f32..30.0), 1..8),
    ) {
        let (mut map, mut finder) = (Map::floor(side), Finder::default());
        for (place, item, x) in steps {
            match item {
                -1 => drop(map.items.remove(&place)),
                _ => map.fill(place, item),
            }
            let view = view(Vec3::new(x, 9.0, 31.0), IVec3::from(place).as_vec3(), window, far);
            let found = found(&mut finder, &map, view);
            for place in map.items.keys() {
                let seen = view.overlap(IVec3::from(*place).as_vec3(), Vec3::ONE) != Overlap::None;
                prop_assert!(!seen || found.contains(place), "{place:?}");
            }
        }
    }
}
