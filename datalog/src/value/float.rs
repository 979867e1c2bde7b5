//! Floats as text.

use std::cmp::Ordering;
use std::fmt;

/// A `float` in a row. Two are one value only if their bits agree.
#[derive(Clone, Copy, Debug)]
pub struct Float(pub f32);

impl Float {
    /// As Soufflé writes it to a file, with C's `%.9g`.
    pub fn in_file(self) -> String {
        let scientific = format!("{:.8e}", self.0);
        let Some((digits, exponent)) = scientific.split_once('e') else {
            return self.to_string();
        };
        let trim = |text: &str| text.trim_end_matches('0').trim_end_matches('.').to_owned();
        match exponent.parse().unwrap_or(0i32) {
            8 => format!("{:.0}", self.0),
            exponent @ -4..8 => trim(&format!("{:.*}", (8 - exponent) as usize, self.0)),
            exponent => format!("{}e{exponent:+03}", trim(digits)),
        }
    }

    /// What `to_string` gives, with C's `%f`.
    pub(crate) fn fixed(self) -> String {
        format!("{:.6}", self.0).to_lowercase()
    }

    /// The float that is all of `text`, in decimal or as in `0x1.8p3`.
    pub(crate) fn parse(text: &str) -> Option<f32> {
        let whole = || hexadecimal(text).filter(|(_, rest)| rest.is_empty());
        text.parse().ok().or_else(|| Some(whole()?.0))
    }

    /// The float that `text` starts with.
    pub(crate) fn from_start(text: &str) -> Option<f32> {
        let text = text.trim_start();
        if let Some((float, _)) = hexadecimal(text) {
            return Some(float);
        }
        let (_, unsigned) = sign(text);
        let (_, whole) = digits(unsigned, 10);
        let mantissa = whole
            .strip_prefix('.')
            .map_or(whole, |rest| digits(rest, 10).1);
        let exponent = mantissa
            .strip_prefix(['e', 'E'])
            .map(|rest| digits(sign(rest).1, 10).1);
        // What is left after each way to read it. The last is for `inf` and `nan`.
        let mut rests = [exponent, Some(mantissa), unsigned.get(3..)]
            .into_iter()
            .flatten();
        rests.find_map(|rest| text[..text.len() - rest.len()].parse().ok())
    }
}

/// The float in hexadecimal that `text` starts with, and what follows it.
fn hexadecimal(text: &str) -> Option<(f32, &str)> {
    let (sign, unsigned) = sign(text);
    let (whole, rest) = digits(
        unsigned
            .strip_prefix("0x")
            .or(unsigned.strip_prefix("0X"))?,
        16,
    );
    let (fraction, rest) = rest
        .strip_prefix('.')
        .map_or(("", rest), |rest| digits(rest, 16));
    let (mut value, mut weight) = (0.0, 1.0);
    for digit in whole.chars().filter_map(|c| c.to_digit(16)) {
        value = value * 16.0 + f64::from(digit);
    }
    for digit in fraction.chars().filter_map(|c| c.to_digit(16)) {
        weight /= 16.0;
        value += weight * f64::from(digit);
    }
    let exponent = rest.strip_prefix(['p', 'P']).and_then(|rest| {
        let (sign, unsigned) = self::sign(rest);
        let (digits, rest) = digits(unsigned, 10);
        Some((sign * digits.parse::<f64>().ok()?.min(1000.0), rest))
    });
    let (exponent, rest) = exponent.unwrap_or((0.0, rest));
    (whole.len() + fraction.len() > 0).then(|| ((sign * value * exponent.exp2()) as f32, rest))
}

fn sign(text: &str) -> (f64, &str) {
    let positive = (1.0, text.strip_prefix('+').unwrap_or(text));
    text.strip_prefix('-').map_or(positive, |rest| (-1.0, rest))
}

fn digits(text: &str, radix: u32) -> (&str, &str) {
    text.split_at(
        text.find(|c: char| !c.is_digit(radix))
            .unwrap_or(text.len()),
    )
}

/// The fewest digits that read back as the same float.
impl fmt::Display for Float {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            float if float.is_nan() => formatter.write_str("nan"),
            float if float.fract() == 0.0 => write!(formatter, "{float}.0"),
            float => write!(formatter, "{float}"),
        }
    }
}

impl Ord for Float {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl PartialOrd for Float {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Float {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Float {}
