//! Reads a user's spatial shader, and rewrites a copy of it to draw ids.
//!
//! The copy keeps everything that shapes the surface, such as moved vertices and discards. The
//! input is preprocessed code, which has no comments, macros or includes left.

use std::ops::Range;

/// The render modes that decide which pixels a surface covers.
const SHAPING_MODES: [&str; 8] = [
    "cull_front",
    "cull_disabled",
    "depth_test_disabled",
    "depth_test_inverted",
    "particle_trails",
    "skip_vertex_transform",
    "wireframe",
    "world_vertex_coords",
];

/// What `vertex()` writes to move a surface.
const PLACING: [&str; 6] = [
    "VERTEX",
    "POSITION",
    "POINT_SIZE",
    "MODELVIEW_MATRIX",
    "PROJECTION_MATRIX",
    "Z_CLIP_SCALE",
];

const BLENDING_MODES: [&str; 4] = ["blend_add", "blend_sub", "blend_mul", "blend_premul_alpha"];

/// What a shader does to the shape of its surface.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ShaderSource {
    /// Its render modes that shape the surface.
    pub modes: Vec<&'static str>,
    /// It may put vertices anywhere.
    pub moves: bool,
    /// It discards fragments, or writes their alpha or depth.
    pub cuts: bool,
    /// It sets its own place in clip space, so `VERTEX` does not tell its depth.
    pub projects: bool,
    /// It writes its fragments' depth.
    pub writes_depth: bool,
    /// It reads the screen's colour or depth.
    pub reads_screen: bool,
    /// Its alpha is tested against a noise pattern.
    pub hashed: bool,
    /// What is behind it always shows: it adds, multiplies or reads the screen.
    pub see_through: bool,
    /// It paints regions for the ID camera.
    pub paints: bool,
    /// The names of its uniforms.
    pub uniforms: Vec<String>,
    /// The names of its instance uniforms, which are plain ones in the copy: a stand-in must not
    /// take one of the few slots that the game has for them.
    pub instance_uniforms: Vec<String>,
    /// Its declarations and functions, with the macros of id_pass.gdshaderinc around the bodies of
    /// `vertex` and `fragment`.
    pub body: String,
}

impl ShaderSource {
    /// Returns `None` for anything but a spatial shader.
    pub fn parse(code: &str) -> Option<Self> {
        let code = without_marks(code);
        let mut source = Self::default();
        let has_outputs = words(&code).any(|word| word == "out" || word == "inout");
        let mut spatial = false;
        let mut missing = vec!["vertex", "fragment"];
        for range in statements(&code) {
            let text = &code[range];
            let words: Vec<&str> = words(text).collect();
            let uses = |names: &[&str]| words.iter().any(|word| names.contains(word));
            match words[..] {
                ["shader_type", kind] => spatial = kind == "spatial",
                ["render_mode", ..] => {
                    let kept = SHAPING_MODES.iter().filter(|mode| words.contains(mode));
                    source.modes.extend(kept);
                    source.see_through |= uses(&BLENDING_MODES);
                }
                ["stencil_mode", ..] => {}
                ["void", stage @ ("vertex" | "fragment"), ..] => {
                    if stage == "vertex" {
                        // A function with an `out` parameter may write whatever it is given.
                        let may_write = |name: &&str| {
                            (has_outputs && words.contains(name)) || assigns(text, name)
                        };
                        source.moves = PLACING.iter().any(may_write);
                        source.projects = uses(&["POSITION", "Z_CLIP_SCALE"]);
                    } else {
                        source.cuts |= uses(&["ALPHA", "DEPTH"]);
                        source.writes_depth = uses(&["DEPTH"]);
                        source.hashed = uses(&["ALPHA_HASH_SCALE"]);
                    }
                    missing.retain(|name| *name != stage);
                    source.body += &wrapped(stage, &text[text.find('{')?..]);
                }
                ["instance", ..] => {
                    source.instance_uniforms.extend(uniform_name(text));
                    source.body += &as_plain_uniform(text);
                }
                _ => {
                    if words.first() == Some(&"uniform") {
                        source.uniforms.extend(uniform_name(text));
                    }
                    source.reads_screen |= uses(&["hint_screen_texture", "hint_depth_texture"]);
                    source.body += text;
                }
            }
            source.cuts |= uses(&["discard"]);
            source.paints |=
                uses(&["keyline_is_id_camera"]) && words.get(1) != Some(&"keyline_is_id_camera");
        }
        for stage in missing {
            source.body += &wrapped(stage, "");
        }
        // These modes round a vertex's place differently, if nothing else.
        source.moves |= ["skip_vertex_transform", "world_vertex_coords"]
            .iter()
            .any(|mode| source.modes.contains(mode));
        source.see_through |= source.reads_screen;
        spatial.then_some(source)
    }

