//! Flattens one alternative of a rule into a [`Clause`], resolving its names.

mod aggregate;
mod constants;

use rustc_hash::FxHashSet;

use super::alternatives::Condition;
use super::clause::{Clause, Inferred, Part, Variable};
use super::grounding::grounded_names;
use super::{Checker, counted};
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
    /// Lowers `head :- body`. Gives nothing if it has reported a mistake.
    pub fn lower(
        checker: &'c mut Checker<'s>,
        head: Option<&Atom<'s>>,
        body: &[Condition<'_, 's>],
        asks: &[(usize, &Atom<'s>)],
    ) -> Option<Clause<'s>> {
        let (clause, scope, parts, condition, size, failed) = Default::default();
        let grounded = grounded_names(body, FxHashSet::default());
        let mut this = Self {
            checker,
            clause,
            scope,
            grounded,
            parts,
            condition,
            size,
            failed,
        };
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
            for wildcard in head
                .arguments
                .iter()
                .filter(|term| matches!(term.kind, Kind::Wildcard))
            {
                this.fail(Diagnostic::error(
                    wildcard.span,
                    "the head of a rule cannot hold `_`",
                ));
            }
            this.clause.head = this.atom(LiteralKind::Atom, head);
        }
        for &(position, atom) in asks {
            let ask = this.ask(atom);
            this.clause.asks.extend(ask.map(|ask| (position, ask)));
        }
        (!this.failed).then_some(Clause {
            body: this.parts,
            ..this.clause
        })
    }

    fn fail(&mut self, error: Diagnostic) -> Operand {
        self.checker.report(error);
        self.failed = true;
        Operand::ANY
    }

    fn variable(&mut self, name: &'s str, span: Span) -> Operand {
        self.clause.variables.push(Variable {
            name,
            span,
            outermost: false,
            inferred: None,
        });
        Operand::of_variable(self.clause.variables.len() - 1)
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
        self.size += 1;
        if self.size == limits::LITERALS + 1 {
            let message = format!(
                "a rule may have {} atoms and operators at most",
                limits::LITERALS
            );
            self.fail(Diagnostic::error(part.span, message));
        }
        self.parts.push(part);
    }

    fn conditions(&mut self, conditions: &[Condition<'_, 's>]) {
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
                    let zero = (self.number(0, term.span), term.span);
                    self.push(Part::new(
                        LiteralKind::Test,
                        Operator::NotEqual,
                        vec![zero; 2],
                        term.span,
                    ));
                }
                Kind::Comparison(operator, sides) => self.comparison(*operator, sides, negated),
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
        self.test(operator, a, b);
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
            && let Err(error) = crate::eval::whole_match(pattern)
        {
            let warning = Diagnostic::warning(a.span, format!("this pattern is invalid: {error}"));
            self.checker
                .report(warning.help("with it, neither `match` nor `!match` ever holds"));
        }
        self.test(operator, a, b);
    }

    fn wrong_count(&mut self, atom: &Atom, expected: &str) -> Operand {
        let (name, given) = (atom.name.text, atom.arguments.len());
        self.fail(Diagnostic::error(
            atom.span,
            format!("`{name}` takes {expected}, not {given}"),
        ))
    }

    fn atom(&mut self, kind: LiteralKind, atom: &Atom<'s>) -> Option<Part> {
        let operand = |term: &Term<'s>| match term.kind {
            Kind::Wildcard => (Operand::ANY, term.span),
            _ => self.value(term),
        };
        let operands = atom.arguments.iter().map(operand).collect();
        let relation = self.checker.relation_of(atom);
        self.failed |= relation.is_none();
        Some(Part::atom(kind, relation?, operands, self.condition))
    }

    fn ask(&mut self, atom: &Atom<'s>) -> Option<Part> {
        for term in &atom.arguments {
            if !matches!(
                term.kind,
                Kind::Variable(_) | Kind::Wildcard | Kind::Number(_) | Kind::String(_)
            ) {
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
            &Kind::Number(number) => self.number(number, span),
            Kind::String(text) => self.string(text, span),
            Kind::Operation(operator, terms) => self.operation(*operator, terms, span),
            Kind::Atom(call) => self.call(call),
            Kind::Aggregate(operator, terms) => self.aggregate(*operator, terms, span),
            Kind::Wildcard => self.fail(Diagnostic::error(
                span,
                "`_` can only be a whole argument of an atom",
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

    fn call(&mut self, call: &Atom<'s>) -> Operand {
        let Name { text: name, span } = call.name;
        let Some((operator, arity)) = Operator::function(name) else {
            return self.fail(match name {
                "range" | "autoinc" => Diagnostic::unsupported(span, &format!("`{name}`")),
                "to_float" | "itof" | "ftoi" => Diagnostic::unsupported(span, "floats"),
                "to_unsigned" | "itou" | "utoi" => {
                    Diagnostic::unsupported(span, "unsigned numbers")
                }
                _ => Diagnostic::error(span, format!("unknown function `{name}`"))
                    .help("a relation cannot be used as a value")
                    .suggest(name, Operator::function_names()),
            });
        };
        match (arity, &call.arguments[..]) {
            (Some(arity), given) if given.len() != arity => {
                self.wrong_count(call, &counted(arity, "argument"))
            }
            (Some(_), [value, of]) if operator == Operator::Cast => self.cast(value, of, call.span),
            (Some(_), given) => self.operation(operator, given, call.span),
            (None, []) => self.wrong_count(call, "some arguments"),
            (None, [first, rest @ ..]) => {
                let first = self.value(first);
                let step = |so_far, term| {
                    let next = self.value(term);
                    (
                        self.compute(operator, &[so_far, next], call.span),
                        call.span,
                    )
                };
                rest.iter().fold(first, step).0
            }
        }
    }

    fn cast(&mut self, value: &Term<'s>, of: &Term, span: Span) -> Operand {
        let Kind::Variable(text) = of.kind else {
            return self.fail(Diagnostic::error(of.span, "expected the name of a type"));
        };
        let result = self.operation(Operator::Cast, std::slice::from_ref(value), span);
        let of = self.checker.type_named(Name {
            text,
            span: of.span,
        });
        self.failed |= of.is_none();
        let inferred = of.map(|of| Inferred {
            values: self.checker.types.values(of).clone(),
            of,
            span,
        });
        if let Some(variable) = result.variable() {
            self.clause.variables[variable].inferred = inferred;
        }
        result
    }
}
