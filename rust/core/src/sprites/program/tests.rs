use glam::vec2;

use super::*;

const ART: Bounds = Bounds {
    min: vec2(-6.0, -6.0),
    max: vec2(6.0, 6.0),
};

fn given() -> Vertices {
    Vertices {
        bounds: ART,
        uv: Bounds::new(Vec2::ZERO, Vec2::ONE),
        texture_size: Some(Vec2::splat(12.0)),
        to_world: Affine2::from_scale_angle_translation(Vec2::splat(2.0), 0.0, vec2(500.0, 40.0)),
    }
}

fn uniform(name: &str, setter: Setter) -> Option<Value> {
    (name == "set").then(|| {
        Value::exactly(&[if setter == Setter::Material {
            70.0
        } else {
            90.0
        }])
    })
}

/// The least and the greatest x that the code gives.
fn across(code: &str) -> [f32; 2] {
    let x = Program::of(code)
        .moved(ART, &given(), uniform)
        .unwrap_or_default()
        .lane(0);
    [x.least, x.most].map(|it| (it * 100.0).round() / 100.0)
}

#[test]
fn the_reach_of_statements_is_found() {
    for (body, expected) in [
        ("VERTEX.x += 1.5e+2 - .5 * 2.f;", [143.0, 155.0]),
        (
            "VERTEX.x += sin(TIME * 3.0 + wind) * 80.0 * (1.0 - UV.y);",
            [-86.0, 86.0],
        ),
        (
            "VERTEX *= -3.0; VERTEX.yx += vec2(0.0, 1.0);",
            [-17.0, 19.0],
        ),
        ("VERTEX += (UV - 0.5) / TEXTURE_PIXEL_SIZE;", [-12.0, 12.0]),
        ("VERTEX.x += float(7 / 2) + mod(TIME, 50.0);", [-3.0, 59.0]),
        (
            "VERTEX = mat2(vec2(0.0, 1.0), vec2(-4.0, 0.0)) * VERTEX;",
            [-24.0, 24.0],
        ),
        (
            "VERTEX = VERTEX * mat2(vec2(0.0, 1.0), vec2(-4.0, 0.0));",
            [-6.0, 6.0],
        ),
        ("at = UV * 5.0; VERTEX += at;", [-6.0, 11.0]),
        ("VERTEX.x += MODEL_MATRIX[3].x;", [494.0, 506.0]),
        (
            "VERTEX = (inverse(MODEL_MATRIX) * vec4(0.0, 0.0, 0.0, 1.0)).xy;",
            [-250.0, -250.0],
        ),
        (
            "if (UV.y < 0.5 && !false) { VERTEX.x += 9.0; return; } VERTEX.x -= 2.0;",
            [-8.0, 15.0],
        ),
        (
            "if (1 > 2) VERTEX.x = 99.0; else VERTEX.x = UV.x > 0.5 ? 1.0 : 3.0;",
            [1.0, 3.0],
        ),
        (
            "for (int i = 0; i < 9; i++) { if (i == 4) break; VERTEX.x += 10.0; }",
            [34.0, 46.0],
        ),
        (
            "float a = 1.0, b; { float a = 50.0; } b = a; VERTEX[0] = b;",
            [1.0, 1.0],
        ),
        (
            "VERTEX.x = mix(VERTEX.x, 40.0, smoothstep(0.0, 1.0, wind));",
            [-6.0, 40.0],
        ),
        (
            "VERTEX += normalize(VERTEX) * texture(noise, UV).r * 20.0;",
            [-26.0, 26.0],
        ),
    ] {
        let code =
            format!("global uniform float wind; varying vec2 at; void vertex() {{ {body} }}");
        assert_eq!(across(&code), expected, "{body}");
    }
}

#[test]
fn uniforms_constants_and_functions_are_followed() {
    let code = "uniform float set : hint_range(0.0, 1.0) = 1.0; uniform vec2 left = vec2(3.0, 4.0);
        uniform float zero; const float TWO = 2.0;
        float twice(vec2 it) { return 0.0; } float twice(float it) { return it * TWO; }
        void push(inout vec2 it, float by) { it.x += by; by = 0.0; }
        void vertex() { push(VERTEX, twice(set) + length(left) + zero); }";
    assert_eq!(across(code), [139.0, 151.0]);
    assert_eq!(across(&format!("instance {code}")), [179.0, 191.0]);
}

#[test]
fn the_worlds_pixels_are_led_back_to_the_items() {
    for code in [
        "render_mode world_vertex_coords; void vertex() { VERTEX.x += 200.0; }",
        "render_mode skip_vertex_transform;
        void vertex() { VERTEX = (MODEL_MATRIX * vec4(VERTEX.x + 100.0, VERTEX.y, 0.0, 1.0)).xy; }",
    ] {
        let expected = Bounds {
            min: vec2(-8.0, -8.0),
            max: vec2(112.0, 8.0),
        };
        assert_eq!(Program::of(code).bounds(&given(), uniform), expected);
    }
}

#[test]
fn what_cannot_be_followed_is_guessed() {
    let deep = format!("VERTEX.x = {}1.0{};", "(".repeat(150), ")".repeat(150));
    let long = format!("VERTEX.x = 1.0{};", " + 1.0".repeat(190));
    for body in [
        "VERTEX.x += wind;",
        "VERTEX.x /= UV.x;",
        "float all[2] = {1.0, 2.0}; VERTEX.x += all[1];",
        "modf(1.5, VERTEX.x);",
        "while (true) { VERTEX.x += 1.0; }",
        "vertex();",
        &deep,
        &long,
    ] {
        let found = Program::of(&format!("void vertex() {{ {body} }}")).bounds(&given(), uniform);
        assert_eq!([found.min.x, found.max.x], [-48.0, 48.0], "{body}");
    }
}

#[test]
fn any_jumble_of_a_shaders_words_is_survived() {
    let pieces = "VERTEX UV MODEL_MATRIX .x .xyzw [ ] [3] ( ) ) , ; ; { } = += * / - ! ? : 0 1.0 1e39 if else for \
        return break mat2( mat4( vec2( int( inverse( transpose( mix( pow( length( float a a ++";
    let pieces: Vec<_> = pieces.split(' ').collect();
    let mut state = 1_u32;
    for round in 0..30_000 {
        let mut next = || {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            pieces[(state >> 16) as usize % pieces.len()]
        };
        let body = Vec::from_iter((0..1 + round % 6).map(|_| next())).join(" ");
        let code = format!("void vertex() {{ VERTEX = {body}; }}");
        assert!(
            Program::of(&code).bounds(&given(), uniform).encloses(ART),
            "{code}"
        );
    }
}
