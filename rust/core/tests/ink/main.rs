//! The strokes of single meshes.

mod contacts;
#[allow(dead_code)]
#[path = "../wireframe/meshes.rs"]
mod meshes;
mod shapes;

use glam::{Affine3A, Vec3};
use keyline_core::ink::{Kind, Recipe, Sides, Treatment, prepare, prepare_path};
use keyline_core::mesh::{Fault, Format, Primitive};
use keyline_core::parallel::with_threads;
use proptest::prelude::*;
use shapes::{Soup, assert_lengths, length, point, read, recipe};

fn values<T: bytemuck::Pod>(bytes: &[u8]) -> Vec<T> {
    let each = bytes.chunks_exact(size_of::<T>());
    each.map(bytemuck::pod_read_unaligned).collect()
}

fn cube() -> Soup {
    Soup::default().block([0.0; 3], [1.0; 3])
}

#[test]
fn a_cube_has_twelve_creases_between_eight_points() {
    let strokes = cube().prepared().strokes.unwrap();
    assert_lengths(&read(Some(&strokes)), [12.0, 0.0, 0.0]);
    assert_eq!((strokes.count, strokes.points.texels.len()), (12, 16));
}

#[test]
fn folds_under_the_angle_are_only_contours() {
    for crease_angle in [0.0, 90.0] {
        let recipe = Recipe {
            crease_angle,
            ..recipe(&[Treatment::PLAIN])
        };
        let strokes = read(
            prepare(&[cube().surface()], &recipe)
                .unwrap()
                .strokes
                .as_ref(),
        );
        assert_eq!((strokes.len(), length(&strokes, Kind::Smooth)), (12, 12.0));
    }
}

#[test]
fn every_edge_that_is_a_contour_from_somewhere_is_kept() {
    let mut terrain = meshes::terrain(12);
    let bumpy = |[x, y, _]: [f32; 3]| [x, y, 0.4 * (x * 0.9).sin() * (y * 0.7).cos()];
    let positions: Vec<_> = values(&terrain.vertices).into_iter().map(bumpy).collect();
    terrain.vertices = bytemuck::cast_slice(&positions).to_vec().into();
    let strokes = read(
        prepare(std::slice::from_ref(&terrain), &recipe(&[Treatment::PLAIN]))
            .unwrap()
            .strokes
            .as_ref(),
    );
    let indices: Vec<[u16; 3]> = values(&terrain.indices[0]);
    let triangles: Vec<_> = indices
        .iter()
        .map(|it| it.map(|v| Vec3::from(positions[v as usize])))
        .collect();
    let mut convex = 0;
    for (&[a, b, c], other) in triangles
        .iter()
        .flat_map(|a| triangles.iter().map(move |b| (a, b)))
    {
        let (shared, apex): (Vec<Vec3>, Vec<Vec3>) =
            other.iter().partition(|it| [a, b, c].contains(it));
        if let ([from, to], [apex]) = (&shared[..], &apex[..]) {
            let height = (c - a).cross(b - a).normalize().dot(*apex - a);
            let is_kept = strokes
                .iter()
                .any(|it| it.corners[..2].contains(from) && it.corners[..2].contains(to));
            assert!(is_kept || height > -0.01, "a convex edge is missing");
            assert!(!is_kept || height < 1e-4, "a concave edge can never show");
            convex += usize::from(is_kept);
        }
    }
    assert!(convex > 100);
}

#[test]
fn t_junctions_and_slivers_leave_no_border() {
    let wall = prepare(&[meshes::bricks(4, 1.0)], &recipe(&[Treatment::PLAIN])).unwrap();
    assert_lengths(&read(wall.strokes.as_ref()), [0.0, 19.0, 0.0]);
    let mut floor = Soup::default().floor([0.0; 2], [2.0, 1.0], 0.0);
    floor = (floor.floor([0.0, 1.0], [1.0, 2.0], 0.0)).floor([1.0; 2], [2.0; 2], 0.0);
    floor
        .0
        .push([0.0, 1.0, 2.0].map(|x| Vec3::new(x, 0.0, 1.0)));
    assert_lengths(&floor.strokes(), [0.0, 8.0, 0.0]);
}

#[test]
fn a_decal_may_have_t_junctions() {
    let mark = cube().floor([0.2; 2], [0.8, 0.5], 1.01);
    assert_lengths(
        &mark.floor([0.3, 0.5], [0.5, 0.7], 1.01).strokes(),
        [12.0, 0.0, 0.0],
    );
}

#[test]
fn cubes_that_share_a_wall_are_one_block() {
    assert_lengths(
        &cube().block([1.0, 0.0, 0.0], [2.0, 1.0, 1.0]).strokes(),
        [16.0, 0.0, 0.0],
    );
}

