//! Gives each variable a type, and each operator its meaning for that type.
//!
//! Types clash only when they have no value in common, so a variable of a wider type may fill a
//! narrower column, and the reverse.

mod resolve;
mod review;

use super::clause::{Clause, Fixed, Inferred, Part, Variable};
use super::{Checker, counted};
use crate::operator::Operator;
use crate::program::{ColumnData, Form, List, LiteralKind, Operand, Primitive, TypeId};
use crate::{Constructor, Diagnostic, Span};

pub fn infer(checker: &mut Checker, clause: &mut Clause) {
    let mut variables = std::mem::take(&mut clause.variables);
    let mut inference = Inference {
        checker,
        variables: &mut variables,
    };
    inference.type_constants();

    // What fits several types waits until one of its operands is known.
    let parts = clause.parts();
    let mut waiting = parts.clone();
    loop {
        let before = waiting.len();
        waiting.retain(|part| !inference.constrain(part));
        if waiting.len() == before && !inference.assume(&waiting) {
            break;
        }
    }
    inference.resolve_constants(&waiting);
    parts.iter().for_each(|part| inference.review(part));
    clause.edit_parts(|part| inference.choose_operator(part));
    clause.variables = variables;
}

struct Inference<'a, 's, 'v> {
    checker: &'a mut Checker<'s>,
    variables: &'a mut [Variable<'v>],
}

