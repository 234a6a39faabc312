//! Creases on meshes whose faces meet in T-junctions, against a count of the cells at each edge.

use std::collections::{BTreeMap, BTreeSet};

use bytemuck::pod_read_unaligned;
use glam::{Affine3A, EulerRot, IVec3, Quat, Vec3};
use keyline_core::mesh::*;
use keyline_core::parallel::with_threads;
use keyline_core::wireframe::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::meshes::{bricks, surface};
use super::{attribute, colour, corners, position, settings};

const CREASES: Edges = Edges::Creases(30.0);
/// The cube has this many cells along each edge.
const CELLS: i32 = 5;

/// The ends of a step from one grid point to the next, the lower first.
pub type Step = [[i32; 3]; 2];

/// A cube whose faces are tiled with rectangles of all sizes, some of which may be missing.
#[derive(Debug)]
struct Tiling {
    /// The corners of each rectangle, all wound the same way.
    rectangles: Vec<[IVec3; 4]>,
    /// The steps that have one cell beside them, or two at an angle.
    creases: BTreeSet<Step>,
}

/// The steps that make up a line between two grid points.
pub fn steps(from: IVec3, to: IVec3) -> Vec<Step> {
    let divides = |count: &i32| (to - from) % *count == IVec3::ZERO;
    let count = (1..=CELLS).rev().find(divides).unwrap();
    let point = |number: i32| (from + (to - from) * number / count).to_array();
    let step = |number| {
        [
            point(number).min(point(number + 1)),
            point(number).max(point(number + 1)),
        ]
    };
    (0..count).map(step).collect()
}

fn tiling(choices: &[(i32, i32, bool)]) -> Tiling {
    let (mut choices, mut rectangles) = (choices.iter().cycle(), Vec::new());
    let mut faces_at = BTreeMap::<Step, Vec<usize>>::new();
    for face in 0..6 {
        let [u, v, out] = [1, 2, 0].map(|turn| IVec3::AXES[(face + turn) % 3]);
        let (u, v, origin) = if face < 3 {
            (u, v, out * CELLS)
        } else {
            (v, u, IVec3::ZERO)
        };
        let rectangle = |x: i32, y: i32, w: i32, h: i32| {
            [(x, y), (x, y + h), (x + w, y + h), (x + w, y)].map(|(x, y)| origin + u * x + v * y)
        };
        let mut heights = [0; CELLS as usize];
        while let Some((x, &y)) = (heights.iter().enumerate())
            .filter(|(_, y)| **y < CELLS)
            .min_by_key(|(_, y)| **y)
        {
            let &(w, h, missing) = choices.next().unwrap();
            let room = heights[x..].iter().take_while(|&&other| other == y).count();
            let (w, h) = (w.min(room as i32), h.min(CELLS - y));
            heights[x..][..w as usize].fill(y + h);
            if missing {
                continue;
            }
            rectangles.push(rectangle(x as i32, y, w, h));
            for cell in (0..w * h).map(|k| rectangle(x as i32 + k % w, y + k / w, 1, 1)) {
                for step in (0..4).flat_map(|k| steps(cell[k], cell[(k + 1) % 4])) {
                    faces_at.entry(step).or_default().push(face);
                }
            }
        }
    }
    faces_at.retain(|_, faces| faces.len() == 1 || faces[0] != faces[1]);
    Tiling {
        rectangles,
        creases: faces_at.into_keys().collect(),
    }
}

fn tilings(missing: f64) -> impl Strategy<Value = Tiling> {
    let choice = (1..=CELLS, 1..=CELLS, prop::bool::weighted(missing));
    (prop::collection::vec(choice, 60).prop_map(|choices| tiling(&choices)))
        .prop_filter("enough for two surfaces", |tiling| {
            tiling.rectangles.len() > 1
        })
}

