//! What a viewport shows of a layer.

use glam::{DAffine2, DVec2, IVec2};

use crate::raster::Area;

/// A box around what one viewport shows, in the layer's pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub min: DVec2,
    pub max: DVec2,
    /// The layer's pixels to a screen pixel, along the axis that is shrunk most.
    pub footprint: f64,
}

impl View {
    /// The view of a screen of `size` pixels, grown on each side by the fraction `margin`. A layer
    /// that is scaled to nothing has none.
    pub fn new(to_screen: DAffine2, size: DVec2, margin: f64) -> Option<Self> {
        let to_layer = to_screen.inverse();
        let centre = to_layer.transform_point2(size / 2.0);
        // Snapping moves a layer by up to a pixel.
        let half = to_layer.matrix2.abs() * (size * (0.5 + margin) + 1.0);
        let zoom = (to_screen.x_axis.length()).min(to_screen.y_axis.length());
        (centre.is_finite() && half.is_finite()).then(|| Self {
            min: centre - half,
            max: centre + half,
            footprint: zoom.recip(),
        })
    }

    /// What it shows of a picture that is moved by `shift`.
    pub fn of_moved(self, shift: DVec2) -> Self {
        Self {
            min: self.min - shift,
            max: self.max - shift,
            ..self
        }
    }

    /// The views of a layer that Godot draws again `times` times on each axis, as it does under a
    /// parallax node. `steps` lead from one copy to the next, in the layer's pixels.
    pub fn repeated(self, steps: [DVec2; 2], times: i32) -> impl Iterator<Item = Self> {
        /// Past this many, each view stands for several copies.
        const MOST: i32 = 8;
        let copies = IVec2::from(steps.map(|step| if step == DVec2::ZERO { 1 } else { times + 1 }));
        let together = (copies + MOST - 1) / MOST;
        let shift = move |copy: IVec2| {
            let copy = (copy - (copies - 1) / 2).as_dvec2();
            -(steps[0] * copy.x + steps[1] * copy.y)
        };
        let spread = (together - 1).as_dvec2() / 2.0;
        let half = steps[0].abs() * spread.x + steps[1].abs() * spread.y;
        let views = Area::new(IVec2::ZERO, copies).coarse(together).points();
        views.map(move |view| {
            let middle = shift(view * together).midpoint(shift((view + 1) * together - 1));
            Self {
                min: self.min + middle - half,
                max: self.max + middle + half,
                ..self
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec2;

    use super::*;

    #[test]
    fn a_view_holds_every_corner_of_a_turned_screen() {
        let size = dvec2(320.0, 180.0);
        let to_screen = DAffine2::from_scale_angle_translation(dvec2(0.5, -2.0), 0.7, size * 9.0);
        let view = View::new(to_screen, size, 0.0).unwrap();
        for corner in [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE] {
            let seen = to_screen.inverse().transform_point2(corner * size);
            assert_eq!(seen.clamp(view.min, view.max), seen);
        }
        assert!((view.footprint - 2.0).abs() < 1e-9);
        assert_eq!(View::new(DAffine2::ZERO, size, 0.0), None);
    }

    #[test]
    fn every_copy_of_a_repeated_layer_is_in_some_view() {
        let view = View::new(DAffine2::IDENTITY, DVec2::ONE, 0.0).unwrap();
        for times in [1, 2, 7, 100] {
            let views: Vec<_> = view
                .repeated([dvec2(50.0, 0.0), DVec2::ZERO], times)
                .collect();
            assert!(views.len() <= 8);
            for copy in -(times / 2)..=times - times / 2 {
                let seen = dvec2(-50.0 * f64::from(copy), 0.0);
                assert!(views.iter().any(|it| seen.clamp(it.min, it.max) == seen));
            }
        }
    }
}
