//! A shader's scalars, vectors and matrices, with a [`Span`] in each lane.

use glam::{Affine2, Mat4, Vec2};

use super::span::Span;

/// With no lanes, nothing is known of it, not even its type.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Value {
    /// A matrix's come column by column.
    pub(super) lanes: Vec<Span>,
    pub(super) is_matrix: bool,
    pub(super) is_integer: bool,
}

impl Value {
    pub fn exactly(lanes: &[f32]) -> Self {
        Self::of(lanes.iter().map(|&it| Span::of(it)))
    }

    pub fn between(least: Vec2, most: Vec2) -> Self {
        Self::of([0, 1].map(|axis| Span::around([least[axis], most[axis]])))
    }

    pub(super) fn of(lanes: impl IntoIterator<Item = Span>) -> Self {
        Self {
            lanes: lanes.into_iter().collect(),
            ..Self::default()
        }
    }

    pub(super) fn matrix(lanes: impl IntoIterator<Item = Span>) -> Self {
        Self {
            is_matrix: true,
            ..Self::of(lanes)
        }
    }

    pub(super) fn of_transform(it: Affine2) -> Self {
        let [x, y] = [it.x_axis, it.y_axis].map(|it| it.extend(0.0).extend(0.0));
        let whole = Mat4::from_cols(x, y, glam::Vec4::Z, it.translation.extend(0.0).extend(1.0));
        Self::matrix(whole.to_cols_array().map(Span::of))
    }

    /// What the constructor of the type `name` makes, if that is a type of numbers.
    pub(super) fn construct(name: &str, parts: &[Self]) -> Option<Self> {
        let kind = name.trim_end_matches(['2', '3', '4']);
        let side: usize = name[kind.len()..].parse().unwrap_or(1);
        let is_integer = ["int", "uint", "ivec", "uvec"].contains(&kind);
        let is_truth = ["bool", "bvec"].contains(&kind);
        if !(is_integer || is_truth || ["float", "vec", "mat"].contains(&kind)) {
            return None;
        }
        let is_known = parts.iter().all(|it| !it.lanes.is_empty());
        let given = parts.iter().flat_map(|it| it.lanes.clone());
        let given = Self::of(given.filter(|_| is_known));
        if kind == "mat" {
            let lane = |at: usize| {
                let (column, row) = (at / side, at % side);
                let identity = Span::of(f32::from(column == row));
                match parts {
                    [it] if it.is_matrix && column.max(row) >= it.side() => identity,
                    [it] if it.is_matrix => it.lane(column * it.side() + row),
                    [it] if it.lanes.len() == 1 => it.lane(0) * identity,
                    _ => given.lane(at),
                }
            };
            return Some(Self::matrix((0..side * side).map(lane)));
        }
        let lanes = (0..side).map(|at| match given.lane(at) {
            it if is_integer => it.through(f32::trunc),
            it if is_truth => it.is_equal(Span::of(0.0)).negation(),
            it => it,
        });
        Some(Self {
            is_integer,
            ..Self::of(lanes)
        })
    }

    /// A scalar is the same in every lane.
    pub(super) fn lane(&self, at: usize) -> Span {
        let at = if self.lanes.len() == 1 { 0 } else { at };
        self.lanes.get(at).copied().unwrap_or(Span::ANY)
    }

    /// How many columns a matrix has.
    pub(super) fn side(&self) -> usize {
        self.lanes.len().isqrt()
    }

    /// Lane by lane. If the size of one of them is not known, nor is that of the result.
    pub(super) fn zip<const N: usize>(all: [&Self; N], work: impl Fn([Span; N]) -> Span) -> Self {
        let count = all.iter().map(|it| it.lanes.len()).max().unwrap_or(0);
        let is_known = count > 1 || all.iter().all(|it| !it.lanes.is_empty());
        let lanes = (0..count).filter(|_| is_known);
        Self {
            is_matrix: all.iter().any(|it| it.is_matrix),
            is_integer: all.iter().all(|it| it.is_integer),
            ..Self::of(lanes.map(|at| work(all.map(|it| it.lane(at)))))
        }
    }

    pub(super) fn union(&self, other: &Self) -> Self {
        Self::zip([self, other], |[a, b]| a.union(b))
    }

    pub(super) fn times(&self, other: &Self) -> Self {
        let side = if self.is_matrix { self } else { other }.side();
        let sum =
            |term: &dyn Fn(usize) -> Span| (0..side).map(term).fold(Span::of(0.0), |a, b| a + b);
        let of_left = |at: usize| {
            sum(&|k| self.lane(k * side + at % side) * other.lane(at / side * side + k))
        };
        let of_right = |at: usize| sum(&|k| self.lane(k) * other.lane(at * side + k));
        match (self.lanes.len(), other.lanes.len()) {
            (0, _) | (_, 0) => Self::default(),
            (_, count @ 2..) if self.is_matrix => Self {
                is_matrix: other.is_matrix,
                ..Self::of((0..count).map(of_left))
            },
            (2.., _) if other.is_matrix => Self::of((0..side).map(of_right)),
            _ => Self::zip([self, other], |[a, b]| a * b),
        }
    }

    /// The lanes that `[index]` picks, if that is certain.
    pub(super) fn indexed(&self, index: &Self) -> Option<Vec<usize>> {
        let index = (index.lane(0).exact()).filter(|it| (0.0..4.0).contains(it))? as usize;
        let count = if self.is_matrix { self.side() } else { 1 };
        Some((index * count..(index + 1) * count).collect())
    }

    /// The lanes that letters such as `xy` pick.
    pub(super) fn swizzled(letters: &str) -> Option<Vec<usize>> {
        letters
            .chars()
            .map(|it| Some("xyzwrgbastpq".find(it)? % 4))
            .collect()
    }

    pub(super) fn picked(&self, lanes: &[usize]) -> Self {
        Self {
            is_integer: self.is_integer,
            ..Self::of(
                lanes
                    .iter()
                    .filter(|_| !self.lanes.is_empty())
                    .map(|&it| self.lane(it)),
            )
        }
    }
}
