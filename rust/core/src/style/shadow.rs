//! A 2D shadow, as a style that the same shaders draw.

use glam::Vec2;

use super::{Pattern, Reach, Style, in_range};

impl Style {
    pub fn has_shadow(&self) -> bool {
        self.shadow_color[3] > 0.0
    }

    /// The style that draws its shadow, once that is moved. The fill is the shadow's colour, the lines
    /// tell its shape, and the glows reach as far as its blur does.
    pub fn shadow(&self) -> Option<Self> {
        if !self.has_shadow() {
            return None;
        }
        let blur = self.shadow_size;
        let lines = self.with_lines(|line| {
            (line.glow_width, line.adds, line.art_tint) = (blur, false, 0.0);
            line.smooth |= blur > 0.0;
        });
        let mut fill_color = in_range(self.shadow_color);
        fill_color[3] *= in_range(self.modulate)[3];
        Some(Self {
            fill_color,
            fill_pattern: Pattern::Solid,
            inner_glow_width: blur,
            shadow_color: [0.0; 4],
            flash_color: [0.0; 4],
            modulate: [1.0; 4],
            is_shadow: true,
            ..lines
        })
    }

    /// How far its shadow is moved.
    pub fn shadow_shift(&self, unit: f32) -> Vec2 {
        self.shadow_offset * unit * f32::from(self.has_shadow())
    }

    /// The [`Self::extent`] of its lines and its shadow together, before the shadow is moved.
    pub fn extent_with_shadow(&self, unit: f32, pixel: f32) -> Reach {
        let own = self.extent(unit, pixel);
        let shadow = self.shadow().map_or(own, |it| it.extent(unit, pixel));
        Reach {
            inside: own.inside.max(shadow.inside),
            outside: own.outside.max(shadow.outside),
        }
    }

    /// How far from a 2D shape it may leave ink.
    pub fn farthest(&self, unit: f32, pixel: f32) -> f32 {
        self.extent_with_shadow(unit, pixel).outside + self.shadow_shift(unit).length()
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[test]
    fn only_a_shadow_that_shows_takes_room() {
        let mut style = Style {
            width: 2.0,
            glow_width: 3.0,
            shadow_offset: vec2(3.0, -4.0),
            shadow_size: 6.0,
            ..Style::default()
        };
        assert_eq!((style.shadow(), style.farthest(2.0, 1.0)), (None, 10.0));
        style.shadow_color = [0.0, 0.0, 0.0, 0.5];
        assert_eq!(style.farthest(2.0, 1.0), 26.0);
        assert_eq!(style.extent_with_shadow(2.0, 1.0).inside, 12.0);
    }
}
