use glam::{Affine3A, IVec2, Mat4, Vec3, vec3};
use keyline_core::outline::contact::{Body, ranks};
use keyline_core::outline::ids::OutlineId;
use keyline_core::scene3d::lens::Lens;

/// The ranks of boxes, each a pen, a centre and a size, from a camera that looks down along -z.
fn ranks_from(eye: Vec3, boxes: &[(usize, Vec3, Vec3)]) -> Vec<u16> {
    let camera = Affine3A::from_translation(eye) * Affine3A::from_rotation_x(-0.5);
    let projection = Mat4::from_cols_array(&[
        2.0, 0.0, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 0.0, -1.0, -1.0, 0.0, 0.0, -0.1, 0.0,
    ]);
    let bodies = boxes
        .iter()
        .zip(1..)
        .map(|(&(pen, centre, size), id)| Body {
            id: OutlineId(id),
            pen,
            surface: 0,
            reach: 2.0,
            min: centre - size / 2.0,
            max: centre + size / 2.0,
        });
    let lens = Lens::new(camera, projection, IVec2::splat(500));
    ranks(&Vec::from_iter(bodies), &lens).split_off(1)
}

const EYE: Vec3 = vec3(0.0, 4.0, 6.0);

#[test]
fn what_touches_nothing_has_no_rank() {
    let boxes = [0.0, 1.0, 3.0].map(|z| (0, Vec3::NEG_Z * z, Vec3::ONE));
    assert_eq!(ranks_from(EYE, &boxes), [1, 2, 0]);
}

#[test]
fn a_statue_outranks_its_plinth_and_both_a_floor_of_small_tiles() {
    let mut boxes = vec![
        (0, Vec3::Y * 2.1, vec3(2.0, 4.0, 2.0)),
        (1, Vec3::Y * 0.05, vec3(1.0, 0.1, 1.0)),
    ];
    boxes.extend((-50..50).map(|x| (2, Vec3::X * x as f32 / 2.0, vec3(0.5, 0.0, 0.5))));
    assert_eq!(ranks_from(EYE, &boxes)[..2], [1, 2]);
}

#[test]
fn tiles_keep_their_order_in_a_pan_and_under_other_ids() {
    let tile = |it: i32| (0, vec3((it % 5) as f32, 0.0, -(it / 5) as f32), Vec3::ONE);
    let mut tiles: Vec<_> = (0..25).map(tile).collect();
    let mut expected = ranks_from(EYE, &tiles);
    assert_eq!(expected.iter().max(), Some(&25));
    for step in 0..40 {
        tiles.rotate_left(7);
        expected.rotate_left(7);
        let eye = EYE + vec3(0.173, 0.0, 0.031) * step as f32;
        assert_eq!(ranks_from(eye, &tiles), expected);
    }
}
