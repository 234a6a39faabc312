//! Visibility ranges, as Godot's scene culling works them out.

/// What happens within a range's margins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fade {
    /// The margins delay the switch.
    #[default]
    Disabled = 0,
    Itself = 1,
    /// The nodes that have this one as their visibility parent fade.
    Children = 2,
}

/// The distances between which a node is drawn. An end or a beginning of 0 is off.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Range {
    pub begin: f32,
    pub end: f32,
    pub begin_margin: f32,
    pub end_margin: f32,
    pub fade: Fade,
}

impl Range {
    pub fn is_unlimited(&self) -> bool {
        self.begin <= 0.0 && self.end <= 0.0
    }

    /// Whether the node fades within its margins, on a renderer that fades.
    pub fn fades(&self) -> bool {
        self.fade == Fade::Itself && !self.is_unlimited()
    }

    /// Whether `distance` is within the range and clear of its margins.
    pub fn is_whole_at(&self, distance: f32) -> bool {
        self.progress(distance) == [1.0, 0.0]
    }

    /// A range that is drawn whole wherever this one is drawn at all.
    pub fn without_fade(self) -> Self {
        match self.fade {
            Fade::Disabled => self,
            _ => Self {
                begin: (self.begin - self.begin_margin).max(0.0),
                end: if self.end > 0.0 {
                    self.end + self.end_margin
                } else {
                    0.0
                },
                ..Self::default()
            },
        }
    }

    /// How far `distance` is through the beginning's margins and the end's, from 0 to 1.
    fn progress(&self, distance: f32) -> [f32; 2] {
        let through = |middle: f32, margin: f32| match margin > 0.0 {
            true => ((distance - middle + margin) / (2.0 * margin)).clamp(0.0, 1.0),
            false => f32::from(distance > middle),
        };
        [
            if self.begin > 0.0 {
                through(self.begin, self.begin_margin)
            } else {
                1.0
            },
            if self.end > 0.0 {
                through(self.end, self.end_margin)
            } else {
                0.0
            },
        ]
    }

    /// The opacity of the node itself, on a renderer that fades.
    pub fn opacity(&self, distance: f32) -> f32 {
        let [entered, left] = self.progress(distance);
        let linear = if left > 0.0 { 1.0 - left } else { entered };
        match self.fade {
            Fade::Itself => linear * linear * (3.0 - 2.0 * linear),
            _ => 1.0,
        }
    }

    /// The opacity of the nodes that have this one as their visibility parent, or `None` where it
    /// takes their place. `did` is whether it did so in the last frame.
    pub fn children_opacity(&self, distance: f32, did: bool) -> Option<f32> {
        let [entered, left] = self.progress(distance);
        match self.fade {
            Fade::Disabled => {
                let margin = if did {
                    -self.begin_margin
                } else {
                    self.begin_margin
                };
                (self.begin > 0.0 && distance < self.begin + margin).then_some(1.0)
            }
            _ if left >= 1.0 || (entered >= 1.0 && left <= 0.0) => None,
            Fade::Itself => Some(1.0),
            Fade::Children => Some(if left > 0.0 { left } else { 1.0 - entered }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn range(fade: Fade) -> Range {
        let (begin, end, begin_margin, end_margin) = (10.0, 30.0, 2.0, 4.0);
        Range {
            begin,
            end,
            begin_margin,
            end_margin,
            fade,
        }
    }

    #[test]
    fn a_node_fades_through_both_margins() {
        let opacities = [7.0, 10.0, 20.0, 30.0, 35.0].map(|at| range(Fade::Itself).opacity(at));
        assert_eq!(opacities, [0.0, 0.5, 1.0, 0.5, 0.0]);
        assert_eq!(range(Fade::Children).opacity(10.0), 1.0);
        let whole = range(Fade::Itself).without_fade();
        assert_eq!((whole.begin, whole.end, whole.end_margin), (8.0, 34.0, 0.0));
    }

    #[test]
    fn children_show_where_their_parent_does_not() {
        let shown = |fade, at, did| range(fade).children_opacity(at, did);
        let fading = [7.0, 11.0, 20.0, 28.0, 35.0].map(|at| shown(Fade::Children, at, false));
        assert_eq!(fading, [Some(1.0), Some(0.25), None, Some(0.25), None]);
        assert_eq!(
            [false, true].map(|did| shown(Fade::Disabled, 11.0, did)),
            [Some(1.0), None]
        );
        assert_eq!(Range::default().children_opacity(1.0, false), None);
    }
}
