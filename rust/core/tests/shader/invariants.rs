//! What holds for any text at all. The fuzzer in `rust/fuzz` checks this too.

use keyline_core::shader::{ShaderSource, text};
use keyline_core::sprites::{ShaderTraits, uniform_names};
use keyline_core::style::paint::{Paint, prefixed, with_prefixes};
use keyline_core::wireframe::shaping::{as_macros, beside_wires};

pub fn check(code: &str) {
    assert_eq!(text::tokens(code).collect::<String>(), code);
    assert_eq!(text::replace_words(code, |_, _| None), code);
    let bare = text::without_comments(code);
    assert_eq!(text::without_comments(&bare), bare);
    assert!(text::includes(&bare).all(|path| !path.contains(['"', '\n'])));
    statements_tile_the_code(code);
    prefixes_change_only_words(code);
    copies_have_both_stages(code);
    spaces_and_quoted_text_mean_nothing(code);
}

fn statements_tile_the_code(code: &str) {
    let mut end = 0;
    for range in text::statements(code) {
        assert_eq!(range.start, end);
        end = range.end;
        let alone = text::statements(&code[range.clone()]);
        assert_eq!(alone, std::slice::from_ref(&(0..range.len())));
    }
    assert_eq!(text::statements(&code[end..]), []);
}

fn prefixes_change_only_words(code: &str) {
    let whole = &code[..text::statements(code).last().map_or(0, |last| last.end)];
    let copy = with_prefixes(code);
    assert_eq!(text::tokens(&copy).count(), text::tokens(whole).count());
    for (old, new) in text::tokens(whole).zip(text::tokens(&copy)) {
        let is_word = text::words(old).next().is_some();
        assert!(new == old || (is_word && new == prefixed(old)));
    }
    assert!(text::words(&beside_wires(code)).all(|word| word != "FOG"));
}

fn copies_have_both_stages(code: &str) {
    // A line break would put the rest of a stage outside its macro.
    let macros = Paint::new(code).macros;
    let lines: Vec<_> = macros.split_terminator(['\n', '\r']).collect();
    assert!(
        lines.len() == 2
            && lines
                .iter()
                .all(|it| it.starts_with("#define KEYLINE_USER_"))
    );
    let wires = as_macros(code).into_code();
    assert!(text::tokens(&wires).all(|token| !token.starts_with("@@")));
    let body = spatial(code).body;
    for end in ["KEYLINE_VERTEX_END", "KEYLINE_FRAGMENT_END"] {
        assert!(text::words(&body).any(|word| word == end), "{body}");
    }
}

fn spaces_and_quoted_text_mean_nothing(code: &str) {
    let findings = |code: &str| {
        let (mut source, paint) = (spatial(code), Paint::new(code));
        source.body.clear();
        let sprite = (ShaderTraits::of(code), uniform_names(code));
        (source, paint.uniforms, paint.unshaded, sprite)
    };
    let blank = |token| {
        if str::starts_with(token, '"') {
            "\"\""
        } else {
            token
        }
    };
    let spaced: Vec<_> = text::solid_tokens(code).map(blank).collect();
    assert_eq!(findings(&spaced.join("\n")), findings(code));
}

fn spatial(code: &str) -> ShaderSource {
    ShaderSource::parse(&format!("shader_type spatial;{code}")).expect("it is spatial")
}
