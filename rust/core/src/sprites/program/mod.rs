//! What a canvas shader can do to its art. Godot tells no one, so its functions are run here on intervals
//! instead of numbers: `vertex()` on all the vertices at once and at every time, for how far they move.

mod functions;
mod pattern;
mod run;
mod span;
mod syntax;
mod value;

use std::f32::consts::{E, PI, TAU};

use glam::{Affine2, Vec2};

use self::run::{Run, Variables};
use self::span::Span;
use self::syntax::{Expression, Function, Parser};
pub use self::value::Value;
use super::Bounds;
use crate::shader::text::{statements, words};

/// Where the code sets no bound, art is taken to move by this share of its size, and this much more.
const GUESS: (f32, f32) = (0.5, 32.0);
/// Bounds are rounded out to this, so that a uniform which is animated seldom changes them.
const STEP: f32 = 8.0;

/// Who sets a uniform's value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setter {
    Material,
    Instance,
    /// A global uniform, whose value Godot tells only to the editor.
    Project,
}

struct Global {
    /// `None` for a constant.
    setter: Option<Setter>,
    kind: String,
    name: String,
    default: Option<Expression>,
}

/// What a shader is given.
pub struct Vertices {
    /// In the item's pixels.
    pub bounds: Bounds,
    pub uv: Bounds,
    pub texture_size: Option<Vec2>,
    pub to_world: Affine2,
}

pub struct Program {
    globals: Vec<Global>,
    varyings: Vec<(String, Value)>,
    functions: Vec<Function>,
    /// Whether `VERTEX` is in the world's pixels before `vertex()`, and after it.
    is_in_world: [bool; 2],
}

impl Program {
    /// `code` is preprocessed. What cannot be parsed is left out, and so is unknown.
    pub fn of(code: &str) -> Self {
        let (mut globals, mut functions, mut modes) = (Vec::new(), Vec::new(), Vec::new());
        let mut varyings = Vec::new();
        for statement in statements(code).into_iter().map(|range| &code[range]) {
            let Some(mut parser) = Parser::new(statement) else {
                continue;
            };
            let setter = match (parser.take("instance"), parser.take("global")) {
                (Some(_), _) => Setter::Instance,
                (_, Some(_)) => Setter::Project,
                _ => Setter::Material,
            };
            let setter = parser.take("uniform").map(|_| setter);
            if setter.is_some() || parser.take("const").is_some() {
                let global = parser.global();
                globals.extend(global.map(|(kind, name, default)| Global {
                    setter,
                    kind,
                    name,
                    default,
                }));
            } else if parser.take("varying").is_some() {
                parser.take("flat").or_else(|| parser.take("smooth"));
                varyings.extend(
                    parser
                        .global()
                        .map(|(kind, name, _)| (name, unknown(&kind))),
                );
            } else if parser.take("render_mode").is_some() {
                modes.extend(words(statement));
            } else {
                functions.extend(parser.function());
            }
        }
        let begins_in_world = modes.contains(&"world_vertex_coords");
        let skips = modes.contains(&"skip_vertex_transform");
        Self {
            globals,
            varyings,
            functions,
            is_in_world: [begins_in_world && !skips, begins_in_world || skips],
        }
    }

    /// The usual reach of a shader, for art of which too little is known.
    pub fn guess(art: Bounds) -> Bounds {
        art.grown(GUESS.0 * art.size().max_element() + GUESS.1)
    }

    /// Where the art is and may be moved to, in the item's pixels. `uniform` gives the value of one that
    /// has been set.
    pub fn bounds(
        &self,
        given: &Vertices,
        uniform: impl Fn(&str, Setter) -> Option<Value>,
    ) -> Bounds {
        let way = |is_in_world| {
            if is_in_world {
                given.to_world
            } else {
                Affine2::IDENTITY
            }
        };
        let [into, out_of] = self.is_in_world.map(way);
        let moved = self
            .moved(given.bounds.through(into), given, uniform)
            .unwrap_or_default();
        let [x, y] = [0, 1].map(|axis| moved.lane(axis));
        let guess = Self::guess(given.bounds).through(out_of);
        let or_guess = |found: Vec2, guess| Vec2::select(found.is_finite_mask(), found, guess);
        let found = Bounds {
            min: or_guess(Vec2::new(x.least, y.least), guess.min),
            max: or_guess(Vec2::new(x.most, y.most), guess.max),
        };
        let all = found
            .through(out_of.inverse())
            .union(given.bounds)
            .grown(1.0);
        Bounds {
            min: (all.min / STEP).floor() * STEP,
            max: (all.max / STEP).ceil() * STEP,
        }
    }

    fn moved(
        &self,
        vertex: Bounds,
        given: &Vertices,
        uniform: impl Fn(&str, Setter) -> Option<Value>,
    ) -> Option<Value> {
        let run = self.begin(Span::new(0.0, f32::INFINITY), uniform);
        let texel = given
            .texture_size
            .map(|it| Value::exactly(&it.recip().to_array()));
        let variables = vec![
            ("VERTEX", Value::between(vertex.min, vertex.max)),
            ("UV", Value::between(given.uv.min, given.uv.max)),
            ("COLOR", Value::of([Span::UNIT; 4])),
            (
                "TEXTURE_PIXEL_SIZE",
                texel.unwrap_or_else(|| unknown("vec2")),
            ),
            ("MODEL_MATRIX", Value::of_transform(given.to_world)),
            ("CANVAS_MATRIX", unknown("mat4")),
            ("INSTANCE_CUSTOM", unknown("vec4")),
        ];
        self.run(run, "vertex", variables)
    }

    /// What becomes of the first of `variables`.
    fn run<'a>(
        &'a self,
        mut run: Run<'a>,
        name: &str,
        mut variables: Variables<'a>,
    ) -> Option<Value> {
        variables.extend(self.varyings.iter().map(|(name, it)| (&**name, it.clone())));
        let function = self.functions.iter().find(|it| it.name == name)?;
        Some(run.function(function, variables)?.1.swap_remove(0).1)
    }

    fn begin(&self, time: Span, uniform: impl Fn(&str, Setter) -> Option<Value>) -> Run<'_> {
        let constants = [
            ("PI", PI),
            ("TAU", TAU),
            ("E", E),
            ("true", 1.0),
            ("false", 0.0),
        ];
        let mut run = Run::new(
            &self.functions,
            constants
                .map(|(name, it)| (name, Value::exactly(&[it])))
                .into(),
        );
        run.globals.push(("TIME", Value::of([time])));
        for global in self
            .globals
            .iter()
            .filter(|it| !it.kind.contains("sampler"))
        {
            let value = match (
                global.setter.and_then(|it| uniform(&global.name, it)),
                &global.default,
            ) {
                _ if global.setter == Some(Setter::Project) => Some(Value::default()),
                (Some(value), _) => Some(value),
                (None, Some(default)) => run.value(default, &mut Vec::new()),
                (None, None) => Some(Value::exactly(&[f32::from(global.kind.starts_with("mat"))])),
            };
            let value = value.and_then(|it| Value::construct(&global.kind, &[it]));
            run.globals.push((&global.name, value.unwrap_or_default()));
        }
        run
    }
}

/// Any value of a type.
fn unknown(kind: &str) -> Value {
    Value::construct(kind, &[]).unwrap_or_default()
}

#[cfg(test)]
mod tests;
