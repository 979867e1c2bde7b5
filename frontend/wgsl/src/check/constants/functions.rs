//! The built-in functions of constants. One that the specification defines by a formula fails where a
//! step of that formula does.

use std::f64::consts::PI;

use shadelog_facts::Failure;

use super::bits::{pack, unpack};
use super::literals::scale;
use super::{Arithmetic, Lanes, Outcome, Value};
use crate::check::types::{Scalar, Shape};
use crate::syntax::operator::BinaryOp;

/// An argument, converted to the type of its parameter.
#[derive(Clone, Copy)]
pub(crate) struct Operand {
    pub lanes: Lanes,
    pub shape: Shape,
}

const ONE: Value = Value::Float(1.0);

/// Refuses the constants among `arguments` with which `name` has no result in the type `scalar`,
/// whatever the others are. The error comes with the position of the argument at fault.
pub(crate) fn check_bounds(
    name: &str,
    scalar: Scalar,
    argument: impl Fn(usize) -> Option<Lanes>,
) -> Result<(), (usize, Box<super::Failed>)> {
    let on = Arithmetic(scalar);
    let (first, second) = match name {
        "smoothstep" => (0, 1),
        "clamp" | "extractBits" => (1, 2),
        "insertBits" => (2, 3),
        "ldexp" => (1, 1),
        _ => return Ok(()),
    };
    let Some((firsts, seconds)) = argument(first).zip(argument(second)) else {
        return Ok(());
    };
    let whole = |value| Arithmetic(Scalar::I64).whole(value);
    let highest_exponent = match scalar.bits() {
        16 => 16,
        32 => 128,
        _ => 1024,
    };
    for (&a, &b) in firsts.iter().zip(seconds.iter()) {
        let (failure, what) = match name {
            "smoothstep" if a == b => (Failure::EqualEdges, on.show(a)),
            "clamp" if on.compare(a, b).is_gt() => {
                let what = format!("{} > {}", on.show(a), on.show(b));
                (Failure::CrossedBounds, what)
            }
            "extractBits" | "insertBits" if whole(a) + whole(b) > scalar.bits().into() => {
                (Failure::BitRange, format!("{} + {}", whole(a), whole(b)))
            }
            "ldexp" if whole(a) > highest_exponent => (Failure::Exponent, whole(a).to_string()),
            _ => continue,
        };
        return on.fail(failure, what).map_err(|failed| (first, failed));
    }
    Ok(())
}

/// The scalars of the result. Those of `frexp` and `modf` come one member after the other.
pub(crate) fn apply(name: &str, operands: &[Operand]) -> Outcome<Lanes> {
    let Operand { lanes: a, shape } = &operands[0];
    let b = &operands[operands.len().min(2) - 1].lanes;
    let c = &operands[operands.len() - 1].lanes;
    let on = Arithmetic(shape.scalar);
    let only = |value: Outcome| [value].into_iter().collect();
    let each = |lane: &dyn Fn(usize) -> Outcome| (0..a.len()).map(lane).collect::<Outcome<Lanes>>();
    let dot = |a: &[Value], b: &[Value]| on.dot(a.iter().copied().zip(b.iter().copied()));
    let length = |lanes: &[Value]| match lanes {
        [only] => on.on_lane("abs", &[*only]),
        _ => on.on_lane("sqrt", &[dot(lanes, lanes)?]),
    };
    match name {
        "all" => only(Ok(Value::Bool(!a.contains(&Value::Bool(false))))),
        "any" => only(Ok(Value::Bool(a.contains(&Value::Bool(true))))),
        "dot" => only(dot(a, b)),
        "length" => only(length(a)),
        "distance" => only(length(&each(&|i| on.subtract(a[i], b[i]))?)),
        "determinant" => only(on.determinant(a, shape.rows.into())),
        "normalize" => match length(a)? {
            Value::Float(0.0) => on.fail(Failure::Domain, "normalize(0)".to_owned()),
            length => each(&|i| on.binary(a[i], BinaryOp::Divide, length)),
        },
        "cross" => each(&|i| {
            let (j, k) = ((i + 1) % 3, (i + 2) % 3);
            on.subtract(on.multiply(a[j], b[k])?, on.multiply(a[k], b[j])?)
        }),
        "faceForward" => {
            let sign = if dot(b, c)?.float() < 0.0 { 1.0 } else { -1.0 };
            each(&|i| Ok(Value::Float(sign * a[i].float())))
        }
        "reflect" => {
            let twice = on.multiply(Value::Float(2.0), dot(b, a)?)?;
            each(&|i| on.subtract(a[i], on.multiply(twice, b[i])?))
        }
        "refract" => {
            let (ratio, cosine) = (c[0], dot(b, a)?);
            let sine_squared = on.subtract(ONE, on.multiply(cosine, cosine)?)?;
            let k = on.subtract(ONE, on.multiply(on.multiply(ratio, ratio)?, sine_squared)?)?;
            if k.float() < 0.0 {
                return each(&|_| Ok(on.zero()));
            }
            let bend = on.add(on.multiply(ratio, cosine)?, on.on_lane("sqrt", &[k])?)?;
            each(&|i| on.subtract(on.multiply(ratio, a[i])?, on.multiply(bend, b[i])?))
        }
        "transpose" => {
            let (columns, rows) = (usize::from(shape.columns), usize::from(shape.rows));
            each(&|i| Ok(a[i % columns * rows + i / columns]))
        }
        "frexp" | "modf" => {
            let split = if name == "frexp" { frexp } else { modf };
            let pairs = a.iter().map(|lane| split(lane.float()));
            Ok((pairs
                .clone()
                .map(|pair| pair.0)
                .chain(pairs.map(|pair| pair.1)))
            .collect())
        }
        "dot4U8Packed" | "dot4I8Packed" => {
            let format = if name == "dot4U8Packed" {
                "4xU8"
            } else {
                "4xI8"
            };
            let (a, b) = (unpack(format, a[0])?, unpack(format, b[0])?);
            only(Arithmetic(Scalar::I32).dot(a.iter().copied().zip(b.iter().copied())))
        }
        _ if name.starts_with("pack") => only(pack(&name["pack".len()..], a)),
        _ if name.starts_with("unpack") => unpack(&name["unpack".len()..], a[0]),
        _ => each(&|i| {
            let lane: Lanes = operands.iter().map(|given| given.lanes.spread(i)).collect();
            on.on_lane(name, &lane)
        }),
    }
}