/// Any turn, sizes from a tenth of a millimetre to ten kilometres, and up to 20,000 cells away.
fn placements() -> impl Strategy<Value = Affine3A> {
    ([0f32..6.3, 0f32..6.3, 0f32..6.3], -4f32..4.0, 0f32..4.3).prop_map(
        |([x, y, z], size, away)| {
            let (turn, size) = (Quat::from_euler(EulerRot::XYZ, x, y, z), 10f32.powf(size));
            let origin = Vec3::new(1.0, -0.3, 0.7) * size * 10f32.powf(away);
            Affine3A::from_scale_rotation_translation(Vec3::splat(size), turn, origin)
        },
    )
}

/// Two surfaces that take the rectangles in turn. With `doubled`, each has a back face too.
fn surfaces(tiling: &Tiling, placement: Affine3A, doubled: bool) -> Vec<Surface<'static>> {
    let part = |first: usize| {
        let positions: Vec<_> = (tiling.rectangles[first..].iter().step_by(2).flatten())
            .map(|corner| placement.transform_point3(corner.as_vec3()).to_array())
            .collect();
        let triangles = (0..positions.len() as u32).step_by(4).flat_map(|a| {
            let both = [
                [a, a + 1, a + 2],
                [a, a + 2, a + 3],
                [a, a + 2, a + 1],
                [a, a + 3, a + 2],
            ];
            both.into_iter().take(if doubled { 4 } else { 2 })
        });
        surface(&positions, &[triangles.collect()])
    };
    vec![part(0), part(1)]
}

fn grid_point(surface: &Surface, vertex: usize, placement: Affine3A) -> IVec3 {
    let point = Vec3::from_array(pod_read_unaligned(position(surface, vertex)));
    let on_grid = placement.matrix3.inverse() * (point - Vec3::from(placement.translation));
    assert!(
        on_grid.distance(on_grid.round()) < 0.05,
        "{on_grid} is off the grid"
    );
    on_grid.round().as_ivec3()
}

fn triangles(surface: &Surface) -> Vec<[usize; 3]> {
    corners(surface, 0).as_chunks().0.to_vec()
}

/// The steps that barycentric wires are drawn on.
fn painted(surfaces: &[Surface], placement: Affine3A) -> BTreeSet<Step> {
    let mut found = BTreeSet::new();
    for surface in surfaces {
        let point = |vertex| grid_point(surface, vertex, placement);
        for [a, b, c] in triangles(surface) {
            for [apex, from, to] in [[a, b, c], [b, c, a], [c, a, b]] {
                if colour(surface, apex) > 0 {
                    found.extend(steps(point(from), point(to)));
                }
            }
        }
    }
    found
}

