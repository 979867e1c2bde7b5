//! Intervals, and sums of multiples of atoms.

use std::ops::{Add, Mul, Neg, Sub};

use smallvec::SmallVec;

/// An integer variable of the linear problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Atom(pub u32);

impl Atom {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An end of an interval that bounds nothing.
pub const INFINITE: i64 = 1 << 62;

/// The integers from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Interval {
    pub const ALL: Self = Self::new(-INFINITE, INFINITE);

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub fn point(value: i64) -> Self {
        Self::new(value, value)
    }

    /// The least one that holds these ends.
    pub fn around(low: i128, high: i128) -> Self {
        let most = i128::from(INFINITE);
        Self::new(
            low.clamp(-most, most - 1) as i64,
            high.clamp(1 - most, most) as i64,
        )
    }

    /// Its ends, of which an infinite one stays so in a sum with any finite one.
    fn ends(self) -> [i128; 2] {
        [self.low, self.high].map(|end| match end.abs() {
            INFINITE => i128::from(end) << 1,
            _ => end.into(),
        })
    }

    pub fn is_within(self, other: Self) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    /// How many more values than one it has.
    pub fn width(self) -> i64 {
        self.high.saturating_sub(self.low)
    }

    pub fn nearest_zero(self) -> i64 {
        self.low.max(self.high.min(0))
    }

    /// What the two share, or else `self`: the constraints that follow will find the conflict.
    pub fn narrowed(self, other: Self) -> Self {
        let common = Self::new(self.low.max(other.low), self.high.min(other.high));
        if common.low <= common.high {
            common
        } else {
            self
        }
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// Its quotients by a positive divisor, rounded down.
    pub fn floor(self, divisor: i64) -> Self {
        let divide = |end: i64| match end.abs() {
            INFINITE => end,
            _ => end.div_euclid(divisor),
        };
        Self::new(divide(self.low), divide(self.high))
    }
}

impl Add for Interval {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        let ([a, b], [c, d]) = (self.ends(), other.ends());
        Self::around(a + c, b + d)
    }
}

impl Neg for Interval {
    type Output = Self;
    fn neg(self) -> Self {
        Self::new(-self.high, -self.low)
    }
}

impl Mul for Interval {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        let ([a, b], [c, d]) = (self.ends(), other.ends());
        let [w, x, y, z] = [a * c, a * d, b * c, b * d];
        Self::around(w.min(x).min(y).min(z), w.max(x).max(y).max(z))
    }
}

/// A constant plus multiples of atoms, which are in order and have no factor of 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Linear {
    pub parts: SmallVec<[(Atom, i64); 4]>,
    pub constant: i64,
}

impl Linear {
    /// The sum of `parts`, in any order.
    pub fn sum(parts: impl IntoIterator<Item = (Atom, i64)>, constant: i64) -> Self {
        let mut parts: SmallVec<[(Atom, i64); 4]> = parts.into_iter().collect();
        parts.sort_unstable();
        parts.dedup_by(|next, kept| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0 };
            next.0 == kept.0
        });
        parts.retain(|part| part.1 != 0);
        Self { parts, constant }
    }

    /// `self + factor * other`.
    pub fn plus(&self, factor: i64, other: &Self) -> Self {
        let scaled = other.parts.iter().map(|&(atom, it)| (atom, it * factor));
        Self::sum(
            self.parts.iter().copied().chain(scaled),
            self.constant + factor * other.constant,
        )
    }

    pub fn times(&self, factor: i64) -> Self {
        Self::default().plus(factor, self)
    }

    pub fn as_constant(&self) -> Option<i64> {
        self.parts.is_empty().then_some(self.constant)
    }

    /// The largest of its numbers, without its sign.
    pub fn magnitude(&self) -> i64 {
        let factors = self.parts.iter().map(|part| part.1.abs());
        factors.fold(self.constant.abs(), i64::max)
    }

    /// The greatest common divisor of its factors.
    pub fn content(&self) -> i64 {
        self.parts.iter().fold(0, |all, part| gcd(all, part.1))
    }

    pub fn value(&self, model: &[i64]) -> i128 {
        value(&self.parts, self.constant, model)
    }
}

pub fn value(parts: &[(Atom, i64)], constant: i64, model: &[i64]) -> i128 {
    let product = |&(atom, it): &(Atom, i64)| i128::from(it) * i128::from(model[atom.index()]);
    parts.iter().map(product).sum::<i128>() + i128::from(constant)
}

pub fn gcd(a: i64, b: i64) -> i64 {
    let (mut a, mut b) = (a.abs(), b.abs());
    if a == 1 || b == 1 {
        return 1;
    }
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

impl From<i64> for Linear {
    fn from(constant: i64) -> Self {
        let parts = SmallVec::new();
        Self { parts, constant }
    }
}

impl From<Atom> for Linear {
    fn from(atom: Atom) -> Self {
        let parts = SmallVec::from_slice(&[(atom, 1)]);
        Self { parts, constant: 0 }
    }
}

impl Add<i64> for Linear {
    type Output = Self;
    fn add(mut self, constant: i64) -> Self {
        self.constant += constant;
        self
    }
}

impl Sub for &Linear {
    type Output = Linear;
    fn sub(self, other: Self) -> Linear {
        self.plus(-1, other)
    }
}
