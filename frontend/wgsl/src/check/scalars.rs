//! The scalar types, and which convert to which.

use super::types::TypeId;
use crate::arena::Id;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Scalar {
    Bool,
    AbstractInt,
    AbstractFloat,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

impl Scalar {
    /// Each scalar in order, with its name and its size in bytes.
    pub(super) const ALL: [(Self, &str, u32); 12] = [
        (Self::Bool, "bool", 4),
        (Self::AbstractInt, "abstract-int", 0),
        (Self::AbstractFloat, "abstract-float", 0),
        (Self::I16, "i16", 2),
        (Self::U16, "u16", 2),
        (Self::I32, "i32", 4),
        (Self::U32, "u32", 4),
        (Self::I64, "i64", 8),
        (Self::U64, "u64", 8),
        (Self::F16, "f16", 2),
        (Self::F32, "f32", 4),
        (Self::F64, "f64", 8),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .iter()
            .find(|(_, known, _)| *known == name)
            .map(|(scalar, ..)| *scalar)
    }

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub fn ty(self) -> TypeId {
        Id::new(1 + self as usize)
    }

    pub fn is_float(self) -> bool {
        self == Self::AbstractFloat || self >= Self::F16
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::U16 | Self::U32 | Self::U64)
    }

    /// Its size in bytes; 0 if it is abstract.
    pub fn size(self) -> u32 {
        Self::ALL[self as usize].2
    }

    /// The bits in which it computes.
    pub fn bits(self) -> u32 {
        if self.is_abstract() {
            64
        } else {
            8 * self.size()
        }
    }

    pub fn is_abstract(self) -> bool {
        matches!(self, Self::AbstractInt | Self::AbstractFloat)
    }

    /// What it converts to unasked, by rising conversion rank. wgpu's types come last.
    pub fn conversions(self) -> &'static [Self] {
        use Scalar::*;
        match self {
            AbstractInt => &[
                AbstractInt,
                I32,
                U32,
                AbstractFloat,
                F32,
                F16,
                I64,
                U64,
                F64,
                I16,
                U16,
            ],
            AbstractFloat => &[AbstractFloat, F32, F16, F64],
            _ => &[],
        }
    }

    pub fn converts_to(self, to: Self) -> bool {
        self == to || self.conversions().contains(&to)
    }

    /// The one of the two that the other converts to.
    #[inline]
    pub fn common(self, other: Self) -> Option<Self> {
        if self.converts_to(other) {
            Some(other)
        } else {
            other.converts_to(self).then_some(self)
        }
    }

    /// The type of the exponent that `frexp` gives for this float.
    pub fn exponent(self) -> Self {
        if self.is_abstract() {
            Self::AbstractInt
        } else {
            Self::I32
        }
    }

    pub fn concrete(self) -> Self {
        match self {
            Self::AbstractInt => Self::I32,
            Self::AbstractFloat => Self::F32,
            other => other,
        }
    }
}

/// A scalar, a vector or a matrix. What has no columns or rows counts as having one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Shape {
    pub columns: u8,
    pub rows: u8,
    pub scalar: Scalar,
}

impl Shape {
    pub fn scalar(scalar: Scalar) -> Self {
        Self {
            columns: 1,
            rows: 1,
            scalar,
        }
    }

    pub fn is_scalar(self) -> bool {
        self.rows == 1
    }

    /// The number of its scalars.
    pub fn lanes(self) -> usize {
        usize::from(self.columns * self.rows)
    }

    /// The number of columns of a matrix or of components of a vector, and their shape.
    pub fn split(self) -> (usize, Self) {
        match self.columns {
            1 => (self.rows.into(), Self::scalar(self.scalar)),
            columns => (columns.into(), Self { columns: 1, ..self }),
        }
    }
}
