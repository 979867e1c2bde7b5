//! The values of constant expressions. What is not worked out here has no value, never a wrong one.

use super::types::Scalar;
use crate::arena::{Arena, Id};
use crate::syntax::operator::{BinaryOp, UnaryOp};

pub(crate) type ValueId = Id<Value>;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Value {
    Bool(bool),
    Int(i64),
    Float(f64),
    /// A run of [`Values::parts`]. Parts are shared, so constants that double stay small.
    Composite {
        start: u32,
        length: u32,
    },
}

#[derive(Default)]
pub(crate) struct Values {
    pub all: Arena<Value>,
    parts: Vec<Option<ValueId>>,
}

impl Values {
    pub fn int(&self, id: ValueId) -> Option<i64> {
        match self.all[id] {
            Value::Int(value) => Some(value),
            _ => None,
        }
    }

    pub fn composite(&mut self, parts: &[Option<ValueId>]) -> ValueId {
        let start = self.parts.len() as u32;
        self.parts.extend(parts);
        self.all.push(Value::Composite {
            start,
            length: parts.len() as u32,
        })
    }

    /// The parts of a composite; `None` for a scalar.
    pub fn parts(&self, id: ValueId) -> Option<&[Option<ValueId>]> {
        match self.all[id] {
            Value::Composite { start, length } => {
                Some(&self.parts[start as usize..][..length as usize])
            }
            _ => None,
        }
    }

    pub fn part(&self, id: ValueId, index: usize) -> Option<ValueId> {
        *self.parts(id)?.get(index)?
    }

    /// Applies `operation` to scalars, or lane by lane to vectors and scalars.
    pub fn map<const N: usize>(
        &mut self,
        operands: [ValueId; N],
        operation: impl Fn([Value; N]) -> Option<Value>,
    ) -> Option<ValueId> {
        let lane = |values: &mut Self, index: usize| {
            let mut scalars = [Value::Bool(false); N];
            for (scalar, id) in scalars.iter_mut().zip(operands) {
                let id = if values.parts(id).is_some() {
                    values.part(id, index)?
                } else {
                    id
                };
                *scalar = values.all[id];
            }
            Some(values.all.push(operation(scalars)?))
        };
        match operands
            .iter()
            .find_map(|&id| self.parts(id).map(<[_]>::len))
        {
            None => lane(self, 0),
            Some(lanes @ ..=4) => {
                let parts = [0, 1, 2, 3].map(|index| (index < lanes).then(|| lane(self, index))?);
                Some(self.composite(&parts[..lanes]))
            }
            Some(_) => None,
        }
    }
}

impl Value {
    /// Reads a numeric literal.
    pub fn parse(text: &str) -> Option<(Self, Scalar)> {
        let hex = text.strip_prefix("0x").or(text.strip_prefix("0X"));
        let takes_float_suffix = hex.is_none_or(|digits| digits.contains(['p', 'P']));
        let (suffix, scalar) = match text.as_bytes() {
            [.., b'l', b'i'] => (2, Some(Scalar::I64)),
            [.., b'l', b'u'] => (2, Some(Scalar::U64)),
            [.., b'l', b'f'] => (2, Some(Scalar::F64)),
            [.., b'i'] => (1, Some(Scalar::I32)),
            [.., b'u'] => (1, Some(Scalar::U32)),
            [.., b'f'] if takes_float_suffix => (1, Some(Scalar::F32)),
            [.., b'h'] if takes_float_suffix => (1, Some(Scalar::F16)),
            _ => (0, None),
        };
        let digits = hex.unwrap_or(text);
        let digits = digits.get(..digits.len().checked_sub(suffix)?)?;
        let radix = if hex.is_some() { 16 } else { 10 };
        let is_whole = digits.chars().all(|c| c.is_digit(radix));
        if is_whole && hex.is_none() && digits.len() > 1 && digits.starts_with('0') {
            return None;
        }
        let scalar = scalar.unwrap_or(if is_whole {
            Scalar::AbstractInt
        } else {
            Scalar::AbstractFloat
        });
        if scalar.is_float() {
            let value = if hex.is_some() {
                hex_float(digits)?
            } else {
                digits.parse().ok()?
            };
            return Some((Self::Float(value), scalar));
        }
        // The sign is an operator, so the least `i64` is written one past the greatest.
        let value = u64::from_str_radix(digits, radix).ok()? as i64;
        let fits = Self::Int(value).convert(scalar) == Some(Self::Int(value));
        fits.then_some((Self::Int(value), scalar))
    }

    /// The value as `to(value)` gives it.
    pub fn convert(self, to: Scalar) -> Option<Self> {
        Some(match (self, to) {
            (Self::Composite { .. }, _) => return None,
            (Self::Bool(value), _) => return Self::Int(value.into()).convert(to),
            (Self::Int(value), Scalar::Bool) => Self::Bool(value != 0),
            (Self::Float(value), Scalar::Bool) => Self::Bool(value != 0.0),
            (Self::Int(value), _) if to.is_float() => Self::Float(value as f64),
            (Self::Float(_), _) if to.is_float() => self,
            // Past this, the result would depend on the precision of the float's type.
            (Self::Float(value), _) if value.abs() > 2048.0 && value.fract() != 0.0 => return None,
            (Self::Float(value), _) if value.abs() > 16_777_216.0 => return None,
            (Self::Float(value), _) if to.is_unsigned() => Self::Int(value.max(0.0) as i64),
            (Self::Float(value), _) => Self::Int(value as i64),
            (Self::Int(value), Scalar::I16) => Self::Int((value as i16).into()),
            (Self::Int(value), Scalar::U16) => Self::Int((value as u16).into()),
            (Self::Int(value), Scalar::I32) => Self::Int((value as i32).into()),
            (Self::Int(value), Scalar::U32) => Self::Int((value as u32).into()),
            (Self::Int(_), _) => self,
        })
    }

