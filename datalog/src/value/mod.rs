//! What cells stand for, and their text.

mod float;
mod read;
mod record;

use std::fmt;

pub use float::Float;
pub use read::Misread;
pub use record::{Piece, Record};

/// What a cell stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value<'a> {
    /// A `number`.
    Number(i32),
    /// The text of a symbol.
    Symbol(&'a str),
    /// An `unsigned`.
    Unsigned(u32),
    /// A `float`.
    Float(Float),
    /// A record, `nil`, or a branch of an algebraic type.
    Record(Record<'a>),
}

/// Shows a symbol bare, a number in decimal, and a term as a rule would write it, cut short if
/// it is long.
impl fmt::Display for Value<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Symbol(text) => text.fmt(formatter),
            Self::Unsigned(number) => number.fmt(formatter),
            Self::Float(number) => number.fmt(formatter),
            Self::Record(record) => record.fmt(formatter),
        }
    }
}

impl Value<'_> {
    /// As a rule would write it.
    pub fn constant(self) -> String {
        match self {
            Self::Symbol(text) => crate::quote(text),
            other => other.to_string(),
        }
    }
}
