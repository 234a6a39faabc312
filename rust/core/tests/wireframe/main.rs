//! Properties of `keyline_core::wireframe` on arbitrary index buffers.

mod grids;
mod junctions;
mod meshes;

use std::collections::BTreeSet;

use bytemuck::pod_read_unaligned;
use glam::Vec3;
use keyline_core::mesh::*;
use keyline_core::parallel::with_threads;
use keyline_core::wireframe::*;
use meshes::{surface, terrain};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const LAYOUTS: [Layout; 3] = [Layout::Compact, Layout::StackedUv, Layout::StackedUv2];
const EDGES: [Edges; 3] = [Edges::All, Edges::Quads, Edges::Creases(30.0)];

fn settings(layout: Layout, edges: Edges) -> Settings {
    Settings {
        layout,
        edges,
        previous_layout: None,
    }
}

fn corners(surface: &Surface, level: usize) -> Vec<usize> {
    let widen = |bytes: &[u8]| {
        bytes
            .iter()
            .rev()
            .fold(0, |index, &byte| index << 8 | usize::from(byte))
    };
    surface.indices[level]
        .chunks(surface.index_size())
        .map(widen)
        .collect()
}

fn attribute<'a>(surface: &'a Surface, attribute: Attribute, vertex: usize) -> &'a [u8] {
    &surface.attributes[vertex * surface.format.attribute_stride()..]
        [surface.format.span(attribute)]
}

fn position<'a>(surface: &'a Surface, vertex: usize) -> &'a [u8] {
    &surface.vertices[vertex * 12..][..12]
}

/// 0 where the opposite edge is hidden.
fn colour(surface: &Surface, vertex: usize) -> u32 {
    (pod_read_unaligned::<f32>(attribute(surface, Attribute::Custom0, vertex)) as u32 - CODE_BASE)
        % CREASE_FLAG
}

/// The positions of the ends of the edges that show, or of those that do not.
fn edge_set(surface: &Surface, shown: bool) -> BTreeSet<BTreeSet<Vec<u8>>> {
    let sides = corners(surface, 0)
        .as_chunks()
        .0
        .iter()
        .flat_map(|&[a, b, c]| [[a, b, c], [b, c, a], [c, a, b]])
        .collect::<Vec<_>>();
    let has_area =
        |side: &[usize; 3]| BTreeSet::from(side.map(|vertex| position(surface, vertex))).len() == 3;
    (sides.into_iter().filter(has_area))
        .filter(|side| (colour(surface, side[0]) > 0) == shown)
        .map(|side| {
            side[1..]
                .iter()
                .map(|&vertex| position(surface, vertex).to_vec())
                .collect()
        })
        .collect()
}

/// Few vertices on a coarse grid and many triangles, so that seams, duplicates, slivers, branching
/// edges and vertices with more neighbours than there are colours are all common.
fn tangles(
    coordinate: impl Strategy<Value = f32> + Clone,
) -> impl Strategy<Value = Surface<'static>> {
    (1..24u32).prop_flat_map(move |count| {
        let positions = prop::collection::vec(
            [coordinate.clone(), coordinate.clone(), coordinate.clone()],
            count as usize,
        );
        let level = prop::collection::vec([0..count, 0..count, 0..count], 1..80);
        (positions, prop::collection::vec(level, 1..4))
            .prop_map(|(positions, levels)| surface(&positions, &levels))
    })
}

fn on_grid() -> impl Strategy<Value = f32> + Clone {
    (0..3u8).prop_map(f32::from)
}

/// No three such points are in a line, so no edge overlaps another.
fn on_corners() -> impl Strategy<Value = f32> + Clone {
    (0..2u8).prop_map(f32::from)
}

/// The parts of some edges between one point of the grid and the next.
fn grid_steps(edges: BTreeSet<BTreeSet<Vec<u8>>>) -> BTreeSet<junctions::Step> {
    let steps = |edge: BTreeSet<Vec<u8>>| {
        let point = |bytes: &Vec<u8>| {
            Vec3::from_array(pod_read_unaligned(bytes))
                .round()
                .as_ivec3()
        };
        junctions::steps(point(edge.first().unwrap()), point(edge.last().unwrap()))
    };
    edges.into_iter().flat_map(steps).collect()
}

