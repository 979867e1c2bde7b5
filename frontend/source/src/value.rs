//! What a define is set to.

use std::fmt;

/// The value of a define.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A flag.
    Bool(bool),
    /// An abstract integer.
    Int(i64),
    /// An abstract float, which is finite.
    Float(f64),
    /// Shader text, such as `64u` or `vec3f`.
    Text(String),
}

impl Value {
    /// The flag or plain number that `text` spells, or else the text.
    pub fn of(text: &str) -> Self {
        let float = text.parse().ok().filter(|float: &f64| float.is_finite());
        (text.parse().ok().map(Self::Bool))
            .or(text.parse().ok().map(Self::Int))
            .or(float.map(Self::Float))
            .unwrap_or_else(|| Self::Text(text.to_owned()))
    }

    /// The same for a user's setting, unless it is blank or a bare word other than a type's name,
    /// such as `yes`, which is more likely a slip than shader text.
    pub fn given(text: &str) -> Option<Self> {
        const TYPES: [&str; 7] = ["bool", "vec", "mat", "texture_", "sampler", "read", "write"];
        let is_sized = text.contains(|c: char| c.is_ascii_digit());
        let is_type = is_sized || TYPES.iter().any(|start| text.starts_with(start));
        let is_word = text.trim().chars().all(|c| c == '_' || c.is_alphanumeric());
        Some(Self::of(text)).filter(|value| !matches!(value, Self::Text(_)) || !is_word || is_type)
    }

    /// Whether a flag with this value is on.
    pub fn is_on(&self) -> bool {
        match *self {
            Self::Bool(on) => on,
            Self::Int(number) => number != 0,
            Self::Float(number) => number != 0.0,
            Self::Text(_) => self.integer() != Some(0),
        }
    }

    /// The integer that this is, with or without a suffix.
    pub fn integer(&self) -> Option<i64> {
        match self {
            Self::Int(number) => Some(*number),
            Self::Text(text) => integer(text),
            Self::Bool(_) | Self::Float(_) => None,
        }
    }
}

/// As shader text.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool(on) => write!(out, "{on}"),
            Self::Int(number) => write!(out, "{number}"),
            Self::Float(number) => write!(out, "{number:?}"),
            Self::Text(text) => out.write_str(text),
        }
    }
}

/// The value of an integer literal of C or WGSL.
pub(crate) fn integer(literal: &str) -> Option<i64> {
    let digits = literal.trim_end_matches(['u', 'U', 'l', 'L', 'i']);
    let (digits, radix) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&digits[2..], 16),
        [b'0', b'b' | b'B', ..] => (&digits[2..], 2),
        [b'0', ..] => (digits, 8),
        _ => (digits, 10),
    };
    i64::from_str_radix(digits, radix).ok()
}
