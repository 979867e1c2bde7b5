//! A rule between the syntax tree and the program: flat, but not yet checked.

use super::types::Values;
use crate::Span;
use crate::operator::Operator;
use crate::program::{Data, List, Literal, LiteralKind, Operand, RelationId, TypeId};

#[derive(Default)]
pub struct Clause<'s> {
    pub variables: Vec<Variable<'s>>,
    pub body: Vec<Part>,
    /// How many parts of `body` were written there. The rest compute the head.
    pub written: usize,
    /// A query has none until its types are known.
    pub head: Option<Part>,
    /// The atoms of `@[ask]`, each with the position of its annotation.
    pub asks: Vec<(usize, Part)>,
}

pub struct Variable<'s> {
    /// Empty for the result of an operator.
    pub name: &'s str,
    pub span: Span,
    /// Whether the whole rule sees it, rather than one aggregate.
    pub outermost: bool,
    pub inferred: Option<Inferred>,
}

/// What is known of a variable's type.
#[derive(Clone)]
pub struct Inferred {
    pub values: Values,
    /// The narrowest declared type that holds them, and the place that says so.
    pub of: TypeId,
    pub span: Span,
}

/// A [`Literal`] that still knows where its operands were written.
pub struct Part {
    pub kind: LiteralKind,
    pub operator: Operator,
    pub relation: RelationId,
    pub operands: Vec<(Operand, Span)>,
    pub body: Vec<Part>,
    pub span: Span,
}

impl Part {
    pub fn new(
        kind: LiteralKind,
        operator: Operator,
        operands: Vec<(Operand, Span)>,
        span: Span,
    ) -> Self {
        Self {
            kind,
            operator,
            relation: RelationId::default(),
            operands,
            body: Vec::new(),
            span,
        }
    }

    pub fn atom(
        kind: LiteralKind,
        relation: RelationId,
        operands: Vec<(Operand, Span)>,
        span: Span,
    ) -> Self {
        Self {
            relation,
            ..Self::new(kind, Operator::Equal, operands, span)
        }
    }

    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.operands
            .iter()
            .filter_map(|(operand, _)| operand.variable())
    }

    pub fn store_operands(&self, data: &mut Data) -> List<Operand> {
        data.operands
            .add(self.operands.iter().map(|&(operand, _)| operand))
    }

    pub fn store(parts: &[Part], data: &mut Data) -> List<Literal> {
        let store = |part: &Part| {
            let Part {
                kind,
                operator,
                relation,
                span,
                ..
            } = *part;
            let (operands, body) = (part.store_operands(data), Self::store(&part.body, data));
            Literal {
                kind,
                operator,
                relation,
                operands,
                body,
                span,
            }
        };
        let literals: Vec<_> = parts.iter().map(store).collect();
        data.literals.add(literals)
    }
}
