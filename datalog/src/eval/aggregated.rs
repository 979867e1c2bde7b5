//! Finds the rows behind the aggregates of a proof's step.

use rustc_hash::FxHashSet;

use super::proof::Prover;
use super::{Database, Fact, Reason, Stopped};
use crate::RuleId;
use crate::plan::{Action, Key, Step};

impl Database<'_> {
    /// The rows that the aggregates of the step for `fact` range over, each once. Of a `min` or a
    /// `max`, only those that first reach its value.
    pub fn aggregated(&mut self, fact: Fact) -> Result<Vec<Fact>, Stopped> {
        // This leaves the values of the step in the registers.
        let Reason::Rule(rule) = self.derive(fact)?.reason else {
            return Ok(Vec::new());
        };
        let given: Vec<_> = self.cells(fact).iter().copied().map(Some).collect();
        let prover = self.prover(rule, &given);
        let Prover { plan, code } = &*prover;
        let steps = &code.steps[plan.steps];
        let mut facts = Vec::new();
        for begin in outermost(steps).filter(|&at| steps[at].action == Action::Begin) {
            facts.extend(self.rows_folded(rule, &body_of(steps, begin), &code.keys)?);
        }
        let mut seen = FxHashSet::default();
        facts.retain(|&fact| seen.insert(fact));
        Ok(facts)
    }

    /// The rows of each way through `steps`, of which the last folds a value in.
    fn rows_folded(
        &mut self,
        rule: RuleId,
        steps: &[Step],
        keys: &[Key],
    ) -> Result<Vec<Fact>, Stopped> {
        let (fold, body) = steps.split_last().expect("an aggregate folds");
        let atoms = outermost(body).map(|at| &body[at]);
        let atoms =
            Vec::from_iter(atoms.filter(|it| it.action.reads_table() && !it.negated.is_set()));
        let is_extreme = fold.operator.is_extreme();
        let mut facts = Vec::new();
        let mut is_found = self.run_for(rule, body, keys)?;
        while is_found {
            if !is_extreme || self.registers[fold.inputs[0]] == self.registers[fold.out] {
                facts.extend(atoms.iter().map(|atom| {
                    let (relation, row) = (atom.relation, self.registers[atom.out]);
                    self.demands.fact_at(Fact { relation, row })
                }));
                if is_extreme {
                    break;
                }
            }
            let again = self.run_again(body, keys, fold.back as usize);
            is_found = again.map_err(|halt| self.halted(halt, rule))?;
        }
        Ok(facts)
    }
}

/// The positions of the steps that lie in no aggregate. An aggregate is its first step.
fn outermost(steps: &[Step]) -> impl Iterator<Item = usize> {
    let next = |&at: &usize| match steps.get(at)? {
        step if step.action == Action::Begin => Some(step.index as usize + 1),
        _ => Some(at + 1),
    };
    std::iter::successors(Some(0), next).take_while(|&at| at < steps.len())
}

/// The steps within the aggregate that starts at `begin`, as a plan of their own.
fn body_of(steps: &[Step], begin: usize) -> Vec<Step> {
    let start = begin as u32 + 1;
    let mut body = steps[start as usize..steps[begin].index as usize].to_vec();
    for step in &mut body {
        // What went back to `begin` now goes past the end.
        step.back = step.back.wrapping_sub(start);
        if step.action == Action::Begin {
            step.index -= start;
        }
    }
    body
}
