//! Sums, products, quotients, and the least and greatest of two.

use super::conditions::window;
use super::{Formula, Function, Lowering, MAGNITUDE, Meaning, PARTS, UNSIGNED, Value};
use crate::linear::{Atom, Interval, Linear, gcd};
use crate::operator::{Operator, WRAP, is_scrambling};

/// The most factors of a product.
const DEGREE: usize = 6;

impl Lowering<'_> {
    pub(super) fn binary(&mut self, operator: Operator, a: Value, b: Value) -> Value {
        let result = match operator {
            Operator::Add => Some(a.plus(1, &b)),
            Operator::Subtract => Some(a.plus(-1, &b)),
            Operator::Multiply => self.multiply(&a, &b),
            Operator::ShiftLeft => {
                let power = self.power(&b);
                self.multiply(&a, &power)
            }
            Operator::Divide | Operator::Remainder => self.divide(operator, &a, &b),
            Operator::And | Operator::Or | Operator::Xor => Some(self.bitwise(operator, &a, &b)),
            Operator::ShiftRight(sign) => Some(self.shift_right(sign, &a, &b)),
            Operator::Min(sign) => Some(self.extreme(sign.base(), true, &a, &b)),
            Operator::Max(sign) => Some(self.extreme(sign.base(), false, &a, &b)),
            Operator::Equal | Operator::Less(_) => None,
        };
        if let Some(mut value) = result.filter(Value::is_small) {
            value.is_exact = !operator.is_unwrapped() || a.is_exact && b.is_exact;
            return value;
        }
        let bits = match (a.form.as_constant(), b.form.as_constant()) {
            (Some(x), Some(y)) => {
                Value::constant((operator.apply(x.into(), y.into()) as u32).into())
            }
            _ => self.applied(Function::Binary(operator), &[&a, &b], UNSIGNED),
        };
        Value {
            is_exact: false,
            ..bits
        }
    }

    fn multiply(&mut self, a: &Value, b: &Value) -> Option<Value> {
        let (a, b) = match a.form.parts.is_empty() || b.form.parts.is_empty() {
            true => (a, b),
            false => (&self.as_factor(a), &self.as_factor(b)),
        };
        let (x, y) = (&a.form, &b.form);
        let scrambles = |form: &Linear| form.as_constant().is_some_and(is_scrambling);
        if x.magnitude().saturating_mul(y.magnitude()) > MAGNITUDE
            || x.parts.len() * y.parts.len() > PARTS
            || scrambles(x) != scrambles(y) && x.parts.len() + y.parts.len() > 0
        {
            return None;
        }
        let mut form = x.times(y.constant).plus(x.constant, y) + -x.constant * y.constant;
        let mut products = Vec::new();
        for (&(p, m), &(q, n)) in x
            .parts
            .iter()
            .flat_map(|p| y.parts.iter().map(move |q| (p, q)))
        {
            let mut factors = self.problem.factors(p);
            factors.extend(self.problem.factors(q));
            if factors.len() > DEGREE {
                return None;
            }
            products.push((self.problem.product(factors)?, m * n));
        }
        if !products.is_empty() {
            form = form.plus(1, &Linear::sum(products, 0));
        }
        Some(Value::new(form, a.range * b.range))
    }

    /// A value from which a quotient is taken away gets an atom, as the lemmas on its products need
    /// to know its sign.
    fn as_factor(&mut self, value: &Value) -> Value {
        let is_taken = |&(atom, factor): &(Atom, i64)| {
            factor < 0 && matches!(self.problem.meanings[atom.index()], Meaning::Floor(..))
        };
        match value.form.parts.iter().any(is_taken) {
            true => self.named(value),
            false => value.clone(),
        }
    }

    /// The number from `base` on that has the bits of `value`.
    pub(super) fn wrap(&mut self, value: Value, base: i64) -> Value {
        if value.range.is_within(window(base)) {
            return Value {
                is_exact: true,
                ..value
            };
        }
        let turns = self.floor(&value.plus(-1, &Value::constant(base)), WRAP);
        value.plus(-WRAP, &turns).within(window(base))
    }

    /// `value` divided by a positive number, rounded down.
    pub(super) fn floor(&mut self, value: &Value, divisor: i64) -> Value {
        let range = value.range.floor(divisor);
        if range.width() == 0 {
            return Value::constant(range.low);
        }
        // What the divisor divides needs no atom.
        let parts = || value.form.parts.iter().copied();
        let whole = parts().filter(|it| it.1 % divisor == 0);
        let divided = |by: i64| move |(atom, factor): (Atom, i64)| (atom, factor / by);
        let constant = value.form.constant;
        let whole = Linear::sum(whole.map(divided(divisor)), constant.div_euclid(divisor));
        let rest = || parts().filter(|it| it.1 % divisor != 0);
        let common = rest().fold(divisor, |all, it| gcd(all, it.1));
        let rest = Linear::sum(
            rest().map(divided(common)),
            constant.rem_euclid(divisor) / common,
        );
        let divisor = divisor / common;

        let left = range + -self.problem.range(&whole);
        let bounds = self.problem.range(&rest).floor(divisor).narrowed(left);
        if self.problem.range(&rest).floor(divisor).width() == 0 {
            return Value::new(whole + bounds.low, range);
        }
        let count = self.problem.ranges.len();
        let atom = (self.problem).atom(Meaning::Floor(rest.clone(), divisor), bounds, self.current);
        if atom.index() == count {
            let remainder = rest.plus(-divisor, &atom.into());
            self.require_not_negative(remainder.times(-1) + (divisor - 1));
            self.require_not_negative(remainder);
        }
        Value::new(whole.plus(1, &atom.into()), range)
    }

    /// What is left of `value` after [`Self::floor`].
    pub(super) fn remainder(&mut self, value: &Value, divisor: i64) -> Value {
        let quotient = self.floor(value, divisor);
        value
            .plus(-divisor, &quotient)
            .within(Interval::new(0, divisor - 1))
    }

    fn divide(&mut self, operator: Operator, a: &Value, b: &Value) -> Option<Value> {
        let (a, b) = (self.wrap(a.clone(), 0), self.wrap(b.clone(), 0));
        match (b.form.as_constant(), operator) {
            (Some(0), Operator::Divide) => return Some(a),
            (Some(0), _) => return Some(b),
            (Some(divisor), Operator::Divide) => return Some(self.floor(&a, divisor)),
            (Some(divisor), _) => return Some(self.remainder(&a, divisor)),
            (None, _) => {}
        }
        let count = self.problem.ranges.len();
        let mut result = |operator, high: i64| {
            let range = Interval::new(0, high.max(1));
            self.applied(Function::Binary(operator), &[&a, &b], range)
        };
        let quotient = result(Operator::Divide, a.range.high / b.range.low.max(1));
        let remainder = result(Operator::Remainder, a.range.high.min(b.range.high - 1));
        if self.problem.ranges.len() > count
            && let Some(whole) = self.multiply(&quotient, &b)
        {
            let zero = Value::constant(0);
            let usual = [
                self.at_least(&b, 1, &remainder),
                self.equal(&a, &whole.plus(1, &remainder), true),
            ];
            let by_zero = [(&b, &zero), (&quotient, &a), (&remainder, &zero)];
            let by_zero = by_zero.map(|(x, y)| self.equal(x, y, true));
            let ways =
                [&usual[..], &by_zero].map(|it| self.problem.formulas.all(it.iter().copied()));
            self.require_any(ways);
            self.require_not_negative(&a.form - &quotient.form);
        }
        Some(if operator == Operator::Divide {
            quotient
        } else {
            remainder
        })
    }

    fn extreme(&mut self, base: i64, least: bool, a: &Value, b: &Value) -> Value {
        let (a, b) = (self.wrap(a.clone(), base), self.wrap(b.clone(), base));
        for (high, low) in [(&a, &b), (&b, &a)] {
            if high.range.low >= low.range.high || high.form == low.form {
                return if least { low } else { high }.clone();
            }
        }
        let (pick, sign): (fn(i64, i64) -> i64, _) =
            if least { (i64::min, 1) } else { (i64::max, -1) };
        let range = Interval::new(
            pick(a.range.low, b.range.low),
            pick(a.range.high, b.range.high),
        );
        let function = Function::Chosen { least };
        let count = self.problem.ranges.len();
        let chosen = self.applied(function, &[&a, &b], range);
        if self.problem.ranges.len() > count {
            let ways: [Formula; 2] = [a, b].map(|operand| {
                self.require_not_negative((&operand.form - &chosen.form).times(sign));
                self.equal(&operand, &chosen, true)
            });
            self.require_any(ways);
        }
        chosen
    }
}
