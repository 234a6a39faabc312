use keyline_core::outline::ids::OutlineId;
use keyline_core::outline::styles::{Shape, Style, StyleTable, Visibility};
use keyline_core::style::Placement;

fn shape(id: u16, width: f32, depth: f32, group: Option<u64>) -> Shape {
    let style = Style {
        width,
        ..Style::default()
    };
    Shape {
        group,
        ..Shape::new(OutlineId(id), style, depth)
    }
}

fn texel(table: &StyleTable, id: usize, field: usize) -> [f32; 4] {
    bytemuck::cast_slice(table.bytes())[id * 5 + field]
}

#[test]
fn a_group_shares_its_leader_and_its_rank() {
    let shapes = [
        shape(200, 9.0, 5.0, Some(7)),
        shape(2, 1.0, 1.0, None),
        shape(3, 1.0, 0.0, Some(7)),
    ];
    let table = StyleTable::new(&shapes, 0, Placement::Outside, false, false);
    assert_eq!(
        [200, 2, 3].map(|id| texel(&table, id, 0)[2]),
        [200.0, 2.0, 200.0]
    );
    assert_eq!(
        [200, 2, 3].map(|id| texel(&table, id, 1)[1]),
        [64.0, 0.0, 64.0]
    );
    assert!(table.needs.has_groups);
}

#[test]
fn each_layer_needs_only_its_own_widths() {
    let mut hidden = shape(2, 9.0, 0.0, None);
    hidden.style.visibility = Visibility::HiddenParts;
    let needs = StyleTable::new(
        &[shape(1, 4.0, 0.0, None), hidden],
        0,
        Placement::Centered,
        false,
        false,
    )
    .needs;
    assert_eq!(
        [needs.visible, needs.xray].map(|limits| limits.map(f32::floor)),
        [[2.0, 2.0], [4.0, 5.0]]
    );
}

#[test]
fn colours_are_premultiplied_and_finite() {
    let mut odd = shape(1, 1.0, 0.0, None);
    odd.style.color = [1.0, f32::NAN, -3.0, 0.5];
    assert_eq!(
        texel(
            &StyleTable::new(&[odd], 0, Placement::Inside, false, true),
            1,
            2
        ),
        [0.5, 0.0, 0.0, 0.5]
    );
}

#[test]
fn a_shape_of_another_layer_keeps_its_width_and_loses_its_ink() {
    let mut other = Shape {
        layer: 1,
        ..shape(2, 9.0, 0.0, None)
    };
    (other.style.color, other.style.visibility) = ([1.0; 4], Visibility::AllParts);
    let shapes = [shape(1, 2.0, 0.0, None), other];
    let [first, second] =
        [0, 1].map(|layer| StyleTable::new(&shapes, layer, Placement::Outside, false, false));
    assert_eq!(
        (texel(&first, 2, 0)[0].floor(), texel(&first, 2, 2)),
        (9.0, [0.0; 4])
    );
    assert_eq!(
        (first.needs.limit().floor(), first.needs.has_xray),
        (2.0, false)
    );
    assert_eq!(
        (texel(&second, 2, 2), second.needs.has_xray),
        ([1.0; 4], true)
    );
}

#[test]
fn a_line_fades_with_its_strongest_part() {
    let mut part = shape(1, 1.0, 0.0, None);
    part.style.color = [1.0; 4];
    let parts = [0.25, 0.5].map(|opacity| Shape { opacity, ..part });
    let table = StyleTable::new(&parts, 0, Placement::Outside, false, false);
    assert_eq!(texel(&table, 1, 2), [0.5; 4]);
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
        ..shape(id, 1.0, 0.0, None)
    });
    let table = StyleTable::new(&shapes, 0, Placement::Outside, false, false);
    assert_eq!(
        [1, 2, 3, 4].map(|id| texel(&table, id, 1)[3]),
        [3.0, 2.0, 1.0, 0.0]
    );
}