    pub fn unary(self, op: UnaryOp, scalar: Scalar) -> Option<Self> {
        match (op, self) {
            (UnaryOp::Not, Self::Bool(value)) => Some(Self::Bool(!value)),
            (UnaryOp::Negate, Self::Float(value)) => Some(Self::Float(-value)),
            (UnaryOp::Negate, Self::Int(value)) => Self::Int(value.wrapping_neg()).convert(scalar),
            (UnaryOp::Complement, Self::Int(value)) => Self::Int(!value).convert(scalar),
            _ => None,
        }
    }

    /// `self op other`, where the operands have the type `scalar`.
    pub fn binary(self, op: BinaryOp, other: Self, scalar: Scalar) -> Option<Self> {
        use BinaryOp::*;
        let other = if op.is_shift() {
            other
        } else {
            other.convert(scalar)?
        };
        let (a, b) = match (self.convert(scalar)?, other) {
            (Self::Int(a), Self::Int(b)) if scalar != Scalar::U64 || a | b >= 0 => (a, b),
            (Self::Bool(a), Self::Bool(b)) => (a.into(), b.into()),
            // Rounding depends on the type, so floats are only followed through whole numbers.
            (Self::Float(a), Self::Float(b)) if is_exact(a) && is_exact(b) => {
                let is_whole = op != Divide || is_exact(a / b);
                let result = Self::Int(a as i64).binary(op, Self::Int(b as i64), Scalar::I64);
                return match result.filter(|_| is_whole)? {
                    Self::Int(value) => {
                        Some(value as f64).filter(|&v| is_exact(v)).map(Self::Float)
                    }
                    comparison => Some(comparison),
                };
            }
            _ => return None,
        };
        let result = match op {
            Add => a.checked_add(b)?,
            Subtract => a.checked_sub(b)?,
            Multiply if scalar == Scalar::U32 => a.wrapping_mul(b),
            Multiply => a.checked_mul(b)?,
            Divide => a.checked_div(b)?,
            Remainder => a.checked_rem(b)?,
            ShiftLeft => a.checked_shl(b.try_into().ok()?)?,
            ShiftRight => a.checked_shr(b.try_into().ok()?)?,
            BitAnd | And => a & b,
            BitOr | Or => a | b,
            BitXor => a ^ b,
            Less => (a < b).into(),
            LessEqual => (a <= b).into(),
            Greater => (a > b).into(),
            GreaterEqual => (a >= b).into(),
            Equal => (a == b).into(),
            NotEqual => (a != b).into(),
        };
        Self::Int(result).convert(if op.is_comparison() {
            Scalar::Bool
        } else {
            scalar
        })
    }

    /// A built-in function of one argument of the type `scalar`.
    pub fn apply(self, name: &str, scalar: Scalar) -> Option<Self> {
        let value = match self {
            Self::Float(value) => {
                return Some(Self::Float(match name {
                    "abs" => value.abs(),
                    "ceil" => value.ceil(),
                    "floor" => value.floor(),
                    "trunc" => value.trunc(),
                    "round" => value.round_ties_even(),
                    "sqrt" => Some(value.sqrt()).filter(|&root| is_exact(root))?,
                    "log2" => exact_log2(value)?,
                    _ => return None,
                }));
            }
            Self::Int(value) => value,
            _ => return None,
        };
        let bits = matches!(scalar.concrete(), Scalar::I32 | Scalar::U32).then_some(value as u32);
        let result = match name {
            "abs" if scalar.is_unsigned() => value,
            "abs" => value.checked_abs()?,
            "sign" => value.signum(),
            "countOneBits" => bits?.count_ones().into(),
            "countLeadingZeros" => bits?.leading_zeros().into(),
            "countTrailingZeros" => bits?.trailing_zeros().into(),
            "reverseBits" => bits?.reverse_bits().into(),
            "firstTrailingBit" if value == 0 => -1,
            "firstTrailingBit" => bits?.trailing_zeros().into(),
            "firstLeadingBit" => {
                31 - i64::from(if value < 0 { !bits? } else { bits? }.leading_zeros())
            }
            _ => return None,
        };
        Self::Int(result).convert(scalar)
    }
}

/// Whether every float type holds `value` exactly, as a whole number.
fn is_exact(value: f64) -> bool {
    value.fract() == 0.0 && value.abs() <= 2048.0
}

/// The logarithm of a power of two, which has no bit set below its exponent.
fn exact_log2(value: f64) -> Option<f64> {
    let is_power = value.is_normal() && value > 0.0 && value.to_bits() << 12 == 0;
    is_power.then(|| (value.to_bits() >> 52) as f64 - 1023.0)
}

fn hex_float(digits: &str) -> Option<f64> {
    let (mantissa, exponent) = digits.split_once(['p', 'P']).unwrap_or((digits, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let mut all = whole.chars().chain(fraction.chars()).peekable();
    all.peek()?;
    let value = all.try_fold(0.0, |value, c| {
        Some(value * 16.0 + f64::from(c.to_digit(16)?))
    })?;
    let exponent = exponent.parse::<f64>().ok()? - 4.0 * fraction.len() as f64;
    // Zero stays zero, even where the scale overflows.
    Some(if value == 0.0 {
        value
    } else {
        value * 2_f64.powi(exponent as i32)
    })
}
