//! The operators and built-in functions of Godot's shading language, on [`Value`]s.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::Mat4;

use super::span::Span;
use super::value::Value;

pub fn operate(operator: &str, a: &Value, b: &Value) -> Value {
    let each = |work: fn(Span, Span) -> Span| Value::zip([a, b], |[a, b]| work(a, b));
    let truth = |it: Span| Value::of([it]);
    let is_equal = || {
        let lanes = each(Span::is_equal).lanes;
        lanes.into_iter().reduce(|a, b| a * b).unwrap_or(Span::UNIT)
    };
    let (x, y) = (a.lane(0), b.lane(0));
    match operator {
        "+" => each(|a, b| a + b),
        "-" => each(|a, b| a - b),
        "*" => a.times(b),
        "/" if a.is_integer || b.is_integer => each(|a, b| (a / b).through(f32::trunc)),
        "/" => each(|a, b| a / b),
        "%" => each(|a, b| {
            b.abs()
                * if a.least < 0.0 {
                    Span::SIGNED_UNIT
                } else {
                    Span::UNIT
                }
        }),
        "<" => truth(x.is_less(y)),
        ">" => truth(y.is_less(x)),
        "<=" => truth(y.is_less(x).negation()),
        ">=" => truth(x.is_less(y).negation()),
        "==" => truth(is_equal()),
        "!=" => truth(is_equal().negation()),
        "&&" => truth(x.clamp(0.0, 1.0) * y.clamp(0.0, 1.0)),
        "||" => truth((x.negation() * y.negation()).negation()),
        _ => Value::default(),
    }
}

/// `None` for a function that is not listed here.
pub fn call(name: &str, arguments: &[Value]) -> Option<Value> {
    Some(match (name, arguments) {
        // A sampler's one lane is the alpha of its texels, if that is known.
        ("texture" | "textureLod" | "textureGrad" | "texelFetch", [sampler, ..]) => Value::of([
            Span::UNIT,
            Span::UNIT,
            Span::UNIT,
            sampler.lane(0).clamp(0.0, 1.0),
        ]),
        ("length", [it]) => Value::of([length(it)]),
        ("distance", [a, b]) => Value::of([length(&operate("-", a, b))]),
        ("dot", [a, b]) => Value::of([sum(&operate("*", a, b))]),
        ("normalize", [it]) => Value::zip([it], |[lane]| (lane / length(it)).clamp(-1.0, 1.0)),
        ("inverse", [it]) => inverse(it).unwrap_or_default(),
        ("transpose", [it]) => {
            let (side, lanes) = (it.side(), 0..it.lanes.len());
            Value::matrix(lanes.map(|at| it.lane(at % side * side + at / side)))
        }
        (_, [a]) => Value::zip([a], of_one(name).map(|it| move |[a]: [Span; 1]| it(a))?),
        (_, [a, b]) => Value::zip([a, b], of_two(name)?),
        (_, [a, b, c]) => Value::zip([a, b, c], of_three(name)?),
        _ => return None,
    })
}

fn of_one(name: &str) -> Option<fn(Span) -> Span> {
    Some(match name {
        "sin" => Span::sin,
        "cos" => |it| (it + Span::of(FRAC_PI_2)).sin(),
        "tan" => |it| it.sin() / (it + Span::of(FRAC_PI_2)).sin(),
        "asin" => |it| it.clamp(-1.0, 1.0).through(f32::asin),
        "acos" => |it| it.clamp(-1.0, 1.0).through(f32::acos),
        "atan" => |it| it.through(f32::atan),
        "tanh" => |it| it.through(f32::tanh),
        "radians" => |it| it.through(f32::to_radians),
        "degrees" => |it| it.through(f32::to_degrees),
        "exp" => |it| it.through(f32::exp),
        "exp2" => |it| it.through(f32::exp2),
        "log" => |it| it.through(f32::ln),
        "log2" => |it| it.through(f32::log2),
        "sqrt" => |it| it.through(|it| it.max(0.0).sqrt()),
        "abs" => Span::abs,
        "sign" => |it| it.through(|it| f32::from(it > 0.0) - f32::from(it < 0.0)),
        "floor" => |it| it.through(f32::floor),
        "ceil" => |it| it.through(f32::ceil),
        "trunc" => |it| it.through(f32::trunc),
        "round" | "roundEven" => |it| it.through(f32::round),
        "fract" => Span::fract,
        _ => return None,
    })
}

fn of_two(name: &str) -> Option<fn([Span; 2]) -> Span> {
    Some(match name {
        "min" => |[a, b]| a.with(b, f32::min),
        "max" => |[a, b]| a.with(b, f32::max),
        "step" => |[edge, it]| it.is_less(edge).negation(),
        "mod" => |[a, b]| b * (a / b).fract(),
        "atan" => |_| Span::new(-PI, PI),
        // GPUs differ on a negative base.
        "pow" => |[base, power]| {
            let size = base.abs().with(power, f32::powf);
            if base.least < 0.0 {
                size.union(-size)
            } else {
                size
            }
        },
        _ => return None,
    })
}

fn of_three(name: &str) -> Option<fn([Span; 3]) -> Span> {
    Some(match name {
        "clamp" => |[it, least, most]| it.with(least, f32::max).with(most, f32::min),
        "mix" => |[a, b, share]| {
            let at = |share| a * Span::of(1.0 - share) + b * Span::of(share);
            at(share.least).union(at(share.most))
        },
        "smoothstep" => |[from, to, it]| {
            let share = ((it - from) / (to - from)).clamp(0.0, 1.0);
            share.through(|it| it * it * (3.0 - 2.0 * it))
        },
        "fma" => |[a, b, c]| a * b + c,
        _ => return None,
    })
}

fn sum(value: &Value) -> Span {
    value
        .lanes
        .iter()
        .copied()
        .reduce(|a, b| a + b)
        .unwrap_or(Span::ANY)
}

fn length(value: &Value) -> Span {
    let squares = Value::zip([value], |[it]| it.abs() * it.abs());
    sum(&squares).through(|it| it.max(0.0).sqrt())
}

/// That of a matrix which is known exactly.
fn inverse(matrix: &Value) -> Option<Value> {
    let whole = Value::construct("mat4", std::slice::from_ref(matrix))?;
    let lanes: Option<Vec<_>> = whole.lanes.iter().map(|it| it.exact()).collect();
    let whole = Mat4::from_cols_slice(&lanes?).try_inverse()?;
    let whole = Value::matrix(whole.to_cols_array().map(Span::of));
    Value::construct(&format!("mat{}", matrix.side()), &[whole])
}
