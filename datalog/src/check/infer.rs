//! Gives each variable a type, and each operator its meaning for that type.
//!
//! Types clash only when they have no value in common, so a variable of a wider type may fill a
//! narrower column, and the reverse.

use super::Checker;
use super::clause::{Clause, Inferred, Part, Variable};
use crate::operator::Operator;
use crate::program::{LiteralKind, Operand, Primitive, TypeId};
use crate::{Diagnostic, Span, Symbol, quote};

pub fn infer(checker: &mut Checker, clause: &mut Clause) {
    let Clause {
        variables,
        body,
        head,
        asks,
        ..
    } = clause;
    let mut inference = Inference { checker, variables };
    let mut parts = Vec::new();
    flatten(body, &mut parts);
    parts.extend(head.iter().chain(asks.iter().map(|(_, atom)| atom)));

    // Operators that take numbers or symbols alike wait until one of their operands is known.
    let mut waiting = parts.clone();
    loop {
        let before = waiting.len();
        waiting.retain(|part| !inference.constrain(part));
        if waiting.len() == before {
            break;
        }
    }
    parts.iter().for_each(|part| inference.review(part));
    inference.choose_operators(body);
}

fn flatten<'a>(body: &'a [Part], all: &mut Vec<&'a Part>) {
    for part in body {
        flatten(&part.body, all);
        all.push(part);
    }
}

struct Inference<'a, 's, 'v> {
    checker: &'a mut Checker<'s>,
    variables: &'a mut [Variable<'v>],
}

