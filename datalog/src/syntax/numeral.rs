//! Numbers as they are written, before a type gives them their bits.

use crate::{Diagnostic, Primitive, Span};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Numeral {
    /// In decimal. It can be a `number`, an `unsigned` or a `float`.
    Whole(i64),
    /// In hexadecimal or binary. The same, and as a `number` it may set the sign bit.
    Bits(u32),
    Unsigned(u32),
    Float(f32),
}

impl Numeral {
    /// The numeral that a `-` before this one makes, if there is one.
    pub fn negated(self) -> Option<Self> {
        Some(match self {
            Self::Whole(whole) => Self::Whole(-whole),
            Self::Bits(bits) => Self::Whole(bits.cast_signed().wrapping_neg().into()),
            Self::Float(float) => Self::Float(-float),
            Self::Unsigned(_) => return None,
        })
    }

    /// Its type where nothing else decides.
    pub fn usual(self) -> Primitive {
        match self {
            Self::Whole(whole) if whole > i32::MAX.into() => Primitive::Unsigned,
            Self::Whole(_) | Self::Bits(_) => Primitive::Number,
            Self::Unsigned(_) => Primitive::Unsigned,
            Self::Float(_) => Primitive::Float,
        }
    }

    pub fn is_flexible(self) -> bool {
        matches!(self, Self::Whole(_) | Self::Bits(_))
    }

    pub fn can_be(self, primitive: Primitive) -> bool {
        primitive == self.usual() || (self.is_flexible() && primitive.is_numeric())
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Whole(_) | Self::Bits(_) => "a number",
            Self::Unsigned(_) => "an unsigned number",
            Self::Float(_) => "a float",
        }
    }

    /// Its bits as a value of `primitive`, which it [can be](Self::can_be).
    pub fn cell(self, primitive: Primitive, span: Span) -> Result<u32, Box<Diagnostic>> {
        let too_large = || Diagnostic::error(span, "this number does not fit in 32 bits");
        match (self, primitive) {
            (Self::Float(float), _) => Ok(float.to_bits()),
            (Self::Whole(whole), Primitive::Float) => Ok((whole as f32).to_bits()),
            (Self::Bits(bits), Primitive::Float) => Ok((bits as f32).to_bits()),
            (Self::Bits(bits) | Self::Unsigned(bits), _) => Ok(bits),
            (Self::Whole(..0), Primitive::Unsigned) => {
                Err(Diagnostic::error(span, "an `unsigned` cannot be negative").into())
            }
            (Self::Whole(whole), Primitive::Unsigned) => {
                u32::try_from(whole).map_err(|_| too_large().into())
            }
            (Self::Whole(whole), _) => i32::try_from(whole).map(i32::cast_unsigned).map_err(|_| {
                let help = "numbers are signed; write one with the top bit set in hexadecimal";
                too_large().help(help).into()
            }),
        }
    }
}