fn anywhere() -> impl Strategy<Value = f32> + Clone {
    prop_oneof![6 => on_grid(), 1 => prop::num::f32::ANY]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn corners_keep_their_data_and_can_be_told_apart(input in tangles(anywhere()), layout in 0..3usize, edges in 0..3usize) {
        let output = unwrap(vec![input.clone()], settings(LAYOUTS[layout], EDGES[edges])).unwrap().remove(0);
        for level in 0..input.indices.len() {
            let (before, after) = (corners(&input, level), corners(&output, level));
            prop_assert_eq!(before.len(), after.len());
            for (&old, &new) in before.iter().zip(&after) {
                prop_assert_eq!(position(&input, old), position(&output, new));
                prop_assert_eq!(attribute(&input, Attribute::Color, old), attribute(&output, Attribute::Color, new));
            }
            for triangle in after.chunks(3).filter(|triangle| BTreeSet::from_iter(*triangle).len() == 3) {
                if layout == 0 || edges > 0 {
                    let shown: Vec<_> = triangle.iter().map(|&vertex| colour(&output, vertex)).filter(|&colour| colour > 0).collect();
                    prop_assert_eq!(BTreeSet::from_iter(&shown).len(), shown.len());
                    prop_assert!(shown.iter().all(|&colour| colour <= 8) && (edges > 0 || shown.len() == 3));
                }
                if layout > 0 {
                    let channel = [Attribute::Uv, Attribute::Uv2][layout - 1];
                    let uvs: Vec<[f32; 2]> = triangle.iter().map(|&vertex| pod_read_unaligned(attribute(&output, channel, vertex))).collect();
                    prop_assert!([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]].iter().all(|corner| uvs.contains(corner)));
                }
            }
        }
    }

    #[test]
    fn ribbons_index_their_own_vertices(input in tangles(anywhere()), edges in 0..3usize) {
        let output = ribbons(vec![input.clone()], EDGES[edges]).unwrap().remove(0);
        prop_assert_eq!(output.indices.len(), input.indices.len());
        for level in 0..output.indices.len() {
            prop_assert!(corners(&output, level).into_iter().all(|vertex| vertex < output.vertex_count));
        }
    }

    #[test]
    fn each_shown_edge_gets_one_ribbon(input in tangles(on_corners()), edges in 0..3usize) {
        let unwrapped = unwrap(vec![input.clone()], settings(Layout::Compact, EDGES[edges])).unwrap().remove(0);
        let ribbons = ribbons(vec![input], EDGES[edges]).unwrap().remove(0);
        prop_assert_eq!(corners(&ribbons, 0).len() / 6, edge_set(&unwrapped, true).len());
    }

    #[test]
    fn ribbons_lie_where_wires_are_painted(input in tangles(on_grid()), edges in 0..3usize) {
        let bare = unwrap_bare(vec![input.clone()], EDGES[edges]).unwrap().remove(0);
        let ribbons = ribbons(vec![input], EDGES[edges]).unwrap().remove(0);
        let ends = |quad: &[usize]| quad[..2].iter().map(|&vertex| position(&ribbons, vertex).to_vec()).collect();
        prop_assert_eq!(grid_steps(corners(&ribbons, 0).chunks_exact(6).map(ends).collect()), grid_steps(edge_set(&bare, true)));
    }

    #[test]
    fn the_triangles_at_an_edge_agree_on_it(input in tangles(on_grid()), edges in 1..3usize) {
        let output = unwrap(vec![input], settings(Layout::Compact, EDGES[edges])).unwrap().remove(0);
        prop_assert!(edge_set(&output, true).is_disjoint(&edge_set(&output, false)));
    }

    #[test]
    fn unwrapping_again_gives_the_same_mesh(input in tangles(on_grid()), first in 0..3usize, second in 0..3usize) {
        let twice = unwrap(unwrap(vec![input.clone()], settings(Layout::Compact, EDGES[first])).unwrap(), settings(Layout::Compact, EDGES[second]));
        let once = unwrap(vec![input], settings(Layout::Compact, EDGES[second])).unwrap();
        let (once, twice) = (&once[0], &twice.unwrap()[0]);
        prop_assert_eq!((once.format, once.vertex_count), (twice.format, twice.vertex_count));
    }

    #[test]
    fn any_index_bytes_give_a_mesh_or_name_the_index(bytes in prop::collection::vec(0..6u8, 0..40), strip: bool, edges in 0..3usize) {
        let mut input = surface(&[[0.0; 3], [1.0; 3], [2.0, 0.0, 1.0], [0.0, 3.0, 0.0], [1.0, 0.0, 0.0]], &[]);
        input.indices = vec![bytes.iter().flat_map(|&index| [index, 0]).collect()];
        input.primitive = if strip { Primitive::TriangleStrip } else { Primitive::Triangles };
        let expected = bytes.contains(&5).then_some(Fault::IndexOutOfRange { index: 5, vertex_count: 5 });
        prop_assert_eq!(&ribbons(vec![input.clone()], EDGES[edges]).err().map(|error| error.fault), &expected);
        prop_assert_eq!(unwrap(vec![input], settings(Layout::Compact, EDGES[edges])).err().map(|error| error.fault), expected);
    }
}

#[test]
fn the_thread_count_changes_nothing() {
    let input = terrain(180);
    for edges in EDGES {
        let on = |threads| {
            with_threads(threads, || {
                (
                    LAYOUTS.map(|layout| unwrap(vec![input.clone()], settings(layout, edges))),
                    ribbons(vec![input.clone()], edges),
                )
            })
        };
        let alone = on(1);
        assert!(alone.1.is_ok() && alone == on(2) && alone == on(5));
    }
}

#[test]
fn a_mesh_past_the_limit_is_refused_before_it_is_read() {
    let mut input = terrain(1);
    let zeros = vec![0; 6 * (MAX_TRIANGLES / 4 + 1)];
    input.indices = vec![zeros.as_slice().into(); 4];
    assert_eq!(
        unwrap(vec![input], settings(Layout::Compact, Edges::Quads))
            .unwrap_err()
            .fault,
        Fault::TooManyTriangles
    );
}

#[test]
fn too_many_ribbons_are_refused() {
    let side = (MAX_RIBBONS / 3).isqrt() + 1;
    assert_eq!(
        ribbons(vec![terrain(side as u32)], Edges::All)
            .unwrap_err()
            .fault,
        Fault::TooManyRibbons
    );
}

#[test]
fn foreign_and_truncated_buffers_are_refused() {
    let fault = |change: fn(&mut Surface)| {
        let mut input = terrain(2);
        change(&mut input);
        unwrap(
            vec![terrain(1), input],
            settings(Layout::Compact, Edges::All),
        )
        .unwrap_err()
    };
    assert_eq!(
        fault(|input| input.format.0 += Format::VERSION_2),
        Error {
            surface: 1,
            fault: Fault::UnknownFormat(3)
        }
    );
    assert_eq!(
        fault(|input| input.vertex_count += 1).fault,
        Fault::WrongSize("vertex")
    );
    assert_eq!(
        fault(|input| input.format.0 &= !Format::VERTEX).fault,
        Fault::NoPositions
    );
}
