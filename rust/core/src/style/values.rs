//! Everything about how a line looks, in the one form that tiles, sprites and models all use.

use glam::Vec2;

use super::chain::{Link, MAX_LINES};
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

impl Unit {
    /// The unit with this public constant's value.
    pub fn from_constant(value: i32) -> Option<Self> {
        [Self::Pixels, Self::World, Self::Screen]
            .into_iter()
            .find(|&unit| unit as i32 == value)
    }
}

/// The length of each [`Unit`], in whatever its holder measures in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Units {
    pub pixels: f32,
    pub world: f32,
    pub screen: f32,
}

impl Units {
    pub fn of(self, unit: Unit) -> f32 {
        [self.pixels, self.world, self.screen][unit as usize]
    }
}

/// What a fill is made of. The values are those of the public constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    Solid = 0,
    Stripes = 1,
    Dots = 2,
    Checks = 3,
}

impl Pattern {
    /// The pattern with this public constant's value.
    pub fn from_constant(value: i32) -> Option<Self> {
        [Self::Solid, Self::Stripes, Self::Dots, Self::Checks]
            .into_iter()
            .find(|&pattern| pattern as i32 == value)
    }
}

/// The look of a line, or of a chain of them. `OutlineStyle` documents the fields that have no comment.
///
/// Methods take a `unit` and a `pixel`: the lengths of the style's unit and of a rendered pixel, in
/// whatever the caller measures distances in. They take the whole chain into account.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub color: Rgba,
    pub width: f32,
    pub gap: f32,
    pub placement: Placement,
    pub corners: Corners,
    pub smooth: bool,
    pub unit: Unit,
    pub min_width: f32,
    pub max_width: f32,
    pub fill_color: Rgba,
    pub hidden_color: Rgba,
    pub hidden_fill_color: Rgba,
    pub fill_pattern: Pattern,
    pub pattern_size: f32,
    pub pattern_speed: f32,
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
    pub weight: f32,
    pub weight_direction: [f32; 2],
    pub shadow_color: Rgba,
    pub shadow_offset: Vec2,
    pub shadow_size: f32,
    /// The further lines of its chain, from the shape outward.
    pub next: [Option<Link>; MAX_LINES - 1],
    /// Whether the chain's material, if it has one, colours this line.
    pub takes_material: bool,
    /// It is what [`Self::shadow`] made.
    pub is_shadow: bool,
    /// A node's `outline_opacity`.
    pub opacity: f32,
    /// A node's `outline_modulate`.
    pub modulate: Rgba,
    /// A target's `flash_color`, which neither of those touches.
    pub flash_color: Rgba,
}

impl Default for Style {
    /// What a node's own properties start from: a plain line, of any width on screen.
    fn default() -> Self {
        Self {
            color: [1.0; 4],
            width: 1.0,
            gap: 0.0,
            placement: Placement::Outside,
            corners: Corners::Round,
            smooth: false,
            unit: Unit::Pixels,
            min_width: 0.0,
            max_width: 1e9,
            fill_color: [0.0; 4],
            hidden_color: [0.25, 0.75, 1.0, 1.0],
            hidden_fill_color: [0.0; 4],
            fill_pattern: Pattern::Solid,
            pattern_size: 8.0,
            pattern_speed: 0.0,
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
            weight: 0.0,
            weight_direction: [-1.0; 2],
            shadow_color: [0.0; 4],
            shadow_offset: Vec2::ZERO,
            shadow_size: 0.0,
            next: [None; MAX_LINES - 1],
            takes_material: true,
            is_shadow: false,
            opacity: 1.0,
            modulate: [1.0; 4],
            flash_color: [0.0; 4],
        }
    }
}

impl Style {
    /// A node's own values, with all that a `shared` style replaces.
    pub fn replaced_by(self, shared: Self) -> Self {
        Self {
            opacity: self.opacity,
            modulate: self.modulate,
            flash_color: self.flash_color,
            ..shared
        }
    }

    pub fn has_flash(&self) -> bool {
        self.flash_color[3] > 0.0
    }

    /// Whether it leaves any ink.
    pub fn shows(&self) -> bool {
        self.opacity > 0.0 || self.has_flash()
    }

    /// Whether this holds for any of its lines.
    pub fn any_line(&self, holds: impl Fn(&Self) -> bool) -> bool {
        holds(self) || self.further().any(|line| holds(&line))
    }

    pub fn has_glow(&self) -> bool {
        self.any_line(|it| it.glow_width > 0.0 || it.inner_glow_width > 0.0)
    }

    pub fn has_dashes(&self) -> bool {
        self.any_line(|it| it.dash_length > 0.0 && it.dash_gap > 0.0)
    }

    pub fn has_weight(&self) -> bool {
        self.any_line(|it| it.weight > 0.0 && it.thin_side() != Vec2::ZERO)
    }

    pub fn has_wobble(&self) -> bool {
        self.any_line(|it| it.wobble > 0.0)
    }

    pub fn has_tint(&self) -> bool {
        self.any_line(|it| it.art_tint > 0.0)
    }

    pub fn has_fill(&self) -> bool {
        self.fill_color[3] > 0.0 || self.hidden_fill_color[3] > 0.0
    }

