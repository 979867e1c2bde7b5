//! Lowers calls of functions.

use super::Lowering;
use crate::check::clause::Fixed;
use crate::check::counted;
use crate::operator::{Arity, Operator};
use crate::program::Operand;
use crate::syntax::ast::{Atom, Kind, Name, Term};
use crate::{Diagnostic, Span};

impl<'s> Lowering<'_, 's> {
    pub(super) fn call(&mut self, call: &Atom<'s>) -> Operand {
        let Name { text: name, span } = call.name;
        if name.starts_with('@') {
            return self.functor(call);
        }
        let Some((operator, arity)) = Operator::function(name) else {
            return self.fail(match name {
                "autoinc" | "recursive_iteration_cnt" => {
                    Diagnostic::unsupported(span, &format!("`{name}`"))
                }
                _ => Diagnostic::error(span, format!("unknown function `{name}`"))
                    .help("a relation cannot be used as a value")
                    .suggest(name, Operator::function_names()),
            });
        };
        match (arity, &call.arguments[..]) {
            (Arity::Exactly(arity), given) if given.len() != arity => {
                self.wrong_count(call, &counted(arity, "argument"))
            }
            (Arity::TwoOrThree, given) if !matches!(given.len(), 2 | 3) => {
                self.wrong_count(call, "2 or 3 arguments")
            }
            (Arity::Many, []) => self.wrong_count(call, "some arguments"),
            (Arity::Many, [first, rest @ ..]) => {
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
            (_, [value, of]) if operator == Operator::Cast => self.cast(value, of, call.span),
            (_, given) => self.operation(operator, given, call.span),
        }
    }

    fn functor(&mut self, call: &Atom<'s>) -> Operand {
        let checker = &*self.checker;
        let Some(id) = (checker.branches).resolve(call.name, &checker.scope, &mut Vec::new())
        else {
            return self.fail(Diagnostic::unsupported(
                call.name.span,
                "user-defined functors",
            ));
        };
        let declared = checker.program.data.constructors[id];
        if call.arguments.len() != declared.fields.len() {
            return self.wrong_count(call, &counted(declared.fields.len(), "argument"));
        }
        let mut inputs = vec![(self.fixed(Fixed::number(id), call.span), call.span)];
        inputs.extend(call.arguments.iter().map(|term| self.value(term)));
        let result = self.compute(Operator::Functor, &inputs, call.span);
        self.give_type(result, declared.of, call.span);
        result
    }

    fn cast(&mut self, value: &Term<'s>, of: &Term<'s>, span: Span) -> Operand {
        let Kind::Variable(text) = of.kind else {
            return self.fail(Diagnostic::error(of.span, "expected the name of a type"));
        };
        let result = self.operation(Operator::Cast, std::slice::from_ref(value), span);
        match self.checker.type_named(Name {
            text,
            span: of.span,
        }) {
            Some(of) => self.give_type(result, of, span),
            None => self.failed = true,
        }
        result
    }
}
