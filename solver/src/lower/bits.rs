//! Masks, shifts and counts of bits.

use super::{Function, Lowering, UNSIGNED, Value};
use crate::linear::{Interval, gcd};
use crate::operator::{Operator, Sign, Unary, WRAP};

impl Lowering<'_> {
    pub(super) fn bitwise(&mut self, operator: Operator, a: &Value, b: &Value) -> Value {
        let common = self.and(a, b);
        if operator == Operator::And {
            return common;
        }
        let (a, b) = (self.wrap(a.clone(), 0), self.wrap(b.clone(), 0));
        let times = if operator == Operator::Or { 1 } else { 2 };
        let range = Interval::new(0, (1 << length(a.range.high.max(b.range.high))) - 1);
        let result = a.plus(1, &b).plus(-times, &common).within(range);
        let is_linear = [&a, &b, &common].iter().any(|it| it.form.parts.is_empty());
        if !is_linear {
            self.require_not_negative(result.form.times(-1) + range.high);
            if operator == Operator::Xor {
                self.problem
                    .xors
                    .push([a.form, b.form, result.form.clone()]);
            }
        }
        result
    }

    fn and(&mut self, a: &Value, b: &Value) -> Value {
        for (value, other) in [(a, b), (b, a)] {
            if let Some(mask) = other.form.as_constant() {
                return self.mask(value, mask as u32);
            }
        }
        for (value, other) in [(a, b), (b, a)] {
            let zeros = gcd(other.form.content(), other.form.constant).trailing_zeros();
            if value.range.is_within(Interval::new(0, (1 << zeros) - 1)) {
                return Value::constant(0);
            }
        }
        let (a, b) = (self.wrap(a.clone(), 0), self.wrap(b.clone(), 0));
        let range = Interval::new(0, a.range.high.min(b.range.high));
        let common = self.applied(Function::Binary(Operator::And), &[&a, &b], range);
        for operand in [a, b] {
            self.require_not_negative(&operand.form - &common.form);
        }
        common
    }

    /// Each run of ones keeps what its upper end leaves, less what its lower end does.
    fn mask(&mut self, value: &Value, mask: u32) -> Value {
        let (mut result, mut rest) = (Value::constant(0), u64::from(mask));
        while rest != 0 {
            let start = rest.trailing_zeros();
            let end = start + (rest >> start).trailing_ones();
            rest &= u64::MAX << end;
            let [upper, lower] = [end, start].map(|bit| self.remainder(value, 1 << bit));
            let run = upper.plus(-1, &lower);
            result = result.plus(1, &run.within(Interval::new(0, (1 << end) - (1 << start))));
        }
        match value.range.low >= 0 {
            true => result.within(Interval::new(0, value.range.high)),
            false => result,
        }
    }

    /// 2 to the power of a shift's count.
    pub(super) fn power(&mut self, count: &Value) -> Value {
        let [low, high] = [count.range.low, count.range.high].map(|it| 1 << it.clamp(0, 32));
        if low == high {
            return Value::constant(low);
        }
        let function = Function::Binary(Operator::ShiftLeft);
        self.applied(
            function,
            &[&Value::constant(1), count],
            Interval::new(low, high),
        )
    }

    pub(super) fn shift_right(&mut self, sign: Sign, a: &Value, count: &Value) -> Value {
        let a = self.wrap(a.clone(), sign.base());
        let [near, far] = [count.range.low, count.range.high].map(|it| 1 << it.clamp(0, 32));
        if near == far {
            return self.floor(&a, near);
        }
        let range = a.range.floor(near).hull(a.range.floor(far));
        self.applied(
            Function::Binary(Operator::ShiftRight(sign)),
            &[&a, count],
            range,
        )
    }

    pub(super) fn unary(&mut self, unary: Unary, a: Value) -> Value {
        match unary {
            Unary::Read(sign) => return self.wrap(a, sign.base()),
            Unary::Counts(..) => return a,
            _ => {}
        }
        if let Some(constant) = a.form.as_constant() {
            return Value::constant(unary.apply(constant.into()) as i64);
        }
        let a = self.wrap(a, 0);
        let [least, most] = [a.range.low, a.range.high].map(|it| i64::from(length(it)));
        let range = match unary {
            Unary::CountOnes => Interval::new(least.min(1), most),
            Unary::LeadingZeros => Interval::new(32 - most, 32 - least),
            Unary::TrailingZeros if least > 0 => Interval::new(0, most - 1),
            Unary::TrailingZeros => Interval::new(0, 32),
            Unary::ReverseBits => {
                // Only the bits that it can have are reversed, so that a shift loses none.
                let range = Interval::new(0, (1 << most) - 1);
                let reversed = self.applied(Function::Reversed(most as u32), &[&a], range);
                return Value::constant(0).plus(WRAP >> most, &reversed);
            }
            _ => UNSIGNED,
        };
        self.applied(Function::Unary(unary), &[&a], range)
    }
}

/// The bits that a number which is not negative needs.
fn length(value: i64) -> u32 {
    i64::BITS - value.leading_zeros()
}
