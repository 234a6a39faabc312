//! Seams and contact lines between the meshes of a level.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use glam::{Affine3A, IVec3, Quat, Vec3};
use keyline_core::ink::contact::{Body, BodyKey, Fitter, Region, Rules, Site};
use keyline_core::ink::{Kind, Prepared, Treatment};
use keyline_core::mesh::Bounds;
use proptest::prelude::*;

use crate::shapes::{Read, Soup, assert_lengths, length, read, recipe};

#[derive(Default)]
struct Level {
    site: Site,
    fitter: Fitter,
    meshes: Vec<(Prepared, Bounds)>,
    bodies: Vec<(BodyKey, Body)>,
    regions: HashSet<Region>,
}

impl Level {
    fn mesh(&mut self, soup: Soup) -> u64 {
        let bounds = Bounds::around(soup.0.as_flattened().iter().copied());
        self.meshes.push((soup.prepared(), bounds));
        self.meshes.len() as u64 - 1
    }

    fn cube(&mut self) -> u64 {
        self.mesh(Soup::default().block([0.0; 3], [1.0; 3]))
    }

    fn put(&mut self, source: u64, place: Affine3A, is_inked: bool) -> BodyKey {
        let body = Body {
            source,
            place,
            bounds: self.meshes[source as usize].1,
            rules: is_inked.then(|| Rules::of(&recipe(&[Treatment::PLAIN]))),
            group: 0,
        };
        let key = body.key().unwrap();
        self.site.insert(key, body);
        self.bodies.push((key, body));
        key
    }

    fn at(&mut self, source: u64, at: [f32; 3]) -> BodyKey {
        self.put(source, Affine3A::from_translation(at.into()), true)
    }

    fn remove(&mut self, key: BodyKey) {
        self.site.remove(key);
        self.bodies.retain(|it| it.0 != key);
    }

    /// Returns how many bodies were fitted.
    fn settle(&mut self, time: Duration) -> usize {
        let mut fitted = 0;
        while !self.site.is_settled() {
            let solid_of = &mut |source| Some(self.meshes[source as usize].0.solid.clone());
            let answers = self
                .fitter
                .answer(self.site.requests((Vec3::ZERO, 500), solid_of), time);
            fitted += answers.iter().filter(|it| it.fit.is_some()).count();
            self.site.accept(answers);
        }
        fitted
    }

    /// All that is drawn now, in the world.
    fn drawn(&mut self) -> Vec<Read> {
        self.regions.extend(self.site.take_changes().regions);
        let mut all = Vec::new();
        let mut add = |mut stroke: Read, place: Affine3A| {
            stroke.corners = stroke.corners.map(|it| place.transform_point3(it));
            all.push(stroke);
        };
        for (key, body) in self.bodies.iter().filter(|it| it.1.rules.is_some()) {
            let own = (0..).zip(read(self.meshes[body.source as usize].0.strokes.as_ref()));
            let shown = own.filter(|(number, _)| !self.site.hidden(*key).contains(number));
            shown.for_each(|(_, stroke)| add(stroke, body.place));
        }
        for &region in &self.regions {
            let place = Affine3A::from_translation(region.origin());
            (read(self.site.strokes(region).as_ref()).into_iter()).for_each(|it| add(it, place));
        }
        all
    }

    fn settled(&mut self) -> Vec<Read> {
        self.settle(Duration::MAX);
        self.drawn()
    }
}

#[test]
fn a_box_meets_the_ground_whether_it_is_sunk_or_rests_or_is_mirrored() {
    for (height, creases) in [(-0.3, 12.0), (0.0, 8.0), (0.001, 8.0)] {
        for scale in [Vec3::ONE, Vec3::new(-1.0, 1.0, 1.0)] {
            let mut level = Level::default();
            let (ground, cube) = (
                level.mesh(Soup::default().floor([-9.0; 2], [9.0; 2], 0.0)),
                level.cube(),
            );
            level.put(ground, Affine3A::IDENTITY, false);
            let turn = Quat::from_rotation_y(0.6);
            level.put(
                cube,
                Affine3A::from_scale_rotation_translation(scale, turn, Vec3::Y * height),
                true,
            );
            let drawn = level.settled();
            assert_lengths(&drawn, [creases, 0.0, 4.0]);
            let mut lines = drawn.iter().filter(|it| it.kind == Kind::Contact as u8);
            assert!(
                lines.all(|it| it.corners[0].y.abs() < 1e-4),
                "they lie on the ground"
            );
        }
    }
}