impl Inference<'_, '_, '_> {
    /// Narrows the types of the operands of `part`, unless it has to wait.
    fn constrain(&mut self, part: &Part) -> bool {
        use Primitive::{Number, Symbol};
        let operands = &part.operands[..];
        let signature: &[Primitive] = match (part.kind, part.operator) {
            (LiteralKind::Atom | LiteralKind::Negation, _) => {
                for (&operand, of) in operands.iter().zip(self.columns(part)) {
                    // That a value is absent from a column says nothing of its subtype.
                    let negated = part.kind == LiteralKind::Negation;
                    self.require(operand, if negated { self.checker.root(of) } else { of });
                }
                return true;
            }
            (_, Operator::Equal) => return self.equate(operands[0], operands[1]),
            (_, Operator::Record | Operator::Functor) => return self.term(part),
            (_, Operator::Cast) => return self.cast(operands[0], operands[1]),
            (_, Operator::Count) => &[Number, Number],
            (_, operator) if operator.is_overloaded() => return self.overloaded(part),
            (LiteralKind::Test, _) => &[Symbol, Symbol],
            (_, Operator::Ordinal) => &[Number],
            (_, Operator::Concatenate) => &[Symbol, Symbol, Symbol],
            (_, Operator::Length) => &[Number, Symbol],
            (_, Operator::Substring) => &[Symbol, Symbol, Number, Number],
            (_, operator) => &[operator.converts_to().unwrap_or(Number)],
        };
        for (&operand, &primitive) in operands.iter().zip(signature) {
            self.require(operand, primitive.into());
        }
        true
    }

    fn overloaded(&mut self, part: &Part) -> bool {
        let is_aggregate = part.kind == LiteralKind::Aggregate;
        let operands = &part.operands[..if is_aggregate { 2 } else { part.operands.len() }];
        let Some(known) = operands
            .iter()
            .rev()
            .find_map(|&(operand, _)| self.type_of(operand))
        else {
            return false;
        };
        let primitive = self.primitive_of(known);
        let fits =
            part.operator.on(primitive).is_some() && (primitive.is_numeric() || !is_aggregate);
        let of = if fits {
            self.checker.root(known)
        } else {
            Primitive::Number.into()
        };
        operands
            .iter()
            .for_each(|&operand| _ = self.require(operand, of));
        true
    }

    /// Any bits can be read as a number, but only a symbol as a symbol, and a term as a term.
    fn cast(&mut self, result: (Operand, Span), value: (Operand, Span)) -> bool {
        let is_numeral = |index: usize| matches!(self.variables[index].fixed, Some(Fixed::Numeral(it)) if it.is_flexible());
        if let Some(of) = self.type_of(result.0)
            && (!self.primitive_of(of).is_numeric() || value.0.variable().is_some_and(is_numeral))
        {
            self.require(value, self.checker.root(of));
            return true;
        }
        self.type_of(value.0).is_some()
    }

    /// Gives a record's fields their types, once it has one itself.
    fn term(&mut self, part: &Part) -> bool {
        let [(whole, span), (constructor, _), ref fields @ ..] = part.operands[..] else {
            return true;
        };
        let Some(constructor) = constructor.variable() else {
            return true;
        };
        if self.variables[constructor].constant().is_none() {
            let Some(of) = self
                .type_of(whole)
                .filter(|&of| of != Primitive::Record.into())
            else {
                return false;
            };
            let Some(id) = self.checker.record_of(of) else {
                self.checker.mismatch(of, "a record", span);
                return true;
            };
            let record = Constructor::new(&self.checker.program, id);
            if record.fields().len() != fields.len() {
                let (name, count) = (
                    self.checker.type_name(of),
                    counted(record.fields().len(), "field"),
                );
                let error =
                    Diagnostic::error(span, format!("`{name}` has {count}, not {}", fields.len()));
                self.checker
                    .report(error.help(format!("it is declared as `{}`", record.signature())));
                return true;
            }
            self.variables[constructor].fixed = Some(Fixed::number(id));
        }
        for (&field, of) in fields.iter().zip(self.fields(part)) {
            self.require(field, of);
        }
        true
    }

    fn columns(&self, atom: &Part) -> Vec<TypeId> {
        self.types_of(self.checker.program.data.relations[atom.relation.0].columns)
    }

    /// The types of the fields of `term`, if its constructor is known.
    fn fields(&self, term: &Part) -> Vec<TypeId> {
        let constructor = term.operands[1]
            .0
            .variable()
            .and_then(|it| self.variables[it].constant());
        let constructors = &self.checker.program.data.constructors;
        self.types_of(constructor.map_or(List::default(), |id| constructors[id.cell].fields))
    }

    fn types_of(&self, columns: List<ColumnData>) -> Vec<TypeId> {
        let columns = &self.checker.program.data.columns[columns];
        columns.iter().map(|column| column.like).collect()
    }

    fn primitive_of(&self, of: TypeId) -> Primitive {
        self.checker.program.data.types[of.0].primitive
    }

    fn type_of(&self, operand: Operand) -> Option<TypeId> {
        Some(self.variables[operand.variable()?].inferred.as_ref()?.of)
    }

    fn primitive(&self, operand: Operand) -> Option<Primitive> {
        self.type_of(operand).map(|of| self.primitive_of(of))
    }

    fn equate(&mut self, a: (Operand, Span), b: (Operand, Span)) -> bool {
        let is_fixed =
            a.0.variable()
                .is_some_and(|it| self.variables[it].fixed.is_some());
        let (a, b) = if is_fixed { (b, a) } else { (a, b) };
        let Some(of) = self.type_of(a.0) else {
            return self.type_of(b.0).is_some_and(|of| self.require(a, of));
        };
        if self.require(b, of)
            && let Some(narrower) = self.type_of(b.0)
        {
            self.require(a, narrower);
        }
        true
    }

    /// Whether the operand can be of the type `of`, which it then is.
    fn require(&mut self, (operand, span): (Operand, Span), of: TypeId) -> bool {
        let Some(index) = operand.variable() else {
            return true;
        };
        let Variable {
            name,
            inferred,
            fixed,
            ..
        } = &mut self.variables[index];
        if !fixed.is_none_or(|fixed| self.checker.constant_fits(fixed, of, span)) {
            return false;
        }
        let (types, data) = (&self.checker.types, &self.checker.program.data);
        let required = types.values(of);
        let Some(known) = inferred else {
            *inferred = Some(Inferred {
                values: required.clone(),
                of,
                span,
            });
            return true;
        };
        // An alias can list the values that a type has in this place.
        let lists = |of: TypeId| data.types[of.0].has_vocabulary();
        if types.is_within(&known.values, required)
            && (known.values != *required || lists(known.of) || !lists(of))
        {
            return true;
        }
        if let Some(common) = types.common(&known.values, required) {
            if types.is_within(required, &known.values) {
                (known.of, known.span) = (of, span);
            }
            known.values = common;
            return true;
        }
        let (found, expected) = (self.checker.type_name(known.of), self.checker.type_name(of));
        let error = match *name {
            "" => Diagnostic::error(span, format!("expected `{expected}`, found `{found}`")),
            _ => Diagnostic::error(
                span,
                format!("`{name}` cannot be both `{found}` and `{expected}`"),
            )
            .related(known.span, format!("it is `{found}` here")),
        };
        self.checker.report(error);
        false
    }
}

impl Checker<'_> {
    /// The constructor of `of`, if that is a type of records.
    fn record_of(&self, of: TypeId) -> Option<u32> {
        let data = &self.program.data;
        let first = data.types[of.0].constructors.indices().next();
        first.filter(|&id| data.constructors[id].form == Form::Record)
    }

    /// Whether a constant can be of the type `of`, as far as its form tells. Reports it if not.
    pub(super) fn constant_fits(&mut self, fixed: Fixed, of: TypeId, span: Span) -> bool {
        let primitive = self.program.data.types[of.0].primitive;
        let found = match fixed {
            Fixed::Numeral(numeral) if !numeral.can_be(primitive) => numeral.description(),
            Fixed::Nil if self.record_of(of).is_none() && of != Primitive::Record.into() => "`nil`",
            Fixed::Value(it) if it.primitive == Primitive::Symbol && it.primitive != primitive => {
                "a string"
            }
            _ => return true,
        };
        self.mismatch(of, found, span);
        false
    }

    fn mismatch(&mut self, of: TypeId, found: &str, span: Span) {
        self.error(
            span,
            format!("expected `{}`, found {found}", self.type_name(of)),
        );
    }
}
