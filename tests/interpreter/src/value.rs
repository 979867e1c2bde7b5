//! Values, and the operators on them.

use std::rc::Rc;

use naga::{BinaryOperator, GlobalVariable, Handle, ScalarKind, UnaryOperator};

use crate::{Fault, unsupported};

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    Int(i32),
    Uint(u32),
    Float(f32),
    /// A vector, a matrix, an array or a struct.
    Parts(Rc<[Value]>),
    Pointer(Root, Rc<[u32]>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Root {
    /// A place among an invocation's own variables.
    Own(usize),
    Shared(Handle<GlobalVariable>),
}

use Value::{Bool, Float, Int, Parts, Uint};

impl Value {
    pub fn of(kind: ScalarKind, number: i64) -> Self {
        match kind {
            ScalarKind::Bool => Bool(number != 0),
            ScalarKind::Sint | ScalarKind::AbstractInt => Int(number as i32),
            ScalarKind::Uint => Uint(number as u32),
            ScalarKind::Float | ScalarKind::AbstractFloat => Float(number as f32),
        }
    }

    pub fn bits(&self) -> u32 {
        match *self {
            Bool(holds) => holds.into(),
            Int(number) => number.cast_unsigned(),
            Uint(number) => number,
            Float(number) => number.to_bits(),
            _ => panic!("{self:?} is no scalar"),
        }
    }

    /// A scalar of the same type, with other bits.
    pub fn with_bits(&self, bits: u32) -> Self {
        match self {
            Bool(_) => Bool(bits != 0),
            Int(_) => Int(bits.cast_signed()),
            Float(_) => Float(f32::from_bits(bits)),
            _ => Uint(bits),
        }
    }

    pub fn holds(&self) -> bool {
        self.bits() != 0
    }

    /// A scalar is its own only part.
    pub fn parts(&self) -> &[Self] {
        match self {
            Parts(parts) => parts,
            scalar => std::slice::from_ref(scalar),
        }
    }

    pub fn is_matrix(&self) -> bool {
        matches!(self.parts()[0], Parts(_))
    }

    pub fn convert(&self, kind: ScalarKind) -> Self {
        match (self, kind) {
            (&Float(number), ScalarKind::Bool) => Bool(number != 0.0),
            (&Float(number), ScalarKind::Sint) => Int(number as i32),
            (&Float(number), ScalarKind::Uint) => Uint(number as u32),
            (Float(_), _) => self.clone(),
            (&Int(number), _) => Self::of(kind, number.into()),
            _ => Self::of(kind, self.bits().into()),
        }
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<T: IntoIterator<Item = Value>>(parts: T) -> Self {
        Parts(parts.into_iter().collect())
    }
}

/// Applies a function of scalars to each component. A scalar among vectors serves for all.
pub fn each<const N: usize>(
    operands: [&Value; N],
    function: &dyn Fn([&Value; N]) -> Result<Value, Fault>,
) -> Result<Value, Fault> {
    let Some(widest) = operands.iter().find(|it| matches!(it, Parts(_))) else {
        return function(operands);
    };
    let component = |at: usize| {
        each(
            operands.map(|it| it.parts().get(at).unwrap_or(it)),
            function,
        )
    };
    (0..widest.parts().len()).map(component).collect()
}

pub fn unary(operator: UnaryOperator, operand: &Value) -> Result<Value, Fault> {
    each([operand], &|[x]| {
        Ok(match (operator, x) {
            (_, Bool(holds)) => Bool(!holds),
            (_, Float(number)) => Float(-number),
            (UnaryOperator::Negate, _) => x.with_bits(x.bits().wrapping_neg()),
            _ => x.with_bits(!x.bits()),
        })
    })
}

pub fn binary(operator: BinaryOperator, a: &Value, b: &Value) -> Result<Value, Fault> {
    match (operator, a, b) {
        (BinaryOperator::Multiply, Parts(_), Parts(columns)) if b.is_matrix() => (columns.iter())
            .map(|column| {
                if a.is_matrix() {
                    binary(operator, a, column)
                } else {
                    dot(a, column)
                }
            })
            .collect(),
        (BinaryOperator::Multiply, Parts(_), Parts(_)) if a.is_matrix() => dot(a, b),
        _ => each([a, b], &|[x, y]| scalar(operator, x, y)),
    }
}

pub fn dot(a: &Value, b: &Value) -> Result<Value, Fault> {
    let product = |(x, y)| binary(BinaryOperator::Multiply, x, y);
    let mut products = a.parts().iter().zip(b.parts()).map(product);
    let first = products.next().expect("a vector has components")?;
    products.try_fold(first, |sum, next| binary(BinaryOperator::Add, &sum, &next?))
}

fn scalar(operator: BinaryOperator, a: &Value, b: &Value) -> Result<Value, Fault> {
    use BinaryOperator::*;
    let [x, y] = [a, b].map(|it| match *it {
        Int(number) => i64::from(number),
        _ => it.bits().into(),
    });
    let order = match (a, b) {
        (Float(x), Float(y)) => x.partial_cmp(y),
        _ => Some(x.cmp(&y)),
    };
    let whole = |number: i64| a.with_bits(number as u32);
    Ok(match (operator, a, b) {
        (Equal, ..) => Bool(order.is_some_and(|it| it.is_eq())),
        (NotEqual, ..) => Bool(order.is_none_or(|it| it.is_ne())),
        (Less, ..) => Bool(order.is_some_and(|it| it.is_lt())),
        (LessEqual, ..) => Bool(order.is_some_and(|it| it.is_le())),
        (Greater, ..) => Bool(order.is_some_and(|it| it.is_gt())),
        (GreaterEqual, ..) => Bool(order.is_some_and(|it| it.is_ge())),
        (Add, Float(x), Float(y)) => Float(x + y),
        (Subtract, Float(x), Float(y)) => Float(x - y),
        (Multiply, Float(x), Float(y)) => Float(x * y),
        (Divide, Float(x), Float(y)) => Float(x / y),
        (Modulo, Float(x), Float(y)) => Float(x % y),
        (_, Float(_), _) => return unsupported(operator),
        (Add, ..) => whole(x + y),
        (Subtract, ..) => whole(x - y),
        (Multiply, ..) => whole(x.wrapping_mul(y)),
        (Divide, ..) => whole(x.checked_div(y).unwrap_or(x)),
        (Modulo, ..) => whole(x.checked_rem(y).unwrap_or(0)),
        (And | LogicalAnd, ..) => whole(x & y),
        (InclusiveOr | LogicalOr, ..) => whole(x | y),
        (ExclusiveOr, ..) => whole(x ^ y),
        (ShiftLeft, ..) => whole(x << (y & 31)),
        (ShiftRight, ..) => whole(x >> (y & 31)),
    })
}
