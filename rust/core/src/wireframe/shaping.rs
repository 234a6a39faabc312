//! Joins the text of a wire shader to that of a model's material, for `shaped.gdshaderinc`.

use crate::shader::Assembly;
use crate::shader::text::{replace_words, statements, without_marks, words};
use crate::style::paint::with_prefixes;

/// What a material writes that would blend or tint the wires, and the local that takes its place.
const OUTPUTS: [(&str, &str); 6] = [
    ("ALPHA_SCISSOR_THRESHOLD", "keyline_scissor"),
    ("ALPHA_HASH_SCALE", "keyline_unused.x"),
    ("ALPHA_ANTIALIASING_EDGE", "keyline_unused.y"),
    ("ALPHA_TEXTURE_COORDINATE", "keyline_unused.zw"),
    ("PREMUL_ALPHA_FACTOR", "keyline_unused.x"),
    ("FOG", "keyline_unused"),
];

/// A preprocessed wire shader, with its two stages turned into macros.
pub fn as_macros(code: &str) -> Assembly {
    let code = without_marks(code);
    let add = |all: Assembly, text: &str| match words(text).take(2).collect::<Vec<_>>()[..] {
        ["void", stage @ ("vertex" | "fragment")] => all.define_as(
            &format!("KEYLINE_WIRE_{}", stage.to_uppercase()),
            &text[text.find('{').unwrap_or(0)..],
        ),
        _ => all.text(text),
    };
    (statements(&code).into_iter())
        .map(|range| &code[range])
        .fold(Assembly::default(), add)
}

/// The copy of a user's shader, with no name that a wire shader could have too.
pub fn beside_wires(body: &str) -> String {
    replace_words(&with_prefixes(body), |word, _| {
        let output = OUTPUTS.iter().find(|(output, _)| *output == word);
        output.map(|(_, local)| (*local).to_owned())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_two_shaders_share_no_name_or_stage() {
        let wires = as_macros("uniform int sides;\nvoid vertex() {\nUV.x = 1.0;\n}");
        assert_eq!(
            wires.into_code(),
            "uniform int sides;\n#define KEYLINE_WIRE_VERTEX { UV.x = 1.0; }\n"
        );
        assert_eq!(
            beside_wires("uniform int sides; void f(inout bool keyline_gone) { FOG.a = sides; }"),
            "uniform int user_sides; void user_f(inout bool keyline_gone) { keyline_unused.a = user_sides; }"
        );
    }
}
