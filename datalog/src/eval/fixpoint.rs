//! Computes strata on demand, each semi-naively.

use web_time::Instant;

use super::budget::Halt;
use super::{Database, Stopped};
use crate::plan::{Key, Step};
use crate::program::{List, RelationId, RuleId, Stratum};

/// What is known of a relation's rows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    /// It may gain more.
    Pending,
    /// It is complete, and has none.
    Empty,
    /// It is complete, and has some.
    Filled,
}

/// What a rule needs of the strata below it.
pub(super) enum Readiness {
    Ready,
    /// A relation that it joins is empty, so it gives nothing.
    Dead,
    Needs(RelationId),
}

/// A stratum under way, with the rules that are yet to be dealt with.
struct Task<'p> {
    stratum: &'p Stratum,
    base: &'p [RuleId],
    recursive: &'p [RuleId],
    /// Whether its relations may have rows yet. Most never do, and their tables stay untouched.
    fertile: bool,
}

impl<'p> Database<'p> {
    /// Gives `relation` all of its rows, computing only what that takes. After an error, the
    /// relations that do not need the stopped rule can still be computed.
    pub fn compute(&mut self, relation: RelationId) -> Result<(), Stopped> {
        // A given relation has only the rows that were asked for.
        if self.status[relation.index()] != Status::Pending
            || self.program.data.relations[relation.0].is_given()
        {
            return Ok(());
        }
        if self.program.data.relations[relation.0].is_input() {
            return self.fetch(relation);
        }
        if self.program.data.relations[relation.0].grows() {
            return self.attempting(|this| this.demand_all(this.stratum(relation)));
        }
        if !self.stratum(relation).constant.is_set() {
            return self.attempting(|this| this.complete(relation));
        }
        // These rows may be inherited, so a limit that counted them would depend on earlier runs.
        let budget = std::mem::take(&mut self.budget);
        let outcome = self.complete(relation);
        self.budget = budget;
        outcome
    }

    fn complete(&mut self, relation: RelationId) -> Result<(), Stopped> {
        let mut waiting = Vec::with_capacity(16);
        let mut current = relation;
        self.descend(&mut current, &mut waiting)
            .inspect_err(|reason| {
                let upper = waiting.iter().map(|&(relation, _)| relation);
                upper
                    .chain([current])
                    .for_each(|relation| self.abandon(relation, reason));
            })
    }

    /// Completes `current`, which meanwhile names the relation being worked on, with those that
    /// need it `waiting`.
    #[inline(always)]
    fn descend(
        &mut self,
        current: &mut RelationId,
        waiting: &mut Vec<(RelationId, Task<'p>)>,
    ) -> Result<(), Stopped> {
        let mut task = self.start(*current)?;
        loop {
            match self.proceed(&mut task)? {
                Some(lower) if self.stratum(lower).constant.is_set() => self.compute(lower)?,
                Some(lower) if self.program.data.relations[lower.0].grows() => {
                    self.compute(lower)?
                }
                Some(lower) if self.program.data.relations[lower.0].is_input() => {
                    self.fetch(lower)?
                }
                Some(lower) => {
                    waiting.push((std::mem::replace(current, lower), task));
                    task = self.start(lower)?;
                }
                None => match waiting.pop() {
                    Some(upper) => (*current, task) = upper,
                    None => return Ok(()),
                },
            }
        }
    }

    /// Completes the stratum of `task`, or names a relation that must be complete first.
    #[inline(always)]
    fn proceed(&mut self, task: &mut Task<'p>) -> Result<Option<RelationId>, Stopped> {
        let members = &self.program.data.relation_ids[task.stratum.relations];
        while let [rule, rest @ ..] = task.base {
            match self.readiness(*rule) {
                Readiness::Needs(lower) => return Ok(Some(lower)),
                Readiness::Ready => {
                    if !std::mem::replace(&mut task.fertile, true) {
                        self.touched.extend(members);
                    }
                    self.request(*rule)?;
                    self.apply_base(*rule)?;
                }
                Readiness::Dead => {}
            }
            task.base = rest;
        }
        let has_rows = |member: &RelationId| self.tables[member.index()].len > 0;
        if task.fertile && !task.stratum.recursive.is_empty() && members.iter().any(has_rows) {
            while let [rule, rest @ ..] = task.recursive {
                self.live[rule.index()] = match self.readiness(*rule) {
                    Readiness::Needs(lower) => return Ok(Some(lower)),
                    Readiness::Ready => self.request(*rule).map(|()| true)?,
                    Readiness::Dead => false,
                };
                task.recursive = rest;
            }
            self.saturate(task.stratum, members)?;
        }
        for member in members.iter().map(|member| member.index()) {
            self.status[member] = Status::Empty;
            if task.fertile && self.tables[member].len > 0 {
                self.tables[member].publish();
                self.status[member] = Status::Filled;
                self.seal(RelationId::at(member));
            }
            if task.stratum.constant.is_set() {
                self.first_status[member] = self.status[member];
            }
        }
        Ok(None)
    }

    fn stratum(&self, relation: RelationId) -> &'p Stratum {
        let data = &self.program.data;
        &data.strata[data.relations[relation.0].stratum]
    }

