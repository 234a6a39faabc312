//! Holds a low-resolution picture's pixels still in the world while an orthographic camera pans.
//!
//! The picture is drawn from the nearest place that is a whole number of art pixels from the last one,
//! with a margin all round. What is left of the camera's move shifts the picture on screen.

use glam::{Affine3A, DVec2, DVec3, IVec2, Mat3, Mat3A, Vec3};

/// The art pixels beyond each side of the screen. Half of one goes to the shift, and a whole one lets a
/// shape that is just off screen have its line.
const MARGIN: i32 = 2;

/// A smaller change in a camera's axes is rounding, as `look_at` leaves in every frame of a pan.
const LEAST_TURN: f32 = 1e-4;

/// Where the world's origin first lies from the corner of a pixel. It keeps edges and texels that have
/// round coordinates off the pixels' centres, where rounding would decide what shows.
const ORIGIN: DVec3 = DVec3::new(0.0625, 0.1875, 0.0);

/// How far behind the near plane the ID views measure depth from, as `keyline_distance_ratio` in
/// id_pass.gdshaderinc reads it.
///
/// Depths are rounded, and they decide whose line a pixel takes where two shapes touch. Measured from a
/// plane that moves with the camera, they would round anew in every frame of a pan along the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Setback {
    /// 0 for none.
    pub steps: u32,
    pub metres: f32,
}

impl Setback {
    /// The steps in the picture's height.
    const STEPS: f64 = 1024.0;
    /// A longer one would cost precision, so the plane jumps when the camera has left this range.
    const MOST: f64 = 2.0 * Self::STEPS;
    /// With one, depths are coded over this many times the view's own depth.
    const STRETCH: f32 = 4.0;

    pub fn stretch(&self) -> f32 {
        if self.steps > 0 { Self::STRETCH } else { 1.0 }
    }

    /// What [`Lens::scales`](crate::scene3d::lens::Lens::scales) comes to for the depths' code.
    pub fn scales(&self, lens: Vec3) -> Vec3 {
        Vec3::new(lens.x - self.metres, lens.y * self.stretch(), lens.z)
    }
}

/// An orthographic camera, and the screen that shows its picture.
#[derive(Clone, Copy, Debug)]
pub struct Shot {
    /// The camera's place, with no scale.
    pub camera: Affine3A,
    /// The metres from its near plane to its far one.
    pub depth: f32,
    /// The metres that an art pixel spans.
    pub pixel: f32,
    /// The screen pixels that it spans.
    pub scale: i32,
    pub screen: IVec2,
}

/// How one frame is drawn and shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Snapped {
    /// The place to draw from.
    pub camera: Affine3A,
    /// The picture's size in art pixels. It is even, so the camera faces the corner of a pixel.
    pub size: IVec2,
    /// The screen pixel of the picture's upper left corner.
    pub corner: IVec2,
    pub setback: Setback,
}

#[derive(Clone, Copy)]
struct Last {
    axes: Mat3A,
    /// The place that was drawn from.
    eye: DVec3,
    /// The art pixels from there to the camera, to the right and up, and the setback's steps backward.
    rest: DVec3,
    setback: f64,
}

/// The grid of art pixels that one view keeps to.
///
/// It turns and zooms with the camera. A grid that stayed on the world's origin would sweep across
/// the screen at the least turn, far from there.
#[derive(Default)]
pub struct PixelGrid(Option<Last>);

impl PixelGrid {
    /// Returns `None`, and stays as it is, for a camera that is not finite.
    pub fn snap(&mut self, shot: Shot) -> Option<Snapped> {
        let (camera, screen, scale) = (shot.camera, shot.screen, shot.scale);
        if !(camera.is_finite() && shot.pixel.is_normal()) {
            return None;
        }
        let size = ((screen + 2 * scale - 1) / (2 * scale) + MARGIN) * 2;
        let pixel = f64::from(shot.pixel);
        let cell = DVec3::new(pixel, pixel, pixel * f64::from(size.y) / Setback::STEPS);

        let held = (self.0).filter(|last| last.axes.abs_diff_eq(camera.matrix3, LEAST_TURN));
        let axes = held.map_or(camera.matrix3, |last| last.axes);
        let (to_world, eye) = (Mat3::from(axes).as_dmat3(), camera.translation.as_dvec3());
        let cells = |way: DVec3| to_world.inverse() * way / cell;
        let moved = match (self.0, held) {
            (_, Some(last)) => cells(eye - last.eye),
            // No pixel survives a turn. This keeps those of the point that the camera circles.
            (Some(last), None) => last.rest,
            (None, None) => cells(eye) + ORIGIN,
        };
        let rest = Some(moved - moved.round()).filter(|rest| rest.is_finite())?;
        let eye = eye - to_world * (rest * cell);

        let room = f64::from(shot.depth * (Setback::STRETCH - 1.0)) / cell.z;
        let most = room.min(Setback::MOST);
        let setback = (self.0.map(|last| last.setback - moved.z.round()))
            .filter(|steps| (1.0..=most).contains(steps))
            .unwrap_or((most / 2.0).floor().max(0.0));
        self.0 = Some(Last {
            axes,
            eye,
            rest,
            setback,
        });

        let shift = DVec2::new(-rest.x, rest.y) * f64::from(scale);
        let corner = (screen - size * scale).as_dvec2() / 2.0 + shift;
        Some(Snapped {
            camera: Affine3A {
                matrix3: axes,
                translation: eye.as_vec3().into(),
            },
            size,
            corner: (corner + 0.5).floor().as_ivec2(),
            setback: Setback {
                steps: setback as u32,
                metres: (setback * cell.z) as f32,
            },
        })
    }
}
