//! Runs large rounds in batches.
//!
//! The machine starts at once, which suits the thousands of tiny rounds in a shader. But it waits
//! for every cache miss. So a plan gets only a trial there: if that is not enough, the plan is
//! ordered again by the sizes of its tables, and becomes a pipeline.

mod aggregate;
mod compile;
mod expand;
mod groups;
mod host;
mod intersect;
mod pipeline;
mod runner;
mod sizes;
mod threads;
mod waves;

use std::num::NonZeroUsize;

use rustc_hash::FxHashMap;

use super::Database;
use super::budget::Halt;
use crate::plan::{Action, Code, Shape, Step};
use crate::program::{List, RelationId, RuleId};
pub use groups::Groups;
use pipeline::Pipeline;
use threads::Worker;
use waves::Pace;

/// The steps of a trial. They take about as long as making a pipeline and its indexes.
const LARGE_ROUND: u32 = 1 << 15;
/// A round is not small if this many like it take the steps of a trial.
const MIDDLING_ROUNDS: u32 = 64;
/// A round of fewer steps than this is faster on the machine.
const TINY_ROUND: u64 = 64;
/// From this many rows on, a table gives up what can be built again.
const LARGE_TABLE: u32 = 1 << 18;

pub struct Bulk {
    /// The recursive plans that have failed their trial, by their first step. One that cannot be a
    /// pipeline has `None`.
    plans: FxHashMap<u32, Option<Box<Promoted>>>,
    /// For the others, the steps of their rounds that were not small.
    efforts: FxHashMap<u32, u32>,
    workers: Vec<Worker>,
    threads: NonZeroUsize,
    large_round: u32,
}

struct Promoted {
    pipeline: Pipeline,
    pace: Pace,
    /// The rows that each table of the plan had when it was ordered.
    sizes: Vec<(RelationId, u32)>,
    /// The tiny rounds that it may still have, unless the machine's order of joins is a bad one.
    patience: Option<u32>,
}

impl Default for Bulk {
    fn default() -> Self {
        Self {
            plans: FxHashMap::default(),
            efforts: FxHashMap::default(),
            workers: Vec::new(),
            threads: NonZeroUsize::MIN,
            large_round: LARGE_ROUND,
        }
    }
}

