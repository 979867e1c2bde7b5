//! Lowers constants, records and branches.

use super::Lowering;
use crate::check::arrange;
use crate::check::clause::{Fixed, Inferred};
use crate::operator::Operator;
use crate::program::{Constant, ConstructorData, Form, Operand, Primitive, TypeId};
use crate::syntax::Numeral;
use crate::syntax::ast::{Atom, Kind, Term};
use crate::{Constructor, Diagnostic, Span, limits};

impl<'s> Lowering<'_, 's> {
    pub(super) fn fixed(&mut self, fixed: Fixed, span: Span) -> Operand {
        self.clause.variable("", span, Some(fixed))
    }

    pub(super) fn string(&mut self, string: &str, span: Span) -> Operand {
        let (primitive, cell) = (
            Primitive::Symbol,
            self.checker.program.symbols.intern(string).0,
        );
        self.fixed(Fixed::Value(Constant { primitive, cell }), span)
    }

    /// An argument of an atom or a field of a term, which may be `_` or left out.
    pub(super) fn argument(&mut self, term: Option<&Term<'s>>, around: Span) -> (Operand, Span) {
        match term {
            Some(term) if !matches!(term.kind, Kind::Wildcard) => self.value(term),
            _ => (Operand::ANY, term.map_or(around, |term| term.span)),
        }
    }

    pub(super) fn record(&mut self, fields: &[Term<'s>], span: Span) -> Operand {
        if let Some(extra) = fields.get(limits::FIELDS) {
            let message = format!("a term may have {} fields at most", limits::FIELDS);
            return self.fail(Diagnostic::error(extra.span, message));
        }
        self.term(Fixed::Record, fields.iter().map(Some), span)
    }

    pub(super) fn branch(&mut self, branch: &Atom<'s>, span: Span) -> Operand {
        let checker = &mut *self.checker;
        let id = checker
            .branches
            .resolve(branch.name, &checker.scope, &mut checker.diagnostics);
        let known = id.map(|id| (id, checker.program.data.constructors[id]));
        let Some((id, ConstructorData { form, of, cell, .. })) =
            known.filter(|(_, it)| it.form != Form::Undefined)
        else {
            self.failed = true;
            return Operand::ANY;
        };
        let primitive = checker.program.data.types[of.0].primitive;
        let result = match form {
            Form::Constant if !branch.arguments.is_empty() => {
                let message = format!("`${}` is a constant, and has no fields", branch.name.text);
                return self.fail(Diagnostic::error(span, message));
            }
            // Like the numeral that it stands for, it can be unsigned or a float too.
            Form::Constant if of == Primitive::Number.into() => {
                return self.fixed(
                    Fixed::Numeral(Numeral::Whole(cell.cast_signed().into())),
                    span,
                );
            }
            Form::Constant => self.fixed(Fixed::Value(Constant { primitive, cell }), span),
            _ => match arrange::fields(
                Constructor::new(&checker.program, id),
                &branch.arguments,
                span,
            ) {
                Ok(fields) => self.term(Fixed::number(id), fields.into_iter(), span),
                Err(error) => return self.fail(*error),
            },
        };
        self.give_type(result, of, span);
        result
    }

    fn term<'t>(
        &mut self,
        constructor: Fixed,
        fields: impl Iterator<Item = Option<&'t Term<'s>>>,
        span: Span,
    ) -> Operand
    where
        's: 't,
    {
        let mut inputs = vec![(self.fixed(constructor, span), span)];
        inputs.extend(fields.map(|field| self.argument(field, span)));
        // The limit on a rule's size also bounds its registers, of which each field takes one.
        (0..inputs.len() / limits::COLUMNS).for_each(|_| self.grow(span));
        self.compute(Operator::Record, &inputs, span)
    }

    pub(super) fn give_type(&mut self, operand: Operand, of: TypeId, span: Span) {
        if let Some(variable) = operand.variable() {
            let values = self.checker.types.values(of).clone();
            self.clause.variables[variable].inferred = Some(Inferred { values, of, span });
        }
    }
}
