//! Everything about how a line looks, in the one form that tiles, sprites and models all use.

use super::{Corners, Placement, Reach, bounded};

/// Red, green, blue and straight alpha, in sRGB. A channel may be above 1.
pub type Rgba = [f32; 4];

/// What a style's lengths are measured in. The values are those of the public constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    /// The art's pixels in 2D, and rendered pixels in 3D.
    Pixels = 0,
    /// Metres in 3D, and the world's pixels in 2D.
    World = 1,
    /// Pixels of the project's base resolution.
    Screen = 2,
}

/// The look of a line. `OutlineStyle` documents each field.
///
/// Methods take a `unit` and a `pixel`: the lengths of the style's unit and of a rendered pixel, in
/// whatever the caller measures distances in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub color: Rgba,
    pub width: f32,
    pub placement: Placement,
    pub corners: Corners,
    pub smooth: bool,
    pub unit: Unit,
    pub min_width: f32,
    pub max_width: f32,
    pub fill_color: Rgba,
    pub hidden_color: Rgba,
    pub hidden_fill_color: Rgba,
    pub glow_width: f32,
    pub inner_glow_width: f32,
    pub glow_color: Rgba,
    pub adds: bool,
    pub art_tint: f32,
    pub dash_length: f32,
    pub dash_gap: f32,
    pub dash_speed: f32,
    pub wobble: f32,
    pub wobble_size: f32,
    pub wobble_fps: f32,
    pub fade_begin: f32,
    pub fade_end: f32,
}

impl Default for Style {
    /// What a node's own properties start from: a plain line, of any width on screen.
    fn default() -> Self {
        Self {
            color: [1.0; 4],
            width: 1.0,
            placement: Placement::Outside,
            corners: Corners::Round,
            smooth: false,
            unit: Unit::Pixels,
            min_width: 0.0,
            max_width: 1e9,
            fill_color: [0.0; 4],
            hidden_color: [0.25, 0.75, 1.0, 1.0],
            hidden_fill_color: [0.0; 4],
            glow_width: 0.0,
            inner_glow_width: 0.0,
            glow_color: [1.0; 4],
            adds: false,
            art_tint: 0.0,
            dash_length: 0.0,
            dash_gap: 4.0,
            dash_speed: 0.0,
            wobble: 0.0,
            wobble_size: 16.0,
            wobble_fps: 0.0,
            fade_begin: 0.0,
            fade_end: 0.0,
        }
    }
}

impl Style {
    pub fn has_glow(&self) -> bool {
        self.glow_width > 0.0 || self.inner_glow_width > 0.0
    }

    pub fn has_dashes(&self) -> bool {
        self.dash_length > 0.0 && self.dash_gap > 0.0
    }

    /// Whether it changes with time alone.
    pub fn moves(&self) -> bool {
        (self.has_dashes() && self.dash_speed != 0.0) || self.wobble * self.wobble_fps > 0.0
    }

    /// Whether the line is more than a band of one colour.
    pub fn has_effects(&self) -> bool {
        self.has_glow() || self.has_dashes() || self.wobble > 0.0 || self.art_tint > 0.0
    }

    /// How far the line reaches, as `keyline_reach` in line.gdshaderinc has it.
    pub fn reach(&self, unit: f32, pixel: f32) -> Reach {
        let (least, most) = (self.min_width * pixel, self.max_width * pixel);
        let width = bounded(self.width * unit, least, most);
        self.placement.reach(width, self.smooth)
    }

    /// How far the line, its wobble and its glow reach. Anti-aliasing adds half a pixel.
    pub fn extent(&self, unit: f32, pixel: f32) -> Reach {
        let line = self.reach(unit, pixel);
        Reach {
            inside: line.inside + (self.wobble + self.inner_glow_width) * unit,
            outside: line.outside + (self.wobble + self.glow_width) * unit,
        }
    }

    /// The fields of a `KeylineStyle` in line.gdshaderinc, and then the hidden line's and fill's
    /// colours. `linear` converts the colours from sRGB.
    pub fn rows(&self, opacity: f32, linear: bool) -> [[f32; 4]; 9] {
        let color = |color| for_shader(color, opacity, linear);
        let placement = self.placement as i32 as f32;
        let dash_length = if self.has_dashes() {
            self.dash_length
        } else {
            0.0
        };
        [
            color(self.color),
            color(self.fill_color),
            color(self.glow_color),
            [self.width, placement, self.min_width, self.max_width],
            [
                self.glow_width,
                self.inner_glow_width,
                self.art_tint,
                self.adds.into(),
            ],
            [
                dash_length,
                self.dash_gap,
                self.dash_speed,
                self.smooth.into(),
            ],
            [self.wobble, self.wobble_size, self.wobble_fps, 0.0],
            color(self.hidden_color),
            color(self.hidden_fill_color),
        ]
    }
}

/// A colour from a script, in range and faded. `linear` converts it from sRGB.
pub fn for_shader([r, g, b, a]: Rgba, opacity: f32, linear: bool) -> Rgba {
    let [r, g, b] = [r, g, b].map(|channel| match bounded(channel, 0.0, 64.0) {
        channel if !linear => channel,
        channel @ ..0.04045 => channel / 12.92,
        channel => ((channel + 0.055) / 1.055).powf(2.4),
    });
    [r, g, b, bounded(a, 0.0, 1.0) * opacity]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bounds_are_in_rendered_pixels_and_leave_the_glow_alone() {
        let style = Style {
            width: 3.0,
            min_width: 2.0,
            max_width: 8.0,
            glow_width: 5.0,
            wobble: 1.0,
            ..Style::default()
        };
        let widths = [4.0, 1.0, 0.25].map(|pixel| style.reach(1.0, pixel).outside);
        assert_eq!(widths, [8.0, 3.0, 2.0]);
        let extent = style.extent(10.0, 1.0);
        assert_eq!((extent.inside, extent.outside), (10.0, 68.0));
    }

    #[test]
    fn a_colour_above_one_survives_and_nan_does_not() {
        assert_eq!(
            for_shader([4.0, f32::NAN, -1.0, 2.0], 0.5, false),
            [4.0, 0.0, 0.0, 0.5]
        );
        assert!((for_shader([0.5; 4], 1.0, true)[0] - 0.214).abs() < 0.001);
    }
}
