use keyline_core::outline::ids::OutlineId;
use keyline_core::outline::pen::{Parts, Pen};
use keyline_core::outline::table::{Shape, StyleTable};
use keyline_core::style::{Corners, Placement, Style, Unit};

fn pen(width: f32) -> Pen {
    Pen {
        style: Style {
            width,
            ..Style::default()
        },
        ..Pen::default()
    }
}

fn shape(id: u16, pen: usize, depth: f32, group: Option<u64>) -> Shape {
    Shape {
        group,
        ..Shape::new(OutlineId(id), pen, depth)
    }
}

fn texel(table: &StyleTable, id: usize, field: usize) -> [f32; 4] {
    bytemuck::cast_slice(table.bytes())[id * 4 + field]
}

#[test]
fn a_group_shares_its_leader_and_its_rank() {
    let shapes = [
        shape(200, 0, 5.0, Some(7)),
        shape(2, 1, 1.0, None),
        shape(3, 1, 0.0, Some(7)),
    ];
    let table = StyleTable::new(&shapes, &[pen(9.0), pen(1.0)], 0, false);
    assert_eq!(
        [200, 2, 3].map(|id| texel(&table, id, 0)[2]),
        [200.0, 2.0, 200.0]
    );
    assert_eq!(
        [200, 2, 3].map(|id| texel(&table, id, 1)[1]),
        [0.0, 64.0, 0.0]
    );
    assert!(table.needs.has_groups);
}

#[test]
fn the_order_of_a_silhouettes_parts_does_not_matter() {
    let blended = |id, depth| Shape {
        drawn_at: Some((0, depth)),
        ..shape(id, 0, depth, None)
    };
    let mut shapes = [
        blended(1, 5.0),
        shape(1, 0, 1.0, None),
        blended(2, 3.0),
        blended(3, 2.0),
    ];
    for _ in 0..shapes.len() {
        let table = StyleTable::new(&shapes, &[pen(9.0)], 0, false);
        let [ranks, turns] = [1, 3].map(|lane| [1, 2, 3].map(|id| texel(&table, id, 1)[lane]));
        assert_eq!((ranks, turns), ([0.0, 85.0, 42.0], [0.0, 1.0, 2.0]));
        shapes.rotate_left(1);
    }
}

#[test]
fn a_higher_priority_ranks_before_a_nearer_shape() {
    let pens = [
        pen(9.0),
        Pen {
            priority: 1,
            ..pen(9.0)
        },
    ];
    let table = StyleTable::new(
        &[shape(1, 0, 1.0, None), shape(2, 1, 5.0, None)],
        &pens,
        0,
        false,
    );
    assert_eq!([1, 2].map(|id| texel(&table, id, 1)[1]), [64.0, 0.0]);
    assert!(table.needs.has_order);
}

#[test]
fn each_layer_needs_only_its_own_widths() {
    let mut pens = [
        pen(4.0),
        Pen {
            parts: Parts::Hidden,
            ..pen(9.0)
        },
    ];
    pens.iter_mut()
        .for_each(|pen| pen.style.placement = Placement::Centered);
    let needs = StyleTable::new(
        &[shape(1, 0, 0.0, None), shape(2, 1, 0.0, None)],
        &pens,
        0,
        false,
    )
    .needs;
    assert_eq!(needs.limits.map(f32::floor), [2.0, 2.0, 4.0, 5.0, 0.0]);
    assert!(!needs.is_styled);
}

#[test]
fn mixed_corners_take_the_styled_passes_and_the_widest_neighbourhood() {
    let mut pens = [pen(2.0); 2];
    pens[0].style.corners = Corners::Square;
    let needs = StyleTable::new(
        &[shape(1, 0, 0.0, None), shape(2, 1, 0.0, None)],
        &pens,
        0,
        false,
    )
    .needs;
    assert_eq!(
        (needs.is_styled, needs.corners),
        (true, Some(Corners::Square))
    );
}

#[test]
fn a_width_in_metres_is_bounded_by_the_nearest_part_and_the_greatest_width() {
    let mut pens = [pen(0.1)];
    (pens[0].style.unit, pens[0].style.max_width) = (Unit::World, 12.0);
    let at = |id, pixels_per_metre| Shape {
        pixels_per_metre,
        ..shape(id, 0, 0.0, None)
    };
    let table = StyleTable::new(&[at(1, 20.0), at(1, 50.0), at(2, 900.0)], &pens, 0, false);
    assert_eq!(
        [1, 2].map(|id| texel(&table, id, 0)[0].floor()),
        [5.0, 12.0]
    );
}

#[test]
fn a_shape_of_another_layer_keeps_its_width_and_loses_its_ink() {
    let pens = [
        pen(2.0),
        Pen {
            parts: Parts::All,
            ..pen(9.0)
        },
    ];
    let shapes = [
        shape(1, 0, 0.0, None),
        Shape {
            layer: 1,
            ..shape(2, 1, 0.0, None)
        },
    ];
    let [first, second] = [0, 1].map(|layer| StyleTable::new(&shapes, &pens, layer, false));
    assert_eq!(
        (texel(&first, 2, 0)[0].floor(), texel(&first, 2, 2)[1]),
        (9.0, -1.0)
    );
    assert_eq!(
        (first.needs.limit().floor(), first.needs.has_xray),
        (2.0, false)
    );
    assert_eq!(
        (texel(&second, 2, 2)[1], second.needs.has_xray),
        (1.0, true)
    );
}

#[test]
fn a_line_fades_with_its_strongest_part() {
    let parts = [0.25, 0.5].map(|opacity| Shape {
        opacity,
        ..shape(1, 0, 0.0, None)
    });
    let table = StyleTable::new(&parts, &[pen(1.0)], 0, false);
    assert_eq!(texel(&table, 1, 2)[1], 0.5);
}

#[test]
fn blended_shapes_are_ordered_by_priority_and_then_from_far_to_near() {
    let shapes = [
        (1, Some((1, 9.0))),
        (2, Some((0, 1.0))),
        (3, Some((0, 2.0))),
        (4, None),
    ]
    .map(|(id, drawn_at)| Shape {
        drawn_at,
        ..shape(id, 0, 0.0, None)
    });
    let table = StyleTable::new(&shapes, &[pen(1.0)], 0, false);
    assert_eq!(
        [1, 2, 3, 4].map(|id| texel(&table, id, 1)[3]),
        [3.0, 2.0, 1.0, 0.0]
    );
}
