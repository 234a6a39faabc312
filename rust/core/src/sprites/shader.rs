//! What a user's canvas shader may do to a silhouette.

use crate::shader::text::{may_write, statements, uniform_name, words};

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
    /// It may draw differently while its uniforms keep their values.
    pub is_live: bool,
}

impl ShaderTraits {
    /// `code` is preprocessed.
    pub fn of(code: &str) -> Self {
        Self {
            moves_vertices: may_write(code, "VERTEX", code),
            is_placed: words(code).any(|word| PLACED.contains(&word)),
            is_live: words(code).any(|word| {
                PLACED.contains(&word)
                    || ["TIME", "global"].contains(&word)
                    || word.contains("sampler")
            }),
        }
    }
}

/// The names of a material's own uniforms.
pub fn uniform_names(code: &str) -> Vec<String> {
    let all = statements(code).into_iter().map(|range| &code[range]);
    all.filter(|it| words(it).next() == Some("uniform"))
        .filter_map(uniform_name)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_its_own_uniforms_can_be_watched() {
        let code = "uniform float flash = 0.0; global uniform float wind; void fragment() {}";
        assert_eq!(uniform_names(code), ["flash"]);
        let lives = [
            code,
            "uniform float a;",
            "uniform sampler2D a;",
            "float f() { return TIME; }",
        ];
        assert_eq!(
            lives.map(|it| ShaderTraits::of(it).is_live),
            [true, false, true, true]
        );
    }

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