impl Database<'_> {
    /// Lets large rounds use this many threads, where the system gives them. Rows, their order,
    /// proofs and errors do not depend on it.
    pub fn set_threads(&mut self, threads: NonZeroUsize) {
        self.bulk.threads = threads;
    }

    /// Sets the steps from which a round counts as large. Tests lower it to reach every path.
    pub fn set_large_round(&mut self, steps: u32) {
        self.bulk.large_round = steps;
    }

    /// Adds the rows that `plan`, of `rule`, gives.
    #[inline(always)]
    pub(super) fn execute(&mut self, rule: RuleId, plan: List<Step>) -> Result<(), Halt> {
        let (code, trial) = (&self.program.code, self.bulk.large_round);
        let steps = &code.steps[plan];
        let is_known = self.bulk.plans.contains_key(&plan.indices().start);
        if !is_known && self.rows_at(&steps[0]) < trial {
            let work = self.budget.work;
            let held = (work - i64::from(trial)).max(0);
            self.budget.work -= held;
            let outcome = self.run(steps, &code.keys);
            if !matches!(outcome, Err(Halt::Work)) {
                self.budget.work += held;
                let steps = (work - self.budget.work) as u32;
                if steps > trial / MIDDLING_ROUNDS && outcome.is_ok() {
                    self.note_effort(rule, plan, steps);
                }
                return outcome.map(drop);
            }
            self.budget.work = work;
        }
        self.execute_large(rule, plan)
    }

    /// The rows that `step` goes through, if it is a scan.
    #[inline(always)]
    fn rows_at(&self, step: &Step) -> u32 {
        let table = &self.tables[step.relation.index()];
        match step.action {
            Action::Scan => table.visible,
            Action::Delta => table.visible - table.fresh,
            _ => 0,
        }
    }

    /// Promotes a recursive plan whose rounds have come to a few trials.
    #[inline(never)]
    fn note_effort(&mut self, rule: RuleId, plan: List<Step>, steps: u32) {
        let (shape, name) = (
            Shape::new(self.program, &self.program.code, plan),
            plan.indices().start,
        );
        if shape.delta().is_none() {
            return;
        }
        let effort = self.bulk.efforts.entry(name).or_default();
        *effort = effort.saturating_add(steps);
        if *effort / 2 > self.bulk.large_round {
            *effort = 0;
            let promoted = self.promote(rule, shape);
            self.bulk.plans.insert(name, promoted);
        }
    }

    #[inline(never)]
    fn execute_large(&mut self, rule: RuleId, plan: List<Step>) -> Result<(), Halt> {
        let (program, name) = (self.program, plan.indices().start);
        let shape = Shape::new(program, &program.code, plan);
        self.undo_trial(shape.head());
        let is_outgrown = |&(relation, rows): &(RelationId, u32)| {
            self.tables[relation.index()].len / 4 > rows.max(16)
        };
        let mut promoted = match self.bulk.plans.remove(&name) {
            Some(Some(known)) if known.sizes.iter().any(is_outgrown) => self.promote(rule, shape),
            Some(known) => known,
            None => self.promote(rule, shape),
        };
        if let Some(promoted) = &mut promoted {
            let work = self.budget.work;
            self.flow(&promoted.pipeline, &mut promoted.pace)?;
            let is_tiny = work.abs_diff(self.budget.work) < TINY_ROUND;
            match &mut promoted.patience {
                Some(0) => return Ok(()),
                Some(rounds) => *rounds -= u32::from(is_tiny),
                None => {}
            }
        } else {
            self.run(shape.steps, &program.code.keys)?;
        }
        if shape.delta().is_some() {
            self.bulk.plans.insert(name, promoted);
        }
        Ok(())
    }

    /// A plan is about to start over. That does no harm, unless its rows are taken on trust.
    fn undo_trial(&mut self, head: RelationId) {
        self.addends.clear();
        let table = &mut self.tables[head.index()];
        if table.set.is_trusting() {
            self.budget.refund_rows(table.len, table.arity);
            table.clear();
            table.set.trust();
        }
    }

    fn promote(&mut self, rule: RuleId, written: Shape) -> Option<Box<Promoted>> {
        let mut code = Code::default();
        let reordered = self.reorder(rule, written, &mut code);
        let shape = reordered.map_or(written, |plan| Shape::new(self.program, &code, plan));
        let pipeline = compile::compile(self, shape)?;
        let head = &mut self.tables[pipeline.head.index()];
        if head.set.is_trusting() && !shape.is_distinct() {
            head.set.release();
        }
        let mut sizes = Vec::new();
        for (_, step) in written.outer(0).filter(|(_, it)| it.action.reads_table()) {
            let rows = self.tables[step.relation.index()].len;
            sizes.push((step.relation, rows));
            if rows >= LARGE_TABLE / 4 && step.action.is_lookup() {
                self.indexes.unchain(step.index);
            }
        }
        // The machine would have to build its own indexes first.
        let patience = sizes.iter().map(|&(_, rows)| rows / 64).sum::<u32>() + 16;
        Some(Box::new(Promoted {
            pipeline,
            pace: Pace::default(),
            sizes,
            patience: reordered.is_none().then_some(patience),
        }))
    }

    /// Frees what only served to give `relation` its rows, now that it has them all.
    #[inline]
    pub(super) fn seal(&mut self, relation: RelationId) {
        let table = &mut self.tables[relation.index()];
        if table.len >= LARGE_TABLE && table.arity > 1 {
            table.set.release();
        }
        if table.history.is_some() && !self.bulk.plans.is_empty() {
            self.indexes.ungroup(relation);
        }
    }
}