#[test]
fn a_line_goes_with_either_of_its_bodies_before_any_work_is_done() {
    for leaving in 0..2 {
        let mut level = Level::default();
        let (slab, cube) = (
            level.mesh(Soup::default().block([-4.0; 3], [4.0, 0.0, 4.0])),
            level.cube(),
        );
        let keys = [level.at(slab, [0.0; 3]), level.at(cube, [0.0, -0.5, 0.0])];
        assert!(
            (length(&level.settled(), Kind::Contact) - 4.0).abs() < 0.01,
            "it is drawn once"
        );
        level.remove(keys[leaving]);
        assert_eq!(length(&level.drawn(), Kind::Contact), 0.0);
    }
}

#[test]
fn a_seam_is_trimmed_only_where_its_neighbour_lies() {
    let mut level = Level::default();
    let cube = level.cube();
    level.at(cube, [0.0; 3]);
    level.at(cube, [1.0, 0.0, 0.5]);
    // The outline is 7 long at the top and the bottom. It has six outer corners and two inner.
    assert_lengths(&level.settled(), [20.0, 0.0, 2.0]);
}

#[test]
fn the_join_between_two_chunks_of_terrain_is_an_edge_like_their_others() {
    for (drop, smooth, crease) in [
        (0.0, 0.0, 0.0),
        (0.5, 1.0, 0.0),
        (-0.5, 0.0, 0.0),
        (2.0, 0.0, 1.0),
        (-2.0, 0.0, 1.0),
    ] {
        let mut level = Level::default();
        let flat = level.mesh(Soup::default().floor([0.0; 2], [1.0; 2], 0.0));
        // It is divided more finely, as at another level of detail.
        let strip = |z: f32| {
            [
                (0.0, 0.0, z),
                (1.0, -drop, z),
                (1.0, -drop, z + 0.5),
                (0.0, 0.0, z + 0.5),
            ]
            .map(Vec3::from)
        };
        let slope = level.mesh(Soup::default().quad(strip(0.0)).quad(strip(0.5)));
        level.at(flat, [100.0, 0.0, 0.0]);
        level.at(slope, [101.0, 0.0, 0.0]);
        let drawn = level.settled();
        assert_lengths(&drawn, [crease, 4.0 + 2.0 * drop.hypot(1.0), 0.0]);
        assert!(
            (length(&drawn, Kind::Smooth) - smooth).abs() < 0.01,
            "{drop}"
        );
    }
}

#[test]
fn a_road_mark_on_another_mesh_gets_no_line() {
    for (height, border) in [(0.0, 0.0), (0.01, 0.0), (0.1, 4.0)] {
        let mut level = Level::default();
        let [road, mark] =
            [9.0, 0.5].map(|it| level.mesh(Soup::default().floor([-it; 2], [it; 2], 0.0)));
        level.put(road, Affine3A::IDENTITY, false);
        level.at(mark, [1.0, height, 2.0]);
        assert_lengths(&level.settled(), [0.0, border, 0.0]);
    }
}

#[test]
fn one_edited_cell_costs_only_its_neighbours() {
    let mut level = Level::default();
    let cube = level.cube();
    let keys: Vec<_> = (0..900)
        .map(|it| level.at(cube, [(it % 30) as f32, 0.0, (it / 30) as f32]))
        .collect();
    // With no time at all, each turn still fits one body and those that are placed like it.
    assert_eq!(level.settle(Duration::ZERO), 900);
    assert_lengths(&level.drawn(), [244.0, 0.0, 0.0]);
    level.remove(keys[15 * 30 + 15]);
    assert_eq!(level.settle(Duration::MAX), 8);
    assert_lengths(&level.drawn(), [252.0, 0.0, 4.0]);
}

#[test]
fn the_nearest_bodies_are_fitted_first() {
    let mut level = Level::default();
    let cube = level.cube();
    let keys: Vec<_> = (0..50)
        .map(|x| level.at(cube, [x as f32, 0.0, 0.0]))
        .collect();
    let solid_of = &mut |_| Some(level.meshes[0].0.solid.clone());
    let requests = level.site.requests((Vec3::X * 30.2, 6), solid_of);
    let answers = level.fitter.answer(requests, Duration::MAX);
    assert_eq!(
        Vec::from_iter(answers.iter().map(|it| it.bodies[0])),
        keys[30..32]
    );
}

