//! Conditions as formulas, each of which holds at least where its condition does.

use rustc_hash::FxHashSet;

use super::{Formula, Lowering, Shape, Value};
use crate::linear::{INFINITE, Interval, Linear};
use crate::operator::{Operator, Sign, WRAP};
use crate::term::{Node, Term};

impl Lowering<'_> {
    /// Simple conditions go first, as what they bound or equate makes the others simpler.
    pub(super) fn require_all(&mut self, conditions: &[Term]) {
        let mut pending: Vec<_> = conditions.iter().rev().map(|&it| (it, true)).collect();
        let (mut seen, mut parts) = (FxHashSet::default(), Vec::new());
        while let Some((term, holds)) = pending.pop() {
            match (self.solver.terms.node(term), holds) {
                _ if !seen.insert((term, holds)) => {}
                (Node::And(a, b), true) | (Node::Or(a, b), false) => {
                    pending.extend([(b, holds), (a, holds)]);
                }
                (Node::Not(a), _) => pending.push((a, !holds)),
                (Node::Always(..), true) => {
                    pending.extend(self.implied(term).map(|it| (it, true)));
                    parts.push((term, true));
                }
                _ => parts.push((term, holds)),
            }
        }
        parts.sort_by_key(
            |&(term, holds)| match (self.solver.terms.node(term), holds) {
                (Node::Binary(Operator::Equal, a, b), true) if self.is_new(a) || self.is_new(b) => {
                    (self.solver.terms.depth(term) / 3, 0)
                }
                (Node::Unary(..), _) => (self.solver.terms.depth(term), 1),
                (Node::Always(..), _) => (u32::MAX, 2),
                _ => (self.solver.terms.depth(term), 2),
            },
        );
        for (term, holds) in parts {
            self.require(term, holds);
            if self.problem.required.last() == Some(&Formula::FALSE) {
                return;
            }
        }
    }

    fn require(&mut self, term: Term, holds: bool) {
        let node = self.solver.terms.node(term);
        if let (Node::Binary(Operator::Equal, a, b), true) = (node, holds)
            && (self.define(b, a) || self.define(a, b))
        {
            return;
        }
        let formula = self.condition(term, holds);
        self.problem.required.push(formula);
        self.bound_atoms(formula);
        match (node, holds) {
            (Node::Unary(test, a), true)
                if let Some(allowed) = test.allowed()
                    && self.value(a).is_exact =>
            {
                self.narrow(a, allowed);
            }
            (Node::Binary(Operator::Less(sign), a, b), _) => {
                let (low, high, gap) = if holds { (a, b, 1) } else { (b, a, 0) };
                let [x, y] = [low, high].map(|it| self.reading(it, sign).range);
                let below = Interval::new(-INFINITE, y.high - gap);
                for (term, range) in [(low, below), (high, Interval::new(x.low + gap, INFINITE))] {
                    if self.value(term).range.is_within(window(sign.base())) {
                        self.narrow(term, range);
                    }
                }
            }
            _ => {}
        }
    }

    fn is_new(&self, term: Term) -> bool {
        matches!(self.solver.terms.node(term), Node::Unknown(_))
            && !self.problem.values.contains_key(&term)
    }

    /// Lets `unknown` be `term`, unless it has been used.
    fn define(&mut self, unknown: Term, term: Term) -> bool {
        let (Node::Unknown(range), true) = (self.solver.terms.node(unknown), self.is_new(unknown))
        else {
            return false;
        };
        let value = self.value(term);
        if !self.is_new(unknown) {
            return false;
        }
        let base = [0, Sign::Signed.base()]
            .into_iter()
            .find(|&it| range.is_within(window(it)));
        let value = self.wrap(value, base.unwrap_or(range.low));
        let inside = self.inside(&value, range);
        self.problem.required.push(inside);
        self.problem.unknowns.push(unknown);
        self.problem.values.insert(unknown, value.within(range));
        true
    }

    /// Notes a range that the required formulas give to a term.
    fn narrow(&mut self, term: Term, range: Interval) {
        if let Some(value) = self.problem.values.get_mut(&term) {
            value.range = value.range.narrowed(range);
        }
    }

    /// Notes what the rows of a required formula leave to each of their atoms.
    pub(super) fn bound_atoms(&mut self, formula: Formula) {
        match &self.problem.formulas.shapes()[formula.index()] {
            Shape::Row(form, _) => {
                let most = self.problem.range(form).high;
                for &(atom, factor) in form.parts.iter().filter(|_| (0..INFINITE).contains(&most)) {
                    let (known, slack) =
                        (&mut self.problem.ranges[atom.index()], most / factor.abs());
                    *known = known.narrowed(match factor > 0 {
                        true => Interval::new(known.high - slack, INFINITE),
                        false => Interval::new(-INFINITE, known.low + slack),
                    });
                }
            }
            Shape::All(parts) => {
                for part in parts.clone() {
                    if let Shape::Row(..) = self.problem.formulas.shapes()[part.index()] {
                        self.bound_atoms(part);
                    }
                }
            }
            _ => {}
        }
    }

    pub(super) fn condition(&mut self, term: Term, holds: bool) -> Formula {
        if let Some(&known) = self.conditions.get(&(term, holds)) {
            return known;
        }
        let formula = match self
            .problem
            .values
            .get(&term)
            .and_then(|it| it.form.as_constant())
        {
            Some(constant) if (constant % WRAP != 0) == holds => Formula::TRUE,
            Some(_) => Formula::FALSE,
            None => self.state(term, holds),
        };
        self.conditions.insert((term, holds), formula);
        formula
    }

    fn state(&mut self, term: Term, holds: bool) -> Formula {
        match (self.solver.terms.node(term), holds) {
            (Node::Not(a), _) => self.condition(a, !holds),
            (Node::And(a, b), true) | (Node::Or(a, b), false) => match self.condition(a, holds) {
                Formula::FALSE => Formula::FALSE,
                first => {
                    let second = self.condition(b, holds);
                    self.problem.formulas.all([first, second])
                }
            },
            (Node::And(a, b) | Node::Or(a, b), _) => match self.condition(a, holds) {
                Formula::TRUE => Formula::TRUE,
                first => {
                    let second = self.condition(b, holds);
                    self.problem.formulas.any([first, second])
                }
            },
            (Node::Select(condition, a, b), _) => {
                let ways = [(true, a), (false, b)].map(|(taken, value)| {
                    let parts = [
                        self.condition(condition, taken),
                        self.condition(value, holds),
                    ];
                    self.problem.formulas.all(parts)
                });
                self.problem.formulas.any(ways)
            }
            (Node::Binary(Operator::Equal, a, b), _) => {
                let (a, b) = (self.value(a), self.value(b));
                self.same_bits(a, b, holds)
            }
            (Node::Binary(Operator::Less(sign), a, b), _) => {
                let (a, b) = (self.reading(a, sign), self.reading(b, sign));
                match holds {
                    true => self.at_least(&b, 1, &a),
                    false => self.at_least(&a, 0, &b),
                }
            }
            (Node::Unary(test, a), _) if let Some(allowed) = test.allowed() => {
                match self.value(a) {
                    a if holds && a.is_exact => self.inside(&a, allowed),
                    _ => Formula::TRUE,
                }
            }
            (Node::Always(..), _) => self.always(term, holds),
            _ => {
                let value = self.value(term);
                self.same_bits(value, Value::constant(0), !holds)
            }
        }
    }

    fn same_bits(&mut self, a: Value, b: Value, holds: bool) -> Formula {
        if a.plus(-1, &b)
            .range
            .is_within(Interval::new(1 - WRAP, WRAP - 1))
        {
            return self.equal(&a, &b, holds);
        }
        let (a, b) = (self.wrap(a, 0), self.wrap(b, 0));
        self.equal(&a, &b, holds)
    }

    pub(super) fn equal(&mut self, a: &Value, b: &Value, holds: bool) -> Formula {
        if !holds {
            let sides = [self.at_least(b, 1, a), self.at_least(a, 1, b)];
            return self.problem.formulas.any(sides);
        }
        match a.range.low > b.range.high || b.range.low > a.range.high {
            true => Formula::FALSE,
            false => self.problem.formulas.zero(&a.form - &b.form),
        }
    }

    /// That `a` is at least `gap` above `b`.
    pub(super) fn at_least(&mut self, a: &Value, gap: i64, b: &Value) -> Formula {
        match a.range + -b.range {
            range if range.low >= gap => Formula::TRUE,
            range if range.high < gap => Formula::FALSE,
            _ => self.problem.formulas.not_negative(&a.form - &b.form + -gap),
        }
    }

    fn inside(&mut self, value: &Value, range: Interval) -> Formula {
        let low =
            (range.low > -INFINITE).then(|| self.at_least(value, 0, &Value::constant(range.low)));
        let high =
            (range.high < INFINITE).then(|| self.at_least(&Value::constant(range.high), 0, value));
        self.problem.formulas.all(low.into_iter().chain(high))
    }

    pub(super) fn require_any(&mut self, ways: [Formula; 2]) {
        let either = self.problem.formulas.any(ways);
        self.problem.required.push(either);
    }

    pub(super) fn require_not_negative(&mut self, form: Linear) {
        let row = self.problem.formulas.not_negative(form);
        self.problem.required.push(row);
    }
}

/// The numbers that 32 bits are read as, from `base` on.
pub fn window(base: i64) -> Interval {
    Interval::new(base, base + WRAP - 1)
}
