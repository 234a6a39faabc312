//! How one target is drawn: its style, and the settings that only models have.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::style::{Reach, Rgba, Style, Unit};

/// The widest line, in rendered pixels.
pub const MAX_WIDTH: f32 = 64.0;
/// How far a line and its glow reach together, as `FARTHEST` in styled_ink.gdshaderinc.
pub const MAX_EXTENT: f32 = 108.0;

/// Which parts of a target are outlined. The first three are the public constants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Parts {
    #[default]
    Visible = 0,
    All = 1,
    Hidden = 2,
    /// The visible parts, with no line where something in front cuts them off.
    Uncut = 3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    pub style: Style,
    pub opacity: f32,
    pub parts: Parts,
    pub priority: i32,
    /// In degrees; 0 is off.
    pub crease_angle: f32,
    /// In metres; 0 is off.
    pub depth_threshold: f32,
    pub crease_width: f32,
    /// Clear means the line's colour.
    pub crease_color: Rgba,
    /// No line parts it from a neighbour that carries its surface on.
    pub joins_flush: bool,
    /// The rendered pixels to a [`Unit::Screen`].
    pub screen_unit: f32,
    /// Numbers the frame's materials from 1, or is 0.
    pub painter: usize,
    /// The frame's pen that shows through this one as it fades.
    pub under: Option<usize>,
}

impl Default for Pen {
    fn default() -> Self {
        Self {
            style: Style::default(),
            opacity: 1.0,
            parts: Parts::Visible,
            priority: 0,
            crease_angle: 0.0,
            depth_threshold: 0.0,
            crease_width: 1.0,
            crease_color: [0.0; 4],
            joins_flush: false,
            screen_unit: 1.0,
            painter: 0,
            under: None,
        }
    }
}

impl Pen {
    /// How many texels it takes in the table.
    pub const TEXELS: usize = 12;

    /// Tells pens apart, so that a frame need not compare them.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        let numbers = [self.crease_angle, self.depth_threshold];
        bytemuck::cast_slice::<_, u8>(&self.texels(false, 0)).hash(&mut hasher);
        (
            numbers.map(f32::to_bits),
            self.parts,
            self.priority,
            self.joins_flush,
        )
            .hash(&mut hasher);
        hasher.finish()
    }

    /// The rendered pixels to its unit, unless that changes with distance.
    pub fn unit(&self) -> Option<f32> {
        match self.style.unit {
            Unit::Pixels => Some(1.0),
            Unit::Screen => Some(self.screen_unit),
            Unit::World => None,
        }
    }

    pub fn has_inner_lines(&self) -> bool {
        self.crease_angle > 0.0 || self.depth_threshold > 0.0
    }

    pub fn has_effects(&self) -> bool {
        self.style.has_effects() || self.painter != 0
    }

    /// Whether it is more than plain_ink.gdshaderinc can draw.
    pub fn is_styled(&self) -> bool {
        self.has_effects()
            || self.style.smooth
            || self.unit().is_none()
            || self.style.fade_end > 0.0
            || self.parts == Parts::Uncut
            || self.joins_flush
            || self.under.is_some()
            || self.depth_threshold > 0.0
            || (self.crease_angle > 0.0 && self.crease_pixels() != 1.0)
    }

    /// A tint needs the finished picture, which has the scene's fog and light in it already.
    pub fn stays_on_screen(&self) -> bool {
        self.style.art_tint > 0.0
    }

    fn bounded_style(&self) -> Style {
        Style {
            max_width: self.style.max_width.min(MAX_WIDTH),
            ..self.style
        }
    }

    fn crease_pixels(&self) -> f32 {
        (self.crease_width * self.unit().unwrap_or(1.0)).min(MAX_WIDTH)
    }

    /// How far from a pixel, outside and inside, the nearest pixel across an edge can be and still
    /// leave ink on it.
    pub fn limits(&self, pixels_per_metre: f32) -> [f32; 2] {
        let style = self.bounded_style();
        let Reach { inside, outside } = style.extent(self.unit().unwrap_or(pixels_per_metre), 1.0);
        [outside, inside].map(|extent| match extent.min(MAX_EXTENT) {
            // Even with no line on this side, an edge may run through the pixel.
            0.0 if style.smooth => 1.0001,
            extent if style.smooth => extent + 1.499,
            extent if style.has_glow() || style.wobble > 0.0 => extent + 0.5001,
            extent => extent + 1e-5,
        })
    }

    /// The same for the pixel that takes a crease.
    pub fn crease_limit(&self) -> f32 {
        match (self.has_inner_lines(), self.style.smooth) {
            (false, _) => 0.0,
            (_, true) => self.crease_pixels() / 2.0 + 1.0,
            (_, false) => (self.crease_pixels() / 2.0).floor() + 1e-5,
        }
    }

    /// After the rows of its style:
    ///
    /// - 9: the colour of creases
    /// - 10: their width, the unit or 0 for metres, the corners, and 1 if smooth plus 2 if it stays
    ///   on screen
    /// - 11: where the fade begins and ends, the painter, and the place of the pen under it or 0
    ///
    /// The spare number of row 6 is the opacity. `first` is the place of the table's first pen.
    pub fn texels(&self, linear: bool, first: usize) -> [[f32; 4]; Self::TEXELS] {
        let style = self.bounded_style();
        let mut texels = [[0.0; 4]; Self::TEXELS];
        texels[..9].copy_from_slice(&style.rows(self.opacity, linear));
        texels[6][3] = self.opacity;
        texels[9] = match self.crease_color[3] > 0.0 {
            true => crate::style::for_shader(self.crease_color, self.opacity, linear),
            false => texels[0],
        };
        let flags = f32::from(style.smooth) + 2.0 * f32::from(self.stays_on_screen());
        let under = self.under.map_or(0, |pen| first + pen * Self::TEXELS);
        texels[10] = [
            self.crease_pixels(),
            self.unit().unwrap_or(0.0),
            style.corners as i32 as f32,
            flags,
        ];
        texels[11] = [
            style.fade_begin,
            style.fade_end,
            self.painter as f32,
            under as f32,
        ];
        texels
    }
}
