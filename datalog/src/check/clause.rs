//! A rule between the syntax tree and the program: flat, but not yet checked.

use super::types::Values;
use crate::Span;
use crate::operator::Operator;
use crate::program::{
    AnnotationData, Constant, Data, List, Literal, LiteralKind, Operand, Primitive, RelationId,
    TypeId,
};
use crate::syntax::Numeral;

/// A checked clause, with what is stored beside it.
#[derive(Clone)]
pub struct Draft<'s> {
    pub clause: Clause<'s>,
    pub span: Span,
    pub annotations: Vec<AnnotationData>,
    /// Whether it was written without a body, and so may turn out to be a fact.
    pub stated: bool,
}

#[derive(Clone, Default)]
pub struct Clause<'s> {
    pub variables: Vec<Variable<'s>>,
    pub body: Vec<Part>,
    /// How many parts of `body` were written there. The rest compute the head.
    pub written: usize,
    /// A query has none until its types are known.
    pub head: Option<Part>,
    /// The columns of the head that its readers give.
    pub given: u64,
    /// The atoms of `@[ask]`, each with the position of its annotation.
    pub asks: Vec<(usize, Part)>,
}

/// A variable, a constant, or the result of an operator.
#[derive(Clone)]
pub struct Variable<'s> {
    /// Empty unless it was written as a variable.
    pub name: &'s str,
    pub span: Span,
    /// Whether the whole rule sees it, rather than one aggregate.
    pub outermost: bool,
    pub inferred: Option<Inferred>,
    pub fixed: Option<Fixed>,
}

/// A constant. Inference turns each into a `Value`.
#[derive(Clone, Copy)]
pub enum Fixed {
    Numeral(Numeral),
    Nil,
    /// The constructor of a record, which its type decides.
    Record,
    Value(Constant),
}

impl Fixed {
    pub fn number(cell: u32) -> Self {
        Self::Value(Constant {
            primitive: Primitive::Number,
            cell,
        })
    }
}

impl Variable<'_> {
    pub fn constant(&self) -> Option<Constant> {
        match self.fixed? {
            Fixed::Value(constant) => Some(constant),
            _ => None,
        }
    }
}

impl<'s> Clause<'s> {
    pub fn variable(&mut self, name: &'s str, span: Span, fixed: Option<Fixed>) -> Operand {
        self.variables.push(Variable {
            name,
            span,
            outermost: false,
            inferred: None,
            fixed,
        });
        Operand::of_variable(self.variables.len() - 1)
    }

    /// An aggregate of `body`, whose own variables are those from `first_local` on.
    pub fn aggregate(
        operator: Operator,
        [result, target]: [(Operand, Span); 2],
        body: Vec<Part>,
        first_local: usize,
        span: Span,
    ) -> Part {
        let used = body
            .iter()
            .flat_map(Part::variables)
            .chain(target.0.variable());
        let mut shared: Vec<_> = used.filter(|&variable| variable < first_local).collect();
        shared.sort_unstable();
        shared.dedup();
        let shared = shared
            .into_iter()
            .map(|variable| (Operand::of_variable(variable), span));
        let operands = [result, target].into_iter().chain(shared).collect();
        Part {
            body,
            ..Part::new(LiteralKind::Aggregate, operator, operands, span)
        }
    }

    /// What holds if `body` does for no values of its own variables.
    pub fn none_of(&mut self, body: Vec<Part>, first_local: usize, span: Span) -> Part {
        let counts =
            [0, 1].map(|count| (self.variable("", span, Some(Fixed::number(count))), span));
        Self::aggregate(Operator::Count, counts, body, first_local, span)
    }

    /// Every part, those of aggregates before them, then the head and what it asks.
    pub fn parts(&self) -> Vec<&Part> {
        fn flatten<'a>(body: &'a [Part], all: &mut Vec<&'a Part>) {
            for part in body {
                flatten(&part.body, all);
                all.push(part);
            }
        }
        let mut all = Vec::new();
        flatten(&self.body, &mut all);
        all.extend(
            self.head
                .iter()
                .chain(self.asks.iter().map(|(_, atom)| atom)),
        );
        all
    }

    /// What it counts as against [`LITERALS`](crate::limits::LITERALS).
    pub fn size(&self) -> usize {
        let parts = self.parts().into_iter();
        parts
            .map(|part| part.operands.len().div_ceil(crate::limits::COLUMNS).max(1))
            .sum()
    }

    /// Visits the same, in the same order.
    pub fn edit_parts(&mut self, mut edit: impl FnMut(&mut Part)) {
        let asks = self.asks.iter_mut().map(|(_, atom)| atom);
        for part in self.body.iter_mut().chain(&mut self.head).chain(asks) {
            part.edit(&mut edit);
        }
    }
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
#[derive(Clone)]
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

    /// Visits the parts of its body, then itself.
    pub fn edit(&mut self, edit: &mut impl FnMut(&mut Part)) {
        self.body.iter_mut().for_each(|part| part.edit(edit));
        edit(self);
    }

    /// The relation that it reads or gives.
    pub fn relation(&self) -> Option<RelationId> {
        matches!(self.kind, LiteralKind::Atom | LiteralKind::Negation).then_some(self.relation)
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
