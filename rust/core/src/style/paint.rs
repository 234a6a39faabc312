//! Rewrites a user's canvas shader so that it runs inside one of ours, and colours the line there.
//!
//! Godot compiles any variable that has a uniform's name as that uniform, so every name that the
//! user declares gets a prefix.

use rustc_hash::FxHashSet;

use crate::shader::Assembly;
use crate::shader::text::{solid_tokens, statements, tokens, uniform_name, without_include, words};

/// What one of the user's names becomes. Godot refuses two underscores in a row.
pub fn prefixed(name: &str) -> String {
    format!(
        "user{}{name}",
        if name.starts_with('_') { "0" } else { "_" }
    )
}

/// The user's shader, as what goes between line.gdshaderinc and a shader of ours.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Paint {
    /// Defines `KEYLINE_USER_FRAGMENT` and `KEYLINE_USER_VERTEX`, so it goes before the include.
    pub macros: String,
    /// Its uniforms, constants and functions.
    pub declarations: String,
    /// Its uniforms, by their own names.
    pub uniforms: Vec<String>,
    pub unshaded: bool,
}

impl Paint {
    /// `code` is preprocessed, so it has no comments, macros or includes left.
    pub fn new(code: &str) -> Self {
        let code = without_include(code, "keyline/shaders/line.gdshaderinc");
        let names = declared_names(&code);
        let mut paint = Self::default();
        let mut bodies = [("FRAGMENT", String::new()), ("VERTEX", String::new())];
        for range in statements(&code) {
            let statement = &code[range];
            let text = renamed(statement, &names);
            let body = || text[text.find('{').unwrap_or(0)..].to_owned();
            match words(statement).take(2).collect::<Vec<_>>()[..] {
                ["shader_type", ..] => {}
                ["render_mode", ..] => {
                    paint.unshaded |= words(statement).any(|it| it == "unshaded")
                }
                ["void", "fragment"] => bodies[0].1 = for_the_line(&body()),
                ["void", "vertex"] => bodies[1].1 = body(),
                ["uniform", ..] => {
                    paint.uniforms.extend(uniform_name(statement));
                    paint.declarations += &text;
                }
                _ => paint.declarations += &text,
            }
        }
        let macros = bodies
            .iter()
            .fold(Assembly::default(), |all, (stage, body)| {
                all.define_as(&format!("KEYLINE_USER_{stage}"), &format!("{{ {body} }}"))
            });
        paint.macros = macros.into_code();
        paint
    }
}

/// Has `fragment()` read and write the line's values, in place of the stand-ins that let it compile
/// alone.
fn for_the_line(body: &str) -> String {
    let rename = |token| {
        if token == "COLOR" {
            "keyline_color"
        } else {
            token
        }
    };
    let body: String = tokens(body).map(rename).collect();
    body.replace("keyline_point(FRAGCOORD)", "keyline_here")
}

/// Preprocessed code in which each name that it declares is [`prefixed`], but for our own.
pub fn with_prefixes(code: &str) -> String {
    let mut names = declared_names(code);
    for set in [&mut names.variables, &mut names.called] {
        set.retain(|name| !name.starts_with("keyline_"));
    }
    let all = statements(code).into_iter();
    all.map(|range| renamed(&code[range], &names)).collect()
}

fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

fn is_built_in_type(word: &str) -> bool {
    let family = word.trim_end_matches(['2', '3', '4']);
    let sampler = word.trim_start_matches(['i', 'u']).strip_prefix("sampler");
    ["void", "bool", "int", "uint", "float"].contains(&word)
        || (family != word && ["vec", "ivec", "uvec", "bvec", "mat"].contains(&family))
        || sampler.is_some_and(|rest| rest.starts_with(['2', '3', 'C', 'E']))
}

/// The names that code declares, but for those that others know them by: the members of structs,
/// global and instance uniforms, and the stages.
#[derive(Default)]
struct Names<'a> {
    /// Those of structs too. A variable may have the name of a built-in function, as `step` often does.
    variables: FxHashSet<&'a str>,
    /// Those of functions and structs.
    called: FxHashSet<&'a str>,
}

fn declared_names(code: &str) -> Names<'_> {
    let (mut names, mut structs) = (Names::default(), Vec::new());
    for range in statements(code) {
        let statement: Vec<_> = solid_tokens(&code[range]).collect();
        match statement[..] {
            ["struct", name, ..] if is_name(name) => structs.push(name),
            ["global" | "instance", ..] => {}
            _ => collect_names(&statement, &structs, &mut names),
        }
    }
    names.variables.extend(&structs);
    names.called.extend(structs);
    (names.called).retain(|name| !["vertex", "fragment", "light"].contains(name));
    names
}

