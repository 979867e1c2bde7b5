//! Conversions and operators on scalars. Concrete integers wrap round; all else that overflows fails.

use std::cmp::Ordering;

use shadelog_facts::Failure;

use super::{Failed, Outcome, Value};
use crate::check::types::Scalar;
use crate::syntax::operator::{BinaryOp, UnaryOp};

/// Computes in one scalar type.
#[derive(Clone, Copy)]
pub(crate) struct Arithmetic(pub Scalar);

const LARGEST_F16: f64 = 65504.0;

/// The `f16` next toward zero. WGSL lets a value round either way, and Tint goes this way.
fn truncate_to_f16(value: f64) -> f64 {
    let exponent = ((value.to_bits() >> 52) & 0x7ff) as i32 - 1023;
    let step = 2_f64.powi(exponent.max(-14) - 10);
    (value / step).trunc() * step
}

impl Value {
    /// The number in a float.
    pub(super) fn float(self) -> f64 {
        match self {
            Self::Float(value) => value,
            _ => 0.0,
        }
    }

    /// The shortest decimal form that gives this value in the type `scalar`.
    pub fn decimal(self, scalar: Scalar) -> String {
        match (self, scalar) {
            (Self::Float(value), Scalar::F32) => (value as f32).to_string(),
            (Self::Float(value), Scalar::F16) => (0..17)
                .filter_map(|digits| format!("{value:.digits$e}").parse().ok())
                .find(|&short| truncate_to_f16(short) == value)
                .unwrap_or(value)
                .to_string(),
            (Self::Float(value), _) => value.to_string(),
            (Self::Bool(value), _) => value.to_string(),
            _ => Arithmetic(scalar).whole(self).to_string(),
        }
    }
}

impl Arithmetic {
    pub fn zero(self) -> Value {
        match self.0 {
            Scalar::Bool => Value::Bool(false),
            scalar if scalar.is_float() => Value::Float(0.0),
            _ => Value::Int(0),
        }
    }

    /// The number in an integer or a `bool`.
    pub fn whole(self, value: Value) -> i128 {
        match value {
            Value::Int(value) if self.0 == Scalar::U64 => (value as u64).into(),
            Value::Int(value) => value.into(),
            other => (other == Value::Bool(true)).into(),
        }
    }

    /// A value for a message.
    pub fn show(self, value: Value) -> String {
        let plain = value.decimal(self.0);
        match (value, self.0) {
            _ if plain.len() <= 20 => plain,
            (Value::Float(value), Scalar::F32) => format!("{:e}", value as f32),
            _ => format!("{:e}", value.float()),
        }
    }

    pub fn fail<T>(self, failure: Failure, what: String) -> Outcome<T> {
        Err(Box::new(Failed {
            failure,
            what,
            scalar: self.0,
        }))
    }

    /// The least and the greatest integer.
    pub(super) fn range(self) -> (i128, i128) {
        let count = 1_i128 << self.0.bits();
        if self.0.is_unsigned() {
            (0, count - 1)
        } else {
            (-count / 2, count / 2 - 1)
        }
    }

    pub(super) fn holds(self, value: i128) -> bool {
        let (least, greatest) = self.range();
        (least..=greatest).contains(&value)
    }

    /// The integer with the low bits of `value`.
    pub(super) fn wrap(self, value: i128) -> Value {
        let (least, _) = self.range();
        let mask = (1_i128 << self.0.bits()) - 1;
        Value::Int(((value.wrapping_sub(least) & mask) + least) as i64)
    }

    /// `value` as a float of this type, unless it lies beyond the largest.
    pub(super) fn represent(self, value: f64) -> Option<Value> {
        Some(Value::Float(match self.0 {
            Scalar::F16 if value.abs() <= LARGEST_F16 => truncate_to_f16((value as f32).into()),
            Scalar::F32 if value.abs() <= f32::MAX.into() => (value as f32).into(),
            Scalar::AbstractFloat | Scalar::F64 if value.is_finite() => value,
            _ => return None,
        }))
    }

    /// The result of a computation on floats, which may round to the largest one.
    pub(super) fn rounded(self, exact: f64, what: impl FnOnce() -> String) -> Outcome {
        let is_narrow = self.0.bits() < 64;
        match self.represent(if is_narrow {
            (exact as f32).into()
        } else {
            exact
        }) {
            Some(value) => Ok(value),
            None if exact.is_nan() => self.fail(Failure::Domain, what()),
            None => self.fail(Failure::Overflow, what()),
        }
    }

    /// `T(value)`, where `value` has the type `from`.
    pub fn convert(self, value: Value, from: Scalar) -> Outcome {
        let source = Self(from);
        let converted = match value {
            _ if self.0 == Scalar::Bool => Some(Value::Bool(value != source.zero())),
            Value::Float(value) if self.0.is_float() => self.represent(value),
            Value::Float(value) => Some(self.saturate(value, from)),
            _ if self.0.is_float() => self.represent(source.whole(value) as f64),
            _ if from == Scalar::AbstractInt && !self.holds(source.whole(value)) => None,
            _ => Some(self.wrap(source.whole(value))),
        };
        converted.map_or_else(|| self.fail(Failure::Range, source.show(value)), Ok)
    }

