//! Lowers aggregates, whose variables are local, shared with the rule, or witnesses.

use super::Lowering;
use crate::check::alternatives::{Condition, alternatives};
use crate::check::clause::{Clause, Fixed, Part};
use crate::check::grounding::grounded_names;
use crate::operator::Operator;
use crate::program::{LiteralKind, Operand};
use crate::syntax::Numeral;
use crate::syntax::ast::{Name, Term};
use crate::{Diagnostic, Span};

impl<'s> Lowering<'_, 's> {
    pub(super) fn aggregate(
        &mut self,
        operator: Operator,
        terms: &[Term<'s>],
        span: Span,
    ) -> Operand {
        let (body, target) = (&terms[0], terms.get(1));
        let body = match alternatives(body, false).map(<[_; 1]>::try_from) {
            Some(Ok([conjunction])) => conjunction,
            Some(Err(_)) => {
                return self.fail(Diagnostic::error(
                    body.span,
                    "an aggregate cannot hold a disjunction",
                ));
            }
            None => return self.fail(Diagnostic::error(body.span, "this aggregate is too large")),
        };
        let locals = self.target_locals(&body, target);
        let witnesses = self.witnesses(&body, &locals);
        if let (Some(witness), Operator::Count | Operator::Sum | Operator::Mean) =
            (witnesses.first(), operator)
        {
            let message = format!("`{}` has no one value outside this aggregate", witness.text);
            let help = "bind it outside as well; only `min` and `max` let a variable out";
            return self.fail(Diagnostic::error(witness.span, message).help(help));
        }

        let fresh = [&locals[..], &witnesses].concat();
        if operator == Operator::Mean {
            return self.mean(&body, target, &fresh, span);
        }
        let result = self.fold(operator, span, |this| {
            this.inside(&body, target, &fresh, span)
        });

        // The witnesses are the rows of the body, read again, that reach the extreme.
        if !witnesses.is_empty() {
            let operands = vec![(result, span), self.inside(&body, target, &locals, span)];
            self.push(Part::new(
                LiteralKind::Test,
                Operator::Equal,
                operands,
                self.condition,
            ));
        }
        result
    }

    /// Adds an aggregate of the parts that `inside` adds, and of the target that it gives.
    fn fold(
        &mut self,
        operator: Operator,
        span: Span,
        inside: impl FnOnce(&mut Self) -> (Operand, Span),
    ) -> Operand {
        let result = self.variable("", span);
        let first_local = self.clause.variables.len();
        let outer = std::mem::take(&mut self.parts);
        let target = inside(self);
        let body = std::mem::replace(&mut self.parts, outer);
        let distinct = operator == Operator::Sum && !is_one_plain_atom(&body);
        let operator = if distinct {
            Operator::SumDistinct
        } else {
            operator
        };
        self.push(Clause::aggregate(
            operator,
            [(result, span), target],
            body,
            first_local,
            self.condition,
        ));
        result
    }

    /// The sum of the target over the sum of ones, which must not be zero.
    fn mean(
        &mut self,
        body: &[Condition<'_, 's>],
        target: Option<&Term<'s>>,
        fresh: &[Name<'s>],
        span: Span,
    ) -> Operand {
        let total = self.fold(Operator::Sum, span, |this| {
            let value = this.inside(body, target, fresh, span);
            (this.compute(Operator::ToFloat, &[value], span), span)
        });
        let count = self.fold(Operator::Sum, span, |this| {
            this.inside(body, None, fresh, span)
        });
        let zero = self.fixed(Fixed::Numeral(Numeral::Float(0.0)), span);
        let operands = vec![(count, span), (zero, span)];
        self.push(Part::new(
            LiteralKind::Test,
            Operator::NotEqual,
            operands,
            self.condition,
        ));
        self.compute(Operator::Divide, &[(total, span), (count, span)], span)
    }

    /// Lowers `body` in a scope where `fresh` hide their namesakes, and gives the target's value.
    fn inside(
        &mut self,
        body: &[Condition<'_, 's>],
        target: Option<&Term<'s>>,
        fresh: &[Name<'s>],
        span: Span,
    ) -> (Operand, Span) {
        // Aggregates in one another may each lower their body twice.
        if self.size > crate::limits::LITERALS {
            return (Operand::ANY, span);
        }
        let depth = self.scope.len();
        let visible = self.scope.iter().map(|&(name, _)| name);
        let shared = visible.filter(|&name| fresh.iter().all(|other| other.text != name));
        let grounded = grounded_names(body, shared.collect());
        let outer_grounded = std::mem::replace(&mut self.grounded, grounded);
        fresh.iter().for_each(|&name| self.declare(name));
        self.declare_new(body.iter().map(|condition| condition.term).chain(target));

        self.conditions(body);
        let value = match target {
            Some(target) => self.value(target),
            None => (self.fixed(Fixed::Numeral(Numeral::Whole(1)), span), span),
        };
        self.scope.truncate(depth);
        self.grounded = outer_grounded;
        value
    }

    /// The target's variables that the body binds. They are local whatever the rule has.
    fn target_locals(
        &self,
        body: &[Condition<'_, 's>],
        target: Option<&Term<'s>>,
    ) -> Vec<Name<'s>> {
        let mut locals = distinct_variables(target.into_iter());
        let visible = self.scope.iter().map(|&(name, _)| name);
        let others = visible.filter(|&name| locals.iter().all(|local| local.text != name));
        let grounded = grounded_names(body, others.collect());
        locals.retain(|local| grounded.contains(&local.text));
        locals
    }

    /// The outer variables that have no value but the one that the body gives them.
    fn witnesses(&self, body: &[Condition<'_, 's>], locals: &[Name]) -> Vec<Name<'s>> {
        let inside = grounded_names(body, self.grounded.clone());
        let mut witnesses = distinct_variables(body.iter().map(|condition| condition.term));
        witnesses.retain(|&Name { text, .. }| {
            self.lookup(text).is_some()
                && !self.grounded.contains(&text)
                && inside.contains(&text)
                && locals.iter().all(|local| local.text != text)
        });
        witnesses
    }
}

fn distinct_variables<'t, 's: 't>(terms: impl Iterator<Item = &'t Term<'s>>) -> Vec<Name<'s>> {
    let mut names = Vec::new();
    terms.for_each(|term| term.variables(false, &mut |name| names.push(name)));
    names.sort_by_key(|name| name.text);
    names.dedup_by_key(|name| name.text);
    names.truncate(crate::limits::VARIABLES);
    names
}

/// Soufflé sums such a body row by row, and any other over the values of its named variables.
fn is_one_plain_atom(parts: &[Part]) -> bool {
    let repeats = |atom: &Part| {
        atom.variables()
            .enumerate()
            .any(|(i, v)| atom.variables().take(i).any(|w| w == v))
    };
    let mut atoms = parts.iter().filter(|part| part.kind == LiteralKind::Atom);
    !atoms.next().is_some_and(repeats)
        && atoms.next().is_none()
        && parts.iter().all(|part| part.kind != LiteralKind::Aggregate)
}
