//! A function's blocks and statements as one list, in the order of writing. A step's position gives
//! its id, and a loop over the list needs no stack however deep the blocks nest.

use naga::{Block, Expression, Handle, Statement, SwitchCase};
use shadelog_facts::Part;

use crate::handles::{Held, Holder, without_blocks};
use crate::index::Arena;

/// The steps of a function. The first is its body.
pub(crate) struct Outline<'m>(Vec<Step<'m>>);

pub(crate) struct Step<'m> {
    pub(crate) kind: Kind<'m>,
    /// The position of the step that holds this one. The body holds itself.
    pub(crate) parent: usize,
    /// The position after all that this step holds.
    pub(crate) end: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum Kind<'m> {
    /// The body of the function, or a part of an `If` or a `Loop`.
    Part(Part, &'m Block),
    Case(&'m SwitchCase),
    Statement(&'m Statement),
    /// A loop's `break_if`, as the last step of its `continuing` block.
    BreakIf(Handle<Expression>),
}

impl<'m> Outline<'m> {
    pub(crate) fn of(body: &'m Block) -> Self {
        let mut steps: Vec<Step> = Vec::new();
        let mut pending = vec![(Kind::Part(Part::Body, body), 0)];
        while let Some((kind, parent)) = pending.pop() {
            let (at, first) = (steps.len(), pending.len());
            steps.push(Step {
                kind,
                parent,
                end: at + 1,
            });
            kind.for_each_child(steps[parent].kind, |child| pending.push((child, at)));
            pending[first..].reverse();
        }
        for at in (1..steps.len()).rev() {
            let Step { parent, end, .. } = steps[at];
            steps[parent].end = steps[parent].end.max(end);
        }
        Self(steps)
    }

    /// The positions of the steps that the one at `at` holds directly.
    pub(crate) fn children(&self, at: usize) -> impl Iterator<Item = usize> {
        let within = move |child| (child < self[at].end).then_some(child);
        std::iter::successors(within(at + 1), move |&child| within(self[child].end))
    }
}

impl<'m> std::ops::Deref for Outline<'m> {
    type Target = [Step<'m>];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<'m> Kind<'m> {
    /// The statements of a step that is a block.
    pub(crate) fn block(self) -> Option<&'m Block> {
        match self {
            Self::Part(_, block) | Self::Statement(Statement::Block(block)) => Some(block),
            Self::Case(case) => Some(&case.body),
            Self::Statement(_) | Self::BreakIf(_) => None,
        }
    }

    /// The step's own handles, apart from the range of an `Emit`.
    pub(crate) fn handles(self) -> Vec<Held> {
        match self {
            Self::Statement(statement) => without_blocks(statement).handles(),
            Self::BreakIf(condition) => vec![Held::new(Arena::Expressions, condition)],
            Self::Part(..) | Self::Case(_) => Vec::new(),
        }
    }

    fn for_each_child(self, parent: Self, mut visit: impl FnMut(Self)) {
        self.block()
            .into_iter()
            .flatten()
            .map(Self::Statement)
            .for_each(&mut visit);
        match (self, parent) {
            (
                Self::Part(Part::Continuing, _),
                Self::Statement(Statement::Loop { break_if, .. }),
            ) => {
                break_if.map(Self::BreakIf).into_iter().for_each(visit);
            }
            (Self::Statement(Statement::If { accept, reject, .. }), _) => {
                visit(Self::Part(Part::Then, accept));
                visit(Self::Part(Part::Else, reject));
            }
            (
                Self::Statement(Statement::Loop {
                    body, continuing, ..
                }),
                _,
            ) => {
                visit(Self::Part(Part::Body, body));
                visit(Self::Part(Part::Continuing, continuing));
            }
            (Self::Statement(Statement::Switch { cases, .. }), _) => {
                cases.iter().map(Self::Case).for_each(visit)
            }
            _ => {}
        }
    }
}
