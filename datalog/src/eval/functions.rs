//! What operators compute.

use regex_lite::Regex;
use rustc_hash::FxHashMap;

use super::Database;
use super::budget::Halt;
use crate::operator::Operator;
use crate::plan::Step;
use crate::regex::whole_match;
use crate::{Float, Symbol};

/// The patterns of `match` met so far. An invalid one is `None`.
pub type Patterns = FxHashMap<u32, Option<Regex>>;

/// What a symbol costs beyond its text, in bytes.
const SYMBOL_OVERHEAD: i64 = 16;
/// What a compiled pattern costs for each byte of its text, roughly.
const PATTERN_OVERHEAD: i64 = 256;

/// `None` for a division by zero. Everything else wraps.
#[inline(always)]
pub fn arithmetic(operator: Operator, a: i32, b: i32) -> Option<i32> {
    Some(match operator {
        Operator::Add | Operator::Count | Operator::Sum | Operator::SumDistinct => {
            a.wrapping_add(b)
        }
        Operator::Subtract => a.wrapping_sub(b),
        Operator::Multiply => a.wrapping_mul(b),
        Operator::Divide if b != 0 => a.wrapping_div(b),
        Operator::Remainder if b != 0 => a.wrapping_rem(b),
        Operator::Power => power(a, b)?,
        Operator::Negate => a.wrapping_neg(),
        Operator::BitAnd => a & b,
        Operator::BitOr => a | b,
        Operator::BitXor => a ^ b,
        Operator::BitNot => !a,
        Operator::ShiftLeft => a.wrapping_shl(b.cast_unsigned()),
        Operator::ShiftRight => a.wrapping_shr(b.cast_unsigned()),
        Operator::ShiftRightUnsigned => a
            .cast_unsigned()
            .wrapping_shr(b.cast_unsigned())
            .cast_signed(),
        Operator::And => (a != 0 && b != 0).into(),
        Operator::Or => (a != 0 || b != 0).into(),
        Operator::Xor => ((a != 0) != (b != 0)).into(),
        Operator::Not => (a == 0).into(),
        Operator::Min => a.min(b),
        Operator::Max => a.max(b),
        _ => on_bits(operator, a.cast_unsigned(), b.cast_unsigned())?.cast_signed(),
    })
}

/// Soufflé computes powers in doubles, so a negative exponent truncates toward zero.
fn power(base: i32, exponent: i32) -> Option<i32> {
    match base {
        _ if exponent >= 0 || base.unsigned_abs() == 1 => {
            Some(base.wrapping_pow(exponent.unsigned_abs()))
        }
        0 => None,
        _ => Some(0),
    }
}

/// What the least or the greatest of some values starts from. `None` for a count or a sum.
pub fn identity(operator: Operator) -> Option<u32> {
    Some(match operator {
        Operator::Min => i32::MAX.cast_unsigned(),
        Operator::Max => i32::MIN.cast_unsigned(),
        Operator::UnsignedMin => u32::MAX,
        Operator::UnsignedMax => 0,
        // Either passes over a NaN, so the result is one only if every value is.
        Operator::FloatMin | Operator::FloatMax => f32::NAN.to_bits(),
        _ => return None,
    })
}

/// The operators on unsigned numbers and floats, which take and give bits.
#[inline(never)]
fn on_bits(operator: Operator, a: u32, b: u32) -> Option<u32> {
    let [x, y] = [a, b].map(f32::from_bits);
    let float = match operator {
        Operator::UnsignedDivide => return a.checked_div(b),
        Operator::UnsignedRemainder => return a.checked_rem(b),
        Operator::UnsignedPower => return Some(a.wrapping_pow(b)),
        Operator::UnsignedMin => return Some(a.min(b)),
        Operator::UnsignedMax => return Some(a.max(b)),
        Operator::FloatToNumber => return Some((x as i32).cast_unsigned()),
        // A negative one wraps, as it does in Soufflé on common machines.
        Operator::FloatToUnsigned => return Some((x as i64).min(u32::MAX.into()) as u32),
        Operator::NumberToFloat => a.cast_signed() as f32,
        Operator::UnsignedToFloat => a as f32,
        Operator::FloatAdd => x + y,
        Operator::FloatSubtract => x - y,
        Operator::FloatMultiply => x * y,
        Operator::FloatDivide => x / y,
        Operator::FloatPower => x.powf(y),
        Operator::FloatNegate => -x,
        // By bits among equals, so that the order of `0.0` and `-0.0` does not matter.
        Operator::FloatMin if x == y => f32::from_bits(a | b),
        Operator::FloatMax if x == y => f32::from_bits(a & b),
        Operator::FloatMin => x.min(y),
        Operator::FloatMax => x.max(y),
        _ => return None,
    };
    Some(cell_of(float))
}

/// Machines differ in the bits of the NaNs that they make, so all become one.
pub fn cell_of(float: f32) -> u32 {
    if float.is_nan() { f32::NAN } else { float }.to_bits()
}

