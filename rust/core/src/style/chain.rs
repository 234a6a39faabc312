//! Lines that lie one outside another, and are drawn from one search.

use super::{Placement, Rgba, Style, Unit, Units};

/// The most lines in a chain.
pub const MAX_LINES: usize = 3;

/// Declares [`Link`], and its two ways to and from a [`Style`].
macro_rules! link {
    ($($field:ident: $kind:ty),* $(,)?) => {
        /// What a further line has of its own. The rest is the first style's.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct Link {
            $($field: $kind,)*
        }

        impl Link {
            pub fn of(style: &Style) -> Self {
                Self { $($field: style.$field,)* }
            }

            fn after(self, first: &Style) -> Style {
                Style {
                    $($field: self.$field,)*
                    placement: Placement::Outside,
                    corners: first.corners,
                    fade_begin: first.fade_begin,
                    fade_end: first.fade_end,
                    opacity: first.opacity,
                    modulate: first.modulate,
                    ..Style::default()
                }
            }
        }
    };
}

link! {
    color: Rgba,
    hidden_color: Rgba,
    width: f32,
    gap: f32,
    smooth: bool,
    unit: Unit,
    min_width: f32,
    max_width: f32,
    glow_width: f32,
    glow_color: Rgba,
    adds: bool,
    art_tint: f32,
    takes_material: bool,
    dash_length: f32,
    dash_gap: f32,
    dash_speed: f32,
    wobble: f32,
    wobble_size: f32,
    wobble_fps: f32,
    weight: f32,
    weight_direction: [f32; 2],
}

impl Style {
    /// Itself with no further lines.
    pub fn first(&self) -> Self {
        Self {
            next: [None; MAX_LINES - 1],
            ..*self
        }
    }

    /// The lines after the first, each as a style of its own.
    pub fn further(&self) -> impl Iterator<Item = Self> {
        self.next.iter().flatten().map(|link| link.after(self))
    }

    pub fn lines(&self) -> impl Iterator<Item = Self> {
        std::iter::once(self.first()).chain(self.further())
    }

    /// Itself with the same edit to each line.
    pub fn with_lines(&self, edit: impl Fn(&mut Self)) -> Self {
        let mut all = self.first();
        edit(&mut all);
        for (link, mut line) in all.next.iter_mut().zip(self.further()) {
            edit(&mut line);
            *link = Some(Link::of(&line));
        }
        all
    }

    /// The widths of all its lines and gaps together.
    pub fn breadth(&self) -> f32 {
        self.lines().map(|it| it.first_gap() + it.width).sum()
    }

    pub fn has_one_unit(&self) -> bool {
        !self.any_line(|it| it.unit != self.unit)
    }

    /// Itself with the lengths of all its lines in `unit`.
    pub fn in_unit(&self, unit: Unit, units: Units) -> Self {
        self.with_lines(|line| {
            if line.unit != unit {
                line.scale(units.of(line.unit) / units.of(unit).max(1e-9));
                line.unit = unit;
            }
        })
    }

    fn scale(&mut self, by: f32) {
        let lengths = [
            &mut self.width,
            &mut self.gap,
            &mut self.glow_width,
            &mut self.inner_glow_width,
            &mut self.dash_length,
            &mut self.dash_gap,
            &mut self.dash_speed,
            &mut self.wobble,
            &mut self.wobble_size,
            &mut self.pattern_size,
            &mut self.pattern_speed,
        ];
        lengths.into_iter().for_each(|length| *length *= by);
    }

    /// Itself with least widths that keep its 2D lines from falling between pixels, where each of those
    /// is `pixel` rendered ones across.
    pub fn unbroken(&self, pixel: f32) -> Self {
        self.with_lines(|line| {
            let thinnest = match line.unit {
                Unit::Pixels if line.smooth => line.width.min(1.0),
                Unit::Pixels => line.width.floor().min(1.0),
                _ if line.smooth || line.width == 0.0 => 0.0,
                _ => 1.0,
            };
            line.min_width = line.min_width.max(thinnest * pixel);
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chain(placement: Placement) -> Style {
        let link = |width, gap, glow_width| {
            Some(Link::of(&Style {
                width,
                gap,
                glow_width,
                ..Style::default()
            }))
        };
        Style {
            width: 4.0,
            gap: 1.0,
            placement,
            next: [link(2.0, 0.0, 10.0), link(3.0, 2.0, 1.0)],
            ..Style::default()
        }
    }

    #[test]
    fn each_line_counts_from_where_the_last_one_ends() {
        for (placement, reach, extent) in [
            (Placement::Outside, (0.0, 12.0), 17.0),
            (Placement::Inside, (5.0, 7.0), 12.0),
            (Placement::Centered, (2.0, 9.0), 14.0),
        ] {
            let lines = chain(placement).reach(1.0, 1.0);
            assert_eq!((lines.inside, lines.outside), reach);
            assert_eq!(chain(placement).extent(1.0, 1.0).outside, extent);
        }
    }

    #[test]
    fn a_line_keeps_its_size_in_another_unit() {
        let mut style = chain(Placement::Outside);
        style.unit = Unit::Screen;
        let units = Units {
            pixels: 4.0,
            world: 1.0,
            screen: 2.0,
        };
        assert!(!style.has_one_unit());
        let style = style.in_unit(Unit::Screen, units);
        assert!(style.has_one_unit());
        assert_eq!(style.reach(units.screen, 1.0).outside, 10.0 + 28.0);
    }
}
