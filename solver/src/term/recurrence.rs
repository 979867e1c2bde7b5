//! Finds what a variable of a loop is in any round.

use super::rewrite::Operands;
use super::{Node, Term, Terms};
use crate::operator::{Binary, Operator, Sign, Trend, Unary, is_scrambling};

/// The most rounds after which the variables are seen to repeat.
const PERIOD: usize = 4;

/// A variable that each round of a loop gives a new value.
#[derive(Clone, Copy)]
pub struct Carried {
    /// The unknown that stands for it in the `next` of any variable. Its range is 0 to -1.
    pub variable: Term,
    /// What it is in round 0.
    pub start: Term,
    /// What it is in the round after this one.
    pub next: Term,
}

impl Terms {
    /// The first of `variables`, as a term in the unknown `round`. They hold all that it depends on.
    pub fn recurrence(&mut self, round: Term, mut variables: Vec<Carried>) -> Term {
        let mut at = variables.len();
        while let Some(earlier) = at.checked_sub(1) {
            at = earlier;
            let (own, all) = (
                variables[at],
                Vec::from_iter(variables.iter().map(|it| it.variable)),
            );
            let others = [&all[..at], &all[at + 1..]].concat();
            if !self.above(&[own.next], &others).is_empty() {
                continue;
            }
            let Some(closed) = self.closed_form(round, own) else {
                continue;
            };
            if at == 0 {
                return closed;
            }
            variables.remove(at);
            for other in &mut variables {
                other.next = self.substitute(other.next, own.variable, closed);
            }
            at = variables.len();
        }
        if let Some(closed) = self.periodic(round, &variables) {
            return closed;
        }
        let column = |field: fn(&Carried) -> Term| Vec::from_iter(variables.iter().map(field));
        let bound = [vec![round], column(|it| it.variable)].concat();
        let of = self.close(&column(|it| it.next), &bound, &column(|it| it.start));
        self.make(Node::State(of, round))
    }

    fn closed_form(&mut self, round: Term, own: Carried) -> Option<Term> {
        if !self.mentions(own.next, own.variable) {
            let previous = self.previous(round, own.next);
            let later = self.substitute(own.next, round, previous);
            return Some(self.select(round, later, own.start));
        }
        if self.mentions(own.next, round) || self.depth(own.next) > crate::DEPTH {
            return None;
        }
        let signed = self.unary(Unary::Read(Sign::Signed), own.variable);
        let sign = if self.mentions(own.next, signed) {
            Sign::Signed
        } else {
            Sign::Unsigned
        };
        (self.arithmetic(round, own, sign))
            .or_else(|| self.geometric(round, own, sign))
            .or_else(|| self.periodic(round, &[own]))
    }

    fn arithmetic(&mut self, round: Term, own: Carried, sign: Sign) -> Option<Term> {
        let step = self.step(own.next, own.variable, &mut 64)?;
        let (trend, start) = match self.constant(step) {
            Some(0) => return Some(own.start),
            Some(step) if is_scrambling(step.into()) => (None, own.start),
            Some(..0) if self.constant(own.start).is_some() => (
                Some(Trend::Falling),
                self.unary(Unary::Read(sign), own.start),
            ),
            Some(..0) => (Some(Trend::Falling), own.start),
            _ => (Some(Trend::Rising), own.start),
        };
        let distance = self.operate(Operator::Multiply, round, step);
        let value = self.binary(Binary::Add, sign, start, distance);
        Some(trend.map_or(value, |it| self.unary(Unary::Counts(it, sign), value)))
    }

    /// What `term` adds to `variable`, if that does not depend on it.
    fn step(&mut self, term: Term, variable: Term, visits: &mut u32) -> Option<Term> {
        *visits = visits.checked_sub(1)?;
        match self.node(self.bare(term)) {
            _ if self.bare(term) == variable => Some(self.number(0)),
            Node::Binary(operator @ (Operator::Add | Operator::Subtract), a, b)
                if !self.mentions(b, variable) =>
            {
                let step = self.step(a, variable, visits)?;
                Some(self.operate(operator, step, b))
            }
            Node::Binary(Operator::Add, a, b) if !self.mentions(a, variable) => {
                let step = self.step(b, variable, visits)?;
                Some(self.operate(Operator::Add, a, step))
            }
            Node::Select(condition, a, b) if !self.mentions(condition, variable) => {
                let (a, b) = (
                    self.step(a, variable, visits)?,
                    self.step(b, variable, visits)?,
                );
                Some(self.select(condition, a, b))
            }
            _ => None,
        }
    }