    pub fn has_pattern(&self) -> bool {
        self.fill_pattern != Pattern::Solid && self.has_fill()
    }

    /// The space between its first line and the edge. A centred line has none.
    pub fn first_gap(&self) -> f32 {
        self.gap * f32::from(self.placement != Placement::Centered)
    }

    /// Whether it is other than one line along the edge.
    pub fn is_layered(&self) -> bool {
        self.first_gap() > 0.0 || self.next[0].is_some() || self.is_shadow
    }

    /// Whether its one search is for the true edge. A hard line is exact only from the centres of pixels,
    /// and the smooth lines of its chain make do with those.
    pub fn searches_smoothly(&self) -> bool {
        !self.any_line(|it| !it.smooth)
    }

    /// `weight_direction` with a length of 1, or zero if it has none.
    pub fn thin_side(&self) -> Vec2 {
        Vec2::from_array(self.weight_direction).normalize_or_zero()
    }

    /// Whether it changes with time alone.
    pub fn moves(&self) -> bool {
        let marches = |it: &Self| it.dash_length.min(it.dash_gap) > 0.0 && it.dash_speed != 0.0;
        self.any_line(|it| marches(it) || it.wobble * it.wobble_fps > 0.0)
            || (self.has_pattern() && self.pattern_speed != 0.0)
    }

    /// Whether a line is more than a band of one colour.
    pub fn has_effects(&self) -> bool {
        self.has_glow()
            || self.has_dashes()
            || self.has_weight()
            || self.has_wobble()
            || self.has_tint()
    }

    /// One line's width, within its bounds.
    pub(super) fn bounded_width(&self, unit: f32, pixel: f32) -> f32 {
        let (least, most) = (self.min_width * pixel, self.max_width * pixel);
        bounded(self.width * unit, least, most)
    }

    /// How far the lines reach, as `keyline_reach_of` in line.gdshaderinc has it. They must be in one unit.
    pub fn reach(&self, unit: f32, pixel: f32) -> Reach {
        let mut reach = self.first_reach(unit, pixel);
        for line in self.further() {
            reach.outside += line.gap * unit + line.bounded_width(unit, pixel);
        }
        reach
    }

    fn first_reach(&self, unit: f32, pixel: f32) -> Reach {
        let width = self.first_gap() * unit + self.bounded_width(unit, pixel);
        self.placement.reach(width, self.smooth)
    }

    /// How far the lines, their wobble and their glows reach. Anti-aliasing adds half a pixel.
    pub fn extent(&self, unit: f32, pixel: f32) -> Reach {
        let first = self.first_reach(unit, pixel);
        let mut end = first.outside + self.wobble * unit;
        let mut outside = end + self.glow_width * unit;
        for line in self.further() {
            end += (line.gap + line.wobble) * unit + line.bounded_width(unit, pixel);
            outside = outside.max(end + line.glow_width * unit);
        }
        Reach {
            inside: first.inside + (self.wobble + self.inner_glow_width) * unit,
            outside,
        }
    }

    /// One of its colours, in range, modulated and faded.
    pub fn modulated(&self, color: Rgba) -> Rgba {
        let (color, [r, g, b, a]) = (in_range(color), in_range(self.modulate));
        let factors = [r, g, b, a * self.opacity];
        in_range([0, 1, 2, 3].map(|channel| color[channel] * factors[channel]))
    }
}

/// A colour from a script, with no NaN and no channel that a half float would lose.
pub fn in_range([r, g, b, a]: Rgba) -> Rgba {
    let [r, g, b] = [r, g, b].map(|channel| bounded(channel, 0.0, 64.0));
    [r, g, b, bounded(a, 0.0, 1.0)]
}

/// One colour laid over another.
pub fn over(top: Rgba, under: Rgba) -> Rgba {
    let (top, under) = (in_range(top), in_range(under));
    let share = under[3] * (1.0 - top[3]);
    let alpha = top[3] + share;
    let [r, g, b] = [0, 1, 2].map(|it| (top[it] * top[3] + under[it] * share) / alpha.max(1e-9));
    [r, g, b, alpha]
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
        let style = Style {
            opacity: 0.5,
            modulate: [0.5, 1.0, 1.0, f32::INFINITY],
            ..Style::default()
        };
        assert_eq!(
            style.modulated([4.0, f32::NAN, -1.0, 2.0]),
            [2.0, 0.0, 0.0, 0.5]
        );
    }

    #[test]
    fn a_shared_style_leaves_what_belongs_to_the_node() {
        let own = Style {
            width: 2.0,
            opacity: 0.25,
            modulate: [0.5; 4],
            flash_color: [1.0; 4],
            ..Style::default()
        };
        let shared = Style {
            width: 7.0,
            ..Style::default()
        };
        assert_eq!(own.replaced_by(shared), Style { width: 7.0, ..own });
    }

    #[test]
    fn a_colour_over_another_is_what_blending_them_in_turn_gives() {
        let [red, blue] = [[1.0, 0.0, 0.0, 0.5], [0.0, 0.0, 1.0, 0.5]];
        assert_eq!(over(red, blue), [2.0 / 3.0, 0.0, 1.0 / 3.0, 0.75]);
        assert_eq!(over([0.0; 4], blue), blue);
    }
}
