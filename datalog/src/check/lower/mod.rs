//! Flattens one alternative of a rule into a [`Clause`], resolving its names.

mod aggregate;
mod calls;
mod conditions;
mod terms;

use rustc_hash::FxHashSet;

use super::alternatives::Condition;
use super::clause::{Clause, Fixed, Part};
use super::grounding::grounded_names;
use super::{Checker, arrange};
use crate::operator::Operator;
use crate::program::{LiteralKind, Operand};
use crate::syntax::ast::{Atom, Kind, Name, Term};
use crate::{Diagnostic, Span, limits};

pub struct Lowering<'c, 's> {
    checker: &'c mut Checker<'s>,
    clause: Clause<'s>,
    /// The visible variables, the innermost last.
    scope: Vec<(&'s str, Operand)>,
    /// Those of them that have a value without the help of an aggregate's body.
    grounded: FxHashSet<&'s str>,
    /// The parts of the body being lowered, and the condition that they come from.
    parts: Vec<Part>,
    condition: Span,
    size: usize,
    failed: bool,
}

impl<'c, 's> Lowering<'c, 's> {
    fn new(checker: &'c mut Checker<'s>, grounded: FxHashSet<&'s str>) -> Self {
        let (clause, scope, parts, condition, size, failed) = Default::default();
        Self {
            checker,
            clause,
            scope,
            grounded,
            parts,
            condition,
            size,
            failed,
        }
    }

    fn finish(self) -> Option<Clause<'s>> {
        (!self.failed).then_some(Clause {
            body: self.parts,
            ..self.clause
        })
    }

    /// Lowers a value that stands in no rule, and gives the variable that holds it.
    pub fn lower_value(
        checker: &'c mut Checker<'s>,
        value: &Term<'s>,
    ) -> Option<(Clause<'s>, usize)> {
        let mut this = Self::new(checker, FxHashSet::default());
        this.condition = value.span;
        value.variables(false, &mut |name| {
            let error = Diagnostic::error(name.span, "a constant cannot hold a variable");
            this.fail(error.help(format!("another constant is written `${}`", name.text)));
            this.declare(name);
        });
        let (result, _) = this.value(value);
        this.finish().zip(result.variable())
    }

