//! Lowers the atoms and constraints of a body.

use super::Lowering;
use crate::Diagnostic;
use crate::check::alternatives::Condition;
use crate::check::clause::{Fixed, Part};
use crate::check::grounding::paired_fields;
use crate::operator::Operator;
use crate::program::LiteralKind;
use crate::syntax::ast::{Atom, Kind, Term};

impl<'s> Lowering<'_, 's> {
    /// Negates what `lower` adds, whose terms leave some fields open: it must hold for none.
    fn deny(&mut self, lower: impl FnOnce(&mut Self)) {
        let first_local = self.clause.variables.len();
        let outer = std::mem::take(&mut self.parts);
        lower(self);
        let body = std::mem::replace(&mut self.parts, outer);
        let none = self.clause.none_of(body, first_local, self.condition);
        self.push(none);
    }

    pub(super) fn conditions(&mut self, conditions: &[Condition<'_, 's>]) {
        let outer = self.condition;
        for &Condition {
            term,
            negated,
            span,
        } in conditions
        {
            self.condition = span;
            match &term.kind {
                &Kind::Bool(holds) if holds != negated => {}
                Kind::Bool(_) => {
                    let zero = (self.fixed(Fixed::number(0), term.span), term.span);
                    self.push(Part::new(
                        LiteralKind::Test,
                        Operator::NotEqual,
                        vec![zero; 2],
                        term.span,
                    ));
                }
                Kind::Comparison(operator, sides) => self.comparison(*operator, sides, negated),
                Kind::Atom(atom) if negated && atom.arguments.iter().any(Term::is_partial) => {
                    self.deny(|this| this.predicate(atom, false))
                }
                Kind::Atom(atom) => self.predicate(atom, negated),
                _ => drop(self.fail(Diagnostic::error(
                    term.span,
                    "expected an atom or a comparison, found a value",
                ))),
            }
        }
        self.condition = outer;
    }

    fn comparison(&mut self, operator: Operator, [a, b]: &[Term<'s>; 2], negated: bool) {
        let (operator, a, b) = match operator {
            _ if !negated => (operator, a, b),
            Operator::Equal => (Operator::NotEqual, a, b),
            Operator::NotEqual => (Operator::Equal, a, b),
            Operator::Less => (Operator::LessOrEqual, b, a),
            _ => (Operator::Less, b, a),
        };
        match operator {
            Operator::Equal => self.equate(a, b),
            Operator::NotEqual if a.is_partial() || b.is_partial() => {
                self.deny(|this| this.equate(a, b))
            }
            _ => self.test(operator, a, b),
        }
    }

    /// Two records that are written out are equal field by field, and so need no type.
    fn equate(&mut self, a: &Term<'s>, b: &Term<'s>) {
        match paired_fields(a, b) {
            Some(pairs) => pairs.for_each(|(a, b)| self.equate(a, b)),
            None => self.test(Operator::Equal, a, b),
        }
    }

    fn test(&mut self, operator: Operator, a: &Term<'s>, b: &Term<'s>) {
        let operands = vec![self.value(a), self.value(b)];
        self.push(Part::new(
            LiteralKind::Test,
            operator,
            operands,
            self.condition,
        ));
    }

    fn predicate(&mut self, atom: &Atom<'s>, negated: bool) {
        let operator = match (atom.name.text, negated) {
            ("contains", false) => Operator::Contains,
            ("contains", true) => Operator::NotContains,
            ("match", false) => Operator::Matches,
            ("match", true) => Operator::NotMatches,
            _ => {
                let kind = if negated {
                    LiteralKind::Negation
                } else {
                    LiteralKind::Atom
                };
                return self
                    .atom(kind, atom)
                    .into_iter()
                    .for_each(|part| self.push(part));
            }
        };
        let [a, b] = &atom.arguments[..] else {
            self.wrong_count(atom, "2 arguments");
            return;
        };
        if let (Kind::String(pattern), "match") = (&a.kind, atom.name.text)
            && let Err(error) = crate::regex::whole_match(pattern)
        {
            let warning = Diagnostic::warning(a.span, format!("this pattern is invalid: {error}"));
            self.checker
                .report(warning.help("with it, neither `match` nor `!match` ever holds"));
        }
        self.test(operator, a, b);
    }
}
