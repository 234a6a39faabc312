//! What a user's canvas shader may do to a silhouette.

use super::program::Program;
use crate::shader::text::{may_write, solid_tokens, statements, uniform_name, words};
use crate::shader::{canvas, texels};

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

/// How art takes 2D lights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lighting {
    #[default]
    Normal,
    Unshaded,
    LightOnly,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ShaderTraits {
    pub lighting: Lighting,
    pub adds: bool,
    /// It sets the art's alpha.
    pub may_fade: bool,
    pub moves_vertices: bool,
    /// Only the node itself, where it stands, draws the right shape.
    pub is_placed: bool,
    /// It may draw differently while its uniforms keep their values.
    pub is_live: bool,
    /// It may dither, or its shape may depend on its place on screen. Only a copy draws that in a capture.
    pub needs_copy: bool,
}

impl ShaderTraits {
    /// `code` is preprocessed.
    pub fn of(code: &str) -> Self {
        let all = statements(code).into_iter().map(|range| &code[range]);
        let modes = all.filter(|it| words(it).next() == Some("render_mode"));
        let modes: Vec<_> = modes.flat_map(words).collect();
        let discards = words(code).any(|word| word == "discard");
        let cuts = discards || sets_alpha(code);
        let moves_vertices = may_write(code, "VERTEX", code);
        let can_copy = canvas::can_copy(code);
        let reads_view = (cuts || moves_vertices) && can_copy && canvas::reads_view(code);
        let may_dither = cuts
            && texels::may_dither(code)
            && (discards || Program::of(code).has_pattern() != Some(false));
        let needs_copy = reads_view || (can_copy && may_dither);
        let is_placed = reads_view || words(code).any(|word| PLACED.contains(&word));
        Self {
            lighting: match (modes.contains(&"unshaded"), modes.contains(&"light_only")) {
                (true, _) => Lighting::Unshaded,
                (_, true) => Lighting::LightOnly,
                _ => Lighting::Normal,
            },
            adds: modes.contains(&"blend_add"),
            may_fade: sets_alpha(code) || (cuts && needs_copy),
            moves_vertices,
            is_placed,
            is_live: is_placed
                || needs_copy
                || words(code).any(|it| ["TIME", "global"].contains(&it) || it.contains("sampler")),
            needs_copy,
        }
    }
}

fn sets_alpha(code: &str) -> bool {
    let tokens: Vec<_> = solid_tokens(code).collect();
    let has_outputs = words(code).any(|word| ["out", "inout"].contains(&word));
    let assigns = |token: &str| {
        ["=", "*=", "/=", "+=", "-="].contains(&token)
            || (has_outputs && [",", ")"].contains(&token))
    };
    (0..tokens.len()).any(|at| match tokens[at..] {
        ["COLOR", ".", lanes, next, ..] => lanes.contains(['a', 'w']) && assigns(next),
        ["COLOR", "[", lane, "]", next, ..] => !["0", "1", "2"].contains(&lane) && assigns(next),
        ["COLOR", next, ..] => assigns(next),
        _ => false,
    })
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
    fn blending_lighting_and_fading_are_read() {
        let traits = ShaderTraits::of(
            "render_mode blend_add, light_only; void fragment() { COLOR.a *= 0.5; }",
        );
        assert!(traits.adds && traits.may_fade && traits.lighting == Lighting::LightOnly);
        let traits = ShaderTraits::of(
            "void fragment() { float blend_add = COLOR.a; COLOR.rgb = vec3(1.0); }",
        );
        assert_eq!(traits, ShaderTraits::default());
    }

    #[test]
    fn a_fade_may_go_through_a_function_or_an_index() {
        let fades = [
            "void f(inout vec4 c) { c.a *= 0.3; } void fragment() { f(COLOR); }",
            "void f(out float a, float b) { a = b; } void fragment() { f(COLOR.a, 0.3); }",
            "void fragment() { COLOR[3] = 0.3; }",
            "void f(inout vec3 c) { c *= 0.3; } void fragment() { f(COLOR.rgb); }",
        ];
        assert_eq!(fades.map(sets_alpha), [true, true, true, false]);
    }

    #[test]
    fn counting_texels_needs_a_copy_only_where_it_may_cut() {
        let needs_copy = |end| {
            let start = "void fragment() { vec2 at = floor(UV / TEXTURE_PIXEL_SIZE);";
            ShaderTraits::of(&format!("{start} {end} }}")).needs_copy
        };
        let ends = [
            "if (at.x > 3.0) discard;",
            "COLOR.a *= mod(at.x + at.y, 2.0);",
            "COLOR = texture(TEXTURE, (at + 0.5) * TEXTURE_PIXEL_SIZE);",
            "COLOR = vec4(COLOR.rgb * mod(at.x, 2.0), COLOR.a);",
            "vec2 box = clamp(fwidth(UV) / TEXTURE_PIXEL_SIZE, 1e-5, 1.0);
            vec2 uv = (at + smoothstep(1.0 - box, vec2(1.0), fract(UV))) * TEXTURE_PIXEL_SIZE;
            COLOR = textureGrad(TEXTURE, uv, dFdx(UV), dFdy(UV));",
            "COLOR = texture(TEXTURE, mod(UV + TIME, 1.0));",
        ];
        let expected = [true, true, false, false, false, false];
        assert_eq!(ends.map(needs_copy), expected);
    }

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
