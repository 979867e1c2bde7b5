//! Warns of what is well typed, but can never match.

use super::Inference;
use crate::check::clause::{Part, Variable};
use crate::operator::Operator;
use crate::program::{LiteralKind, Operand, Primitive, TypeId};
use crate::{Diagnostic, Span, Symbol};

impl Inference<'_, '_, '_> {
    pub(super) fn review(&mut self, part: &Part) {
        match (part.kind, part.operator, &part.operands[..]) {
            (LiteralKind::Atom | LiteralKind::Negation, ..) => {
                for (&operand, of) in part.operands.iter().zip(self.columns(part)) {
                    self.review_constant(operand, of);
                    if part.kind == LiteralKind::Negation {
                        self.review_negated(operand, of);
                    }
                }
            }
            (_, Operator::Record, [_, _, fields @ ..]) => {
                for (&field, of) in fields.iter().zip(self.fields(part)) {
                    self.review_constant(field, of);
                }
            }
            (LiteralKind::Test, Operator::Equal | Operator::NotEqual, &[a, b]) => {
                for (constant, other) in [(a, b), (b, a)] {
                    if let Some(of) = self.type_of(other.0) {
                        self.review_constant(constant, of);
                    }
                }
            }
            _ => {}
        }
    }

    fn review_constant(&mut self, (operand, span): (Operand, Span), of: TypeId) {
        let symbols = &self.checker.program.symbols;
        if let Some(constant) = operand
            .variable()
            .and_then(|it| self.variables[it].constant())
            && constant.primitive == Primitive::Symbol
            && let Some(warning) =
                self.checker
                    .unlisted(symbols.text(Symbol(constant.cell)), of, span)
        {
            self.checker.report(warning);
        }
    }

    fn review_negated(&mut self, (operand, span): (Operand, Span), of: TypeId) {
        let types = &self.checker.types;
        if let Some(Variable {
            name,
            inferred: Some(known),
            ..
        }) = operand.variable().map(|v| &self.variables[v])
            && self.checker.root(known.of) == self.checker.root(of)
            && types.common(&known.values, types.values(of)).is_none()
        {
            let (found, column) = (self.checker.type_name(known.of), self.checker.type_name(of));
            let message = format!(
                "this negation always holds: `{name}` is `{found}`, and the column is `{column}`"
            );
            self.checker.report(Diagnostic::warning(span, message));
        }
    }
}