#[test]
fn a_box_that_rests_on_one_edge_has_a_whole_line_around_its_foot() {
    for tilt in [0.001, 0.003, 0.01, 0.1] {
        let mut level = Level::default();
        let (ground, cube) = (
            level.mesh(Soup::default().floor([-9.0; 2], [9.0; 2], 0.0)),
            level.cube(),
        );
        level.put(ground, Affine3A::IDENTITY, false);
        level.put(cube, Affine3A::from_rotation_z(tilt), true);
        let drawn = level.settled();
        let total = length(&drawn, Kind::Crease) + length(&drawn, Kind::Contact);
        // Once the underside is clear of the ground, both faces of the lowest edge meet it there too.
        let expected = if tilt < 0.1 { 12.0 } else { 14.0 };
        assert!((total - expected).abs() < 0.05, "{total} at {tilt}");
    }
}

#[test]
fn a_pile_of_bodies_is_given_up_on() {
    let mut level = Level::default();
    let cube = level.cube();
    for number in 0..2000 {
        level.put(cube, Affine3A::from_rotation_y(number as f32), true);
    }
    assert_eq!(level.settle(Duration::MAX), 0);
    assert!(level.site.has_pile());
    (level.bodies.clone().iter().skip(2)).for_each(|it| level.site.remove(it.0));
    assert!(level.settle(Duration::MAX) == 2 && !level.site.has_pile());
}

/// Whether the edge from `at` along `axis` lies on a fold of the cells' common surface.
fn is_fold(cells: &HashSet<IVec3>, at: IVec3, axis: usize) -> bool {
    let [u, v] = [1, 2].map(|step| IVec3::AXES[(axis + step) % 3]);
    let around = [at, at - u, at - u - v, at - v].map(|it| cells.contains(&it));
    let count = around.iter().filter(|it| **it).count();
    count % 2 == 1 || (count == 2 && around[0] == around[2])
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn cells_are_inked_along_the_folds_of_their_union_and_nowhere_else(
        filled in prop::collection::vec(any::<bool>(), 27),
        turn in 0.0..3f32,
    ) {
        let place = |number: i32| IVec3::new(number % 3, number / 3 % 3, number / 9);
        let cells: HashSet<_> = (0..27).filter(|&it| filled[it as usize]).map(place).collect();
        let world = Affine3A::from_rotation_translation(Quat::from_rotation_y(turn), Vec3::splat(40.0));
        let mut level = Level::default();
        let cube = level.cube();
        for cell in &cells {
            level.put(cube, world * Affine3A::from_translation(cell.as_vec3()), true);
        }
        let mut inked = HashMap::<_, f32>::new();
        for stroke in level.settled() {
            let [from, to] = [0, 1].map(|end| world.inverse().transform_point3(stroke.corners[end]));
            prop_assert!((from.distance(to) - 1.0).abs() < 0.01, "a fragment: {from} to {to}");
            let axis = (to - from).abs().max_position();
            let at = (from.midpoint(to) - 0.5 * Vec3::AXES[axis]).round().as_ivec3();
            *inked.entry((at, axis)).or_default() += from.distance(to);
        }
        prop_assert!(inked.values().all(|length| *length > 0.99), "an edge is inked in part");
        for number in 0..64 * 3 {
            let (at, axis) = (IVec3::new(number % 4, number / 4 % 4, number / 16 % 4), number as usize / 64);
            prop_assert_eq!(inked.contains_key(&(at, axis)), is_fold(&cells, at, axis), "{} along {}", at, axis);
        }
    }
}

proptest! {
    #[test]
    fn any_triangles_in_any_places_meet_in_finite_strokes(
        corners in prop::collection::vec(prop::array::uniform3(0..3u8), 3..60),
        places in prop::collection::vec(prop::array::uniform3(crate::any_coordinate()), 1..4),
    ) {
        let points: Vec<_> = corners.iter().map(|it| Vec3::from(it.map(f32::from))).collect();
        let mut level = Level::default();
        let soup = level.mesh(Soup(points.as_chunks().0.to_vec()));
        let first = level.at(soup, [0.0; 3]);
        let body = level.bodies[0].1;
        for place in places.into_iter().map(Vec3::from) {
            for place in [Affine3A::from_translation(place), Affine3A::from_scale(place)] {
                let key = Body { place, ..body }.key();
                key.filter(|it| *it != first).map(|_| level.put(soup, place, true));
            }
        }
        for stroke in level.settled() {
            prop_assert!(stroke.corners.iter().all(|it| it.is_finite()), "{stroke:?}");
        }
    }
}
