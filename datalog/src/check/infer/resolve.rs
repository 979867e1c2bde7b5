//! Settles what the types of a rule leave open, and gives constants and operators their meaning.

use super::Inference;
use crate::Diagnostic;
use crate::check::clause::{Fixed, Part, Variable};
use crate::operator::Operator;
use crate::program::{Constant, Operand, Primitive, TypeId};
use crate::terms::NIL;

impl Inference<'_, '_, '_> {
    /// Types the constants that can have only one type.
    pub(super) fn type_constants(&mut self) {
        for index in 0..self.variables.len() {
            let primitive = match self.variables[index].fixed {
                Some(Fixed::Numeral(numeral)) if !numeral.is_flexible() => numeral.usual(),
                Some(Fixed::Value(constant)) => constant.primitive,
                _ => continue,
            };
            self.assign(index, primitive.into());
        }
    }

    fn assign(&mut self, index: usize, of: TypeId) -> bool {
        self.require(
            (Operand::of_variable(index), self.variables[index].span),
            of,
        )
    }

    /// Chooses one type that nothing decides, if there is one, so that the `waiting` can go on.
    pub(super) fn assume(&mut self, waiting: &[&Part]) -> bool {
        let untyped = |index: &usize| self.variables[*index].inferred.is_none();
        let open = || {
            waiting
                .iter()
                .flat_map(|part| part.variables())
                .filter(untyped)
        };
        let numerals = open().filter_map(|index| match self.variables[index].fixed? {
            Fixed::Numeral(numeral) => Some((index, numeral.usual())),
            _ => None,
        });
        if let Some((index, usual)) = numerals.min_by_key(|&(_, usual)| usual == Primitive::Number)
        {
            return self.assign(index, usual.into());
        }
        let mut casts = waiting
            .iter()
            .filter(|part| part.operator == Operator::Cast);
        let cast = casts.find_map(|cast| {
            cast.operands[1]
                .0
                .variable()
                .zip(self.type_of(cast.operands[0].0))
        });
        if let Some((value, of)) = cast {
            return self.assign(value, self.checker.root(of));
        }
        let nil = open().find(|&index| matches!(self.variables[index].fixed, Some(Fixed::Nil)));
        let records = waiting
            .iter()
            .filter(|part| part.operator == Operator::Record);
        let whole = records.into_iter().find_map(|record| {
            let whole = record.operands[0].0.variable().filter(untyped)?;
            let fields = record.operands[2..]
                .iter()
                .map(|&(field, _)| Some(self.checker.root(self.type_of(field)?)));
            Some((whole, fields.collect::<Option<Vec<_>>>()?))
        });
        if let Some((whole, fields)) = whole {
            let of = self
                .checker
                .anonymous_record(fields, self.variables[whole].span);
            return self.assign(whole, of);
        }
        nil.is_some_and(|nil| self.assign(nil, Primitive::Record.into()))
    }

    /// Gives each constant its cell. A record that is still `waiting` has no constructor.
    pub(super) fn resolve_constants(&mut self, waiting: &[&Part]) {
        for index in 0..self.variables.len() {
            let Variable { fixed, span, .. } = self.variables[index];
            let usual = match fixed {
                Some(Fixed::Numeral(numeral)) => numeral.usual(),
                Some(Fixed::Nil) => Primitive::Record,
                _ => continue,
            };
            if self.variables[index].inferred.is_none() {
                self.assign(index, usual.into());
            }
            let primitive = self.primitive(Operand::of_variable(index)).unwrap_or(usual);
            let cell = match fixed {
                Some(Fixed::Numeral(numeral)) => numeral.cell(primitive, span),
                _ => Ok(NIL),
            };
            match cell {
                Ok(cell) => {
                    self.variables[index].fixed = Some(Fixed::Value(Constant { primitive, cell }))
                }
                Err(error) => self.checker.report(*error),
            }
        }
        // One with no type at all lacks a value too, which is the better thing to say.
        for record in waiting
            .iter()
            .filter(|part| part.operator == Operator::Record)
        {
            let (whole, span) = record.operands[0];
            if self.type_of(whole).is_some() {
                let error = Diagnostic::error(span, "nothing tells the type of this record");
                self.checker
                    .report(error.help("name it with `as([…], Type)`"));
            }
        }
    }

    pub(super) fn choose_operator(&mut self, part: &mut Part) {
        if part.relation().is_some() {
            return;
        }
        let operator = part.operator;
        let [Some(first), Some(second)] = [0, 1].map(|at| self.primitive(part.operands[at].0))
        else {
            return;
        };
        part.operator = match operator {
            _ if operator.is_overloaded() => operator.on(first).unwrap_or(operator),
            _ if operator.converts_to().is_some() && second == Primitive::Record => {
                return self.checker.error(
                    part.operands[1].1,
                    "only a number or a symbol can be converted",
                );
            }
            _ if operator.converts_to().is_some() => operator.converting(second),
            // This way only: not every number is a symbol or a term.
            Operator::Cast | Operator::Ordinal if first.is_numeric() && !second.is_numeric() => {
                match self.type_of(part.operands[1].0) {
                    Some(of) if self.checker.is_enumeration(of) => Operator::Position,
                    _ => Operator::Ordinal,
                }
            }
            _ => operator,
        };
    }
}
