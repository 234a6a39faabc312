//! Where the lines go among a viewport's canvases: just over its 3D picture.

/// A canvas's layer and sublayer.
pub type Place = (i32, i32);

/// The places of two canvases: an empty one that makes sure the 3D picture has been drawn, and that
/// of the lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stacking {
    pub empty: Place,
    pub lines: Place,
}

impl Stacking {
    /// The place of lines on a 3D picture that is drawn before every canvas.
    pub const LOWEST: Self = Self::alone(-(1 << 30));

    const fn alone(layer: i32) -> Self {
        Self {
            empty: (layer, 0),
            lines: (layer, 1),
        }
    }

    /// For a Canvas background up to `max_layer`. Godot then draws the 3D picture after the first
    /// canvas at or above that layer, but before them all if every one is above, and after them all
    /// if every one is below.
    pub fn over_background(canvases: &[Place], max_layer: i32) -> Self {
        let last = canvases
            .iter()
            .filter(|(layer, _)| *layer >= max_layer)
            .min();
        match last {
            Some(&(layer, sublayer)) if canvases.iter().any(|(layer, _)| *layer <= max_layer) => {
                let next = (layer, sublayer + 1);
                Self {
                    empty: next,
                    lines: next,
                }
            }
            _ => Self::alone(max_layer),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lines_follow_the_canvas_that_ends_the_background() {
        let lines = |canvases: &[Place], max| Stacking::over_background(canvases, max).lines;
        assert_eq!(lines(&[(0, 0), (-1, 3), (-1, 5)], -1), (-1, 4));
        assert_eq!(lines(&[(0, 0), (-9, 3), (4, 5)], -1), (0, 1));
        assert_eq!(lines(&[(0, 0)], -1), (-1, 1));
        assert_eq!(lines(&[(0, 0)], 5), (5, 1));
    }
}