#[test]
fn a_sheet_with_two_fronts_has_one_border() {
    let mut sheet = Soup::default().floor([0.0; 2], [1.0; 2], 0.0);
    sheet
        .0
        .extend(sheet.0.clone().into_iter().map(|[a, b, c]| [a, c, b]));
    assert_lengths(&sheet.strokes(), [0.0, 4.0, 0.0]);
}

#[test]
fn a_patch_just_over_a_surface_is_a_decal() {
    for (height, border) in [(1.0, 0.0), (1.01, 0.0), (1.1, 2.0)] {
        let marked = cube().floor([0.2; 2], [0.7; 2], height);
        assert_lengths(&marked.strokes(), [12.0, border, 0.0]);
    }
}

#[test]
fn loose_parts_have_lines_where_they_meet() {
    // The post's buried edges stay: the depth test hides them.
    let sunk = cube().block([0.4, 0.5, 0.4], [0.6, 1.5, 0.6]);
    assert_lengths(&sunk.strokes(), [12.0 + 5.6, 0.0, 0.8]);
    let resting = cube().block([0.4, 1.0, 0.4], [0.6, 2.0, 0.6]);
    assert_lengths(&resting.strokes(), [12.0 + 4.8, 0.0, 0.8]);
}

#[test]
fn glass_gets_no_strokes_and_ends_what_it_joins() {
    let [frame, glass] = [0.0, 1.0].map(|x| {
        Soup::default()
            .floor([x, 0.0], [x + 1.0, 1.0], 0.0)
            .surface()
    });
    let surfaces = [frame, glass];
    for (second, border, runs) in [(Treatment::PLAIN, 6.0, 2), (Treatment::Skipped, 4.0, 1)] {
        let strokes = prepare(&surfaces, &recipe(&[Treatment::PLAIN, second]))
            .unwrap()
            .strokes;
        assert_lengths(&read(strokes.as_ref()), [0.0, border, 0.0]);
        assert_eq!(strokes.unwrap().runs.len(), runs);
    }
    assert!(
        prepare(&surfaces, &recipe(&[Treatment::Skipped; 2]))
            .unwrap()
            .strokes
            .is_none()
    );
}

#[test]
fn a_room_seen_from_within_has_concave_creases() {
    let inside_out = Treatment::Faces {
        sides: Sides::Back,
        is_cut: false,
        moves: false,
    };
    for (treatment, sign) in [(Treatment::PLAIN, -1.0), (inside_out, 1.0)] {
        for stroke in read(
            prepare(&[cube().surface()], &recipe(&[treatment]))
                .unwrap()
                .strokes
                .as_ref(),
        ) {
            let [start, end, first, second] = stroke.corners;
            assert!(sign * (first - start).cross(end - start).dot(second - start) > 0.0);
        }
    }
}

#[test]
fn each_lod_has_strokes_of_its_own() {
    let corners = [
        [0.0, 0.0, 0.0],
        [1.0, 0.0, 0.0],
        [1.0, 0.0, 1.0],
        [0.0, 0.0, 1.0],
    ];
    let mesh = meshes::surface(&corners, &[vec![[0, 1, 2], [0, 2, 3]], vec![[0, 1, 2]]]);
    let strokes = prepare(&[mesh], &recipe(&[Treatment::PLAIN]))
        .unwrap()
        .strokes
        .unwrap();
    let numbers = |level: &Vec<u32>| level.chunks(6).map(|quad| quad[0] / 4).collect::<Vec<_>>();
    let levels: Vec<_> = strokes.runs[0].levels.iter().map(numbers).collect();
    assert_eq!(levels, [vec![0, 1, 2, 3], vec![4, 5, 6]]);
}

#[test]
fn a_path_knows_its_neighbours_and_its_length() {
    let points = [
        Vec3::ZERO,
        Vec3::X,
        Vec3::X,
        Vec3::new(1.0, 2.0, 0.0),
        Vec3::ZERO,
    ];
    let strokes = read(prepare_path(&points).as_ref());
    assert_eq!(strokes.len(), 3);
    assert_eq!(
        strokes[0].corners,
        [points[0], points[1], points[3], points[3]]
    );
    assert_eq!(strokes[2].corners[3], Vec3::X, "a loop is joined");
    assert_eq!(f32::from_bits(strokes[2].tags[0]), 3.0);
    assert!(prepare_path(&[]).is_none() && prepare_path(&[Vec3::NAN, Vec3::X]).is_none());
}

