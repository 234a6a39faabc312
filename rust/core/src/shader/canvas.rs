//! The copy of a canvas shader whose shape depends on its place on screen, or that may dither.
//!
//! A capture has pixels of its own, so the copy is told where each lies in the game's view. Its
//! `vertex` and `fragment` stand between the macros of sprites/internal/screen.gdshaderinc.

use super::dither::{self, Repeater};
use super::part::Part;
use super::texels;
use super::text::{replace_words, without_marks, words};

/// Whether a shader can have a copy. One that reads the screen's texture must keep its place in the
/// capture, where that texture is.
pub fn can_copy(code: &str) -> bool {
    !words(code).any(|it| it == "hint_screen_texture")
}

/// Whether a shader reads its place in the view.
pub fn reads_view(code: &str) -> bool {
    let reads = |it: &Part| match it.stage() {
        Some("vertex") => it.uses(&["CANVAS_MATRIX", "SCREEN_MATRIX"]),
        Some("fragment") => it.uses(&["VERTEX"]),
        _ => false,
    };
    dither::reads_place(code) || Part::all_of(code).iter().any(reads)
}

/// Where a copy looks for a dither.
#[derive(Clone, Copy)]
enum Trials {
    Pixels { may_be_coarse: bool },
    Texels,
}

impl Trials {
    fn of(code: &str) -> Option<Self> {
        let may_be_coarse = dither::has_modulus(code);
        let pixels = dither::is_likely(code).then_some(Self::Pixels { may_be_coarse });
        pixels.or(texels::may_dither(code).then_some(Self::Texels))
    }
}

/// All of preprocessed code but its type.
pub fn copy(code: &str) -> String {
    let code = without_marks(code);
    let (trials, mut repeater) = (Trials::of(&code), Repeater::default());
    let (mut body, mut has_vertex) = (String::new(), false);
    let parts = Part::all_of(&code);
    for part in &parts {
        let text = match part.stage() {
            Some("vertex") => part.text.to_owned(),
            _ if trials.is_some() => repeater.rewrite(part, part.text),
            _ => replace_words(part.text, |word, _| dither::variable_for(word)),
        };
        let block = &text[text.find('{').unwrap_or(0)..];
        match (part.words.first(), part.stage()) {
            (Some(&"shader_type"), _) => {}
            // A helper that discards has a new argument, and a capture needs no light of its own.
            (_, Some("light")) => {}
            (_, Some("vertex")) => {
                has_vertex = true;
                body += &vertex(block);
            }
            (_, Some("fragment")) => body += &fragment(block, trials, &parts),
            _ => body += &text,
        }
    }
    body.extend((!has_vertex).then(|| vertex("")));
    body
}

fn vertex(block: &str) -> String {
    let block = replace_words(block, |word, _| match word {
        "CANVAS_MATRIX" => Some("keyline_canvas".to_owned()),
        "SCREEN_MATRIX" => Some("keyline_screen".to_owned()),
        _ => None,
    });
    format!("\nvoid vertex() {{\nKEYLINE_VERTEX_BEGIN\n{block}\n}}\n")
}

/// The trials have a block of their own, so that a compiler can drop all of it but the alpha.
fn fragment(block: &str, trials: Option<Trials>, parts: &[Part]) -> String {
    let block = replace_words(block, |word, _| match word {
        "SCREEN_PIXEL_SIZE" => Some("keyline_pixel_size".to_owned()),
        "VERTEX" => Some("keyline_vertex".to_owned()),
        _ => None,
    });
    let trials = match trials {
        Some(Trials::Pixels { may_be_coarse }) => {
            format!("KEYLINE_PIXELS_BEGIN({may_be_coarse})\n{block}\nKEYLINE_PIXELS_END\n")
        }
        Some(Trials::Texels) => texels::trials(&block, parts),
        None => String::new(),
    };
    format!(
        "\nvoid fragment() {{\nKEYLINE_FRAGMENT_BEGIN\n{trials}{block}\nKEYLINE_FRAGMENT_END\n}}\n"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dither_is_tried_apart_and_reads_the_games_view() {
        let code = "shader_type canvas_item; void cut(float a) { if (a < 0.5) discard; }
            void fragment() { cut(fract(FRAGCOORD.x * SCREEN_PIXEL_SIZE.x)); }";
        let copy = copy(code);
        assert!(reads_view(code) && copy.contains("void cut(inout bool keyline_gone, float a)"));
        let call = "cut(keyline_gone, fract(keyline_coord.x * keyline_pixel_size.x))";
        assert_eq!(copy.matches(call).count(), 2);
        assert_eq!(copy.matches("void vertex()").count(), 1);
        assert!(!copy.contains("shader_type"));
    }

    #[test]
    fn a_loop_that_ends_by_a_discard_keeps_it_and_runs_once() {
        let copy = copy("void fragment() { while (true) { if (SCREEN_UV.x > 0.5) discard; } }");
        assert!(copy.contains("keyline_screen_uv.x > 0.5) discard;") && !copy.contains("PIXELS"));
    }

    #[test]
    fn a_groups_shader_keeps_its_place() {
        let group = "uniform sampler2D s : hint_screen_texture;
            void fragment() { COLOR = texture(s, SCREEN_UV); }";
        assert!(!can_copy(group) && !reads_view("void fragment() { COLOR.a = UV.x; }"));
    }
}
