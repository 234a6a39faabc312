//! Tells a figure's fade from its shape.
//!
//! The strongest part sets the level. The silhouette is found as if that part were opaque, and the line
//! is faded instead. A part that is far fainter, such as a shadow, is left out whole: were it only
//! thresholded, the places where two faint parts overlap would get a line. Only a part that is known to
//! draw strongly may have another left out. The rest is left to the search, which sees the picture.
//! The part that bears the others is never left out, or the line would run round eyes and labels inside it.

use glam::Vec2;

use super::Bounds;

/// No greater alpha than this shows.
const CLEAR: f32 = 0.004;

/// What a part is to its figure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Body,
    /// A name tag or a bar beside the body, which stays while that fades.
    Caption,
    /// A caption if it is far thinner than another part, as a rectangle that serves as a bar is.
    Trim,
    /// A translucent texture. It is a caption unless it is thicker than the body.
    Haze,
    /// It may draw the body, a caption or nothing.
    Unknown,
}

/// How strongly a part draws.
#[derive(Clone, Copy, Debug)]
pub struct Alpha {
    /// That of its modulation and its own colours together.
    pub value: f32,
    pub role: Role,
    /// Its shorter side.
    pub girth: f32,
    /// Neither a shader nor a texture can make it fainter than its value says.
    pub is_sure: bool,
    /// It is modulated to black, as a shadow is.
    pub is_dark: bool,
}

impl Alpha {
    pub fn shows(&self) -> bool {
        self.value > CLEAR
    }