fn collect_names<'a>(statement: &[&'a str], structs: &[&str], names: &mut Names<'a>) {
    let is_type = |word: &str| {
        is_built_in_type(word) || structs.contains(&word) || word.starts_with("Keyline")
    };
    // The depth of the declaration under way, and whether its next word at that depth is a name.
    let (mut depth, mut declaring, mut expects_name) = (0, None, false);
    for (at, &token) in statement.iter().enumerate() {
        let next = statement.get(at + 1).copied().unwrap_or_default();
        let here = declaring == Some(depth);
        match token {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            "," => expects_name |= here,
            // Hints follow a colon, which elsewhere follows a question mark.
            ":" if statement[0] == "uniform" => declaring = None,
            ";" => declaring = None,
            _ if is_type(token) && is_name(next) => (declaring, expects_name) = (Some(depth), true),
            // An array's type, unless it begins a constructor.
            _ if is_type(token) && next == "[" => {
                let mut after = statement[at..].iter().skip_while(|it| **it != "]");
                if after.nth(1).is_some_and(|it| is_name(it)) {
                    (declaring, expects_name) = (Some(depth), true);
                }
            }
            // A qualifier of the next parameter is followed by another word.
            _ if here && expects_name && is_name(token) && !is_name(next) => {
                match next {
                    "(" => names.called.insert(token),
                    _ => names.variables.insert(token),
                };
                expects_name = false;
            }
            _ => {}
        }
        declaring = declaring.filter(|&start| start <= depth);
    }
}

fn renamed(statement: &str, names: &Names) -> String {
    let is_struct = words(statement).next() == Some("struct");
    let mut following = solid_tokens(statement).skip(1);
    let (mut text, mut last, mut brackets) = (String::new(), "", 0);
    for token in tokens(statement) {
        if token.trim().is_empty() {
            text += token;
            continue;
        }
        brackets += i32::from(token == "[") - i32::from(token == "]");
        // Within a struct, only the types and sizes of its members are names of ours.
        let is_member =
            last == "." || (is_struct && brackets == 0 && !["struct", "{", ";"].contains(&last));
        let declared = match following.next() {
            Some("(") => &names.called,
            _ => &names.variables,
        };
        match !is_member && declared.contains(token) {
            true => text += &prefixed(token),
            false => text += token,
        }
        last = token;
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_declared_name_and_no_other_gets_the_prefix() {
        let paint = Paint::new(
            "shader_type canvas_item; render_mode blend_add, unshaded;
            uniform sampler2D size : filter_nearest, repeat_enable;
            uniform int mode : hint_enum(\"x; size\", \"b\") = 1;
            global uniform float wind;
            struct Pair { float x; Pair2 size; };
            const float[2] ends = float[2](0.0, 1.0), more = {1.0, 2.0};
            float wave(in float x, const Pair p) { return max(x, p.x) * wind; }
            void fragment() {
                float a = min(1.0, TIME), b[2], c = a > 0.5 ? 1.0 : 0.0, d;
                for (int i = 0, j = 1; i < 2; i++) { COLOR.a = COLOR.x * d; }
                COLOR.r = keyline_point(FRAGCOORD).across;
            }",
        );
        assert_eq!(
            (paint.uniforms, paint.unshaded),
            (vec!["size".to_owned(), "mode".to_owned()], true)
        );
        let text = paint.declarations + &paint.macros;
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        for wanted in [
            "sampler2D user_size : filter_nearest, repeat_enable;",
            "user_mode : hint_enum(\"x; size\", \"b\")",
            "global uniform float wind;",
            "struct user_Pair { float x; Pair2 size; };",
            "user_ends = float[2](0.0, 1.0), user_more =",
            "user_wave(in float user_x, const user_Pair user_p) { return max(user_x, user_p.x) * wind; }",
            "user_a = min(1.0, TIME), user_b[2], user_c = user_a > 0.5 ? 1.0 : 0.0, user_d;",
            "user_j = 1; user_i < 2; user_i++) { keyline_color.a = keyline_color.x * user_d; }",
            "keyline_color.r = keyline_here.across;",
        ] {
            assert!(text.contains(wanted), "{wanted} is not in {text}");
        }
    }
}
