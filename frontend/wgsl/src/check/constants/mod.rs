//! The values of constant expressions, and the operations on them.

mod arithmetic;
mod bits;
mod functions;
mod literals;

use std::ops::Deref;

use rustc_hash::FxHashMap;
use shadelog_facts::Failure;

use super::types::{Scalar, Shape};
use crate::arena::{Arena, Id};
pub(super) use arithmetic::Arithmetic;
pub(super) use bits::bitcast;
pub(super) use functions::{Operand, apply, check_bounds};
pub(super) use literals::Malformed;

pub(crate) type ValueId = Id<Value>;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Value {
    Bool(bool),
    /// A `u64` is held as the `i64` with the same bits.
    Int(i64),
    /// Already rounded to its type.
    Float(f64),
    /// A run of [`Values::parts`]. Parts are shared, so constants that double stay small.
    Composite {
        start: u32,
        length: u32,
    },
    /// The zero of an array or a struct, of any size.
    Zero,
}

impl Value {
    /// A scalar of the type `from` as one of the type `to`, if that holds it.
    pub fn converted(self, from: Scalar, to: Scalar) -> Option<Self> {
        match self {
            _ if from == to => Some(self),
            Self::Composite { .. } | Self::Zero => None,
            _ => Arithmetic(to).convert(self, from).ok(),
        }
    }

    /// Whether the two are equal, in the sign of a zero too.
    pub fn is_identical(self, other: Self) -> bool {
        match (self, other) {
            (Self::Float(a), Self::Float(b)) => a.to_bits() == b.to_bits(),
            _ => self == other,
        }
    }
}

/// An operation that has no result.
pub(crate) struct Failed {
    pub failure: Failure,
    /// The operation with its operands' values, or the value at fault.
    pub what: String,
    /// The type that was computed in.
    pub scalar: Scalar,
}

pub(super) type Outcome<T = Value> = Result<T, Box<Failed>>;

/// The scalars of a scalar, a vector or a matrix, column after column.
#[derive(Clone, Copy)]
pub(crate) struct Lanes {
    count: usize,
    values: [Value; 16],
}

impl Lanes {
    /// Lane `index`, where a scalar stands for a vector of any size.
    pub fn spread(&self, index: usize) -> Value {
        self.values[if self.count == 1 { 0 } else { index }]
    }
}

impl Deref for Lanes {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.values[..self.count]
    }
}

impl FromIterator<Value> for Lanes {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let mut lanes = Self {
            count: 0,
            values: [Value::Zero; 16],
        };
        for (lane, value) in lanes.values.iter_mut().zip(values) {
            *lane = value;
            lanes.count += 1;
        }
        lanes
    }
}

#[derive(Default)]
pub(crate) struct Values {
    pub all: Arena<Value>,
    parts: Vec<ValueId>,
    /// What each abstract composite has been converted to, so that a shared part converts once.
    converted: FxHashMap<(ValueId, Scalar), Option<ValueId>>,
}

impl Values {
    pub fn int(&self, id: ValueId) -> Option<i64> {
        match self.all[id] {
            Value::Int(value) => Some(value),
            _ => None,
        }
    }

    pub fn composite(&mut self, parts: &[ValueId]) -> ValueId {
        let start = self.parts.len() as u32;
        self.parts.extend(parts);
        self.all.push(Value::Composite {
            start,
            length: parts.len() as u32,
        })
    }

    /// The parts of a composite; `None` for a scalar or a zero.
    pub fn parts(&self, id: ValueId) -> Option<&[ValueId]> {
        match self.all[id] {
            Value::Composite { start, length } => {
                Some(&self.parts[start as usize..][..length as usize])
            }
            _ => None,
        }
    }

    /// The scalars of a scalar, a vector or a matrix.
    pub fn lanes(&self, id: ValueId) -> Lanes {
        let whole = [id];
        let columns = self.parts(id).unwrap_or(&whole).iter();
        columns
            .flat_map(|column| self.parts(*column).unwrap_or(std::slice::from_ref(column)))
            .map(|&lane| self.all[lane])
            .collect()
    }

    /// The value of that shape whose scalars are `lanes`.
    pub fn assemble(&mut self, lanes: &[Value], shape: Shape) -> ValueId {
        if shape.is_scalar() {
            return self.all.push(lanes[0]);
        }
        let mut parts = [Id::new(0); 4];
        let (count, inner) = shape.split();
        for (part, lanes) in parts.iter_mut().zip(lanes.chunks(inner.lanes())) {
            *part = self.assemble(lanes, inner);
        }
        self.composite(&parts[..count])
    }

    pub fn zero(&mut self, shape: Option<Shape>) -> ValueId {
        match shape {
            Some(shape) => self.assemble(&[Arithmetic(shape.scalar).zero(); 16], shape),
            None => self.all.push(Value::Zero),
        }
    }

    /// An abstract value with each of its scalars converted from `from` to `to`. It has none if
    /// that has failed before, so that one fault is one error.
    pub(super) fn materialize(
        &mut self,
        id: ValueId,
        from: Scalar,
        to: Scalar,
    ) -> Outcome<Option<ValueId>> {
        let Some(parts) = self.parts(id) else {
            // The exponent that `frexp` gives is an integer beside floats.
            let (from, to) = match self.all[id] {
                Value::Zero => return Ok(Some(id)),
                Value::Int(_) if from.is_float() => (Scalar::AbstractInt, Scalar::I32),
                _ => (from, to),
            };
            let value = Arithmetic(to).convert(self.all[id], from)?;
            let is_same = value == self.all[id];
            return Ok(Some(if is_same { id } else { self.all.push(value) }));
        };
        if let Some(&known) = self.converted.get(&(id, to)) {
            return Ok(known);
        }
        let mut parts = parts.to_vec();
        self.converted.insert((id, to), None);
        for part in &mut parts {
            let Some(converted) = self.materialize(*part, from, to)? else {
                return Ok(None);
            };
            *part = converted;
        }
        let whole = Some(self.composite(&parts));
        self.converted.insert((id, to), whole);
        Ok(whole)
    }
}