impl Inference<'_, '_, '_> {
    /// Narrows the types of the operands of `part`, unless it has to wait.
    fn constrain(&mut self, part: &Part) -> bool {
        use Primitive::{Number, Symbol};
        let signature: &[Primitive] = match (part.kind, part.operator) {
            (LiteralKind::Atom | LiteralKind::Negation, _) => {
                for (&operand, of) in part.operands.iter().zip(self.columns(part)) {
                    // That a value is absent from a column says nothing of its subtype.
                    let negated = part.kind == LiteralKind::Negation;
                    self.require(
                        operand,
                        if negated {
                            self.primitive_of(of).into()
                        } else {
                            of
                        },
                    );
                }
                return true;
            }
            (LiteralKind::Test, Operator::Equal) => {
                return self.equate(part.operands[0], part.operands[1]);
            }
            (LiteralKind::Aggregate, _) => &[Number, Number],
            (_, operator) if operator.on_symbols().is_some() => {
                let known = part
                    .operands
                    .iter()
                    .rev()
                    .find_map(|&(operand, _)| self.primitive(operand));
                let Some(primitive) = known else { return false };
                &[primitive; 3]
            }
            (LiteralKind::Test, _) => &[Symbol, Symbol],
            (_, Operator::ToNumber | Operator::Ordinal) => &[Number],
            (_, Operator::Concatenate) => &[Symbol, Symbol, Symbol],
            (_, Operator::Length) => &[Number, Symbol],
            (_, Operator::Substring) => &[Symbol, Symbol, Number, Number],
            (_, Operator::ToString) => &[Symbol],
            _ => &[Number; 3],
        };
        for (&operand, &primitive) in part.operands.iter().zip(signature) {
            self.require(operand, primitive.into());
        }
        true
    }

    fn columns(&self, atom: &Part) -> Vec<TypeId> {
        let data = &self.checker.program.data;
        data.columns[data.relations[atom.relation.0].columns]
            .iter()
            .map(|column| column.of)
            .collect()
    }

    fn primitive_of(&self, of: TypeId) -> Primitive {
        self.checker.program.data.types[of.0].primitive
    }

    fn type_of(&self, operand: Operand) -> Option<TypeId> {
        match operand.constant() {
            Some(constant) => Some(
                self.checker.program.data.constants[constant]
                    .primitive
                    .into(),
            ),
            None => Some(self.variables[operand.variable()?].inferred.as_ref()?.of),
        }
    }

    fn primitive(&self, operand: Operand) -> Option<Primitive> {
        self.type_of(operand).map(|of| self.primitive_of(of))
    }

    fn equate(&mut self, a: (Operand, Span), b: (Operand, Span)) -> bool {
        let (a, b) = if a.0.constant().is_some() {
            (b, a)
        } else {
            (a, b)
        };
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
            let primitive = self.primitive(operand);
            return primitive
                .is_none_or(|primitive| self.checker.constant_fits(primitive, of, span));
        };
        let types = &self.checker.types;
        let required = types.values(of);
        let Variable { name, inferred, .. } = &mut self.variables[index];
        let Some(known) = inferred else {
            *inferred = Some(Inferred {
                values: required.clone(),
                of,
                span,
            });
            return true;
        };
        if types.is_within(&known.values, required) {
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

    /// Warns of what is well typed, but can never match.
    fn review(&mut self, part: &Part) {
        match (part.kind, part.operator, &part.operands[..]) {
            (LiteralKind::Atom | LiteralKind::Negation, ..) => {
                for (&operand, of) in part.operands.iter().zip(self.columns(part)) {
                    self.review_constant(operand, of);
                    if part.kind == LiteralKind::Negation {
                        self.review_negated(operand, of);
                    }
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
        let program = &self.checker.program;
        if let Some(constant) = operand
            .constant()
            .map(|index| program.data.constants[index])
            && constant.primitive == Primitive::Symbol
            && let Some(warning) =
                self.checker
                    .unlisted(program.symbols.text(Symbol(constant.cell)), of, span)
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
            && self.primitive_of(known.of) == self.primitive_of(of)
            && types.common(&known.values, types.values(of)).is_none()
        {
            let (found, column) = (self.checker.type_name(known.of), self.checker.type_name(of));
            let message = format!(
                "this negation always holds: `{name}` is `{found}`, and the column is `{column}`"
            );
            self.checker.report(Diagnostic::warning(span, message));
        }
    }

    fn choose_operators(&self, body: &mut [Part]) {
        for part in body {
            self.choose_operators(&mut part.body);
            if matches!(part.operator, Operator::ToString | Operator::ToNumber)
                && self.primitive(part.operands[0].0) == self.primitive(part.operands[1].0)
            {
                part.operator = Operator::Cast;
            }
            if matches!(part.kind, LiteralKind::Test | LiteralKind::Compute)
                && self.primitive(part.operands[0].0) == Some(Primitive::Symbol)
            {
                part.operator = part.operator.on_symbols().unwrap_or(part.operator);
            }
        }
    }
}

impl Checker<'_> {
    fn type_name(&self, of: TypeId) -> &str {
        self.program.str(self.program.data.types[of.0].name)
    }

    /// Whether a constant can be of the type `of`. Reports it if not.
    pub(super) fn constant_fits(&mut self, primitive: Primitive, of: TypeId, span: Span) -> bool {
        let fits = self.program.data.types[of.0].primitive == primitive;
        if !fits {
            let found = if primitive == Primitive::Number {
                "a number"
            } else {
                "a string"
            };
            self.error(
                span,
                format!("expected `{}`, found {found}", self.type_name(of)),
            );
        }
        fits
    }

    /// A warning, if the type `of` lists its values and `text` is not among them.
    pub(super) fn unlisted(&self, text: &str, of: TypeId, span: Span) -> Option<Diagnostic> {
        let data = &self.program.data;
        let values = data.texts[data.types[of.0].values]
            .iter()
            .map(|&value| self.program.str(value));
        if values.len() == 0 || values.clone().any(|value| value == text) {
            return None;
        }
        let help = match crate::nearest(text, values.clone()) {
            Some(near) => format!("did you mean {}?", quote(near)),
            None => format!(
                "its values are {}",
                values.map(quote).collect::<Vec<_>>().join(", ")
            ),
        };
        let message = format!("{} is not a value of `{}`", quote(text), self.type_name(of));
        Some(Diagnostic::warning(span, message).help(help))
    }
}
