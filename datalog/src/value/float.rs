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

    /// The float that `text` starts with.
    pub(crate) fn from_start(text: &str) -> Option<f32> {
        let text = text.trim_start();
        let sign = |at: usize| at + usize::from(text[at..].starts_with(['+', '-']));
        let digits = |at: usize| at + text[at..].bytes().take_while(u8::is_ascii_digit).count();
        let whole = digits(sign(0));
        let mantissa = if text[whole..].starts_with('.') {
            digits(whole + 1)
        } else {
            whole
        };
        let exponent = text[mantissa..]
            .starts_with(['e', 'E'])
            .then(|| digits(sign(mantissa + 1)));
        // The last is for `inf` and `nan`.
        let mut ends = exponent.into_iter().chain([mantissa, sign(0) + 3]);
        ends.find_map(|end| text.get(..end)?.parse().ok())
    }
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
