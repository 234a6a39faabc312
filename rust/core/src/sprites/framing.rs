//! Choosing the texels that a silhouette is drawn into and searched among.
//!
//! Pixel art with a hard line gets a texel for each of its pixels, so its line is pixel art too.
//! All else gets a texel for each screen pixel, so the line meets the edge as it is drawn.

use glam::{Affine2, IVec2, Mat2, Vec2, vec2};

use super::Bounds;
use crate::style::{Placement, Style, Unit};

/// The farthest that an edge is searched for. A line that reaches farther gets larger texels.
pub const MAX_SEARCH: i32 = 63;
/// The most texels of art along a side.
const MAX_SIDE: f32 = 4096.0;
/// A glow averages distances this much farther out than it reaches, as ink.gdshaderinc has it.
const GLOW_SEARCH: f32 = 1.35;
/// What the views show is rounded out to this many texels, so that a pan seldom changes it.
const CROP_STEP: f32 = 64.0;

/// What is to be outlined. Lengths are in its own pixels unless they say otherwise.
#[derive(Clone, Copy, Debug)]
pub struct Subject {
    pub bounds: Bounds,
    /// What the views show, unless all of it is needed.
    pub seen: Option<Bounds>,
    /// To the pixels of the view that shows it largest.
    pub to_screen: Affine2,
    /// The style's unit, in those pixels.
    pub unit: f32,
    /// Its lines had one unit before they were brought to that.
    pub has_one_unit: bool,
    /// A corner of the grid of pixels that all its art keeps to, if there is one.
    pub grid: Option<Vec2>,
    pub filtered: bool,
    /// Its texels move with it, while it is drawn a little off `to_screen`.
    pub drifts: bool,
    /// Its texels lie along the screen's, whatever its art and its style.
    pub keeps_to_screen: bool,
    /// Its edge is soft or in doubt, as that of text is, so a line must go under it.
    pub has_loose_edge: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Framing {
    pub to_texels: Affine2,
    pub size: IVec2,
    /// The art is drawn this many times larger, to measure how much of a texel it covers.
    pub samples: i32,
    /// The style's unit, in texels.
    pub unit: f32,
    /// For [`Style::unbroken`]: a texel or a rendered pixel, whichever is larger.
    pub least_width: f32,
    /// The greatest `shadow_size` that the search has room for. A shadow must not coarsen its line.
    pub most_blur: f32,
    /// How many texels to search from inside the shape, and from outside.
    pub search: [i32; 2],
    /// How far under the art the line must go for no background to show between them, in texels.
    pub rim: f32,
    /// Each texel is a pixel of the screen, as long as the subject stays where it is.
    pub is_flush: bool,
    /// Some of the art lies beyond the texels.
    pub cropped: bool,
}

impl Framing {
    /// `None` if no view shows any of its line.
    pub fn new(subject: &Subject, style: &Style) -> Option<Self> {
        let basis = subject.to_screen.matrix2;
        let zooms = vec2(basis.x_axis.length(), basis.y_axis.length());
        let zoom = zooms.max_element();
        if !(zooms.min_element() > 1e-6 && zoom.is_finite() && subject.unit.is_finite()) {
            return None;
        }
        let own = style;
        let style = own.unbroken(1.0);
        let is_smooth = style.searches_smoothly();
        let is_bounded =
            style.any_line(|it| !(it.min_width..=it.max_width).contains(&(it.width * zoom)));
        let is_upright = (basis.x_axis * basis.y_axis).abs().max_element() < 1e-4 * zoom * zoom;
        // On the art's pixels, a line is closed only if no step to the next screen pixel jumps it.
        let span = |line: &Style| {
            let reach = line.placement.reach(line.width, false);
            reach.inside.max(reach.outside).floor() * zooms.min_element()
        };
        let (thinnest_span, least_span) = (span(&style), if is_upright { 0.999 } else { 1.999 });
        let stays_closed = !style.any_line(|it| it.width >= 1.0 && span(it) <= least_span);
        let grid = subject.grid.filter(|_| {
            let is_own_pixel = style.unit == Unit::Pixels
                && subject.has_one_unit
                && is_near(subject.unit / zoom, 1.0);
            let is_pixel_line = is_own_pixel && !is_smooth && !is_bounded && zoom > 0.999;
            is_pixel_line && stays_closed && !subject.keeps_to_screen
        });
        // The line of a stretched shape is stretched with it, and that of a squashed one is not.
        let is_stretched = zoom > 1.6 * zooms.min_element() && thinnest_span >= 2.0;
        let wanted = match style.unit {
            _ if grid.is_some() => Vec2::ONE,
            _ if subject.keeps_to_screen => zooms,
            // Steps spare a zooming camera most of its redrawing.
            Unit::Pixels if is_smooth => {
                Vec2::splat(((zoom.log2() * 4.0 - 0.01).ceil() / 4.0).exp2())
            }
            Unit::Pixels if is_stretched || subject.drifts => Vec2::splat(zoom),
            _ => zooms,
        };

        let samples = if is_smooth { 2 } else { 1 };
        let on_screen = style.extent(subject.unit, 1.0);
        let is_blurred = style.has_shadow() && style.shadow_size > 0.0;
        let spread_if = |is_soft: bool| if is_soft { GLOW_SEARCH } else { 1.0 };
        let farthest = on_screen.inside.max(on_screen.outside) * spread_if(style.has_glow());
        let spread = spread_if(style.has_glow() || is_blurred);
        let is_soft = style.any_line(|it| it.smooth) || style.has_effects() || is_blurred;
        let shown = subject.seen.map_or(subject.bounds, |seen| {
            let shadow = style.farthest(subject.unit, 1.0) * f32::from(style.has_shadow());
            let margin = (farthest.max(shadow) + 2.0) / zooms.min_element();
            subject.bounds.intersection(seen.grown(margin))
        });
        if shown.is_empty() {
            return None;
        }
        let slack = if is_soft { 3.0 } else { 0.0 };
        let room = MAX_SIDE / samples as f32 - 4.0 * CROP_STEP - 8.0;
        let excess = (farthest * wanted.max_element() / zoom / (MAX_SEARCH as f32 - slack))
            .max((shown.size() * wanted).length() / room);
        let coarseness = excess.max(1.0).log2().ceil().exp2();
        let scale = wanted / coarseness;
        let density = scale.max_element() / zoom;

        let is_flush = grid.is_none()
            && (subject.keeps_to_screen || !(is_smooth || subject.drifts))
            && scale.abs_diff_eq(zooms, 1e-4 * zoom);
        let (axes, phase) = match grid {
            Some(corner) => (Mat2::from_diagonal(scale), -corner * scale),
            None if is_flush => (basis, subject.to_screen.translation),
            None if subject.keeps_to_screen => (basis / coarseness, Vec2::ZERO),
            None => (Mat2::from_diagonal(scale), Vec2::ZERO),
        };
        let phase = ((phase - phase.floor()) * 4096.0).round() / 4096.0 % 1.0;
        let corner = subject
            .to_screen
            .transform_point2(subject.grid.unwrap_or_default());
        let is_sharp = is_upright
            && zooms.abs_diff_eq(Vec2::ONE, 1e-3)
            && corner.abs_diff_eq(corner.round(), 0.01);
        let is_blurred = subject.filtered && !is_sharp;
        let is_exact = grid.is_some() || (is_flush && !is_smooth);
        let rim = match is_exact {
            true if !(is_blurred || subject.has_loose_edge) => 0.0,
            _ if subject.filtered => (0.75 * scale.max_element()).clamp(1.0, 8.0),
            _ => 1.0,
        };
        let rim = if style.placement == Placement::Outside && style.gap == 0.0 {
            rim
        } else {
            0.0
        };

        // Rounded up, or a line of 20 units of a tenth would lose its second pixel.
        let unit = (subject.unit * density * 16384.0 - 0.05).ceil().max(1.0) / 16384.0;
        let least_width = if coarseness > 1.0 {
            density.recip().max(1.0)
        } else {
            1.0
        };
        let mut style = own.unbroken(least_width);
        let spare = (MAX_SEARCH as f32 - slack) / GLOW_SEARCH - style.reach(unit, density).outside;
        let most_blur = spare.max(0.0) / unit * f32::from(style.has_shadow());
        style.shadow_size = style.shadow_size.min(most_blur);
        let extent = style.extent_with_shadow(unit, density);
        let search = [extent.inside.max(rim), extent.outside]
            .map(|reach| ((reach * spread + slack + 0.001) as i32).min(MAX_SEARCH));

        let unplaced = Affine2::from_mat2_translation(axes, phase);
        let whole = subject
            .bounds
            .through(unplaced)
            .grown(search[1] as f32 + 1.0);
        let shown = shown.through(unplaced).grown(search[1] as f32 + 1.0);
        let kept = whole.intersection(Bounds {
            min: (shown.min / CROP_STEP).floor() * CROP_STEP,
            max: (shown.max / CROP_STEP).ceil() * CROP_STEP,
        });
        let corner = kept.min.floor();
        (!kept.is_empty()).then(|| Self {
            to_texels: Affine2::from_translation(-corner) * unplaced,
            size: (kept.max.ceil() - corner)
                .as_ivec2()
                .min(IVec2::splat(MAX_SIDE as i32 / samples)),
            samples,
            unit,
            least_width,
            most_blur,
            search,
            rim,
            is_flush,
            cropped: kept != whole,
        })
    }

