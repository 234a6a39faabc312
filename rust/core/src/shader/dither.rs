//! Lets a copy of a shader ask what it would do at other pixels.
//!
//! A screen-door dither and a cut-out both discard. They differ in that a dither decides otherwise
//! for the same point of the surface at the next pixel. id_pass.gdshaderinc and dither.gdshaderinc
//! therefore run the fragment function in a loop, with only its place changed.

use super::part::Part;
use super::text::{replace_words, solid_tokens};

/// Whether a shader reads its fragment's place on screen.
pub fn reads_place(code: &str) -> bool {
    let all: Vec<_> = solid_tokens(code).collect();
    (0..all.len()).any(|at| match all[at..] {
        ["FRAGCOORD", ".", lanes, ..] => lanes.contains(['x', 'y', 'r', 'g', 's', 't']),
        ["FRAGCOORD" | "SCREEN_UV", ..] => true,
        _ => false,
    })
}

/// Whether a shader that cuts may do so by its place on screen, and can be repeated.
pub fn is_likely(code: &str) -> bool {
    reads_place(code) && can_repeat(code)
}

/// Whether a shader is cheap and safe to repeat. A ray marcher is neither: its loop may end only by a
/// discard, which the copy runs past.
pub fn can_repeat(code: &str) -> bool {
    let all: Vec<_> = solid_tokens(code).collect();
    let may_not_end = |at: usize| matches!(all[at..], ["while", ..] | [";", ";", ..]);
    let marches = all.contains(&"for") && all.contains(&"break");
    !marches && !(0..all.len()).any(may_not_end)
}

/// Whether a shader takes a remainder, as one does to find its place in a matrix.
pub fn has_modulus(code: &str) -> bool {
    let all: Vec<_> = solid_tokens(code).collect();
    all.windows(3).any(|it| match *it {
        [before, "&", after] => before != "&" && after != "&",
        [_, word, _] => ["%", "mod"].contains(&word),
        _ => false,
    })
}

/// The variable that a copy reads in place of a built-in.
pub fn variable_for(word: &str) -> Option<String> {
    match word {
        "FRAGCOORD" => Some("keyline_coord".to_owned()),
        "SCREEN_UV" => Some("keyline_screen_uv".to_owned()),
        _ => None,
    }
}

/// Makes the parts of a shader repeatable, in their order.
#[derive(Default)]
pub struct Repeater<'a> {
    discarding: Vec<&'a str>,
}

impl<'a> Repeater<'a> {
    /// `text` is the part's, with any edits.
    pub fn rewrite(&mut self, part: &Part<'a>, text: &str) -> String {
        let name = part.function().filter(|_| part.stage().is_none());
        let discards = part.uses(&["discard"]) || part.uses(&self.discarding);
        self.discarding.extend(name.filter(|_| discards));
        repeatable(text, &self.discarding, name)
    }
}

/// Rewrites code to read its place from variables, and to set a flag where it would discard.
///
/// The `discarding` functions take that flag as their first argument. `declared` is the name of
/// the function that the code is, if any.
fn repeatable(code: &str, discarding: &[&str], declared: Option<&str>) -> String {
    const OPENED: &str = "\u{0}(";
    let marked = replace_words(code, |word, rest| match word {
        "discard" => Some("keyline_gone = true".to_owned()),
        _ if discarding.contains(&word) && rest.trim_start().starts_with('(') => {
            let kind = if declared == Some(word) {
                "inout bool "
            } else {
                ""
            };
            Some(format!("{word}({kind}keyline_gone{OPENED}"))
        }
        _ => variable_for(word),
    });
    let mut pieces = marked.split(OPENED);
    let mut new = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let arguments = piece.trim_start().strip_prefix('(').unwrap_or(piece);
        if !arguments.trim_start().starts_with(')') {
            new += ", ";
        }
        new += arguments;
    }
    new
}