    /// Lowers `head :- body`. Gives nothing if it has reported a mistake.
    pub fn lower(
        checker: &'c mut Checker<'s>,
        head: Option<&Atom<'s>>,
        body: &[Condition<'_, 's>],
        asks: &[(usize, &Atom<'s>)],
    ) -> Option<Clause<'s>> {
        let given = head.map_or_else(FxHashSet::default, |head| checker.given_names(head));
        let mut this = Self::new(checker, grounded_names(body, given));
        let arguments = head.iter().flat_map(|head| &head.arguments);
        this.declare_new(arguments.chain(body.iter().map(|condition| condition.term)));
        this.clause
            .variables
            .iter_mut()
            .for_each(|variable| variable.outermost = true);

        this.conditions(body);
        this.clause.written = this.parts.len();
        if let Some(head) = head {
            this.condition = head.span;
            this.clause.head = this.head(head);
        }
        for &(position, atom) in asks {
            let ask = this.ask(atom);
            this.clause.asks.extend(ask.map(|ask| (position, ask)));
        }
        this.finish()
    }

    fn fail(&mut self, error: Diagnostic) -> Operand {
        self.checker.report(error);
        self.failed = true;
        Operand::ANY
    }

    fn variable(&mut self, name: &'s str, span: Span) -> Operand {
        self.clause.variable(name, span, None)
    }

    fn declare(&mut self, name: Name<'s>) {
        let variable = self.variable(name.text, name.span);
        self.scope.push((name.text, variable));
    }

    fn lookup(&self, name: &str) -> Option<Operand> {
        self.scope
            .iter()
            .rfind(|(other, _)| *other == name)
            .map(|&(_, variable)| variable)
    }

    /// Declares the variables of `terms` that are not in scope, leaving out those of aggregates.
    fn declare_new<'t>(&mut self, terms: impl Iterator<Item = &'t Term<'s>>)
    where
        's: 't,
    {
        for term in terms {
            term.variables(false, &mut |name| {
                if self.scope.len() <= limits::VARIABLES && self.lookup(name.text).is_none() {
                    self.declare(name);
                }
            });
        }
    }

    fn push(&mut self, part: Part) {
        self.grow(part.span);
        self.parts.push(part);
    }

    fn grow(&mut self, span: Span) {
        self.size += 1;
        if self.size == limits::LITERALS + 1 {
            let message = format!(
                "a rule may have {} atoms and operators at most",
                limits::LITERALS
            );
            self.fail(Diagnostic::error(span, message));
        }
    }

    fn wrong_count(&mut self, atom: &Atom, expected: &str) -> Operand {
        let (name, given) = (atom.name.text, atom.arguments.len());
        self.fail(Diagnostic::error(
            atom.span,
            format!("`{name}` takes {expected}, not {given}"),
        ))
    }

    fn atom(&mut self, kind: LiteralKind, atom: &Atom<'s>) -> Option<Part> {
        let relation = self.checker.relation(atom.name);
        let arranged = relation.and_then(|id| {
            let arranged = arrange::columns(self.checker.program.relation(id), atom);
            arranged.map_err(|error| self.fail(*error)).ok()
        });
        self.failed |= arranged.is_none();
        let operands = arranged?
            .into_iter()
            .map(|term| self.argument(term, atom.span))
            .collect();
        Some(Part::atom(kind, relation?, operands, self.condition))
    }

    fn head(&mut self, head: &Atom<'s>) -> Option<Part> {
        let mut part = self.atom(LiteralKind::Atom, head)?;
        self.clause.given = self.checker.program.data.relations[part.relation.0]
            .given
            .bits();
        for (column, (operand, span)) in part.operands.iter_mut().enumerate() {
            if *operand == Operand::ANY && self.clause.given >> column & 1 == 1 {
                *operand = self.variable("", *span);
            }
        }
        let columns = self.checker.program.relation(part.relation).columns();
        // An argument in error has no value either.
        let open = columns
            .zip(&part.operands)
            .filter(|(_, (operand, _))| *operand == Operand::ANY && !self.failed);
        let error =
            |(column, &(_, span)): (crate::Column, &(Operand, Span))| match span == head.span {
                true => Diagnostic::error(
                    span,
                    format!("the head of a rule must give `{}` a value", column.name),
                ),
                false => Diagnostic::error(span, "the head of a rule cannot hold `_`"),
            };
        let errors: Vec<_> = open.map(error).collect();
        errors.into_iter().for_each(|error| _ = self.fail(error));
        Some(part)
    }

    fn ask(&mut self, atom: &Atom<'s>) -> Option<Part> {
        for argument in &atom.arguments {
            let term = argument.setting().map_or(argument, |(_, value)| value);
            if !term.children().is_empty() {
                self.fail(Diagnostic::error(
                    term.span,
                    "`ask` takes only variables, constants and `_`",
                ));
                return None;
            }
        }
        self.condition = atom.span;
        self.atom(LiteralKind::Atom, atom)
    }

    fn value(&mut self, term: &Term<'s>) -> (Operand, Span) {
        let span = term.span;
        let operand = match &term.kind {
            _ if self.size > limits::LITERALS => Operand::ANY,
            &Kind::Variable(name) => self
                .lookup(name)
                .unwrap_or_else(|| self.unknown_variable(name, span)),
            &Kind::Number(numeral) => self.fixed(Fixed::Numeral(numeral), span),
            Kind::Nil => self.fixed(Fixed::Nil, span),
            Kind::Record(fields) => self.record(fields, span),
            Kind::Branch(branch) => self.branch(branch, span),
            Kind::String(text) => self.string(text, span),
            Kind::Operation(operator, terms) => self.operation(*operator, terms, span),
            Kind::Atom(call) => self.call(call),
            Kind::Aggregate(operator, terms) => self.aggregate(*operator, terms, span),
            Kind::Wildcard => self.fail(Diagnostic::error(
                span,
                "`_` can only be a whole argument of an atom, or a field of a term",
            )),
            _ => self.fail(Diagnostic::error(
                span,
                "expected a value, found a condition",
            )),
        };
        (operand, span)
    }

    fn unknown_variable(&mut self, name: &str, span: Span) -> Operand {
        if self.scope.len() > limits::VARIABLES {
            let message = format!("a rule may have {} variables at most", limits::VARIABLES);
            return self.fail(Diagnostic::error(self.condition, message));
        }
        let error = Diagnostic::error(span, format!("the rule has no variable `{name}`"));
        self.fail(error.suggest(name, self.scope.iter().map(|&(name, _)| name)))
    }

    fn operation(&mut self, operator: Operator, terms: &[Term<'s>], span: Span) -> Operand {
        let inputs: Vec<_> = terms.iter().map(|term| self.value(term)).collect();
        self.compute(operator, &inputs, span)
    }

    fn compute(&mut self, operator: Operator, inputs: &[(Operand, Span)], span: Span) -> Operand {
        let result = self.variable("", span);
        let operands = [&[(result, span)], inputs].concat();
        self.push(Part::new(
            LiteralKind::Compute,
            operator,
            operands,
            self.condition,
        ));
        result
    }
}
