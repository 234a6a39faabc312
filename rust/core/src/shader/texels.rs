//! Lets the copy of a canvas shader ask what it would do at other texels of opaque art.
//!
//! Pixel art is dithered by its texels, which a shader finds from `UV` or from a varying. Each of those
//! is moved on by its slope, as far as `keyline_shift` in sprites/internal/dither.gdshaderinc says.

use super::dither;
use super::part::Part;
use super::text::{solid_tokens, tokens};

/// Whether a shader that cuts may do so by a pattern of its texels, and can be repeated.
pub fn may_dither(code: &str) -> bool {
    let all: Vec<_> = solid_tokens(code).collect();
    let counts_texels =
        (all.windows(2)).any(|it| matches!(*it, ["/", "TEXTURE_PIXEL_SIZE"] | ["textureSize", _]));
    (counts_texels || dither::has_modulus(code)) && dither::can_repeat(code)
}

/// The trials of `fragment`'s block, in a shader of these parts.
pub fn trials(block: &str, parts: &[Part]) -> String {
    let sloping: Vec<_> = sloping(parts).collect();
    let mut code = String::new();
    for (at, (kind, name)) in sloping.iter().enumerate() {
        code += &format!("{kind} keyline_dx{at} = dFdx({name});\n");
        code += &format!("{kind} keyline_dy{at} = dFdy({name});\n");
    }
    code += "KEYLINE_TEXELS_BEGIN\n";
    let mut before = ["", ""];
    for token in tokens(block) {
        let place = sloping.iter().position(|(_, name)| *name == token);
        match (before, token, place) {
            (["texture" | "textureLod" | "textureGrad", "("], "TEXTURE", _) => {
                code += "keyline_opaque";
            }
            ([_, last], _, Some(at)) if last != "." => {
                code += &format!(
                    "({token} + keyline_dx{at} * keyline_shift.x + keyline_dy{at} * keyline_shift.y)"
                );
            }
            _ => code += token,
        }
        if !token.starts_with(char::is_whitespace) {
            before = [before[1], token];
        }
    }
    code + "\nKEYLINE_TEXELS_END\n"
}

/// The types and names of what changes evenly across the art. A varying that `vertex` leaves alone is
/// written by `fragment`.
fn sloping<'a>(parts: &'a [Part]) -> impl Iterator<Item = (&'a str, &'a str)> {
    let vertex = parts.iter().find(|it| it.stage() == Some("vertex"));
    let varyings = parts.iter().filter_map(move |part| match part.words[..] {
        [
            "varying",
            ..,
            kind @ ("float" | "vec2" | "vec3" | "vec4"),
            name,
        ] => {
            let is_smooth = !part.uses(&["flat"]) && !part.text.contains('[');
            (is_smooth && vertex?.uses(&[name])).then_some((kind, name))
        }
        _ => None,
    });
    [("vec2", "UV")].into_iter().chain(varyings)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trial_moves_what_slopes_and_sees_opaque_art() {
        let code = "varying highp vec2 at; varying flat vec2 own; varying vec2 lit;
            void vertex() { at = VERTEX; own = VERTEX; }";
        let block = "{ lit = own + it.at + at; COLOR = texture( TEXTURE, UV); f(TEXTURE); }";
        let trials = trials(block, &Part::all_of(code));
        assert!(trials.contains("vec2 keyline_dy1 = dFdy(at);"));
        assert!(trials.contains("lit = own + it.at + (at + keyline_dx1 * "));
        assert!(
            trials.contains("texture( keyline_opaque, (UV + ") && trials.contains("f(TEXTURE)")
        );
    }

    #[test]
    fn only_a_shader_that_counts_may_dither() {
        let codes = ["a = b & 3;", "a = UV / TEXTURE_PIXEL_SIZE;", "a = b && c;"];
        assert_eq!(codes.map(may_dither), [true, true, false]);
    }
}