    /// Whether it is faded together with `bearer`, as a limb is.
    pub fn fades_with(&self, bearer: &Self) -> bool {
        self.is_dark == bearer.is_dark && (self.value / bearer.value - 1.0).abs() < 0.01
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fade {
    /// The alpha of the strongest part, and so of the line.
    pub level: f32,
    /// The level that holds instead, as a share of that, unless unknown parts draw most of the picture.
    pub rival: Option<f32>,
    /// The level rests on unknown parts, and there are fainter ones.
    pub is_doubted: bool,
    /// The alpha of the strongest part that is sure.
    sure: f32,
    /// The alpha and the girth of the strongest that is not.
    likely: (f32, f32),
}

impl Fade {
    pub const NONE: Self = Self {
        level: 1.0,
        rival: None,
        is_doubted: false,
        sure: 0.0,
        likely: (0.0, 0.0),
    };

    /// Also settles the parts' roles: afterwards, those that set no level are the captions.
    pub fn of(parts: &mut [Alpha]) -> Self {
        settle_roles(parts);
        let counted = || parts.iter().filter(|it| it.role != Role::Caption);
        let known = || counted().filter(|it| it.role != Role::Unknown);
        let level = greatest(counted());
        let is_doubted = known().any(Alpha::shows) && greatest(known()) < 0.99 * level;
        let lit = greatest(known().filter(|it| !it.is_dark));
        let likely = known().filter(|it| !it.is_sure);
        Self {
            level,
            rival: (is_doubted && lit > CLEAR).then(|| lit / level),
            is_doubted,
            sure: greatest(known().filter(|it| it.is_sure)),
            likely: (likely.map(|it| (it.value.min(1.0), it.girth)))
                .fold((0.0, 0.0), |best, it| if it > best { it } else { best }),
        }
    }

    /// Whether a part is drawn for the search.
    pub fn keeps(self, part: Alpha, threshold: f32) -> bool {
        let (likely, girth) = self.likely;
        let strongest = self.sure.max(likely * f32::from(girth > part.girth));
        self.level > CLEAR && part.value > 0.0 && part.value >= threshold * strongest - 1e-6
    }

    /// The thickest part that is no caption. If it would be left out, its place among the others tells
    /// whether it bears them, or is a halo or a shadow.
    pub fn main_part(self, parts: &[Alpha], threshold: f32) -> Option<usize> {
        let shown = (0..parts.len()).filter(|it| parts[*it].shows());
        let rank = |it: usize| (parts[it].girth, self.keeps(parts[it], threshold));
        let bodies = shown.filter(|it| parts[*it].role != Role::Caption);
        bodies.reduce(|best, it| if rank(it) > rank(best) { it } else { best })
    }
}

fn greatest<'a>(parts: impl Iterator<Item = &'a Alpha>) -> f32 {
    parts.map(|it| it.value.min(1.0)).fold(0.0, f32::max)
}

fn settle_roles(parts: &mut [Alpha]) {
    let thickest = |roles: &[Role]| {
        let among = (parts.iter()).filter(|it| it.shows() && roles.contains(&it.role));
        among.map(|it| it.girth).fold(0.0, f32::max)
    };
    let (body, solid) = (thickest(&[Role::Body]), thickest(&[Role::Body, Role::Trim]));
    for part in &mut *parts {
        part.role = match part.role {
            Role::Trim if 3.0 * part.girth <= solid => Role::Caption,
            Role::Haze if part.girth <= body => Role::Caption,
            Role::Trim | Role::Haze => Role::Body,
            other => other,
        };
    }
    if !(parts.iter()).any(|it| it.shows() && it.role != Role::Caption) {
        parts.iter_mut().for_each(|it| it.role = Role::Body);
    }
}

/// Whether the solid ones among RGBA pixels differ much in brightness.
pub fn is_shaded(pixels: &[u8]) -> bool {
    let solid = pixels.chunks_exact(4).filter(|it| it[3] >= 128);
    let brightness = solid.map(|it| it[0].max(it[1]).max(it[2]));
    let (least, most) = brightness.fold((255, 0), |all, it| (all.0.min(it), all.1.max(it)));
    most.saturating_sub(least) >= 80
}

/// The largest side of `body` that `caption` leaves free, or all of it if that is under half.
pub fn clear_of(body: Bounds, caption: Bounds) -> Bounds {
    let area = |it: &Bounds| (it.max - it.min).max(Vec2::ZERO).element_product();
    let between = |min, max| body.intersection(Bounds { min, max });
    let sides = [
        between(body.min, body.max.with_x(caption.min.x)),
        between(body.min, body.max.with_y(caption.min.y)),
        between(body.min.with_x(caption.max.x), body.max),
        between(body.min.with_y(caption.max.y), body.max),
    ];
    let large = sides.into_iter().filter(|it| 2.0 * area(it) >= area(&body));
    (large.max_by(|a, b| area(a).total_cmp(&area(b)))).unwrap_or(body)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn part(value: f32, role: Role, girth: f32) -> Alpha {
        Alpha {
            value,
            role,
            girth,
            is_sure: true,
            is_dark: false,
        }
    }

    fn body(value: f32) -> Alpha {
        part(value, Role::Body, 24.0)
    }

    #[test]
    fn art_that_fades_together_keeps_its_shape_and_its_shadow_stays_out() {
        for alpha in [1.0, 0.6, 0.3, 0.02] {
            let mut parts = [alpha, alpha, 0.3 * alpha].map(body);
            let fade = Fade::of(&mut parts);
            assert_eq!(fade.level, alpha);
            assert_eq!(parts.map(|it| fade.keeps(it, 0.5)), [true, true, false]);
        }
    }

    #[test]
    fn a_caption_counts_only_when_it_is_all_that_shows() {
        let name = part(1.0, Role::Caption, 30.0);
        assert_eq!(Fade::of(&mut [body(0.25), name]).level, 0.25);
        assert_eq!(Fade::of(&mut [body(0.0), name]).level, 1.0);
        assert_eq!(Fade::of(&mut [name]).level, 1.0);
    }

    #[test]
    fn girth_tells_a_bar_or_a_shadow_from_a_body() {
        let level = |role, girth| Fade::of(&mut [body(0.25), part(1.0, role, girth)]).level;
        assert_eq!([4.0, 20.0].map(|it| level(Role::Trim, it)), [0.25, 1.0]);
        assert_eq!([24.0, 40.0].map(|it| level(Role::Haze, it)), [0.25, 1.0]);
    }

    #[test]
    fn an_unknown_part_has_nothing_left_out() {
        let fade = Fade::of(&mut [body(0.25), part(1.0, Role::Unknown, 32.0)]);
        assert_eq!((fade.level, fade.rival), (1.0, Some(0.25)));
        assert!(fade.keeps(body(0.25), 0.5));
    }

    #[test]
    fn a_part_that_is_not_sure_has_only_thinner_ones_left_out() {
        let mut shaded = body(1.0);
        shaded.is_sure = false;
        let mut parts = [shaded, body(0.3), part(0.3, Role::Body, 8.0)];
        let fade = Fade::of(&mut parts);
        assert_eq!(parts.map(|it| fade.keeps(it, 0.5)), [true, true, false]);
    }

    #[test]
    fn limbs_fade_with_the_main_part_and_a_shadow_does_not() {
        let thin = |value| part(value, Role::Body, 8.0);
        let shadow = Alpha {
            is_dark: true,
            ..thin(0.3)
        };
        let mut parts = [thin(1.0), body(0.3), thin(0.3), thin(0.4), shadow];
        assert_eq!(Fade::of(&mut parts).main_part(&parts, 0.5), Some(1));
        let borne = parts.map(|it| it.fades_with(&parts[1]));
        assert_eq!(borne, [false, true, true, false, false]);
    }

    #[test]
    fn a_trail_as_thick_as_its_body_is_not_the_main_part() {
        let mut parts = [body(0.3), body(1.0), body(0.1)];
        assert_eq!(Fade::of(&mut parts).main_part(&parts, 0.5), Some(1));
    }

    #[test]
    fn a_beam_that_changes_only_its_hue_is_not_shaded() {
        let beam = [[255, 255, 255, 255], [255, 200, 0, 200], [0, 0, 0, 0]];
        assert!(!is_shaded(beam.as_flattened()) && !is_shaded(&[]));
        assert!(is_shaded(&[220, 20, 60, 255, 90, 10, 30, 255]));
    }

    #[test]
    fn a_flash_brighter_than_white_is_no_fade() {
        assert_eq!(Fade::of(&mut [body(3.0)]).level, 1.0);
    }

    #[test]
    fn a_caption_takes_no_more_than_half_of_a_body() {
        let body = Bounds::new(Vec2::ZERO, Vec2::splat(20.0));
        let tag = |bottom: f32| Bounds::new(Vec2::new(-5.0, bottom - 30.0), Vec2::splat(30.0));
        assert_eq!(clear_of(body, tag(-3.0)), body);
        assert_eq!(clear_of(body, tag(4.0)).min, Vec2::new(0.0, 4.0));
        assert_eq!(clear_of(body, tag(14.0)), body);
    }
}
