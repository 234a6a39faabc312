use keyline_core::outline::ids::OutlineId;
use keyline_core::outline::styles::{Shape, Style, StyleTable, Visibility};
use keyline_core::style::Placement;

fn shape(id: u16, width: f32, depth: f32, group: Option<u64>) -> Shape {
    Shape {
        id: OutlineId(id),
        style: Style {
            width,
            ..Style::default()
        },
        group,
        painted: false,
        depth,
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
    let table = StyleTable::new(&shapes, Placement::Outside, false, false);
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
            &StyleTable::new(&[odd], Placement::Inside, false, true),
            1,
            2
        ),
        [0.5, 0.0, 0.0, 0.5]
    );
}
