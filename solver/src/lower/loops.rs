//! Loops, by what holds at their ends.

use super::{Formula, Function, Lowering, Meaning, Value};
use crate::evaluate::Evaluator;
use crate::linear::Interval;
use crate::operator::Sign;
use crate::term::{Loop, Term};

/// The most rounds that are written out.
const UNROLLED: i64 = 64;

impl Lowering<'_> {
    fn evaluator(&mut self) -> Evaluator<'_> {
        Evaluator::partial(self.solver, self.cases, self.budget)
    }

    /// What follows from an `Always`. It also ends before a round that is known to fail.
    pub(super) fn implied(&mut self, always: Term) -> [Term; 2] {
        let failing = self.evaluator().failing_early(always);
        let terms = &mut self.solver.terms;
        let implied = terms.implied(always);
        [
            implied,
            failing
                .and_then(|it| terms.spares(always, it))
                .unwrap_or(implied),
        ]
    }

    pub(super) fn always(&mut self, term: Term, holds: bool) -> Formula {
        let known = self.problem.loops.iter().find(|it| it.0 == term).copied();
        let (_, flag) = known.unwrap_or_else(|| {
            let flag = self.problem.atom(Meaning::Plain, Interval::new(0, 1), None);
            self.problem.loops.push((term, flag));
            (term, flag)
        });
        let flag = Value::new(flag, self.problem.ranges[flag.index()]);
        let [zero, one] = [0, 1].map(Value::constant);
        if !holds {
            return self.at_least(&zero, 0, &flag);
        }
        let set = self.at_least(&flag, 0, &one);
        let [ends, bound] = self.implied(term).map(|it| self.condition(it, true));
        self.problem.formulas.all([set, ends, bound])
    }

    pub(super) fn first(&mut self, term: Term, of: Loop) -> Value {
        if let Some(round) = self.evaluator().bits(term) {
            return Value::constant(round.into());
        }
        let mut value = self.uninterpreted(Function::Loop(of.body), term);
        if let Some(latest) = self.evaluator().failing_early(term) {
            let bound = self.at_least(&Value::constant(latest.into()), 0, &value);
            self.problem.required.push(bound);
            value = value.within(Interval::new(0, latest.into()));
        }
        self.problem.runs.push(term);
        self.problem.values.insert(term, value.clone());
        let implied = self.solver.terms.implied(term);
        let implied = self.condition(implied, true);
        self.problem.required.push(implied);
        value
    }

    pub(super) fn carried(&mut self, term: Term, of: Loop, rounds: Term) -> Value {
        if let Some(bits) = self.evaluator().bits(term) {
            return Value::constant(bits.into());
        }
        let rounds = self.reading(rounds, Sign::Unsigned);
        if let Some(count @ ..=UNROLLED) = rounds.form.as_constant()
            && !self.budget.is_spent()
            && let Some(same) = self.solver.terms.unroll(of, count as i32)
        {
            self.budget.spend(64 * count as usize);
            self.problem.unrolled.insert(term, same);
            return self.reading(same, Sign::Unsigned);
        }
        let value = self.uninterpreted(Function::Loop(of.body), term);
        self.problem.runs.push(term);
        let start = self.reading(self.solver.terms.items(of.inputs)[0], Sign::Unsigned);
        let ways = [
            self.at_least(&rounds, 1, &Value::constant(0)),
            self.equal(&value, &start, true),
        ];
        self.require_any(ways);
        value
    }
}
