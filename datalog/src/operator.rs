//! What rules can compute, compare and aggregate.

use bytemuck::{CheckedBitPattern, NoUninit};

use crate::Primitive;

/// An operation on values. The parser gives those for `number`, and types choose [among their
/// kin](Operator::on).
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
    UnsignedDivide,
    UnsignedRemainder,
    UnsignedPower,
    UnsignedMin,
    UnsignedMax,
    FloatAdd,
    FloatSubtract,
    FloatMultiply,
    FloatDivide,
    FloatPower,
    FloatNegate,
    FloatMin,
    FloatMax,
    NumberToFloat,
    UnsignedToFloat,
    FloatToNumber,
    FloatToUnsigned,
    /// The same bits under another type.
    Cast,
    // On symbols.
    Concatenate,
    Length,
    Substring,
    ToString,
    UnsignedToString,
    FloatToString,
    ToNumber,
    ToUnsigned,
    ToFloat,
    Ordinal,
    /// The ordinal of a branch, in a type whose branches have no fields.
    Position,
    MinText,
    MaxText,
    /// The operands are a term, its constructor and its fields. Either gives the other.
    Record,
    /// The operands are the result, the functor and its arguments.
    Functor,
    // With many results.
    Range,
    UnsignedRange,
    FloatRange,
    // Constraints.
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    UnsignedLess,
    UnsignedLessOrEqual,
    FloatEqual,
    FloatNotEqual,
    FloatLess,
    FloatLessOrEqual,
    TextLess,
    TextLessOrEqual,
    Contains,
    NotContains,
    Matches,
    NotMatches,
    // Aggregates, with the least and the greatest of each type.
    Count,
    Sum,
    /// A sum for which `_` does not tell rows apart.
    SumDistinct,
    FloatSum,
    FloatSumDistinct,
    /// Only in the syntax tree: it becomes two sums.
    Mean,
}

/// How many arguments a function takes.
#[derive(Clone, Copy)]
pub(crate) enum Arity {
    Exactly(usize),
    TwoOrThree,
    /// Any number, taken two at a time.
    Many,
}

impl Operator {
    /// The function called `name`.
    pub fn function(name: &str) -> Option<(Self, Arity)> {
        let &(_, operator, arity) = FUNCTIONS.iter().find(|(known, ..)| *known == name)?;
        Some((operator, arity))
    }

    pub fn function_names<'a>() -> impl Iterator<Item = &'a str> {
        FUNCTIONS.iter().map(|(name, ..)| *name)
    }

    /// The operator that the same syntax means for values of `primitive`.
    pub fn on(self, primitive: Primitive) -> Option<Self> {
        use Operator::*;
        use Primitive::{Float, Number, Symbol, Unsigned};
        Some(match (self, primitive) {
            (NotEqual, Float) => FloatNotEqual,
            (Equal | NotEqual, _) | (_, Number) => self,
            (Add, Symbol) => Concatenate,
            (Min, Symbol) => MinText,
            (Max, Symbol) => MaxText,
            (Less, Symbol) => TextLess,
            (LessOrEqual, Symbol) => TextLessOrEqual,
            (Divide, Unsigned) => UnsignedDivide,
            (Remainder, Unsigned) => UnsignedRemainder,
            (Power, Unsigned) => UnsignedPower,
            (ShiftRight, Unsigned) => ShiftRightUnsigned,
            (Min, Unsigned) => UnsignedMin,
            (Max, Unsigned) => UnsignedMax,
            (Less, Unsigned) => UnsignedLess,
            (LessOrEqual, Unsigned) => UnsignedLessOrEqual,
            (Range, Unsigned) => UnsignedRange,
            (_, Unsigned) => self,
            (Add, Float) => FloatAdd,
            (Subtract, Float) => FloatSubtract,
            (Multiply, Float) => FloatMultiply,
            (Divide, Float) => FloatDivide,
            (Power, Float) => FloatPower,
            (Negate, Float) => FloatNegate,
            (Min, Float) => FloatMin,
            (Max, Float) => FloatMax,
            (Less, Float) => FloatLess,
            (LessOrEqual, Float) => FloatLessOrEqual,
            (Range, Float) => FloatRange,
            (Sum, Float) => FloatSum,
            (SumDistinct, Float) => FloatSumDistinct,
            _ => return None,
        })
    }

