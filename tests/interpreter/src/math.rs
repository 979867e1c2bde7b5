//! Built-in functions.

use naga::{BinaryOperator, MathFunction};

use crate::value::Value::{self, Float, Int};
use crate::value::{binary, dot, each};
use crate::{Fault, unsupported};

pub fn apply(function: MathFunction, arguments: &[Value]) -> Result<Value, Fault> {
    use MathFunction::*;
    match (function, arguments) {
        (Dot, [a, b]) => dot(a, b),
        (Length, [a]) => apply(Sqrt, &[dot(a, a)?]),
        (Distance, [a, b]) => apply(Length, &[binary(BinaryOperator::Subtract, a, b)?]),
        (Normalize, [a]) => binary(BinaryOperator::Divide, a, &apply(Length, arguments)?),
        (Clamp, [x, low, high]) => {
            apply(Min, &[apply(Max, &[x.clone(), low.clone()])?, high.clone()])
        }
        (Min | Max, [a, b]) => each([a, b], &|[x, y]| {
            let is_less = binary(BinaryOperator::Less, x, y)?.holds();
            Ok(if is_less == (function == Min) { x } else { y }.clone())
        }),
        (_, [a]) => each([a], &|[x]| match *x {
            Float(x) => of_float(function, x).map(Float),
            _ => of_bits(function, x).map(|bits| x.with_bits(bits)),
        }),
        (_, [a, b]) => each([a, b], &|operands| match (function, operands) {
            (Pow, [Float(x), &Float(y)]) => Ok(Float(x.powf(y))),
            (Atan2, [Float(y), &Float(x)]) => Ok(Float(y.atan2(x))),
            (Step, [Float(edge), Float(x)]) => Ok(Float((edge <= x).into())),
            _ => unsupported(function),
        }),
        (_, [a, b, c]) => each([a, b, c], &|operands| match (function, operands) {
            (Fma, [Float(x), Float(y), Float(z)]) => Ok(Float(x * y + z)),
            (Mix, [Float(x), Float(y), Float(t)]) => Ok(Float(x * (1.0 - t) + y * t)),
            (ExtractBits, [&Value::Uint(x), offset, count]) => {
                let mask = !u32::MAX.unbounded_shl(count.bits());
                Ok(Value::Uint(x.unbounded_shr(offset.bits()) & mask))
            }
            _ => unsupported(function),
        }),
        _ => unsupported(function),
    }
}

fn of_float(function: MathFunction, x: f32) -> Result<f32, Fault> {
    use MathFunction::*;
    Ok(match function {
        Abs => x.abs(),
        Saturate => x.clamp(0.0, 1.0),
        Sign if x == 0.0 => 0.0,
        Sign => x.signum(),
        Floor => x.floor(),
        Ceil => x.ceil(),
        Round => x.round_ties_even(),
        Trunc => x.trunc(),
        Fract => x - x.floor(),
        Sqrt => x.sqrt(),
        InverseSqrt => x.sqrt().recip(),
        Exp => x.exp(),
        Exp2 => x.exp2(),
        Log => x.ln(),
        Log2 => x.log2(),
        Sin => x.sin(),
        Cos => x.cos(),
        Tan => x.tan(),
        Tanh => x.tanh(),
        Asin => x.asin(),
        Acos => x.acos(),
        Atan => x.atan(),
        _ => return unsupported(function),
    })
}

fn of_bits(function: MathFunction, x: &Value) -> Result<u32, Fault> {
    use MathFunction::*;
    let (bits, is_negative) = (x.bits(), matches!(x, Int(..0)));
    Ok(match function {
        Abs if is_negative => bits.wrapping_neg(),
        Abs => bits,
        Sign => bits.cast_signed().signum().cast_unsigned(),
        CountOneBits => bits.count_ones(),
        CountLeadingZeros => bits.leading_zeros(),
        CountTrailingZeros => bits.trailing_zeros(),
        ReverseBits => bits.reverse_bits(),
        FirstTrailingBit if bits == 0 => u32::MAX,
        FirstTrailingBit => bits.trailing_zeros(),
        FirstLeadingBit => if is_negative { !bits } else { bits }
            .checked_ilog2()
            .unwrap_or(u32::MAX),
        _ => return unsupported(function),
    })
}
