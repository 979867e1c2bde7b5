//! Numeric literals.

use shadelog_facts::Failure;

use super::{Arithmetic, Failed, Value};
use crate::check::types::Scalar;
use crate::fault::excerpt;

/// Why a literal has no value.
pub(crate) enum Malformed {
    /// It is no literal, for a reason that follows its text in a sentence.
    Syntax(&'static str),
    /// Its type does not hold it.
    Value(Box<Failed>),
}

const NO_NUMBER: Malformed = Malformed::Syntax("is not a number");

impl Value {
    /// Reads a numeric literal.
    pub(in crate::check) fn parse(text: &str) -> Result<(Self, Scalar), Malformed> {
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
        let digits = &digits[..digits.len().saturating_sub(suffix)];
        let radix = if hex.is_some() { 16 } else { 10 };
        let is_whole = digits.chars().all(|c| c.is_digit(radix));
        let scalar = scalar.unwrap_or(if is_whole {
            Scalar::AbstractInt
        } else {
            Scalar::AbstractFloat
        });
        let value = match digits.as_bytes() {
            [] => return Err(Malformed::Syntax("has no digits")),
            _ if scalar.is_float() => float(text, digits, hex.is_some(), scalar)?,
            _ if !is_whole => return Err(NO_NUMBER),
            [b'0', _, ..] if hex.is_none() => {
                let why = "starts with a zero, which an integer must not";
                return Err(Malformed::Syntax(why));
            }
            _ => integer(digits, radix, scalar)
                .ok_or(Malformed::Syntax("is too large for its type"))?,
        };
        Ok((value, scalar))
    }
}

fn integer(digits: &str, radix: u32, scalar: Scalar) -> Option<Value> {
    let value = u64::from_str_radix(digits, radix).ok()?;
    // The sign is an operator, so naga lets the least `i64` be written one past the greatest.
    let fits = Arithmetic(scalar).holds(value.into()) || scalar == Scalar::I64 && value == 1 << 63;
    fits.then_some(Value::Int(value as i64))
}

fn float(text: &str, digits: &str, is_hex: bool, scalar: Scalar) -> Result<Value, Malformed> {
    let (exact, significant) = if is_hex {
        hex_float(digits).ok_or(NO_NUMBER)?
    } else {
        (digits.parse().map_err(|_| NO_NUMBER)?, 0)
    };
    let failure = match Arithmetic(scalar).represent(exact) {
        None => Failure::Range,
        // WGSL would cut such digits off, but Tint refuses them.
        Some(_) if significant > 65 => Failure::Inexact,
        Some(value) if significant == 0 || scalar.bits() == 64 => return Ok(value),
        Some(value) if significant < 53 && value.float() == exact && exact != 0.0 => {
            return Ok(value);
        }
        Some(_) => Failure::Inexact,
    };
    Err(Malformed::Value(Box::new(Failed {
        failure,
        what: excerpt(text),
        scalar,
    })))
}

/// The value, and the number of bits from its first one to its last.
fn hex_float(digits: &str) -> Option<(f64, u32)> {
    let (mantissa, exponent) = digits.split_once(['p', 'P']).unwrap_or((digits, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let unsigned = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    if whole.len() + fraction.len() == 0 || !unsigned.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let mut exponent = exponent.parse::<f64>().ok()? - 4.0 * fraction.len() as f64;
    let (mut significand, mut is_cut) = (0_u128, false);
    for c in whole.chars().chain(fraction.chars()) {
        let digit = u128::from(c.to_digit(16)?);
        match significand.checked_mul(16) {
            Some(shifted) => significand = shifted + digit,
            None => (exponent, is_cut) = (exponent + 4.0, is_cut || digit != 0),
        }
    }
    let spare = significand.leading_zeros() + significand.trailing_zeros();
    let significant = if is_cut {
        u32::MAX
    } else {
        128_u32.saturating_sub(spare)
    };
    Some((scale(significand as f64, exponent as i64), significant))
}

/// `value` times two to the power of `exponent`, where that power alone may overflow.
pub(super) fn scale(value: f64, exponent: i64) -> f64 {
    let exponent = exponent.clamp(-2400, 2400) as i32;
    let third = 2_f64.powi(exponent / 3);
    value * 2_f64.powi(exponent % 3) * third * third * third
}
