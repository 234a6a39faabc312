use glam::{Affine3A, EulerRot, IVec2, Quat, Vec2, Vec3};
use keyline_core::outline::snap::{PixelGrid, Shot, Snapped};
use proptest::prelude::*;

const PIXEL: f32 = 0.05;
const SCREEN: IVec2 = IVec2::new(1280, 720);

fn vector(reach: f32) -> impl Strategy<Value = Vec3> {
    [-reach..reach, -reach..reach, -reach..reach].prop_map(Vec3::from)
}

fn camera(angles: Vec3, eye: Vec3) -> Affine3A {
    let turn = Quat::from_euler(EulerRot::YXZ, angles.y, angles.x, angles.z);
    Affine3A::from_rotation_translation(turn, eye)
}

fn shot(camera: Affine3A, pixel: f32, screen: IVec2, scale: i32) -> Shot {
    Shot {
        camera,
        depth: 100.0,
        pixel,
        scale,
        screen,
    }
}

/// The pixels from the middle of a camera's picture to a point, to the right and down.
fn seen(camera: Affine3A, pixel: f32, point: Vec3) -> Vec2 {
    let way = camera.matrix3.transpose() * (point - Vec3::from(camera.translation));
    Vec2::new(way.x, -way.y) / pixel
}

fn in_art(frame: &Snapped, pixel: f32, point: Vec3) -> Vec2 {
    seen(frame.camera, pixel, point) + frame.size.as_vec2() / 2.0
}

fn is_whole(pixels: Vec2) -> bool {
    pixels.abs_diff_eq(pixels.round(), 2e-3)
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn a_pan_moves_the_art_by_whole_pixels_at_any_size_of_screen(
        angles in vector(3.0),
        point in vector(20.0),
        frames in prop::collection::vec((vector(20.0), 3..2000, 3..2000), 2..20),
    ) {
        let mut grid = PixelGrid::default();
        let places: Vec<_> = (frames.iter())
            .map(|&(eye, x, y)| grid.snap(shot(camera(angles, eye), PIXEL, IVec2::new(x, y), 4)))
            .map(|frame| in_art(&frame.unwrap(), PIXEL, point))
            .collect();
        prop_assert!(places.iter().all(|place| is_whole(place - places[0])), "{places:?}");
    }

    #[test]
    fn whatever_came_before_the_screen_is_filled_and_shows_things_where_the_camera_has_them(
        point in vector(20.0),
        turns in [vector(3.0), vector(3.0)],
        frames in prop::collection::vec(
            (0..2usize, vector(20.0), 0.05f32..1.0, 3..2000, 3..2000, 1..=64),
            1..20,
        ),
    ) {
        let mut grid = PixelGrid::default();
        for (turn, eye, pixel, x, y, scale) in frames {
            let (camera, screen) = (camera(turns[turn], eye), IVec2::new(x, y));
            let frame = grid.snap(shot(camera, pixel, screen, scale)).unwrap();
            let spare = (-frame.corner).min(frame.corner + frame.size * scale - screen);
            prop_assert!(spare.min_element() >= scale, "{frame:?}");
            let shown = frame.corner.as_vec2() + in_art(&frame, pixel, point) * scale as f32;
            let wanted = screen.as_vec2() / 2.0 + seen(camera, pixel, point) * scale as f32;
            prop_assert!(shown.abs_diff_eq(wanted, 0.52), "{shown} is not {wanted}");
        }
    }
}

#[test]
fn a_camera_that_is_aimed_anew_in_each_frame_of_a_pan_keeps_the_pixels() {
    let (mut grid, point) = (PixelGrid::default(), Vec3::new(300.0, 0.0, -200.0));
    let frames = (0..200).map(|step| {
        let target = point + Vec3::new(0.013, 0.0, 0.007) * step as f32;
        let view = Affine3A::look_at_rh(target + Vec3::new(7.1, 9.3, 8.7), target, Vec3::Y);
        grid.snap(shot(view.inverse(), PIXEL, SCREEN, 4)).unwrap()
    });
    let frames: Vec<_> = frames.collect();
    for frame in &frames {
        assert_eq!(frame.camera.matrix3, frames[0].camera.matrix3);
        assert!(is_whole(
            in_art(frame, PIXEL, point) - in_art(&frames[0], PIXEL, point)
        ));
    }
}

#[test]
fn far_from_the_origin_the_middle_of_the_screen_holds_still_in_an_orbit_and_a_zoom() {
    let (mut grid, pivot) = (PixelGrid::default(), Vec3::new(300.0, 0.0, -200.0));
    let mut middle = |yaw: f32, pixel: f32| {
        let mut camera = camera(Vec3::new(-0.5, yaw, 0.0), pivot);
        camera.translation += camera.matrix3.z_axis * 20.0;
        let frame = grid.snap(shot(camera, pixel, SCREEN, 4)).unwrap();
        in_art(&frame, pixel, pivot)
    };
    let first = middle(0.0, PIXEL);
    for step in 1..=50 {
        assert!(middle(0.01 * step as f32, PIXEL).abs_diff_eq(first, 0.01));
    }
    for step in 1..=50 {
        assert!(middle(0.5, PIXEL + 2e-5 * step as f32).abs_diff_eq(first, 0.02));
    }
}

#[test]
fn a_camera_that_is_not_finite_leaves_the_grid_as_it_was() {
    let (mut grid, good) = (PixelGrid::default(), camera(Vec3::ONE, Vec3::ONE));
    let before = grid.snap(shot(good, PIXEL, SCREEN, 4)).unwrap();
    for (camera, pixel) in [
        (camera(Vec3::ONE, Vec3::NAN), PIXEL),
        (good, 0.0),
        (good, f32::INFINITY),
    ] {
        assert_eq!(grid.snap(shot(camera, pixel, SCREEN, 4)), None);
    }
    let after = grid.snap(shot(good, PIXEL, SCREEN, 4)).unwrap();
    assert!(after.camera.abs_diff_eq(before.camera, 1e-6));
}

#[test]
fn depths_are_measured_from_a_plane_that_seldom_moves_and_stay_within_their_code() {
    for (depth, most_jumps) in [(100.0, 3), (2.0, 11)] {
        let mut grid = PixelGrid::default();
        let planes = (0..1000).map(|step| {
            let camera = camera(Vec3::ZERO, Vec3::NEG_Z * 0.031 * step as f32);
            let shot = Shot {
                depth,
                ..shot(camera, PIXEL, SCREEN, 4)
            };
            let frame = grid.snap(shot).unwrap();
            assert!((frame.camera.translation.z - camera.translation.z).abs() < 0.1 * PIXEL);
            assert!(depth + frame.setback.metres <= depth * frame.setback.stretch());
            frame.camera.translation.z + frame.setback.metres
        });
        let planes: Vec<_> = planes.collect();
        let jumps = planes.windows(2).filter(|it| (it[0] - it[1]).abs() > 1e-4);
        assert!((1..=most_jumps).contains(&jumps.count()), "{depth}");
    }
}
