//! What operations compute.
//!
//! Beside its 32 bits a term has an *exact* value: what sums, differences, products and left shifts
//! give without wrapping. Only [`Unary::Fits`] can tell the two apart.

use crate::linear::Interval;

/// How 32 bits are read as a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    /// From 0.
    Unsigned,
    /// From -2³¹.
    Signed,
}

/// An operation on two terms. `x / 0` is `x`, `x % 0` is 0, and a shift is by its count modulo 32.
/// A `Remainder` has the sign of its left operand, and a `Modulo` that of its right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Modulo,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Min,
    Max,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

/// An operation on one term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Unary {
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    ReverseBits,
    /// The same bits, whose exact value is this reading of them.
    Read(Sign),
    /// Whether the exact value is this reading of the bits.
    Fits(Sign),
    /// Whether the exact value is no less than this reading can be.
    AtLeast(Sign),
    /// Whether it is no greater.
    AtMost(Sign),
    /// The same value, which counts the rounds of a loop.
    Counts(Trend, Sign),
}

/// How a counter moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trend {
    /// By adding what is not a negative constant.
    Rising,
    /// By adding a negative constant.
    Falling,
    /// By a shift to the left.
    Doubling,
}

/// The operations that each [`Binary`] is made of. A shift's count is at most 32.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight(Sign),
    Min(Sign),
    Max(Sign),
    Equal,
    Less(Sign),
}

/// How many values 32 bits have.
pub const WRAP: i64 = 1 << 32;

/// From here on, an exact value keeps only its bits.
const HUGE: i128 = 1 << 100;

impl Sign {
    /// The least number.
    pub(crate) fn base(self) -> i64 {
        match self {
            Self::Unsigned => 0,
            Self::Signed => i32::MIN.into(),
        }
    }

    pub(crate) fn range(self) -> Interval {
        Interval::new(self.base(), self.base() + WRAP - 1)
    }

    pub(crate) fn read(self, exact: i128) -> i128 {
        match self {
            Self::Unsigned => (exact as u32).into(),
            Self::Signed => (exact as i32).into(),
        }
    }
}

impl Unary {
    pub(crate) fn apply(self, a: i128) -> i128 {
        let bits = a as u32;
        match self {
            Self::CountOnes => bits.count_ones().into(),
            Self::LeadingZeros => bits.leading_zeros().into(),
            Self::TrailingZeros => bits.trailing_zeros().into(),
            Self::ReverseBits => bits.reverse_bits().into(),
            Self::Read(sign) => sign.read(a),
            Self::Fits(sign) => (sign.read(a) == a).into(),
            Self::AtLeast(sign) => (a >= sign.range().low.into()).into(),
            Self::AtMost(sign) => (a <= sign.range().high.into()).into(),
            Self::Counts(..) => a,
        }
    }

    /// The exact values for which it holds, if it tests those.
    pub(crate) fn allowed(self) -> Option<Interval> {
        match self {
            Self::Fits(sign) => Some(sign.range()),
            Self::AtLeast(sign) => Some(Interval {
                low: sign.range().low,
                ..Interval::ALL
            }),
            Self::AtMost(sign) => Some(Interval {
                high: sign.range().high,
                ..Interval::ALL
            }),
            _ => None,
        }
    }
}

impl Operator {
    pub fn apply(self, a: i128, b: i128) -> i128 {
        let (x, y) = (a as u32, b as u32);
        let unwrapped = |exact: Option<i128>, bits: u32| {
            let is_known = |value: i128| (1 - HUGE..HUGE).contains(&value);
            exact
                .filter(|&it| is_known(a) && is_known(b) && is_known(it))
                .unwrap_or(HUGE + i128::from(bits))
        };
        match self {
            Self::Add => unwrapped(a.checked_add(b), x.wrapping_add(y)),
            Self::Subtract => unwrapped(a.checked_sub(b), x.wrapping_sub(y)),
            Self::Multiply => unwrapped(a.checked_mul(b), x.wrapping_mul(y)),
            Self::ShiftLeft => unwrapped(a.checked_mul(1 << y.min(32)), x.unbounded_shl(y)),
            Self::Divide => x.checked_div(y).unwrap_or(x).into(),
            Self::Remainder => x.checked_rem(y).unwrap_or(0).into(),
            Self::And => (x & y).into(),
            Self::Or => (x | y).into(),
            Self::Xor => (x ^ y).into(),
            Self::ShiftRight(sign) => sign.read(a) >> y.min(32),
            Self::Min(sign) => sign.read(a).min(sign.read(b)),
            Self::Max(sign) => sign.read(a).max(sign.read(b)),
            Self::Equal => (x == y).into(),
            Self::Less(sign) => (sign.read(a) < sign.read(b)).into(),
        }
    }

    /// Its result for a right operand that decides it alone.
    pub fn apply_to_any(self, b: i128) -> Option<i128> {
        match (self, b as u32) {
            (Self::ShiftRight(Sign::Unsigned), 32..)
            | (Self::And | Self::Less(Sign::Unsigned), 0) => Some(0),
            _ => None,
        }
    }

    /// Whether its exact value comes of those of its operands.
    pub fn is_unwrapped(self) -> bool {
        matches!(
            self,
            Self::Add | Self::Subtract | Self::Multiply | Self::ShiftLeft
        )
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight(_))
    }
}

/// Whether a step or a multiplier is that of a hash, which is meant to wrap.
pub fn is_scrambling(constant: i64) -> bool {
    constant != 0 && constant.abs() >> constant.trailing_zeros() > 1 << 22
}
