//! What operators compute.

use regex_lite::Regex;
use rustc_hash::FxHashMap;

use super::Database;
use super::budget::Halt;
use crate::Symbol;
use crate::operator::Operator;
use crate::plan::Step;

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
        _ => return None,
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

/// A pattern that has to match a whole text.
pub fn whole_match(pattern: &str) -> Result<Regex, regex_lite::Error> {
    // On its own first, or `a)(b` would pass.
    Regex::new(pattern)?;
    Regex::new(&format!(r"\A(?:{pattern})\z"))
}

/// Reads a number from the start of `text`, in decimal or after `0x` or `0b`.
fn to_number(text: &str) -> Option<i32> {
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
    i32::try_from(sign * i64::from_str_radix(&digits[..end], radix).ok()?).ok()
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
    /// Runs an operator on symbols. Gives `None` for a constraint that does not hold.
    #[inline(never)]
    pub(super) fn text(&mut self, step: &Step) -> Result<Option<u32>, Halt> {
        let [a, b, c] = step.inputs.map(|input| self.registers[input]);
        let (symbols, work) = (&self.symbols, &mut self.budget.work);
        let mut text = |cell| {
            let text = symbols.text(Symbol(cell));
            *work -= 2 + text.len() as i64 / 8;
            text
        };
        let test = |holds: bool| Ok(holds.then_some(0));
        let made = match step.operator {
            Operator::Concatenate => [text(a), text(b)].concat(),
            Operator::Substring => substring(text(a), b.cast_signed(), c.cast_signed()),
            Operator::ToString => a.cast_signed().to_string(),
            Operator::Length => return Ok(Some(text(a).len() as u32)),
            Operator::ToNumber => {
                let number = to_number(text(a)).ok_or(Halt::NotANumber(step.detail, Symbol(a)))?;
                return Ok(Some(number.cast_unsigned()));
            }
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
