//! How one target is drawn: its style, and the settings that only models have.

use std::hash::{DefaultHasher, Hash, Hasher};

use smallvec::SmallVec;

use crate::style::{GpuStyle, MAX_LINES, Reach, Rgba, Style, Unit, Units};

/// The widest line, in rendered pixels.
pub const MAX_WIDTH: f32 = 64.0;
/// How far a line and its glow reach together, as `FARTHEST` in lines/source.gdshaderinc.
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
    pub parts: Parts,
    pub priority: i32,
    /// In degrees; 0 is off.
    pub crease_angle: f32,
    /// In metres; 0 is off.
    pub depth_threshold: f32,
    pub crease_width: f32,
    /// Clear means the line's colour.
    pub crease_color: Rgba,
    /// The colour of convex creases. Clear means that of the others.
    pub ridge_color: Rgba,
    /// No line parts it from a neighbour that carries its surface on.
    pub joins_flush: bool,
    /// The pen's shapes are uncut, and may go into something that is nearer, as into a floor.
    pub is_touched: bool,
    /// The ink lies over the finished picture in either stage, since it reads what only that shows.
    pub stays_on_screen: bool,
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
            parts: Parts::Visible,
            priority: 0,
            crease_angle: 0.0,
            depth_threshold: 0.0,
            crease_width: 1.0,
            crease_color: [0.0; 4],
            ridge_color: [0.0; 4],
            joins_flush: false,
            is_touched: false,
            stays_on_screen: false,
            screen_unit: 1.0,
            painter: 0,
            under: None,
        }
    }
}

crate::gpu_struct! {
    /// What the table holds of a pen before its [`GpuStyle`]: the twin of pen.gdshaderinc. The first
    /// row of numbers is all that a search needs.
    pub struct GpuPen {
        colors: [hidden_color, hidden_fill, crease_color, ridge_color],
        numbers: [
            corners, is_smooth, crease_width, pixels_per_unit,
            painter, under, stays_on_screen, next,
        ],
    }
}

impl Pen {
    /// How many texels each of its lines takes in the table.
    pub const TEXELS: usize = GpuPen::ROWS + GpuStyle::ROWS;

