//! A shader that dims parts of its art and clears none, as a hologram's scan lines do, fades that art.
//! `fragment()` is run on all of its opaque pixels at once, to tell how low the threshold must go.

use glam::Vec2;

use super::span::Span;
use super::{Program, Setter, Value, unknown};

/// Art that is dimmed to less than this share of the rest is cut away.
const LEAST_SHARE: f32 = 0.05;

impl Program {
    /// The least alpha of opaque art as a share of the greatest, if it varies and cuts nothing. `uniform`
    /// gives the value of one that has been set.
    pub fn dimmest(&self, uniform: impl Fn(&str, Setter) -> Option<Value>) -> Option<f32> {
        let alpha = self.alpha(uniform)?;
        Some(alpha.least / alpha.most).filter(|it| (LEAST_SHARE..1.0).contains(it))
    }

    /// Whether its alpha may differ from pixel to pixel, when its uniforms are neither off nor full. `None`
    /// if its code cannot be run.
    pub fn has_pattern(&self) -> Option<bool> {
        let some = |_: &str, _| Some(Value::exactly(&[0.37]));
        let alphas = [self.alpha(some), self.alpha(|_, _| None)];
        (alphas.into_iter().flatten())
            .map(|it| it.exact().is_none())
            .max()
    }

    /// At one time, so that a pulse of the whole is no pattern.
    fn alpha(&self, uniform: impl Fn(&str, Setter) -> Option<Value>) -> Option<Span> {
        let unit = Value::between(Vec2::ZERO, Vec2::ONE);
        let variables = vec![
            (
                "COLOR",
                Value::of([Span::UNIT, Span::UNIT, Span::UNIT, Span::of(1.0)]),
            ),
            ("TEXTURE", Value::exactly(&[1.0])),
            ("TEXTURE_PIXEL_SIZE", unit.clone()),
            ("UV", unit.clone()),
            ("SCREEN_UV", unit),
            ("FRAGCOORD", Value::of([Span::new(0.0, 16384.0); 4])),
            ("VERTEX", unknown("vec2")),
        ];
        let color = self.run(self.begin(Span::of(1.0), uniform), "fragment", variables)?;
        Some(color.lane(3).clamp(0.0, 1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_pattern_that_clears_nothing_lowers_the_threshold() {
        for (code, share) in [
            ("COLOR.a *= 0.6 + 0.4 * sin(UV.y * 40.0 + TIME);", Some(0.2)),
            (
                "COLOR.a *= mod(FRAGCOORD.y, 4.0) < 2.0 ? 0.2 : 0.8;",
                Some(0.25),
            ),
            (
                "COLOR = texture(TEXTURE, UV) * (1.0 - UV.y * depth);",
                Some(0.3),
            ),
            ("COLOR.a *= 0.6 + 0.4 * sin(TIME);", None),
            ("COLOR.a *= smoothstep(0.4, 0.5, UV.x);", None),
            ("COLOR.a *= texture(noise, UV).r;", None),
            ("COLOR.a = 0.0;", None),
        ] {
            let head = "uniform float depth = 0.7; uniform sampler2D noise;";
            let program = Program::of(&format!("{head} void fragment() {{ {code} }}"));
            let found = program.dimmest(|_, _| None);
            assert_eq!(
                found.map(|it| (it * 100.0).round() / 100.0),
                share,
                "{code}"
            );
            assert!(share.is_none() || program.has_pattern() == Some(true));
        }
    }
}
