//! Keeps a database usable after a rule was stopped.
//!
//! The strata that were under way lose their rows, and give the same error whenever they are
//! needed again. What they had spent goes back to the budget, for the relations that do without them.

use super::budget::{Budget, Halt};
use super::{Database, Stopped};
use crate::{Diagnostic, RelationId, RuleId, quote};

impl Database<'_> {
    /// Whether the last error came of a limit, rather than of a fault such as a division by zero.
    pub fn ran_out(&self) -> bool {
        self.ran_out
    }

    /// Gives up on the stratum of `relation`.
    #[cold]
    pub(super) fn abandon(&mut self, relation: RelationId, reason: &Stopped) {
        let data = &self.program.data;
        let stratum = data.relations[relation.0].stratum;
        let members = &data.relation_ids[data.strata[stratum].relations];
        for member in members {
            let table = &mut self.tables[member.index()];
            self.budget.refund_rows(table.len, table.arity);
            table.clear();
            self.equivalences.remove(member);
        }
        self.indexes.forget(|other| members.contains(&other));
        self.failures
            .insert(stratum, (reason.clone(), self.ran_out));
    }

    /// The error that the stratum of `relation` was abandoned for, if it was.
    #[inline(always)]
    pub(super) fn failure(&mut self, relation: RelationId) -> Result<(), Stopped> {
        if self.failures.is_empty() {
            return Ok(());
        }
        let stratum = self.program.data.relations[relation.0].stratum;
        self.failures
            .get(&stratum)
            .map_or(Ok(()), |(reason, ran_out)| {
                self.ran_out = *ran_out;
                Err(reason.clone())
            })
    }

    /// Does `work`, which is charged only for the rows that it leaves if it is stopped.
    #[inline(always)]
    pub(super) fn attempting<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, Stopped>,
    ) -> Result<T, Stopped> {
        let before = self.budget;
        work(self).inspect_err(|_| {
            let rows = self.budget.rows.min(before.rows);
            self.budget = Budget { rows, ..before };
        })
    }

    /// The error for a `halt` in `rule`.
    #[cold]
    pub(super) fn halted(&mut self, halt: Halt, rule: RuleId) -> Stopped {
        self.ran_out = !matches!(
            halt,
            Halt::DivisionByZero(_) | Halt::NoFunctor(_) | Halt::NotANumber(..)
        );
        let (program, rule) = (self.program, self.program.rule(rule));
        let failed = |literal: u32, what: &str| {
            Diagnostic::error(
                program.data.literals[literal].span,
                format!("a rule for `{}` {what}", rule.head().name()),
            )
        };
        Box::new(match halt {
            Halt::DivisionByZero(literal) => {
                failed(literal, "divides by zero").help("test the divisor with `!= 0`")
            }
            Halt::NoFunctor(literal) => failed(literal, "calls a functor that this run lacks"),
            Halt::NotANumber(literal, symbol) => {
                let text: String = self.symbols.text(symbol).chars().take(60).collect();
                failed(
                    literal,
                    &format!("cannot read {} as a number", quote(&text)),
                )
                .help("test the text with `match` first")
            }
            _ => self
                .budget
                .explain(halt, program, rule.head().id(), rule.span()),
        })
    }
}
