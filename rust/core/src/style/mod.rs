//! How a line looks, and what its placement, corners and width mean, for every feature.

mod chain;
mod cross_fade;
mod features;
mod layout;
pub mod paint;
mod shadow;
mod values;

pub use chain::{Link, MAX_LINES};
pub use cross_fade::cross_fade;
pub use features::Features;
pub use layout::{GpuStyle, linear};
pub use values::{Pattern, Rgba, Style, Unit, Units, in_range, over};

/// The side of a shape's edge that the line lies on. The values are those of the public constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Placement {
    Inside = 0,
    Outside = 1,
    Centered = 2,
}

/// How far a line reaches to each side of the edge, in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reach {
    pub inside: f32,
    pub outside: f32,
}

impl Placement {
    /// The placement with this public constant's value.
    pub fn from_constant(value: i32) -> Option<Self> {
        [Self::Inside, Self::Outside, Self::Centered]
            .into_iter()
            .find(|&placement| placement as i32 == value)
    }

    /// Splits `width` between the two sides of the edge.
    ///
    /// A hard centred line cannot split a pixel, and two halves of width 1 would ink nothing, so
    /// its odd pixel goes inside.
    pub fn reach(self, width: f32, smooth: bool) -> Reach {
        let outside = match self {
            Self::Inside => 0.0,
            Self::Outside => width,
            Self::Centered if smooth => width / 2.0,
            Self::Centered => (width / 2.0).floor(),
        };
        Reach {
            inside: width - outside,
            outside,
        }
    }
}

/// The metric that shapes a line's corners. The values are those of the public constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Corners {
    /// Euclidean distance.
    Round = 0,
    /// Chebyshev distance.
    Square = 1,
    /// Manhattan distance.
    Diamond = 2,
}

impl Corners {
    /// The corner style with this public constant's value.
    pub fn from_constant(value: i32) -> Option<Self> {
        [Self::Round, Self::Square, Self::Diamond]
            .into_iter()
            .find(|&corners| corners as i32 == value)
    }
}

/// Brings a number from a script into `min..=max`. NaN becomes `min`.
pub fn bounded(value: f32, min: f32, max: f32) -> f32 {
    value.max(min).min(max)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hard_centred_line_keeps_its_whole_width() {
        let split = |width| {
            let reach = Placement::Centered.reach(width, false);
            (reach.inside, reach.outside)
        };
        assert_eq!(
            [1.0, 2.0, 3.0, 4.0].map(split),
            [(1.0, 0.0), (1.0, 1.0), (2.0, 1.0), (2.0, 2.0)]
        );
        assert_eq!(Placement::Centered.reach(1.0, true).outside, 0.5);
    }

    #[test]
    fn any_number_is_brought_into_range() {
        let values = [f32::NAN, -1.0, 3.0, f32::INFINITY];
        assert_eq!(values.map(|v| bounded(v, 0.0, 8.0)), [0.0, 0.0, 3.0, 8.0]);
    }
}
