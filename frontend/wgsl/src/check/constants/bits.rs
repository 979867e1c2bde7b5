//! The built-in functions that work on bits: counting, packing and reinterpreting.

use shadelog_facts::Failure;

use super::literals::scale;
use super::{Arithmetic, Lanes, Operand, Outcome, Value};
use crate::check::types::{Scalar, Shape};

const F16: Arithmetic = Arithmetic(Scalar::F16);
const F32: Arithmetic = Arithmetic(Scalar::F32);

/// A number whose lowest `count` bits are set.
fn mask(count: u32) -> u128 {
    (1 << count) - 1
}

/// The lowest `count` bits of `bits`, as a number with a sign or without.
fn extend(bits: u128, count: u32, is_signed: bool) -> i128 {
    let is_negative = is_signed && count > 0 && bits >> (count - 1) & 1 == 1;
    (bits & mask(count)) as i128 - (i128::from(is_negative) << count)
}

impl Arithmetic {
    fn encode(self, value: Value) -> u128 {
        match (value, self.0) {
            (Value::Float(value), Scalar::F16) => {
                let exponent = ((value.to_bits() >> 52 & 0x7ff) as i64 - 1023).max(-14);
                let magnitude = scale(value.abs(), 10 - exponent) as i64 + ((exponent + 14) << 10);
                u128::from(value.is_sign_negative()) << 15 | magnitude as u128
            }
            (Value::Float(value), Scalar::F32) => (value as f32).to_bits().into(),
            (Value::Float(value), _) => value.to_bits().into(),
            _ => self.whole(value) as u128 & mask(self.0.bits()),
        }
    }

    /// The value that the lowest bits of `bits` stand for.
    fn decode(self, bits: u128) -> Outcome {
        let bits = bits & mask(self.0.bits());
        let value = match self.0 {
            Scalar::F16 => {
                let magnitude = match (bits >> 10 & 31, (bits & 1023) as f64) {
                    (0, fraction) => scale(fraction, -24),
                    (31, _) => f64::NAN,
                    (exponent, fraction) => scale(1024.0 + fraction, exponent as i64 - 25),
                };
                if bits >> 15 == 1 {
                    -magnitude
                } else {
                    magnitude
                }
            }
            Scalar::F32 => f32::from_bits(bits as u32).into(),
            Scalar::F64 => f64::from_bits(bits as u64),
            _ => return Ok(self.wrap(bits as i128)),
        };
        if !value.is_finite() {
            return self.fail(Failure::NotFinite, format!("{bits:#x}"));
        }
        Ok(Value::Float(value))
    }

    /// A function that works on the bits of one lane. `arguments` holds that lane of each.
    pub(super) fn on_bits(self, name: &str, arguments: &[Value]) -> Option<Value> {
        let (width, is_signed) = (self.0.bits(), !self.0.is_unsigned());
        let (bits, spare) = (self.encode(arguments[0]), 128 - width);
        let number = |n: usize| self.encode(arguments[n]).min(width.into()) as u32;
        Some(self.wrap(match name {
            "countOneBits" => bits.count_ones().into(),
            "countLeadingZeros" => (bits.leading_zeros() - spare).into(),
            "countTrailingZeros" => bits.trailing_zeros().min(width).into(),
            "reverseBits" => (bits.reverse_bits() >> spare) as i128,
            "firstTrailingBit" if bits == 0 => -1,
            "firstTrailingBit" => bits.trailing_zeros().into(),
            "firstLeadingBit" => {
                let value = self.whole(arguments[0]);
                value.max(!value).checked_ilog2().map_or(-1, i128::from)
            }
            "extractBits" => extend(bits >> number(1), number(2), is_signed),
            "insertBits" => {
                let field = mask(number(3)) << number(2);
                (bits & !field | self.encode(arguments[1]) << number(2) & field) as i128
            }
            _ => return None,
        }))
    }
}

pub(crate) fn bitcast(operand: &Operand, to: Shape) -> Outcome<Lanes> {
    let (from, target) = (Arithmetic(operand.shape.scalar), Arithmetic(to.scalar));
    if from.0.is_abstract() {
        // Tint takes a negative number for an `i32`.
        let lane = |&value| match value {
            Value::Int(..0) => {
                Ok(target.wrap(from.whole(Arithmetic(Scalar::I32).convert(value, from.0)?)))
            }
            _ => target.convert(value, from.0),
        };
        return operand.lanes.iter().map(lane).collect();
    }
    if from.0.bits() == to.scalar.bits() {
        let lanes = operand.lanes.iter();
        return lanes
            .map(|&lane| target.decode(from.encode(lane)))
            .collect();
    }
    let bits = join(
        operand.lanes.iter().map(|&lane| from.encode(lane)),
        from.0.bits(),
    );
    (0..to.rows.into())
        .map(|lane: u32| target.decode(bits >> (lane * to.scalar.bits())))
        .collect()
}

/// Fields of `width` bits in one number, the first of them lowest.
fn join(fields: impl DoubleEndedIterator<Item = u128>, width: u32) -> u128 {
    fields.rfold(0, |all, field| all << width | field & mask(width))
}

/// `pack…`, where `format` is the rest of the name.
pub(super) fn pack(format: &str, lanes: &[Value]) -> Outcome {
    let width = 32 / lanes.len() as u32;
    let field = |&lane: &Value| {
        let normalized = |least: f64, steps: u128| {
            (0.5 + steps as f32 * lane.float().clamp(least, 1.0) as f32).floor() as i128
        };
        let whole = Arithmetic(Scalar::I64).whole(lane);
        Ok(match format {
            "2x16float" => F16.encode(F16.convert(lane, Scalar::F32)?) as i128,
            "4xI8Clamp" => whole.clamp(-128, 127),
            "4xU8Clamp" => whole.min(255),
            "4xI8" | "4xU8" => whole,
            _ if format.ends_with("snorm") => normalized(-1.0, mask(width - 1)),
            _ => normalized(0.0, mask(width)),
        } as u128)
    };
    let fields = lanes.iter().map(field).collect::<Outcome<Vec<_>>>()?;
    Ok(Value::Int(join(fields.into_iter(), width) as i64))
}

/// `unpack…`, where `format` is the rest of the name.
pub(super) fn unpack(format: &str, packed: Value) -> Outcome<Lanes> {
    let count = if format.starts_with('2') { 2 } else { 4 };
    let (width, bits) = (32 / count, Arithmetic(Scalar::U32).encode(packed));
    let is_signed = format == "4xI8" || format.ends_with("snorm");
    let lane = |index: u32| {
        let field = extend(bits >> (index * width), width, is_signed);
        let steps = mask(width - u32::from(is_signed)) as f64;
        match format {
            "2x16float" => F16.decode(field as u128),
            "4xI8" | "4xU8" => Ok(Value::Int(field as i64)),
            _ => F32.rounded((field as f64 / steps).max(-1.0), String::new),
        }
    };
    (0..count).map(lane).collect()
}