    /// Whether its operands all have one type, which decides its meaning.
    pub fn is_overloaded(self) -> bool {
        use Operator::*;
        self as u32 <= Max as u32
            || matches!(
                self,
                NotEqual | Less | LessOrEqual | Range | Sum | SumDistinct
            )
    }

    /// The type that it converts to, if it is `to_number` or the like.
    pub fn converts_to(self) -> Option<Primitive> {
        Some(match self {
            Self::ToString => Primitive::Symbol,
            Self::ToNumber => Primitive::Number,
            Self::ToUnsigned => Primitive::Unsigned,
            Self::ToFloat => Primitive::Float,
            _ => return None,
        })
    }

    /// What this conversion is for a value of the type `from`.
    pub fn converting(self, from: Primitive) -> Self {
        use Operator::*;
        use Primitive::{Float, Number, Symbol, Unsigned};
        match (self, from) {
            (ToString, Number) | (ToNumber | ToUnsigned | ToFloat, Symbol) => self,
            (ToString, Unsigned) => UnsignedToString,
            (ToString, Float) => FloatToString,
            (ToNumber, Float) => FloatToNumber,
            (ToUnsigned, Float) => FloatToUnsigned,
            (ToFloat, Number) => NumberToFloat,
            (ToFloat, Unsigned) => UnsignedToFloat,
            _ => Cast,
        }
    }

    /// Whether it takes numbers of any type to a number.
    pub fn is_arithmetic(self) -> bool {
        (self as u32) < Self::Cast as u32
    }

    pub fn is_range(self) -> bool {
        matches!(self, Self::Range | Self::UnsignedRange | Self::FloatRange)
    }

    /// Whether it takes the least or the greatest number.
    pub fn is_extreme(self) -> bool {
        use Operator::*;
        matches!(
            self,
            Min | Max | UnsignedMin | UnsignedMax | FloatMin | FloatMax
        )
    }

    pub fn is_distinct_sum(self) -> bool {
        matches!(self, Self::SumDistinct | Self::FloatSumDistinct)
    }

    pub fn is_float_sum(self) -> bool {
        matches!(self, Self::FloatSum | Self::FloatSumDistinct)
    }

    /// Whether its result may be a symbol or a term that neither the program nor the input has.
    pub fn makes_symbol(self) -> bool {
        use Operator::*;
        matches!(
            self,
            Concatenate
                | Substring
                | ToString
                | UnsignedToString
                | FloatToString
                | Record
                | Functor
        )
    }

    /// Whether some operands stop the program, or cost much, so that it must wait for the rule's guards.
    pub fn can_fail(self) -> bool {
        use Operator::*;
        matches!(
            self,
            Divide
                | Remainder
                | UnsignedDivide
                | UnsignedRemainder
                | ToNumber
                | ToUnsigned
                | ToFloat
                | Functor
        )
    }
}

const FUNCTIONS: [(&str, Operator, Arity); 12] = [
    ("as", Operator::Cast, Arity::Exactly(2)),
    ("cat", Operator::Concatenate, Arity::Many),
    ("max", Operator::Max, Arity::Many),
    ("min", Operator::Min, Arity::Many),
    ("ord", Operator::Ordinal, Arity::Exactly(1)),
    ("range", Operator::Range, Arity::TwoOrThree),
    ("strlen", Operator::Length, Arity::Exactly(1)),
    ("substr", Operator::Substring, Arity::Exactly(3)),
    ("to_float", Operator::ToFloat, Arity::Exactly(1)),
    ("to_number", Operator::ToNumber, Arity::Exactly(1)),
    ("to_string", Operator::ToString, Arity::Exactly(1)),
    ("to_unsigned", Operator::ToUnsigned, Arity::Exactly(1)),
];