#[test]
fn bones_and_blend_shapes_move_the_points() {
    let mut mesh = cube().surface();
    let positions: Vec<[f32; 3]> = values(&mesh.vertices);
    let skin = |it: &[f32; 3]| [it[1] as u16, 0, 0, 0, u16::MAX, 0, 0, 0];
    mesh.format.0 |= Format::BONES | Format::WEIGHTS;
    mesh.skin = bytemuck::cast_slice(&positions.iter().map(skin).collect::<Vec<_>>())
        .to_vec()
        .into();
    let wider: Vec<_> = positions.iter().map(|&[x, y, z]| [3.0 * x, y, z]).collect();
    mesh.blend_shapes = bytemuck::cast_slice(&wider).to_vec().into();
    let prepared = prepare(&[mesh], &recipe(&[Treatment::PLAIN])).unwrap();
    let rest = prepared.strokes.unwrap();
    assert_eq!(rest.count, 18, "a pose may bend a diagonal");
    let bones = [
        Affine3A::IDENTITY,
        Affine3A::from_translation(Vec3::Z * 5.0),
    ];
    let (posed, bounds) = prepared.rig.unwrap().pose(&[0.5], &bones, true);
    for number in 0..8 {
        let [was, is] = [&rest.points, &posed].map(|it| point(&it.texels, number).0);
        assert_eq!(is, Vec3::new(2.0 * was.x, was.y, was.z + 5.0 * was.y));
    }
    assert_eq!(
        (bounds.min, bounds.max),
        (Vec3::ZERO, Vec3::new(2.0, 1.0, 6.0))
    );
}

#[test]
fn a_large_mesh_is_the_same_on_any_number_of_threads_and_takes_little_memory() {
    let terrain = [meshes::terrain(170)];
    let [one, two] = [1, 2].map(|threads| {
        let prepared = with_threads(threads, || prepare(&terrain, &recipe(&[Treatment::PLAIN])));
        prepared.unwrap().strokes.unwrap()
    });
    assert!(one.has_many_points && one.edges == two.edges && one.points == two.points);
    assert!(
        read(Some(&one))
            .iter()
            .all(|it| it.corners[0].truncate().distance(it.corners[1].truncate()) < 1.5)
    );
    let bytes = one.edges.bytes().len() + one.points.bytes().len() + one.runs[0].bytes(0).len();
    assert!(
        bytes < 64 * one.count,
        "{} bytes a stroke",
        bytes / one.count
    );
}

#[test]
fn a_pile_of_parts_is_given_up_on() {
    let turned = |number| {
        Affine3A::from_rotation_y(number as f32) * Affine3A::from_rotation_x(0.37 * number as f32)
    };
    let block = Soup::default().block([-1.0; 3], [1.0; 3]);
    let pile = Soup(
        (0..400)
            .flat_map(|number| block.clone().placed(turned(number)).0)
            .collect(),
    );
    let prepared = pile.prepared();
    let strokes = read(prepared.strokes.as_ref());
    assert!(prepared.is_too_dense && length(&strokes, Kind::Contact) == 0.0);
    assert!(length(&strokes, Kind::Crease) > 0.99 * 400.0 * 24.0);
}

#[test]
fn a_broken_surface_is_named() {
    for (primitive, treatment) in [
        (Primitive::Triangles, Treatment::PLAIN),
        (Primitive::Other, Treatment::Lines),
    ] {
        let mut broken = meshes::surface(&[[0.0; 3]; 3], &[vec![[0, 1, 7]]]);
        broken.primitive = primitive;
        let error = prepare(
            &[cube().surface(), broken],
            &recipe(&[Treatment::PLAIN, treatment]),
        )
        .err()
        .unwrap();
        assert!(
            error.surface == 1 && matches!(error.fault, Fault::IndexOutOfRange { index: 7, .. })
        );
    }
}

fn any_coordinate() -> impl Strategy<Value = f32> {
    prop_oneof![
        40 => (0..3u8).prop_map(f32::from),
        8 => -2.0..4f32,
        1 => prop::sample::select(&[f32::NAN, f32::INFINITY, 1e30, 1e-30][..]),
    ]
}

proptest! {
    #[test]
    fn any_triangles_give_finite_strokes(
        positions in prop::collection::vec(prop::array::uniform3(any_coordinate()), 16),
        triangles in prop::collection::vec(prop::array::uniform3(0..16u32), 1..40),
    ) {
        let mesh = meshes::surface(&positions, &[triangles]);
        for stroke in read(prepare(&[mesh], &recipe(&[Treatment::PLAIN])).unwrap().strokes.as_ref()) {
            prop_assert!(stroke.corners.iter().all(|it| it.is_finite()), "{stroke:?}");
        }
    }
}