    /// Tells pens apart, so that a frame need not compare them.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        let numbers = [self.crease_angle, self.depth_threshold];
        for line in self.texels(false, 0, 0) {
            bytemuck::cast_slice::<_, u8>(&line).hash(&mut hasher);
        }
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
        self.length_of(self.style.unit)
    }

    fn length_of(&self, unit: Unit) -> Option<f32> {
        match unit {
            Unit::Pixels => Some(1.0),
            Unit::Screen => Some(self.screen_unit),
            Unit::World => None,
        }
    }

    /// Whether its reach depends on the distance, or on another pen.
    pub fn has_varying_reach(&self) -> bool {
        self.style.any_line(|it| it.unit == Unit::World) || self.under.is_some()
    }

    pub fn has_inner_lines(&self) -> bool {
        self.crease_angle > 0.0 || self.depth_threshold > 0.0
    }

    pub fn has_effects(&self) -> bool {
        self.style.has_effects() || self.style.has_pattern() || self.painter != 0
    }

    /// Whether much of its ink lets what is behind it show.
    pub fn is_faint(&self) -> bool {
        let is_faint = |it: &Style| it.adds || it.opacity * it.modulated(it.color)[3] < 1.0;
        self.style.has_glow() || self.painter != 0 || self.style.any_line(is_faint)
    }

    /// Whether the pen asks for more than plain_ink.gdshaderinc can draw.
    pub fn is_styled(&self) -> bool {
        self.has_effects()
            || self.style.smooth
            || self.style.is_layered()
            || self.unit().is_none()
            || self.style.fade_end > 0.0
            || self.parts == Parts::Uncut
            || self.joins_flush
            || self.under.is_some()
            || self.depth_threshold > 0.0
            || (self.crease_angle > 0.0 && self.crease_pixels() != 1.0)
    }

    /// A line in metres has its bounds and its creases in base pixels. In a picture that is smaller than
    /// the base resolution they keep one pixel, or a hard line would vanish.
    fn bound_in_pixels(&self, unit: Unit, width: f32) -> f32 {
        match unit {
            Unit::World => (width * self.screen_unit).max(width.min(1.0)),
            _ => width,
        }
    }

    fn bounded_style(&self) -> Style {
        // A line that has faded away must not keep others off while its target flashes.
        let widest = MAX_WIDTH * f32::from(self.style.opacity > 0.0 || self.under.is_some());
        self.style.with_lines(|line| {
            line.min_width = self.bound_in_pixels(line.unit, line.min_width);
            line.max_width = self.bound_in_pixels(line.unit, line.max_width).min(widest);
        })
    }

    fn crease_pixels(&self) -> f32 {
        self.bound_in_pixels(
            self.style.unit,
            self.crease_width * self.unit().unwrap_or(1.0),
        )
        .min(MAX_WIDTH)
    }

    /// How far from a pixel, outside and inside, the nearest pixel across an edge can be and still
    /// leave ink on it.
    pub fn limits(&self, pixels_per_metre: f32) -> [f32; 2] {
        let units = Units {
            pixels: 1.0,
            world: pixels_per_metre,
            screen: self.screen_unit,
        };
        let style = self.bounded_style().in_unit(Unit::Pixels, units);
        let Reach { inside, outside } = style.extent(1.0, 1.0);
        let is_smooth = style.any_line(|it| it.smooth);
        [outside, inside].map(|extent| match extent.min(MAX_EXTENT) {
            // Even with no line on this side, an edge may run through the pixel.
            0.0 if is_smooth => 1.0001,
            extent if is_smooth => extent + 1.499,
            extent if style.has_glow() || style.has_wobble() => extent + 0.5001,
            extent => extent + 1e-5,
        })
    }

    /// How far from a crease a pixel may be and still take its ink.
    pub fn crease_limit(&self) -> f32 {
        match (self.has_inner_lines(), self.style.smooth) {
            (false, _) => 0.0,
            (_, true) => self.crease_pixels() / 2.0 + 1.0,
            (_, false) => (self.crease_pixels() / 2.0).floor() + 1e-5,
        }
    }

    /// The texels of each line. `linear` converts the colours from sRGB. `first` is the place of the
    /// table's first pen, and `further` that of this one's second line.
    pub fn texels(
        &self,
        linear: bool,
        first: usize,
        further: usize,
    ) -> impl Iterator<Item = [[f32; 4]; Self::TEXELS]> {
        let lines: SmallVec<[_; MAX_LINES]> = self.bounded_style().lines().collect();
        let last = lines.len() - 1;
        lines.into_iter().enumerate().map(move |(index, line)| {
            let next = (further + index * Self::TEXELS) * usize::from(index < last);
            self.line_texels(line, linear, first, next)
        })
    }

    fn line_texels(
        &self,
        style: Style,
        linear: bool,
        first: usize,
        next: usize,
    ) -> [[f32; 4]; Self::TEXELS] {
        let is_painted = self.painter != 0;
        let or = |own: Rgba, other| if own[3] > 0.0 { own } else { other };
        let crease_color = or(self.crease_color, style.color);
        let ridge_color = or(self.ridge_color, crease_color);
        let own = GpuPen {
            hidden_color: GpuStyle::line_color(&style, style.hidden_color, is_painted),
            hidden_fill: style.modulated(style.hidden_fill_color),
            crease_color: GpuStyle::line_color(&style, crease_color, is_painted),
            ridge_color: GpuStyle::line_color(&style, ridge_color, is_painted),
            corners: style.corners as i32 as f32,
            is_smooth: self.style.searches_smoothly().into(),
            crease_width: self.crease_pixels(),
            pixels_per_unit: self.length_of(style.unit).unwrap_or(0.0),
            painter: self.painter as f32,
            under: self.under.map_or(0, |pen| first + pen * Self::TEXELS) as f32,
            stays_on_screen: self.stays_on_screen.into(),
            next: next as f32,
        };
        let convert = match linear {
            true => crate::style::linear,
            false => std::convert::identity,
        };
        let mut texels = [[0.0; 4]; Self::TEXELS];
        texels[..GpuPen::ROWS].copy_from_slice(&own.rows(convert));
        texels[GpuPen::ROWS..].copy_from_slice(&GpuStyle::new(&style, is_painted).rows(convert));
        texels
    }
}
