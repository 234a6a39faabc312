//! The part of a material's shader that strokes need in order to move with it.

use crate::shader::text::{statements, words};
use crate::style::paint::with_prefixes;

/// The copy of a user's shader with an empty `fragment()`, and no name that the strokes' shader
/// could have too.
pub fn vertex_stage(body: &str) -> String {
    let is_fragment = |part: &&str| words(part).take(2).eq(["void", "fragment"]);
    let parts = statements(body).into_iter().map(|range| &body[range]);
    let kept: String = parts.filter(|part| !is_fragment(part)).collect();
    with_prefixes(&kept) + "\nvoid fragment() {\nKEYLINE_FRAGMENT_END\n}\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_material_does_to_its_pixels_is_left_out() {
        let code = vertex_stage(
            "uniform float sway; void vertex() { VERTEX.x += sway; } void fragment() { discard; }",
        );
        assert!(code.contains("VERTEX.x += user_sway;"), "{code}");
        assert!(!code.contains("discard"), "{code}");
    }
}
