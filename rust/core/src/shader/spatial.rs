//! Reads a user's spatial shader, and rewrites a copy of it for a stand-in.
//!
//! The copy keeps everything that shapes the surface, such as moved vertices and discards. The
//! input is preprocessed code, which has no comments, macros or includes left.

use super::dither;
use super::part::Part;
use super::text::{may_write, overwrites, replace_words, tokens, uniform_name, without_include};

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

/// The render modes under which what is behind a surface always shows, or may.
const SEE_THROUGH_MODES: [&str; 5] = [
    "blend_add",
    "blend_sub",
    "blend_mul",
    "depth_test_inverted",
    "shadow_to_opacity",
];

/// What a shader does to the shape of its surface.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ShaderSource {
    /// Its render modes that shape the surface.
    pub modes: Vec<&'static str>,
    /// It may put vertices anywhere.
    pub moves: bool,
    /// It leaves them where its mesh has them, but perhaps for rounding.
    pub keeps_vertices: bool,
    /// It discards fragments, or writes their alpha or depth.
    pub cuts: bool,
    /// It cuts by a fragment's place on screen, as a screen-door dither does.
    pub dithers: bool,
    /// It sets its own place in clip space, so `VERTEX` does not tell its depth.
    pub projects: bool,
    /// It sets its place on screen with no regard to its node's.
    is_unplaced: bool,
    /// It writes its fragments' depth.
    pub writes_depth: bool,
    /// It reads the screen's colour, depth or normals.
    pub reads_screen: bool,
    /// It reads the screen's colour, and so draws what is behind it again.
    pub reads_color: bool,
    pub is_unfogged: bool,
    /// It writes an alpha that is blended or hashed, where a scissor would cut by it.
    pub blends: bool,
    /// It sets its alpha afresh, which undoes a node's transparency.
    pub overwrites_alpha: bool,
    /// What is behind it always shows, or shows in a way that a copy cannot follow.
    pub see_through: bool,
    /// It adds its light to what is behind it.
    pub adds: bool,
    /// Godot draws it after all opaque surfaces, from far to near.
    pub sorted: bool,
    /// It is sorted and leaves the depth buffer alone, so those drawn later cover it.
    pub layered: bool,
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
        // The copy includes our codec by itself.
        let code = without_include(code, "keyline/shaders/outline/codec.gdshaderinc");
        let parts = Part::all_of(&code);
        parts
            .iter()
            .find(|part| part.words == ["shader_type", "spatial"])?;
        let in_part = |start: &[&str], names: &[&str]| {
            (parts.iter()).any(|part| part.words.starts_with(start) && part.uses(names))
        };
        let anywhere = |names: &[&str]| in_part(&[], names);
        let has_mode = |names: &[&str]| in_part(&["render_mode"], names);
        let in_stage = |stage: &str, names: &[&str]| in_part(&["void", stage], names);
        let stage = |stage: &str| parts.iter().find(|part| part.stage() == Some(stage));

        let writes_alpha = in_stage("fragment", &["ALPHA"]);
        let writes_depth = in_stage("fragment", &["DEPTH"]);
        let scissored = in_stage("fragment", &["ALPHA_SCISSOR_THRESHOLD"]);
        let hashed = in_stage("fragment", &["ALPHA_HASH_SCALE"]);
        let cuts = writes_alpha || writes_depth || anywhere(&["discard"]);
        let reads_color = anywhere(&["hint_screen_texture"]);
        let reads_screen =
            reads_color || anywhere(&["hint_depth_texture", "hint_normal_roughness_texture"]);
        // A copy has no lights, no stencil and no scene behind it.
        let see_through = has_mode(&SEE_THROUGH_MODES)
            || reads_color
            || (reads_screen && (writes_alpha || anywhere(&["discard"])))
            || in_stage("light", &["ALPHA", "discard"])
            || in_part(&["stencil_mode"], &["read"]);
        let sorted = see_through
            || reads_screen
            || (writes_alpha && !scissored && !hashed)
            || has_mode(&[
                "blend_premul_alpha",
                "depth_draw_never",
                "depth_test_disabled",
            ]);
        let names = |start: &str| {
            let declarations = parts.iter().filter(|part| part.words.starts_with(&[start]));
            declarations
                .filter_map(|part| uniform_name(part.text))
                .collect()
        };
        let dithers = cuts && !reads_screen && !writes_depth && dither::is_likely(&code);
        let displaces = has_mode(&["skip_vertex_transform"])
            || stage("vertex")
                .is_some_and(|part| PLACING.iter().any(|name| may_write(part.text, name, &code)));
        Some(Self {
            modes: SHAPING_MODES
                .into_iter()
                .filter(|mode| has_mode(&[mode]))
                .collect(),
            // This mode rounds a vertex's place differently, if nothing else.
            moves: displaces || has_mode(&["world_vertex_coords"]),
            keeps_vertices: !displaces,
            cuts,
            dithers,
            projects: in_stage("vertex", &["POSITION", "Z_CLIP_SCALE"]),
            is_unplaced: in_stage("vertex", &["POSITION"])
                && !in_stage("vertex", &["MODELVIEW_MATRIX", "MODEL_MATRIX"])
                && !has_mode(&["world_vertex_coords"]),
            writes_depth,
            reads_screen,
            reads_color,
            is_unfogged: has_mode(&["fog_disabled"]),
            blends: writes_alpha && !scissored,
            overwrites_alpha: stage("fragment").is_some_and(|part| overwrites(part.text, "ALPHA")),
            see_through,
            adds: has_mode(&["blend_add"]),
            sorted,
            layered: sorted && !has_mode(&["depth_draw_always", "depth_prepass_alpha"]),
            paints: parts.iter().any(|part| {
                part.uses(&["keyline_is_id_camera"])
                    && part.function() != Some("keyline_is_id_camera")
            }),
            uniforms: names("uniform"),
            instance_uniforms: names("instance"),
            body: copy(&parts, dithers),
        })
    }

    /// Whether its surface is just its mesh, so that a stock shader can stand in for it.
    pub fn is_plain(&self) -> bool {
        !(self.moves || self.cuts || self.paints)
    }

    /// Whether it is a post-processing quad, which is no part of any model.
    pub fn is_screen_effect(&self) -> bool {
        self.is_unplaced && self.reads_screen
    }
}