    /// Looks at what is known first, then asks for the other atoms in written order.
    #[inline(always)]
    pub(super) fn readiness(&self, rule: RuleId) -> Readiness {
        let data = &self.program.data;
        let rule = &data.rules[rule.0];
        if !rule.needs.are_among(&self.present) {
            return Readiness::Dead;
        }
        let mut missing = None;
        for gate in &data.relation_ids[rule.gates] {
            match self.status[gate.index()] {
                Status::Empty => return Readiness::Dead,
                Status::Pending => missing = missing.or(Some(gate)),
                Status::Filled => {}
            }
        }
        let is_pending = |other: &&RelationId| self.status[other.index()] == Status::Pending;
        missing
            .or_else(|| data.relation_ids[rule.consults].iter().find(is_pending))
            .map_or(Readiness::Ready, |&relation| Readiness::Needs(relation))
    }

    /// Starts on the stratum of `relation`, with the rows that no rule gives.
    #[inline(always)]
    fn start(&mut self, relation: RelationId) -> Result<Task<'p>, Stopped> {
        self.failure(relation)?;
        let (data, stratum) = (&self.program.data, self.stratum(relation));
        let members = &data.relation_ids[stratum.relations];
        let fertile = stratum.states_facts.is_set() || self.has_given_rows;
        if fertile {
            self.touched.extend(members);
            members.iter().try_for_each(|&it| self.state_facts(it))?;
        }
        Ok(Task {
            stratum,
            base: &data.rule_ids[stratum.base],
            recursive: &data.rule_ids[stratum.recursive],
            fertile,
        })
    }

    /// Adds the facts that the program states for `relation`, after any that were given.
    #[inline(never)]
    pub(super) fn state_facts(&mut self, relation: RelationId) -> Result<(), Stopped> {
        let data = &self.program.data;
        let table = &mut self.tables[relation.index()];
        if table.len > 0 {
            table.history().given = table.len;
        }
        for fact in data.relations[relation.0].facts.indices() {
            let before = self.tables[relation.index()].len;
            self.put(relation, &data.cells[data.facts[fact].cells])?;
            let table = &mut self.tables[relation.index()];
            if table.len > before {
                table.history().stated.push((before, fact));
            }
        }
        Ok(())
    }

    /// Runs rounds until one adds nothing. A round touches only the relations that changed.
    #[inline(never)]
    fn saturate(&mut self, stratum: &Stratum, members: &[RelationId]) -> Result<(), Stopped> {
        let data = &self.program.data;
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
            self.fire(stratum.demand.asking)?;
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
        table.set.trust();
        let outcome = self.apply(id, rule.plan);
        self.tables[rule.head.index()].set.release();
        outcome
    }

    #[inline]
    pub(super) fn apply(&mut self, rule: RuleId, plan: List<Step>) -> Result<(), Stopped> {
        self.charging(rule, |this| this.execute(rule, plan))
    }

    /// Runs `steps`, and charges `rule` with their cost or their failure.
    #[inline]
    pub(super) fn run_for(
        &mut self,
        rule: RuleId,
        steps: &[Step],
        keys: &[Key],
    ) -> Result<bool, Stopped> {
        self.charging(rule, |this| this.run(steps, keys))
    }

    #[inline(always)]
    fn charging<T>(
        &mut self,
        rule: RuleId,
        job: impl FnOnce(&mut Self) -> Result<T, Halt>,
    ) -> Result<T, Stopped> {
        let work = self.budget.work;
        let start = self.costs.is_some().then(|| self.stopwatch(rule));
        let outcome = job(self);
        if let Some(start) = start {
            self.note_cost(rule, start, work);
        }
        outcome.map_err(|halt| {
            // A proof is no part of a computation, so nothing else would give its steps back.
            self.budget.work = work;
            self.halted(halt, rule)
        })
    }

    /// The time, and the rows that the head of `rule` has.
    #[cold]
    fn stopwatch(&self, rule: RuleId) -> (Instant, u32) {
        let head = self.program.data.rules[rule.0].head;
        (Instant::now(), self.tables[head.index()].len)
    }

    #[cold]
    fn note_cost(&mut self, rule: RuleId, start: (Instant, u32), work: i64) {
        let end = self.stopwatch(rule);
        if let Some(cost) = self.costs.as_mut().map(|costs| &mut costs[rule.index()]) {
            cost.time += end.0 - start.0;
            cost.work += work.abs_diff(self.budget.work);
            cost.rows += u64::from(end.1 - start.1);
        }
    }
}
