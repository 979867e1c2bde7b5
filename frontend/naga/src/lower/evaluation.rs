//! Which statement evaluates an expression, which needs it, and where their blocks end.

use naga::{Expression, Range, Statement};
use shadelog_facts::{Evaluator, InputError, Node, Part};

use super::{Lowering, distinct};
use crate::handles::{Held, Holder, evaluator};
use crate::index::{Arena, Body};
use crate::outline::Kind;

// A few bytes can cover a whole arena again, so without these a small file could mean any number of
// rows.
/// How many statements may evaluate one expression.
const MAX_EVALUATIONS: u8 = 64;
/// How many evaluations in a module may repeat an earlier one.
const MAX_REPEATS: usize = 250_000;

impl Lowering<'_> {
    pub(super) fn evaluation(&mut self, body: &Body) -> Result<(), InputError> {
        for (node, (_, expression)) in body
            .expressions
            .iter()
            .zip(body.function.expressions.iter())
        {
            self.facts.evaluator(node, evaluator(expression));
            self.operands(node, &expression.handles(), body);
        }
        let mut evaluations = vec![0; body.expressions.len()];
        for (at, step) in body.outline.iter().enumerate() {
            let node = body.step(at).0;
            if step.kind.block().is_some() {
                self.facts
                    .block_extent(node, body.id, body.step(step.end - 1));
            }
            match step.kind {
                Kind::Part(Part::Continuing, _) => {
                    self.facts.loop_blocks(body.step(step.parent + 1), node)
                }
                Kind::Part(..) | Kind::Case(_) => {}
                Kind::Statement(_) | Kind::BreakIf(_) => {
                    self.facts.in_block(node, body.step(step.parent))
                }
            }
            if let Kind::Statement(Statement::Emit(range)) = step.kind {
                self.emit_range(node, range, body);
                for index in covered(range, body) {
                    self.evaluates(node, index, Evaluator::Emit, body, &mut evaluations)?;
                }
            }
            let handles = step.kind.handles();
            self.operands(node, &handles, body);
            for held in handles {
                if let Some(by) = held
                    .result_of
                    .filter(|_| self.index.find(held, Some(body)).is_some())
                {
                    self.evaluates(node, held.index as usize, by, body, &mut evaluations)?;
                }
            }
        }
        Ok(())
    }

    fn operands(&mut self, user: Node, handles: &[Held], body: &Body) {
        let operands = handles.iter().filter(|held| held.is_operand());
        for operand in
            distinct(operands.filter_map(|held| body.expressions.get(held.index as usize)))
        {
            self.facts.needs_value(user, operand);
        }
    }

    fn emit_range(&mut self, statement: Node, range: &Range<Expression>, body: &Body) {
        let bounds = range.index_range();
        let [start, end] =
            [bounds.start, bounds.end].map(|bound| i32::try_from(bound).unwrap_or(i32::MAX));
        self.facts.emit_range(statement, start, end);
        // All of a range exists if its last handle does.
        if let Some((_, last)) = range.first_and_last() {
            let last = self.target(Held::new(Arena::Expressions, last), Some(body));
            self.facts.handle(statement, last);
        }
    }

    fn evaluates(
        &mut self,
        statement: Node,
        index: usize,
        by: Evaluator,
        body: &Body,
        evaluations: &mut [u8],
    ) -> Result<(), InputError> {
        evaluations[index] += 1;
        self.repeated_evaluations += usize::from(evaluations[index] > 1);
        let excess = if evaluations[index] > MAX_EVALUATIONS {
            format!(
                "more than {MAX_EVALUATIONS} statements evaluate `{}.expressions[{index}]`",
                body.held
            )
        } else if self.repeated_evaluations > MAX_REPEATS {
            format!(
                "`Emit` ranges up to those of `{}` overlap in more than {MAX_REPEATS} places",
                body.held
            )
        } else {
            self.facts
                .evaluates(statement, body.expressions.at(index), by);
            return Ok(());
        };
        Err(InputError::new(excess)
            .with_help("an expression must be evaluated by one statement only"))
    }
}

/// The indices in `range` that name expressions of `body`.
pub(super) fn covered(range: &Range<Expression>, body: &Body) -> std::ops::Range<usize> {
    let bounds = range.index_range();
    bounds.start as usize..body.expressions.len().min(bounds.end as usize)
}
