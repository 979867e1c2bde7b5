//! Stops rules that never end.

use crate::{Diagnostic, Program, RelationId, Span, limits};

/// What rules may still use.
#[derive(Clone, Copy)]
pub struct Budget {
    pub limit: u32,
    pub rows: i64,
    pub work: i64,
    pub text: i64,
}

/// Why the machine gave up.
#[derive(Clone, Copy)]
pub enum Halt {
    Rows,
    Work,
    Text,
    Terms,
    /// A term is too deep.
    Depth,
    /// At this literal.
    DivisionByZero(u32),
    /// At this literal, the host has no such functor.
    NoFunctor(u32),
    /// At this literal, for this symbol.
    NotANumber(u32, crate::Symbol),
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(crate::DEFAULT_ROW_LIMIT)
    }
}

impl Budget {
    pub fn new(limit: u32) -> Self {
        // Row numbers and the slots of a set must fit a word.
        let limit = limit.min(1 << 30);
        let rows = i64::from(limit);
        // A low limit on rows should not forbid ordinary joins over a large input.
        let scale = rows.max(crate::DEFAULT_ROW_LIMIT as i64 / 20);
        Self {
            limit,
            rows,
            work: scale * limits::WORK_PER_ROW,
            text: scale * limits::TEXT_PER_ROW,
        }
    }

    #[inline(always)]
    pub fn spend_rows(&mut self, count: usize, arity: usize) -> Result<(), Halt> {
        let left = self.rows - weight(count, arity);
        if left < 0 {
            return Err(Halt::Rows);
        }
        self.rows = left;
        Ok(())
    }

    pub fn refund_rows(&mut self, count: u32, arity: usize) {
        self.rows += weight(count as usize, arity);
    }

    /// The error for a rule of `relation`, written at `span`, that went over the budget.
    pub fn explain(
        &self,
        halt: Halt,
        program: &Program,
        relation: RelationId,
        span: Span,
    ) -> Diagnostic {
        let (name, limit) = (program.relation(relation).name(), self.limit);
        let (message, cause) = match halt {
            Halt::Work => (
                format!("a rule for `{name}` takes too many steps for the row limit of {limit}"),
                "join its atoms on shared variables",
            ),
            Halt::Text => (
                format!("a rule for `{name}` makes too much text for the row limit of {limit}"),
                "bound the length of its symbols",
            ),
            Halt::Terms => (
                format!("a rule for `{name}` makes too many terms for the row limit of {limit}"),
                "bound the terms that it builds",
            ),
            Halt::Depth => {
                let message = format!(
                    "a rule for `{name}` makes a term more than {} deep",
                    limits::TERM_DEPTH
                );
                return Diagnostic::error(span, message).help("bound the terms that it builds");
            }
            _ => (
                format!("`{name}` grows past the row limit of {limit}"),
                "bound the values that it computes",
            ),
        };
        Diagnostic::error(span, message)
            .help(format!("{cause}, or raise the limit with `--row-limit`"))
    }
}

#[inline(always)]
fn weight(rows: usize, arity: usize) -> i64 {
    rows as i64 * arity.div_ceil(limits::COLUMNS_PER_ROW) as i64
}