    /// Whether its surface is just its mesh, so that a stock shader can stand in for it.
    pub fn is_plain(&self) -> bool {
        !(self.moves || self.cuts || self.paints)
    }

    /// Whether it is a post-processing quad, which is no part of any model.
    pub fn is_screen_effect(&self) -> bool {
        self.projects && self.reads_screen
    }
}

/// Godot marks where each include begins and ends. This drops the marks, and all of our codec,
/// which the copy includes by itself.
fn without_marks(code: &str) -> String {
    let mut in_codec = false;
    let lines = code.lines().map(|line| {
        let (text, mark) = line.split_once("@@").unwrap_or((line, ""));
        let kept = if in_codec { "" } else { text };
        if mark
            .trim_end()
            .ends_with("keyline/shaders/outline/codec.gdshaderinc")
        {
            in_codec = mark.starts_with('>');
        }
        kept
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn as_plain_uniform(declaration: &str) -> String {
    let plain = declaration.replacen("instance", "", 1);
    let index = plain.split_once("instance_index");
    let Some((before, after)) = index.filter(|(before, _)| before.contains(':')) else {
        return plain;
    };
    let (before, after) = (
        before.trim_end(),
        after.split_once(')').map_or("", |rest| rest.1),
    );
    match after.trim_start().strip_prefix(',') {
        Some(hints) => format!("{before}{hints}"),
        None => format!("{}{after}", before.trim_end_matches([':', ','])),
    }
}

fn wrapped(stage: &str, block: &str) -> String {
    let name = stage.to_uppercase();
    format!("\nvoid {stage}() {{\nKEYLINE_{name}_BEGIN\n{block}\nKEYLINE_{name}_END\n}}\n")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
}

/// Whether `code` may change the variable `name`, or a part of it, by an operator. Many shaders
/// read `VERTEX` only to find their place in the world, and a stock shader can stand in for those.
fn assigns(code: &str, name: &str) -> bool {
    let code: String = code.split_whitespace().collect();
    let steps = |text: &str| text == "++" || text == "--";
    code.match_indices(name).any(|(at, _)| {
        let mut depth = 0;
        let rest = code[at + name.len()..].trim_start_matches(|c: char| {
            depth += i32::from(c == '[') - i32::from(c == ']');
            depth > 0 || c == ']' || c == '.' || c.is_ascii_lowercase()
        });
        let operator = rest.trim_start_matches(['+', '-', '*', '/']);
        (operator.starts_with('=') && !operator.starts_with("=="))
            || rest.get(..2).is_some_and(steps)
            || code.get(at.saturating_sub(2)..at).is_some_and(steps)
    })
}

/// The last word before the hints and the default, outside any array size.
fn uniform_name(declaration: &str) -> Option<String> {
    let head = declaration.split([':', '=', ';']).next()?;
    let outside_brackets = head.split(['[', ']']).step_by(2);
    outside_brackets.flat_map(words).last().map(str::to_owned)
}

/// Splits code after each top-level semicolon and closing brace. Hints may hold any text in quotes.
fn statements(code: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let (mut start, mut depth, mut quoted, mut escaped) = (0, 0, false, false);
    for (at, byte) in code.bytes().enumerate() {
        match byte {
            b'"' if !escaped => quoted = !quoted,
            b'{' if !quoted => depth += 1,
            b'}' if !quoted => depth -= 1,
            _ => {}
        }
        escaped = byte == b'\\' && !escaped;
        if !quoted && depth == 0 && matches!(byte, b';' | b'}') {
            ranges.push(start..at + 1);
            start = at + 1;
        }
    }
    ranges
}
