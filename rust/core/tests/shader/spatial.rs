use keyline_core::shader::{ShaderSource, text};

fn parse(code: &str) -> ShaderSource {
    ShaderSource::parse(&format!("shader_type spatial;\n{code}")).unwrap()
}

#[test]
fn only_the_modes_that_shape_a_surface_are_kept() {
    let source = parse("render_mode blend_add, cull_disabled, unshaded; stencil_mode write, 1;");
    assert_eq!(source.modes, ["cull_disabled"]);
    assert!(source.see_through && source.is_plain());
    assert!(!source.body.contains("_mode"));
    assert_eq!(ShaderSource::parse("shader_type canvas_item;"), None);
}

#[test]
fn uniforms_are_found_in_all_their_forms() {
    let source = parse(
        r#"uniform highp vec2 a[COUNT]; uniform float[2] b = {1.0, 2.0};
        uniform int c : hint_enum("x;}", "\"{") = 0; global uniform float d;
        instance uniform vec4 e : source_color; uniform sampler2D f;"#,
    );
    assert_eq!(source.uniforms, ["a", "b", "c", "f"]);
    assert_eq!(source.instance_uniforms, ["e"]);
    assert!(source.body.contains(r#"hint_enum("x;}", "\"{") = 0;"#));
}

#[test]
fn a_shader_moves_only_if_it_writes_a_place() {
    let moves = |body: &str| parse(&format!("void vertex() {{ {body} }}")).moves;
    for body in [
        "VERTEX = a;",
        "VERTEX . xz *= 2.0;",
        "VERTEX.y++;",
        "--VERTEX.y;",
        "MODELVIEW_MATRIX[i[0]].xyz += a;",
        "a = POSITION = b;",
    ] {
        assert!(moves(body), "{body}");
    }
    for body in [
        "a = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;",
        "b = VERTEX.y == 0.0 || VERTEX.x <= -1.0;",
    ] {
        assert!(!moves(body), "{body}");
    }
    assert!(parse("void sway(inout vec3 at) {} void vertex() { sway(VERTEX); }").moves);
}

#[test]
fn instance_uniforms_become_plain_ones() {
    for (hints, kept) in [
        (": instance_index(2) = 1.0", "= 1.0"),
        (
            ": instance_index(2), hint_range(0, 1)",
            ": hint_range(0, 1)",
        ),
        (
            ": hint_range(0, 1), instance_index(2)",
            ": hint_range(0, 1)",
        ),
    ] {
        let body = parse(&format!("instance uniform float a {hints};")).body;
        let squeezed = |text: &str| text.split_whitespace().collect::<String>();
        let expected = squeezed(&format!("uniform float a {kept};"));
        assert!(squeezed(&body).starts_with(&expected), "{body}");
    }
}

#[test]
fn each_stage_is_wrapped_once_whether_or_not_it_was_written() {
    let source = parse(
        "@@>res://a.gdshaderinc\nvoid fragment () { if (true) { discard; } }\n@@<res://a.gdshaderinc\n",
    );
    let squeezed: String = source.body.split_whitespace().collect();
    assert_eq!(
        squeezed,
        "voidfragment(){KEYLINE_FRAGMENT_BEGIN{if(true){discard;}}KEYLINE_FRAGMENT_END}\
         voidvertex(){KEYLINE_VERTEX_BEGINKEYLINE_VERTEX_END}"
    );
    assert!(source.cuts && !source.moves);
}

#[test]
fn a_shader_paints_only_if_it_asks_for_the_camera() {
    let include = "bool keyline_is_id_camera(uint layers) { return true; }";
    assert!(!parse(include).paints);
    assert!(
        parse(&format!(
            "{include} void fragment() {{ keyline_is_id_camera(1u); }}"
        ))
        .paints
    );
}

#[test]
fn every_way_to_be_see_through_is_found() {
    let depth = "uniform sampler2D d : hint_depth_texture;";
    for code in [
        "render_mode blend_sub;",
        "render_mode blend_mul;",
        "render_mode shadow_to_opacity;",
        "render_mode depth_test_inverted;",
        "stencil_mode read, compare_equal, 1;",
        "uniform sampler2D s : hint_screen_texture;",
        "void light() { ALPHA = ATTENUATION; }",
        &format!("{depth} void fragment() {{ ALPHA = 0.5; }}"),
    ] {
        assert!(parse(code).see_through && parse(code).layered, "{code}");
    }
    for code in [
        depth,
        "render_mode blend_premul_alpha;",
        "stencil_mode write, 1;",
    ] {
        assert!(!parse(code).see_through, "{code}");
    }
}

#[test]
fn only_a_fresh_alpha_undoes_a_fade() {
    let overwrites = |body: &str| parse(&format!("void fragment() {{ {body} }}")).overwrites_alpha;
    assert!(overwrites("ALPHA = 0.5;"));
    for body in [
        "ALPHA *= 0.5;",
        "ALPHA = min(ALPHA, 0.5);",
        "a = ALPHA == 1.0;",
        "MY_ALPHA = 1.0;",
    ] {
        assert!(!overwrites(body), "{body}");
    }
}

#[test]
fn a_dither_is_rewritten_to_run_past_its_discards() {
    let source = parse(
        "void clip(float a) { if (a < 0.0) discard; } void all() { clip (-1.0); }
        void fragment() { clip(FRAGCOORD.x - SCREEN_UV.y); all( ); }",
    );
    let squeezed: String = source.body.split_whitespace().collect();
    assert!(source.dithers);
    assert_eq!(
        squeezed.split("KEYLINE_FRAGMENT_END").next().unwrap(),
        "voidclip(inoutboolkeyline_gone,floata){if(a<0.0)keyline_gone=true;}\
         voidall(inoutboolkeyline_gone){clip(keyline_gone,-1.0);}\
         voidfragment(){KEYLINE_FRAGMENT_BEGIN\
         {clip(keyline_gone,keyline_coord.x-keyline_screen_uv.y);all(keyline_gone);}"
    );
    for body in [
        "if (UV.x < 0.5) discard;",
        "if (FRAGCOORD.z < 0.5) discard;",
        "ALBEDO = FRAGCOORD.xyz;",
        "while (true) { if (SCREEN_UV.x < 0.5) discard; }",
    ] {
        assert!(
            !parse(&format!("void fragment() {{ {body} }}")).dithers,
            "{body}"
        );
    }
}

#[test]
fn comments_are_no_code_and_paths_are_no_comments() {
    let code = text::without_comments("a/*UV*/b // UV\n #include \"res://c\" /* #include \"d\"");
    assert_eq!(code, "a b \n #include \"res://c\"  ");
    assert_eq!(text::includes(&code).collect::<Vec<_>>(), ["res://c"]);
}
