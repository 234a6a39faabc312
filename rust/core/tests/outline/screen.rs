use glam::{Affine3A, EulerRot, IVec2, Mat4, Quat, Vec2, Vec3};
use keyline_core::outline::coverage::{Coverage, Sightlines};
use keyline_core::scene3d::lens::{Footprint, Lens, Overlap};
use proptest::collection::vec;
use proptest::prelude::*;

const SIZE: IVec2 = IVec2::new(162, 91);

fn vector(limit: f32) -> impl Strategy<Value = Vec3> {
    [-limit..limit, -limit..limit, -limit..limit].prop_map(Vec3::from)
}

fn rectangle() -> impl Strategy<Value = Footprint> {
    (0..SIZE.x, 0..SIZE.y, 0..30, 0..30, 1..9).prop_map(|(x, y, width, height, depth)| Footprint {
        min: IVec2::new(x, y).as_vec2(),
        max: IVec2::new(x + width, y + height).as_vec2(),
        near: depth as f32,
        far: depth as f32 + 1.0,
    })
}

fn coverage_of(footprints: &[Footprint]) -> Coverage {
    let mut coverage = Coverage::new(SIZE);
    footprints
        .iter()
        .for_each(|footprint| coverage.add(footprint));
    coverage
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn a_footprint_holds_every_point_of_its_box_that_is_in_view(
        (scale, turn, place) in (vector(3.0), vector(3.0), vector(6.0)),
        points in vec(vector(1.0), 60),
        orthogonal: bool,
    ) {
        let projection = match orthogonal {
            true => Mat4::orthographic_rh_gl(-4.0, 4.0, -2.0, 2.0, 0.1, 5.0),
            false => Mat4::perspective_rh_gl(1.2, 1.8, 0.1, 5.0),
        };
        let turn = Quat::from_euler(EulerRot::XYZ, turn.x, turn.y, turn.z);
        let model = Affine3A::from_scale_rotation_translation(scale, turn, place);
        let footprint = Lens::new(Affine3A::IDENTITY, projection, SIZE).footprint(model, Vec3::ZERO, Vec3::ONE);
        for point in points.into_iter().map(|point| model.transform_point3(point)) {
            let projected = projection.project_point3(point);
            if point.z < 0.0 && projected.abs().max_element() < 1.0 {
                let pixel = Vec2::new(1.0 + projected.x, 1.0 - projected.y) / 2.0 * SIZE.as_vec2();
                let Footprint { min, max, near, far } = footprint.unwrap();
                prop_assert!(pixel.cmpge(min).all() && pixel.cmple(max).all());
                prop_assert!((near..=far).contains(&-point.z));
            }
        }
    }

    #[test]
    fn sightlines_hold_what_is_in_front_of_a_target_and_not_what_is_far_aside(
        targets in vec(rectangle(), 1..12),
        (turn, eye) in (vector(3.0), vector(500.0)),
        points in vec(vector(1.0), 200),
        orthogonal: bool,
    ) {
        let projection = match orthogonal {
            true => Mat4::orthographic_rh_gl(-4.0, 3.0, -2.0, 2.0, -1.0, 50.0),
            false => Mat4::frustum_rh_gl(-0.1, 0.2, -0.1, 0.1, 0.1, 50.0),
        };
        let camera = Affine3A::from_rotation_translation(Quat::from_euler(EulerRot::XYZ, turn.x, turn.y, turn.z), eye);
        let lens = Lens::new(camera, projection, SIZE);
        let mut sightlines = Sightlines::default();
        targets.iter().for_each(|target| sightlines.add(target));
        let views: Vec<_> = sightlines.footprints().iter().map(|part| lens.frustum(part)).collect();
        for point in points.into_iter().map(|point| point * Vec3::new(4.0, 2.0, 5.0) - Vec3::Z * 6.0) {
            let projected = projection.project_point3(point);
            let pixel = Vec2::new(1.0 + projected.x, 1.0 - projected.y) / 2.0 * SIZE.as_vec2();
            let before = |target: &Footprint, slack: f32| {
                (target.min - pixel).max(pixel - target.max).max_element() <= slack && -point.z <= target.far + slack
            };
            let place = camera.transform_point3(point);
            let held = views.iter().any(|view| view.overlap(place, Vec3::ZERO) != Overlap::None);
            let on_screen = projected.truncate().abs().max_element() < 1.0;
            prop_assert!(held || !on_screen || !targets.iter().any(|target| before(target, 0.0)));
            prop_assert!(!held || sightlines.footprints().iter().any(|part| before(part, 2.0)));
        }
    }

    #[test]
    fn rectangles_cover_each_pixel_within_reach_once(targets in vec(rectangle(), 0..5), x in 0..66, y in 0..66) {
        let reach = IVec2::new(x, y);
        let mut covered = vec![0; SIZE.element_product() as usize];
        for (corner, size) in coverage_of(&targets).rectangles(reach) {
            prop_assert!((corner + size).cmple(SIZE).all());
            for y in corner.y..corner.y + size.y {
                (corner.x..corner.x + size.x).for_each(|x| covered[(y * SIZE.x + x) as usize] += 1);
            }
        }
        for (index, count) in (0..).zip(covered) {
            let pixel = IVec2::new(index % SIZE.x, index / SIZE.x).as_vec2();
            let gap = |target: &Footprint| ((target.min - pixel).max(pixel - target.max).as_ivec2() - reach).max_element();
            let allowed = match targets.iter().map(gap).min() {
                Some(gap) if gap <= 0 => 1..=1,
                Some(gap) if gap <= 11 => 0..=1,
                _ => 0..=0,
            };
            prop_assert!(allowed.contains(&count));
        }
    }

    #[test]
    fn occluders_are_kept_if_they_overlap_and_dropped_if_far_off(targets in vec(rectangle(), 0..5), occluder in rectangle()) {
        let within = |slack: f32| targets.iter().any(|target| {
            (occluder.min - target.max).max(target.min - occluder.max).max_element() <= slack
                && occluder.near <= target.far
        });
        let kept = coverage_of(&targets).may_be_hidden_by(&occluder);
        let right = if kept { within(8.0) } else { !within(0.0) };
        prop_assert!(right, "kept: {kept}");
    }
}

#[test]
fn what_is_behind_the_camera_or_not_a_number_is_out_of_view() {
    let lens = Lens::new(
        Affine3A::IDENTITY,
        Mat4::perspective_rh_gl(1.0, 1.0, 0.1, 9.0),
        SIZE,
    );
    for z in [3.0, -20.0, f32::NAN] {
        assert_eq!(
            lens.footprint(Affine3A::IDENTITY, Vec3::Z * z, Vec3::ONE),
            None
        );
    }
}
