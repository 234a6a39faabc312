//! Interval arithmetic: all the values that a number may have.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::ops::{Add, Div, Mul, Neg, Sub};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub least: f32,
    pub most: f32,
}

impl Span {
    pub const ANY: Self = Self::new(f32::NEG_INFINITY, f32::INFINITY);
    /// Also a truth that is in doubt.
    pub const UNIT: Self = Self::new(0.0, 1.0);
    pub const SIGNED_UNIT: Self = Self::new(-1.0, 1.0);

    pub const fn new(least: f32, most: f32) -> Self {
        Self { least, most }
    }

    pub fn of(value: f32) -> Self {
        Self::around([value])
    }

    pub fn around<const N: usize>(values: [f32; N]) -> Self {
        match values.iter().any(|it| it.is_nan()) {
            true => Self::ANY,
            false => Self::new(
                values.into_iter().fold(f32::INFINITY, f32::min),
                values.into_iter().fold(f32::NEG_INFINITY, f32::max),
            ),
        }
    }

    pub fn exact(self) -> Option<f32> {
        (self.least == self.most).then_some(self.least)
    }

    pub fn holds(self, value: f32) -> bool {
        (self.least..=self.most).contains(&value)
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(self.least.min(other.least), self.most.max(other.most))
    }

    /// Its image under a function that only rises or only falls.
    pub fn through(self, function: impl Fn(f32) -> f32) -> Self {
        Self::around([self.least, self.most].map(function))
    }

    /// The same, for a function that does so in each argument while the other is held.
    pub fn with(self, other: Self, function: impl Fn(f32, f32) -> f32) -> Self {
        let at = |own| other.through(|it| function(own, it));
        at(self.least).union(at(self.most))
    }

    pub fn abs(self) -> Self {
        let ends = self.through(f32::abs);
        Self::new(if self.holds(0.0) { 0.0 } else { ends.least }, ends.most)
    }

    pub fn clamp(self, least: f32, most: f32) -> Self {
        self.through(|it| it.clamp(least, most))
    }

    pub fn sin(self) -> Self {
        let passes = |angle: f32| ((self.least - angle) / TAU).ceil() * TAU + angle <= self.most;
        let ends = self.through(f32::sin).clamp(-1.0, 1.0);
        Self::new(
            if passes(-FRAC_PI_2) { -1.0 } else { ends.least },
            if passes(FRAC_PI_2) { 1.0 } else { ends.most },
        )
    }

    pub fn fract(self) -> Self {
        match self.through(f32::floor).exact() {
            Some(whole) => self - Self::of(whole),
            None => Self::UNIT,
        }
    }

    /// As a truth: 1 if it is surely less, and 0 if it is surely not.
    pub fn is_less(self, other: Self) -> Self {
        self.with(other, |a, b| f32::from(a < b))
    }

    pub fn is_equal(self, other: Self) -> Self {
        let difference = self - other;
        Self::new(
            f32::from(difference.exact() == Some(0.0)),
            f32::from(difference.holds(0.0)),
        )
    }

    pub fn negation(self) -> Self {
        Self::of(1.0) - self.clamp(0.0, 1.0)
    }
}

impl Add for Span {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::around([self.least + other.least, self.most + other.most])
    }
}

impl Neg for Span {
    type Output = Self;
    fn neg(self) -> Self {
        Self::new(-self.most, -self.least)
    }
}

impl Sub for Span {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Span {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        // An endless span holds only finite numbers.
        self.with(other, |a, b| if a == 0.0 || b == 0.0 { 0.0 } else { a * b })
    }
}

impl Div for Span {
    type Output = Self;
    fn div(self, other: Self) -> Self {
        match other.holds(0.0) {
            true => Self::ANY,
            false => self.with(other, |a, b| a / b),
        }
    }
}