/// The copy is unshaded, so it has no use for `light`.
fn copy(parts: &[Part], dithers: bool) -> String {
    let mut body = String::new();
    let mut missing = vec!["vertex", "fragment"];
    let mut repeater = dither::Repeater::default();
    for part in parts {
        let mut text = replace_words(part.text, |word, _| {
            (word == "CAMERA_VISIBLE_LAYERS").then(|| "KEYLINE_ID_LAYER".to_owned())
        });
        if dithers && part.stage() != Some("vertex") {
            text = repeater.rewrite(part, &text);
        }
        match (part.words.first(), part.stage()) {
            (Some(&("shader_type" | "render_mode" | "stencil_mode")), _) | (_, Some("light")) => {}
            (Some(&"instance"), _) => body += &as_plain_uniform(&text),
            (_, Some(stage)) => {
                missing.retain(|name| *name != stage);
                body += &wrapped(stage, &text[text.find('{').unwrap_or(0)..]);
            }
            _ => body += &text,
        }
    }
    body.extend(missing.into_iter().map(|stage| wrapped(stage, "")));
    body
}

fn as_plain_uniform(declaration: &str) -> String {
    let mut all: Vec<_> = tokens(declaration).collect();
    let find = |all: &[&str], from: usize, wanted: &[&str]| {
        (from..all.len()).find(|&at| wanted.contains(&all[at]))
    };
    if let Some(colon) = find(&all, 0, &[":"])
        && let Some(hint) = find(&all, colon, &["instance_index"])
        && let Some(end) = find(&all, hint, &[",", "=", ";"])
    {
        // The hint takes the comma after it along, or else the comma or colon before it.
        let before = (colon..hint).rfind(|&at| all[at] == ",").unwrap_or(colon);
        all.drain(if all[end] == "," {
            hint..end + 1
        } else {
            before..end
        });
    }
    all.retain(|&token| token != "instance");
    all.concat()
}

fn wrapped(stage: &str, block: &str) -> String {
    let name = stage.to_uppercase();
    format!("\nvoid {stage}() {{\nKEYLINE_{name}_BEGIN\n{block}\nKEYLINE_{name}_END\n}}\n")
}
