//! What rules can compute, compare and aggregate.

use bytemuck::{CheckedBitPattern, NoUninit};

/// An operation on values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u32)]
pub(crate) enum Operator {
    // From numbers to a number.
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Negate,
    BitAnd,
    BitOr,
    BitXor,
    BitNot,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    And,
    Or,
    Xor,
    Not,
    Min,
    Max,
    /// The same value under another type.
    Cast,
    // On symbols.
    Concatenate,
    Length,
    Substring,
    ToString,
    ToNumber,
    Ordinal,
    MinText,
    MaxText,
    // Constraints.
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    TextLess,
    TextLessOrEqual,
    Contains,
    NotContains,
    Matches,
    NotMatches,
    // Aggregates, with `Min` and `Max`.
    Count,
    Sum,
    /// A sum for which `_` does not tell rows apart.
    SumDistinct,
}

impl Operator {
    /// The function called `name`, and how many arguments it takes. `None` is two or more.
    pub fn function(name: &str) -> Option<(Self, Option<usize>)> {
        let &(_, operator, arity) = FUNCTIONS.iter().find(|(known, ..)| *known == name)?;
        Some((operator, arity))
    }

    pub fn function_names<'a>() -> impl Iterator<Item = &'a str> {
        FUNCTIONS.iter().map(|(name, ..)| *name)
    }

    /// The operator that the same syntax means for symbols.
    pub fn on_symbols(self) -> Option<Self> {
        Some(match self {
            Self::Add => Self::Concatenate,
            Self::Min => Self::MinText,
            Self::Max => Self::MaxText,
            Self::Less => Self::TextLess,
            Self::LessOrEqual => Self::TextLessOrEqual,
            Self::Equal | Self::NotEqual | Self::Cast => self,
            _ => return None,
        })
    }

    /// Whether it takes numbers to a number.
    pub fn is_arithmetic(self) -> bool {
        self as u32 <= Self::Max as u32
    }

    /// Whether its result may be a symbol that neither the program nor the input has.
    pub fn makes_symbol(self) -> bool {
        matches!(self, Self::Concatenate | Self::Substring | Self::ToString)
    }

    /// Whether some operands stop the program, so that it must wait for the rule's guards.
    pub fn can_fail(self) -> bool {
        matches!(self, Self::Divide | Self::Remainder | Self::ToNumber)
    }
}

const FUNCTIONS: [(&str, Operator, Option<usize>); 9] = [
    ("as", Operator::Cast, Some(2)),
    ("cat", Operator::Concatenate, None),
    ("max", Operator::Max, None),
    ("min", Operator::Min, None),
    ("ord", Operator::Ordinal, Some(1)),
    ("strlen", Operator::Length, Some(1)),
    ("substr", Operator::Substring, Some(3)),
    ("to_number", Operator::ToNumber, Some(1)),
    ("to_string", Operator::ToString, Some(1)),
];
