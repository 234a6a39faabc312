//! What a user's canvas shader may do to a silhouette.

use crate::scene3d::shader::text::{assigns, words};

/// A shader that has any of these draws differently on another item, or in another place.
const PLACED: [&str; 9] = [
    "MODEL_MATRIX",
    "CANVAS_MATRIX",
    "world_vertex_coords",
    "skip_vertex_transform",
    "instance",
    "hint_screen_texture",
    "texture_sdf",
    "screen_uv_to_sdf",
    "light_only",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ShaderTraits {
    pub moves_vertices: bool,
    /// Only the node itself, where it stands, draws the right shape.
    pub is_placed: bool,
}

impl ShaderTraits {
    /// `code` is preprocessed.
    pub fn of(code: &str) -> Self {
        Self {
            moves_vertices: assigns(code, "VERTEX"),
            is_placed: words(code).any(|word| PLACED.contains(&word)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reading_a_vertex_is_not_moving_it() {
        let traits = |code| {
            let traits = ShaderTraits::of(code);
            (traits.moves_vertices, traits.is_placed)
        };
        assert_eq!(traits("void vertex() { VERTEX.x += 1.0; }"), (true, false));
        assert_eq!(
            traits("void vertex() { at = MODEL_MATRIX[3].xy + VERTEX; }"),
            (false, true)
        );
    }
}