/// Reads a number from the start of `text`, in decimal or after `0x` or `0b`.
fn to_integer<T: TryFrom<i64>>(text: &str) -> Option<T> {
    let text = text.trim_start();
    let (sign, unsigned) = text
        .strip_prefix('-')
        .map_or((1, text.strip_prefix('+').unwrap_or(text)), |rest| {
            (-1, rest)
        });
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (10, unsigned),
    };
    let end = digits
        .find(|c: char| !c.is_digit(radix))
        .unwrap_or(digits.len());
    T::try_from(sign * i64::from_str_radix(&digits[..end], radix).ok()?).ok()
}

/// Counts in bytes. A character that is cut in two becomes U+FFFD.
fn substring(text: &str, start: i32, length: i32) -> String {
    let rest = usize::try_from(start)
        .ok()
        .and_then(|start| text.as_bytes().get(start..))
        .unwrap_or_default();
    let length = usize::try_from(length).map_or(rest.len(), |length| length.min(rest.len()));
    String::from_utf8_lossy(&rest[..length]).into_owned()
}

impl Database<'_> {
    /// Runs a functor or an operator on symbols, or compares unsigned numbers or floats.
    /// Gives `None` for a constraint that does not hold.
    #[inline(never)]
    pub(super) fn text(&mut self, step: &Step) -> Result<Option<u32>, Halt> {
        let [a, b, c] = step.inputs.map(|input| self.registers[input]);
        if step.operator == Operator::Functor {
            return self.call_functor(step, a, [b, c]).map(Some);
        }
        let (symbols, work) = (&self.symbols, &mut self.budget.work);
        let mut text = |cell| {
            let text = symbols.text(Symbol(cell));
            *work -= 2 + text.len() as i64 / 8;
            text
        };
        let test = |holds: bool| Ok(holds.then_some(0));
        let read = |cell: Option<u32>| {
            cell.map(Some)
                .ok_or(Halt::NotANumber(step.detail, Symbol(a)))
        };
        let [x, y] = [a, b].map(f32::from_bits);
        let made = match step.operator {
            Operator::Concatenate => [text(a), text(b)].concat(),
            Operator::Substring => substring(text(a), b.cast_signed(), c.cast_signed()),
            Operator::ToString => a.cast_signed().to_string(),
            Operator::Length => return Ok(Some(text(a).len() as u32)),
            Operator::UnsignedToString => a.to_string(),
            Operator::FloatToString => Float(x).fixed(),
            Operator::ToNumber => return read(to_integer(text(a)).map(i32::cast_unsigned)),
            Operator::ToUnsigned => return read(to_integer(text(a))),
            Operator::ToFloat => return read(Float::from_start(text(a)).map(cell_of)),
            Operator::Position => {
                return Ok(Some(
                    self.program.data.constructors[self.terms.constructor(a)].cell,
                ));
            }
            Operator::UnsignedLess => return test(a < b),
            Operator::UnsignedLessOrEqual => return test(a <= b),
            Operator::FloatEqual => return test(x == y),
            Operator::FloatNotEqual => return test(x != y),
            Operator::FloatLess => return test(x < y),
            Operator::FloatLessOrEqual => return test(x <= y),
            Operator::MinText => return Ok(Some(if text(a) <= text(b) { a } else { b })),
            Operator::MaxText => return Ok(Some(if text(a) >= text(b) { a } else { b })),
            Operator::TextLess => return test(text(a) < text(b)),
            Operator::TextLessOrEqual => return test(text(a) <= text(b)),
            Operator::Contains => return test(text(b).contains(text(a))),
            Operator::NotContains => return test(!text(b).contains(text(a))),
            operator => return test(self.matches(a, b)? == Some(operator == Operator::Matches)),
        };
        if let Some(known) = self.symbols.find(&made) {
            return Ok(Some(known.0));
        }
        self.spend_text(made.len() as i64 + SYMBOL_OVERHEAD)?;
        Ok(Some(self.symbols.intern(&made).0))
    }

    fn matches(&mut self, pattern: u32, text: u32) -> Result<Option<bool>, Halt> {
        let length = self.symbols.text(Symbol(pattern)).len() as i64;
        if !self.patterns.contains_key(&pattern) {
            self.spend_text((length + 1) * PATTERN_OVERHEAD)?;
            self.patterns.insert(
                pattern,
                whole_match(self.symbols.text(Symbol(pattern))).ok(),
            );
        }
        let text = self.symbols.text(Symbol(text));
        self.budget.work -= (8 + length / 8) * (1 + text.len() as i64);
        Ok(self.patterns[&pattern]
            .as_ref()
            .map(|regex| regex.is_match(text)))
    }

    fn spend_text(&mut self, bytes: i64) -> Result<(), Halt> {
        self.budget.text -= bytes;
        if self.budget.text < 0 {
            Err(Halt::Text)
        } else {
            Ok(())
        }
    }
}