/// The steps under each ribbon, sorted, with its code's flags.
fn ribbon_steps(surfaces: &[Surface], placement: Affine3A) -> (Vec<Step>, BTreeSet<u32>) {
    let (mut found, mut flags) = (Vec::new(), BTreeSet::new());
    for surface in surfaces {
        for quad in corners(surface, 0).chunks_exact(6) {
            let [from, to] =
                [quad[0], quad[1]].map(|vertex| grid_point(surface, vertex, placement));
            found.extend(steps(from, to));
            let code: f32 =
                pod_read_unaligned(&attribute(surface, Attribute::Custom0, quad[0])[..4]);
            flags.insert(code as u32 - CODE_BASE - 256);
        }
    }
    found.sort();
    (found, flags)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, max_shrink_iters: 0, ..ProptestConfig::default() })]

    #[test]
    fn each_fold_and_border_gets_one_ribbon(tiling in tilings(0.2), placement in placements(), doubled: bool) {
        let output = ribbons(surfaces(&tiling, placement, doubled), CREASES).unwrap();
        prop_assert_eq!(ribbon_steps(&output, placement).0, Vec::from_iter(tiling.creases));
    }

    #[test]
    fn a_bare_mesh_shows_just_folds_and_borders(tiling in tilings(0.2), placement in placements(), doubled: bool) {
        let output = unwrap_bare(surfaces(&tiling, placement, doubled), CREASES).unwrap();
        prop_assert_eq!(painted(&output, placement), tiling.creases);
    }

    #[test]
    fn split_triangles_cover_the_same_faces(tiling in tilings(0.2)) {
        let area = |surface: &Surface| -> IVec3 {
            let signed = |triangle: [usize; 3]| {
                let [a, b, c] = triangle.map(|vertex| grid_point(surface, vertex, Affine3A::IDENTITY));
                (b - a).cross(c - a)
            };
            triangles(surface).into_iter().map(signed).map(|area| area.abs() * 2 + area).sum()
        };
        let input = surfaces(&tiling, Affine3A::IDENTITY, false);
        let output = unwrap_bare(input.clone(), CREASES).unwrap();
        prop_assert!(input.iter().map(area).eq(output.iter().map(area)));
    }

    #[test]
    fn an_unwrapped_mesh_keeps_every_border(tiling in tilings(0.2), placement in placements()) {
        let output = unwrap(surfaces(&tiling, placement, false), settings(Layout::Compact, CREASES)).unwrap();
        prop_assert!(painted(&output, placement).is_superset(&tiling.creases));
    }

    #[test]
    fn a_cube_with_junctions_is_a_closed_cube(tiling in tilings(0.0), placement in placements()) {
        let input = surfaces(&tiling, placement, false);
        let output = unwrap(input.clone(), settings(Layout::Compact, CREASES)).unwrap();
        prop_assert_eq!(tiling.creases.len() as i32, 12 * CELLS);
        prop_assert_eq!(painted(&output, placement), tiling.creases);
        let flags = ribbon_steps(&ribbons(input, CREASES).unwrap(), placement).1;
        prop_assert_eq!(flags, BTreeSet::from([0]), "no ribbon is on a border or a shell");
    }

    #[test]
    fn a_sliver_that_closes_a_junction_is_no_crease(placement in placements()) {
        let points = [[0, 0], [0, 4], [4, 0], [4, 4], [1, 3]];
        let positions = points.map(|[x, y]| placement.transform_point3(IVec3::new(x, y, 0).as_vec3()).to_array());
        let input = surface(&positions, &[vec![[0, 1, 2], [2, 1, 4], [4, 1, 3], [2, 4, 3]]]);
        prop_assert_eq!(painted(&unwrap_bare(vec![input], CREASES).unwrap(), placement).len(), 16);
    }

    #[test]
    fn quads_keep_their_sides_at_junctions(tiling in tilings(0.2)) {
        let input = surfaces(&tiling, Affine3A::IDENTITY, false);
        let wires = painted(&unwrap_bare(input.clone(), Edges::Quads).unwrap(), Affine3A::IDENTITY);
        prop_assert!(wires.is_superset(&tiling.creases));
        let output = ribbons(input, Edges::Quads).unwrap();
        prop_assert_eq!(ribbon_steps(&output, Affine3A::IDENTITY).0, Vec::from_iter(wires));
    }
}

#[test]
fn a_large_wall_has_just_its_outline_on_any_number_of_threads() {
    const CELLS: u32 = 160;
    let on = |threads, width| {
        with_threads(threads, || {
            ribbons(vec![bricks(CELLS, width)], CREASES).unwrap()
        })
    };
    let count = |output: &[Surface]| corners(&output[0], 0).len() as u32 / 6;
    let wall = on(1, 1.0);
    // Each row sticks out past the next by half a brick.
    assert_eq!(count(&wall), 4 * CELLS + 2 * (CELLS - 1));
    assert!(wall == on(3, 1.0));
    assert_eq!(
        count(&on(2, 0.99)),
        4 * CELLS * CELLS,
        "a narrow gap is a border"
    );
}

#[test]
fn thousands_of_overlapping_borders_all_show() {
    const FINS: u32 = 3000;
    let fin = |number: u32| {
        let x = number as f32;
        [
            [x, 0.0, 0.0],
            [x + FINS as f32, 0.0, 0.0],
            [x, 9e3 * x.cos(), 9e3 * x.sin()],
        ]
    };
    let positions: Vec<_> = (0..FINS).flat_map(fin).collect();
    let level = (0..FINS)
        .map(|fin| [0, 1, 2].map(|k| 3 * fin + k))
        .collect();
    let output = unwrap_bare(vec![surface(&positions, &[level])], CREASES)
        .unwrap()
        .remove(0);
    assert!(
        corners(&output, 0)
            .into_iter()
            .all(|vertex| colour(&output, vertex) > 0)
    );
}