    /// What the texels cover, in the subject's pixels.
    pub fn area(&self) -> Bounds {
        Bounds::new(Vec2::ZERO, self.size.as_vec2()).through(self.to_texels.inverse())
    }
}

fn is_near(a: f32, b: f32) -> bool {
    (a - b).abs() < 1e-4
}

#[cfg(test)]
mod tests {
    use super::*;

    fn subject(zoom: f32, grid: Option<Vec2>) -> Subject {
        Subject {
            bounds: Bounds::new(vec2(-7.5, -8.0), vec2(15.0, 16.0)),
            seen: None,
            to_screen: Affine2::from_scale_angle_translation(
                Vec2::splat(zoom),
                0.0,
                vec2(10.25, 3.0),
            ),
            unit: zoom,
            has_one_unit: true,
            grid,
            filtered: false,
            drifts: false,
            keeps_to_screen: false,
            has_loose_edge: false,
        }
    }

    #[test]
    fn pixel_art_keeps_its_own_pixels_at_any_zoom() {
        let corner = vec2(-7.5, -8.0);
        for zoom in [1.0, 2.5, 8.0] {
            let framing = Framing::new(&subject(zoom, Some(corner)), &Style::default()).unwrap();
            assert_eq!(framing.to_texels.transform_point2(corner), vec2(2.0, 2.0));
            assert_eq!((framing.size, framing.search), (IVec2::new(19, 20), [0, 1]));
        }
    }