    /// The integer nearest to `value` cut toward zero, among those that the type `from` has too.
    fn saturate(self, value: f64, from: Scalar) -> Value {
        let digits = if from == Scalar::F32 { 24 } else { 53 };
        let (least, greatest) = self.range();
        let spare = (greatest.ilog2() + 1).saturating_sub(digits);
        self.wrap((value as i128).clamp(least, greatest >> spare << spare))
    }

    pub fn unary(self, op: UnaryOp, value: Value) -> Value {
        match (op, value) {
            (_, Value::Bool(value)) => Value::Bool(!value),
            (_, Value::Float(value)) => Value::Float(-value),
            (UnaryOp::Negate, _) => self.wrap(-self.whole(value)),
            _ => self.wrap(!self.whole(value)),
        }
    }

    pub fn compare(self, a: Value, b: Value) -> Ordering {
        match (a, b) {
            (Value::Float(a), Value::Float(b)) => a.partial_cmp(&b).unwrap_or(Ordering::Equal),
            _ => self.whole(a).cmp(&self.whole(b)),
        }
    }

    /// Refuses a right operand with which `op` has no result, whatever stands on its left.
    pub fn check_right(self, op: BinaryOp, right: Value) -> Outcome<()> {
        let Value::Int(right) = right else {
            return Ok(());
        };
        match op {
            BinaryOp::Divide | BinaryOp::Remainder if right == 0 => {
                self.fail(Failure::DivisionByZero, op.spelling().to_owned())
            }
            _ if op.is_shift() && !self.0.is_abstract() && right >= self.0.bits().into() => {
                self.fail(Failure::ShiftCount, right.to_string())
            }
            _ => Ok(()),
        }
    }

    pub fn binary(self, a: Value, op: BinaryOp, b: Value) -> Outcome {
        use BinaryOp::*;
        self.check_right(op, b)?;
        let what = || format!("{} {} {}", self.show(a), op.spelling(), self.show(b));
        if op.is_comparison() {
            let order = self.compare(a, b);
            return Ok(Value::Bool(match op {
                Less => order.is_lt(),
                LessEqual => order.is_le(),
                Greater => order.is_gt(),
                GreaterEqual => order.is_ge(),
                Equal => order.is_eq(),
                _ => order.is_ne(),
            }));
        }
        if let (Value::Float(x), Value::Float(y)) = (a, b) {
            let exact = match op {
                Add => x + y,
                Subtract => x - y,
                Multiply => x * y,
                _ if y == 0.0 => return self.fail(Failure::Domain, what()),
                Divide => x / y,
                _ => {
                    // The steps of an `f16` remainder may lie beyond that type.
                    let steps = Self(if self.0 == Scalar::F16 {
                        Scalar::F32
                    } else {
                        self.0
                    });
                    let times = steps.rounded(x / y, what)?.float().trunc();
                    x - steps.rounded(y * times, what)?.float()
                }
            };
            return self.rounded(exact, what);
        }
        let (x, y) = (self.whole(a), self.whole(b));
        // Past 64 places, an abstract integer has overflowed or is spent.
        let places = y.clamp(0, 64) as u32;
        let (exact, may_wrap) = match op {
            Add => (x + y, true),
            Subtract => (x - y, true),
            Multiply => (x.wrapping_mul(y), true),
            Divide => (x / y, false),
            // The remainder fails where the quotient does.
            Remainder if !self.holds(x / y) => (x / y, false),
            Remainder => (x % y, false),
            ShiftLeft => (x << places, false),
            ShiftRight => (x >> places, false),
            BitAnd | And => (x & y, false),
            BitOr | Or => (x | y, false),
            _ => (x ^ y, false),
        };
        match self.0 {
            Scalar::Bool => Ok(Value::Bool(exact != 0)),
            scalar if self.holds(exact) || may_wrap && !scalar.is_abstract() => {
                Ok(self.wrap(exact))
            }
            _ => self.fail(Failure::Overflow, what()),
        }
    }

    pub fn add(self, a: Value, b: Value) -> Outcome {
        self.binary(a, BinaryOp::Add, b)
    }

    pub fn subtract(self, a: Value, b: Value) -> Outcome {
        self.binary(a, BinaryOp::Subtract, b)
    }

    pub fn multiply(self, a: Value, b: Value) -> Outcome {
        self.binary(a, BinaryOp::Multiply, b)
    }

    /// The sum of the products of the pairs.
    pub fn dot(self, mut pairs: impl Iterator<Item = (Value, Value)>) -> Outcome {
        pairs.try_fold(self.zero(), |sum, (a, b)| {
            self.add(sum, self.multiply(a, b)?)
        })
    }
}
