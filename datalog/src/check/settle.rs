//! Turns a checked clause into a rule or a fact of the program.

use super::Checker;
use super::clause::{Clause, Draft, Fixed, Part, Variable};
use super::grounding::is_grounded;
use crate::eval::arithmetic;
use crate::operator::Operator;
use crate::program::*;
use crate::{Diagnostic, Span, limits};

impl<'s> Checker<'s> {
    pub(super) fn settle(&mut self, draft: Draft<'s>) {
        let Draft {
            mut clause,
            span,
            annotations,
            stated,
        } = draft;
        self.fold(&mut clause);
        let Some(head) = &clause.head else { return };
        if stated && clause.body.is_empty() && clause.given == 0 {
            let cells = head
                .variables()
                .filter_map(|it| clause.variables[it].constant());
            let cells = self
                .program
                .data
                .cells
                .add(cells.map(|constant| constant.cell));
            return self.facts.push((
                head.relation,
                FactData {
                    span: head.span,
                    cells,
                },
            ));
        }
        self.compare_floats(&mut clause);
        self.extract_constants(&mut clause);
        self.store(clause, span, annotations);
    }

    /// Works out the arithmetic on constants, and the terms that are made of them.
    pub(super) fn fold(&mut self, clause: &mut Clause) {
        let mut for_head = clause.body.split_off(clause.written);
        self.fold_parts(&mut clause.body, &mut clause.variables);
        self.fold_parts(&mut for_head, &mut clause.variables);
        clause.written = clause.body.len();
        clause.body.append(&mut for_head);
    }

    fn fold_parts(&mut self, parts: &mut Vec<Part>, variables: &mut [Variable]) {
        parts.retain_mut(|part| {
            self.fold_parts(&mut part.body, variables);
            let folded = self.folded(part, variables);
            folded
                .map(|(result, value)| variables[result].fixed = Some(Fixed::Value(value)))
                .is_none()
        });
    }

    /// The variable that `part` computes and its value, if that is known already.
    fn folded(&mut self, part: &Part, variables: &[Variable]) -> Option<(usize, Constant)> {
        let ((result, _), inputs) = part
            .operands
            .split_first()
            .filter(|_| part.kind == LiteralKind::Compute)?;
        let cell =
            |(input, _): &(Operand, Span)| Some(variables[input.variable()?].constant()?.cell);
        let inputs: Vec<_> = inputs.iter().map(cell).collect::<Option<_>>()?;
        let (data, result) = (&self.program.data, result.variable()?);
        let (a, b) = (inputs[0], inputs[inputs.len() - 1]);
        let cell = match part.operator {
            Operator::Cast => a,
            Operator::Record => self.terms.intern(data, a, &inputs[1..]).ok()?,
            operator if operator.is_arithmetic() => {
                arithmetic(operator, a.cast_signed(), b.cast_signed())?.cast_unsigned()
            }
            _ => return None,
        };
        let primitive = data.types[variables[result].inferred.as_ref()?.of.0].primitive;
        Some((result, Constant { primitive, cell }))
    }

    /// Makes each `=` on floats a comparison, in which `0.0` equals `-0.0`, unless it gives a
    /// variable its value or joins two. Soufflé does the same.
    fn compare_floats(&self, clause: &mut Clause) {
        let types = &self.program.data.types;
        let is_computed_float = |index: usize| {
            let Variable { name, inferred, .. } = &clause.variables[index];
            name.is_empty()
                && inferred
                    .as_ref()
                    .is_some_and(|it| types[it.of.0].primitive == Primitive::Float)
        };
        let compares = |part: &Part| {
            (part.kind, part.operator) == (LiteralKind::Test, Operator::Equal)
                && part.variables().any(is_computed_float)
        };
        let parts = clause.parts().into_iter().enumerate();
        let candidates: Vec<_> = parts
            .filter_map(|(position, part)| compares(part).then_some(position))
            .collect();
        for candidate in candidates {
            for operator in [Operator::FloatEqual, Operator::Equal] {
                let mut positions = 0..;
                clause.edit_parts(|part| {
                    if positions.next() == Some(candidate) {
                        part.operator = operator;
                    }
                });
                if is_grounded(clause) {
                    break;
                }
            }
        }
    }

    /// Takes the constants out of the variables, and numbers those that are left.
    fn extract_constants(&mut self, clause: &mut Clause) {
        let all = std::mem::take(&mut clause.variables);
        let is_variable = |it: &&Variable| it.fixed.is_none();
        let number = |next: &mut usize, it| {
            Some(std::mem::replace(
                next,
                *next + usize::from(is_variable(&it)),
            ))
        };
        let numbers: Vec<_> = all.iter().scan(0, number).collect();
        clause.edit_parts(|part| {
            for (operand, span) in &mut part.operands {
                if let Some(index) = operand.variable() {
                    *operand = match all[index].constant() {
                        Some(constant) => self.constant(constant, *span),
                        None => Operand::of_variable(numbers[index]),
                    };
                }
            }
        });
        clause.variables = all.iter().filter(is_variable).cloned().collect();
    }

    /// Each different constant of the program's rules has one operand.
    fn constant(&mut self, constant: Constant, span: Span) -> Operand {
        let key = (constant.primitive, constant.cell);
        if let Some(&known) = self.constants.get(&key) {
            return known;
        }
        let index = self.program.data.constants.len();
        if index == limits::CONSTANTS {
            let message = format!("rules may hold {index} different constants at most");
            self.report(Diagnostic::error(span, message).help("those of plain facts do not count"));
        }
        self.program.data.constants.add([constant]);
        *self
            .constants
            .entry(key)
            .or_insert(Operand::of_constant(index))
    }
}