    /// `term` without what keeps its bits.
    fn bare(&self, mut term: Term) -> Term {
        while let Node::Unary(Unary::Read(_) | Unary::Counts(..), inner) = self.node(term) {
            term = inner;
        }
        term
    }

    fn geometric(&mut self, round: Term, own: Carried, sign: Sign) -> Option<Term> {
        let Node::Binary(operator, a, b) = self.node(self.bare(own.next)) else {
            return self.signed_halving(round, own);
        };
        let by = match (
            self.bare(a) == own.variable,
            self.bare(b) == own.variable,
            operator,
        ) {
            (true, true, Operator::Add) => {
                return self.shifted(Operator::ShiftLeft, round, own.start, 2, sign);
            }
            (true, ..) if !self.mentions(b, own.variable) => b,
            (_, true, Operator::Multiply) if !self.mentions(a, own.variable) => a,
            _ => return None,
        };
        match operator {
            Operator::Multiply => self.shifted(
                Operator::ShiftLeft,
                round,
                own.start,
                self.constant(by)?,
                sign,
            ),
            Operator::Divide => {
                let shift = Operator::ShiftRight(Sign::Unsigned);
                self.shifted(shift, round, own.start, self.constant(by)?, sign)
            }
            _ => operator
                .is_shift()
                .then(|| self.shift(operator, round, own.start, by, sign)),
        }
    }

    fn signed_halving(&mut self, round: Term, own: Carried) -> Option<Term> {
        let divisor = [2, 4, 8, 16, 32].into_iter().find(|&it| {
            let divisor = self.number(it);
            self.binary(Binary::Divide, Sign::Signed, own.variable, divisor) == own.next
        })?;
        let (zero, negated) = (self.number(0), self.negate(own.start));
        let is_negative = self.operate(Operator::Less(Sign::Signed), own.start, zero);
        let size = self.select(is_negative, negated, own.start);
        let size = self.shifted(
            Operator::ShiftRight(Sign::Unsigned),
            round,
            size,
            divisor,
            Sign::Signed,
        )?;
        let negated = self.negate(size);
        Some(self.select(is_negative, negated, size))
    }

    /// A [`Self::shift`] that multiplies or divides by `factor`, if that is a power of 2.
    fn shifted(
        &mut self,
        shift: Operator,
        round: Term,
        start: Term,
        factor: i32,
        sign: Sign,
    ) -> Option<Term> {
        let bits = (factor.count_ones() == 1)
            .then(|| self.number(factor.trailing_zeros().cast_signed()))?;
        Some(self.shift(shift, round, start, bits, sign))
    }

    /// `start`, shifted by `bits` in each round.
    fn shift(&mut self, shift: Operator, round: Term, start: Term, bits: Term, sign: Sign) -> Term {
        let (all, least) = (self.number(32), Operator::Min(Sign::Unsigned));
        let mut count = self.operate(least, round, all);
        if self.constant(bits) != Some(1) {
            let total = self.operate(Operator::Multiply, count, bits);
            count = self.operate(least, total, all);
        }
        let value = self.operate(shift, start, count);
        match shift {
            Operator::ShiftLeft => self.unary(Unary::Counts(Trend::Doubling, sign), value),
            _ => value,
        }
    }

    /// The first of `variables`, if they soon come back to values that they had.
    fn periodic(&mut self, round: Term, variables: &[Carried]) -> Option<Term> {
        let nexts: Operands = variables.iter().map(|it| it.next).collect();
        if !self.above(&nexts, &[round]).is_empty() {
            return None;
        }
        let mut states = vec![Operands::from_iter(variables.iter().map(|it| it.start))];
        let first = loop {
            let pairs = variables
                .iter()
                .map(|it| it.variable)
                .zip(states.last()?.clone());
            let state = self.replace(&nexts, pairs);
            match states.iter().position(|it| *it == state) {
                Some(first) => break first,
                None if states.len() == PERIOD => return None,
                None => states.push(state),
            }
        };
        let period = states.len() - first;
        let divisor = self.number(period as i32);
        let phase = self.operate(Operator::Remainder, round, divisor);
        let mut value = states.pop()?[0];
        for (at, state) in states.iter().enumerate().rev() {
            let (tested, wanted) = if at < first {
                (round, at)
            } else {
                (phase, at % period)
            };
            let wanted = self.number(wanted as i32);
            let is_now = self.operate(Operator::Equal, tested, wanted);
            value = self.select(is_now, state[0], value);
        }
        Some(value)
    }
}