    #[test]
    fn other_art_gets_the_pixels_of_the_screen() {
        let mut subject = subject(3.0, None);
        subject.to_screen *= Affine2::from_angle(0.7);
        let framing = Framing::new(&subject, &Style::default()).unwrap();
        let to_screen = subject.to_screen * framing.to_texels.inverse();
        let corner = to_screen.transform_point2(vec2(5.0, 9.0));
        assert!(corner.abs_diff_eq(corner.round(), 0.001), "{corner}");
        assert_eq!((framing.unit, framing.rim), (3.0, 0.0));
    }

    #[test]
    fn a_thin_line_on_turned_or_squashed_pixel_art_takes_the_screens_pixels() {
        for (pose, is_flush) in [
            (Affine2::from_angle(0.4), true),
            (Affine2::from_scale(vec2(1.2, 0.8)), true),
            (Affine2::from_scale(vec2(-1.2, 1.0)), false),
            (
                Affine2::from_scale_angle_translation(Vec2::splat(2.5), 0.4, Vec2::ZERO),
                false,
            ),
        ] {
            let subject = Subject {
                to_screen: pose,
                unit: pose.x_axis.length(),
                ..subject(1.0, Some(Vec2::ZERO))
            };
            let framing = Framing::new(&subject, &Style::default()).unwrap();
            assert_eq!(framing.is_flush, is_flush, "{pose}");
        }
    }

    #[test]
    fn large_art_shown_small_keeps_its_whole_width() {
        let style = Style {
            width: 20.0,
            ..Style::default()
        };
        let framing = Framing::new(&subject(0.1, None), &style).unwrap();
        assert!((2.0..2.01).contains(&(framing.unit * style.width)));
    }

    #[test]
    fn no_size_zoom_or_style_outgrows_the_search_or_a_texture() {
        for (zoom, side, glow_width, smooth) in [
            (0.01, 1e6, 0.0, false),
            (50.0, 1e4, 4096.0, true),
            (1.0, 1e7, 16.0, true),
            (4.0, 10.0, 40.0, false),
        ] {
            let bounds = Bounds::new(Vec2::ZERO, Vec2::splat(side));
            let subject = Subject {
                bounds,
                ..subject(zoom, None)
            };
            let style = Style {
                glow_width,
                smooth,
                ..Style::default()
            };
            let framing = Framing::new(&subject, &style).unwrap();
            assert!(framing.area().encloses(bounds));
            assert!(framing.size.max_element() * framing.samples <= 4096);
            assert!(glow_width * framing.unit <= framing.search[1] as f32);
        }
    }

    #[test]
    fn only_what_is_seen_takes_texels() {
        let mut subject = subject(1.0, None);
        subject.bounds = Bounds::new(Vec2::ZERO, Vec2::splat(1e5));
        subject.seen = Some(Bounds::new(Vec2::splat(5000.0), vec2(320.0, 180.0)));
        let framing = Framing::new(&subject, &Style::default()).unwrap();
        assert!(framing.cropped && framing.size.max_element() <= 448);
        subject.seen = Some(Bounds::new(Vec2::splat(-500.0), vec2(320.0, 180.0)));
        assert_eq!(Framing::new(&subject, &Style::default()), None);
    }
}