fn frexp(value: f64) -> (Value, Value) {
    // Scaled first, so that a subnormal number shows its exponent.
    let lift = if value.is_normal() { 0 } else { 64 };
    let biased = (scale(value, lift).to_bits() >> 52 & 0x7ff) as i64;
    let exponent = if value == 0.0 {
        0
    } else {
        biased - 1022 - lift
    };
    (Value::Float(scale(value, -exponent)), Value::Int(exponent))
}

fn modf(value: f64) -> (Value, Value) {
    (Value::Float(value.fract()), Value::Float(value.trunc()))
}

impl Arithmetic {
    /// Expands along the first column.
    fn determinant(self, lanes: &[Value], size: usize) -> Outcome {
        if size == 1 {
            return Ok(lanes[0]);
        }
        (0..size).try_fold(self.zero(), |sum, row| {
            let kept = (size..size * size).filter(|index| index % size != row);
            let minor: Lanes = kept.map(|index| lanes[index]).collect();
            let term = self.multiply(lanes[row], self.determinant(&minor, size - 1)?)?;
            if row % 2 == 0 {
                self.add(sum, term)
            } else {
                self.subtract(sum, term)
            }
        })
    }

    /// A function that works lane by lane. `arguments` holds one lane of each.
    fn on_lane(self, name: &str, arguments: &[Value]) -> Outcome {
        let [a, b, c] = [0, 1, 2].map(|n| arguments[n.min(arguments.len() - 1)]);
        let min = |a, b| if self.compare(b, a).is_lt() { b } else { a };
        let max = |a, b| if self.compare(a, b).is_lt() { b } else { a };
        match (name, a) {
            ("select", _) => Ok(if c == Value::Bool(true) { b } else { a }),
            ("min", _) => Ok(min(a, b)),
            ("max", _) => Ok(max(a, b)),
            ("clamp", _) => Ok(min(max(a, b), c)),
            ("abs", Value::Int(_)) => Ok(self.wrap(self.whole(a).abs())),
            ("sign", Value::Int(_)) => Ok(self.wrap(self.whole(a).signum())),
            (_, Value::Int(_)) => Ok(self.on_bits(name, arguments).unwrap_or(a)),
            ("quantizeToF16", _) => Self(Scalar::F16).convert(a, self.0),
            ("fma", _) => self.add(self.multiply(a, b)?, c),
            ("mix", _) => self.dot([(a, self.subtract(ONE, c)?), (b, c)].into_iter()),
            ("smoothstep", _) => {
                let (part, whole) = (self.subtract(c, a)?, self.subtract(b, a)?);
                let t = self.on_lane("saturate", &[self.binary(part, BinaryOp::Divide, whole)?])?;
                let rest = self.subtract(Value::Float(3.0), self.add(t, t)?)?;
                self.multiply(self.multiply(t, t)?, rest)
            }
            _ => self.rounded(on_floats(name, a.float(), b), || {
                let shown: Vec<_> = arguments.iter().map(|&lane| self.show(lane)).collect();
                format!("{name}({})", shown.join(", "))
            }),
        }
    }
}

/// The exact result, which is a NaN outside the function's domain.
fn on_floats(name: &str, x: f64, second: Value) -> f64 {
    let y = second.float();
    match name {
        "atanh" if x.abs() >= 1.0 => f64::NAN,
        "log" | "log2" | "inverseSqrt" if x <= 0.0 => f64::NAN,
        "pow" if x < 0.0 || x == 0.0 && y <= 0.0 => f64::NAN,
        // The library's formulas overflow on the way, where these equal the logarithm.
        "acosh" | "asinh" if x > 1e150 => x.ln() + 2_f64.ln(),
        "asinh" if x < -1e150 => -on_floats(name, -x, second),
        "abs" => x.abs(),
        "acos" => x.acos(),
        "acosh" => x.acosh(),
        "asin" => x.asin(),
        "asinh" => x.asinh(),
        "atan" => x.atan(),
        "atan2" => x.atan2(y),
        "atanh" => x.atanh(),
        "ceil" => x.ceil(),
        "cos" => x.cos(),
        "cosh" => x.cosh(),
        "degrees" => x * (180.0 / PI),
        "exp" => x.exp(),
        "exp2" => x.exp2(),
        "floor" => x.floor(),
        "fract" => x - x.floor(),
        "inverseSqrt" => x.sqrt().recip(),
        "ldexp" => scale(x, Arithmetic(Scalar::I64).whole(second) as i64),
        "log" => x.ln(),
        "log2" => x.log2(),
        "pow" => x.powf(y),
        "radians" => x * (PI / 180.0),
        "round" => x.round_ties_even(),
        "saturate" => x.clamp(0.0, 1.0),
        "sign" if x == 0.0 => 0.0,
        "sign" => x.signum(),
        "sin" => x.sin(),
        "sinh" => x.sinh(),
        "sqrt" => x.sqrt(),
        "step" => f64::from(x <= y),
        "tan" => x.tan(),
        "tanh" => x.tanh(),
        "trunc" => x.trunc(),
        _ => f64::NAN,
    }
}
