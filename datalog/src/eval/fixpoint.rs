//! Computes strata on demand, each semi-naively.

use std::time::Instant;

use super::budget::Halt;
use super::set::RowSet;
use super::{Database, Stopped};
use crate::plan::Step;
use crate::program::{List, Primitive, RelationId, RuleId, Stratum};
use crate::{Diagnostic, quote};

/// What a rule needs of the strata below it.
pub(super) enum Readiness {
    Ready,
    /// A relation that it joins is empty, so it gives nothing.
    Dead,
    Needs(RelationId),
}

impl Database<'_> {
    /// Gives `relation` all of its rows, computing only what that takes.
    pub fn compute(&mut self, relation: RelationId) -> Result<(), Stopped> {
        if self.is_complete(relation) {
            return Ok(());
        }
        self.stopped.clone().map_or(Ok(()), Err)?;
        let data = &self.program.data;
        // Each stratum under way, with how many of its rules have been dealt with.
        let mut stack = vec![(self.start(relation)?, 0)];
        while let Some((id, done)) = stack.last_mut() {
            let stratum = &data.strata[*id];
            let (base, recursive) = (
                &data.rule_ids[stratum.base],
                &data.rule_ids[stratum.recursive],
            );
            let barren = || {
                data.relation_ids[stratum.relations]
                    .iter()
                    .all(|r| self.tables[r.index()].len == 0)
            };
            let next = base
                .get(*done)
                .or_else(|| recursive.get(*done - base.len()));
            let Some(&rule) = next.filter(|_| *done != base.len() || !barren()) else {
                self.saturate(stratum)?;
                self.complete[*id as usize] = true;
                stack.pop();
                continue;
            };
            match self.readiness(rule) {
                Readiness::Needs(lower) => {
                    stack.push((self.start(lower)?, 0));
                    continue;
                }
                Readiness::Ready if *done < base.len() => self.apply_base(rule)?,
                Readiness::Ready => self.live[rule.index()] = true,
                Readiness::Dead => {}
            }
            *done += 1;
        }
        Ok(())
    }

    fn is_complete(&self, relation: RelationId) -> bool {
        let relation = &self.program.data.relations[relation.0];
        self.complete[relation.stratum as usize] || relation.is_input()
    }

    /// Looks at what is known first, then asks for the other atoms in written order.
    pub(super) fn readiness(&self, rule: RuleId) -> Readiness {
        let data = &self.program.data;
        let rule = &data.rules[rule.0];
        let (gates, consults) = (
            &data.relation_ids[rule.gates],
            &data.relation_ids[rule.consults],
        );
        if gates
            .iter()
            .any(|&gate| self.tables[gate.index()].len == 0 && self.is_complete(gate))
        {
            return Readiness::Dead;
        }
        let missing = gates
            .iter()
            .chain(consults)
            .find(|&&relation| !self.is_complete(relation));
        missing.map_or(Readiness::Ready, |&relation| Readiness::Needs(relation))
    }

    /// Adds the facts that the program states for the stratum of `relation`, and gives its id.
    fn start(&mut self, relation: RelationId) -> Result<u32, Stopped> {
        let (program, data) = (self.program, &self.program.data);
        let stratum = data.relations[relation.0].stratum;
        let mut row = Vec::new();
        for &member in &data.relation_ids[data.strata[stratum].relations] {
            let (relation, table) = (&data.relations[member.0], &mut self.tables[member.index()]);
            if table.len > 0 {
                table.history().given = table.len;
            }
            for fact in relation.facts.indices() {
                row.clear();
                for (&cell, column) in data.cells[data.facts[fact].cells]
                    .iter()
                    .zip(&data.columns[relation.columns])
                {
                    row.push(match data.types[column.of.0].primitive {
                        Primitive::Number => cell,
                        Primitive::Symbol => self.symbols.intern(program.str(data.texts[cell])).0,
                    });
                }
                let before = self.tables[member.index()].len;
                self.add(member, &row)?;
                let table = &mut self.tables[member.index()];
                if table.len > before {
                    table.history().stated.push((before, fact));
                }
            }
        }
        Ok(stratum)
    }

    /// Runs rounds until one adds nothing. A round touches only the relations that changed.
    fn saturate(&mut self, stratum: &Stratum) -> Result<(), Stopped> {
        let data = &self.program.data;
        let members = &data.relation_ids[stratum.relations];
        if stratum.recursive.is_empty() {
            members
                .iter()
                .for_each(|member| self.tables[member.index()].publish());
            return Ok(());
        }
        let mut grown: Vec<_> = members
            .iter()
            .copied()
            .filter(|member| self.tables[member.index()].len > 0)
            .collect();
        grown
            .iter()
            .for_each(|member| self.tables[member.index()].visible = 0);
        let mut changed = Vec::new();
        let mut round = 0;
        while !grown.is_empty() {
            std::mem::swap(&mut grown, &mut changed);
            for relation in &changed {
                let table = &mut self.tables[relation.index()];
                let len = table.len;
                (table.fresh, table.visible) = (table.visible, len);
                table.history().rounds.push((round, len));
            }
            for relation in &changed {
                for trigger in &data.triggers[data.relations[relation.0].triggers] {
                    if !self.live[trigger.rule.index()] {
                        continue;
                    }
                    let head = data.rules[trigger.rule.0].head;
                    let before = self.tables[head.index()].len;
                    self.apply(trigger.rule, trigger.plan)?;
                    let table = &self.tables[head.index()];
                    if before == table.visible && table.len > before {
                        grown.push(head);
                    }
                }
            }
            for relation in changed.drain(..) {
                let table = &mut self.tables[relation.index()];
                table.fresh = table.visible;
            }
            round += 1;
        }
        Ok(())
    }

    /// Runs a rule that reads only lower strata. The first rows of a table may need no hashing.
    fn apply_base(&mut self, id: RuleId) -> Result<(), Stopped> {
        let rule = &self.program.data.rules[id.0];
        let table = &mut self.tables[rule.head.index()];
        if !rule.distinct.is_set() || table.len > 0 || table.arity < 2 {
            return self.apply(id, rule.plan);
        }
        table.set = RowSet::Trusting;
        let outcome = self.apply(id, rule.plan);
        self.tables[rule.head.index()].set = RowSet::default();
        outcome
    }

    #[inline]
    fn apply(&mut self, rule: RuleId, plan: List<Step>) -> Result<(), Stopped> {
        let code = &self.program.code;
        let outcome = match self.costs {
            None => self.run(&code.steps[plan], &code.keys),
            Some(_) => self.run_timed(rule, &code.steps[plan]),
        };
        outcome.map(drop).map_err(|halt| self.halted(halt, rule))
    }

    #[cold]
    fn run_timed(&mut self, rule: RuleId, steps: &[Step]) -> Result<bool, Halt> {
        let head = self.program.data.rules[rule.0].head.index();
        let (rows, work, started) = (self.tables[head].len, self.budget.work, Instant::now());
        let outcome = self.run(steps, &self.program.code.keys);
        if let Some(cost) = self.costs.as_mut().map(|costs| &mut costs[rule.index()]) {
            cost.time += started.elapsed();
            cost.work += work.abs_diff(self.budget.work);
            cost.rows += u64::from(self.tables[head].len - rows);
        }
        outcome
    }

    #[cold]
    pub(super) fn halted(&mut self, halt: Halt, rule: RuleId) -> Stopped {
        let (program, rule) = (self.program, self.program.rule(rule));
        let failed = |literal: u32, what: &str| {
            Diagnostic::error(
                program.data.literals[literal].span,
                format!("a rule for `{}` {what}", rule.head().name()),
            )
        };
        self.stop(match halt {
            Halt::DivisionByZero(literal) => {
                failed(literal, "divides by zero").help("test the divisor with `!= 0`")
            }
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
