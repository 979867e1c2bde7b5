//! Resumes the strata that are on demand, whenever their readers find new keys.
//!
//! That happens only between the runs of plans, so no plan sees a lower table grow.

mod replay;
mod undo;

use rustc_hash::FxHashMap;

use super::fixpoint::Status;
use super::{Database, Stopped};
use crate::demand::{Firing, Request, select};
use crate::program::{List, RelationId, RuleId, Stratum};
use replay::Renumbering;

/// How far the strata on demand have come.
#[derive(Default)]
pub struct Demands {
    /// By stratum. It is taken out while the stratum is at work.
    progress: FxHashMap<u32, Option<Box<Progress>>>,
    renumbered: FxHashMap<RelationId, Renumbering>,
}

struct Progress {
    /// The stratum's members, then its keys.
    tables: Vec<Cursor>,
    members: usize,
    /// How often keys have been answered since the members were empty.
    passes: u32,
}

struct Cursor {
    relation: RelationId,
    /// The rows that each [`Phase`] has dealt with.
    seen: [u32; 2],
    /// The rows that it had when the stratum last came to rest.
    settled: u32,
    /// The rows that came in the rounds in which computing every row would give them.
    in_order: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Asking,
    Answering,
}

impl<'p> Database<'p> {
    /// Gives `relation` at least the rows that have the `given` cells.
    pub(super) fn compute_for(
        &mut self,
        relation: RelationId,
        given: &[Option<u32>],
    ) -> Result<(), Stopped> {
        let data = &self.program.data;
        let mut modes = data.modes[data.relations[relation.0].modes].iter();
        let keyed = modes.find_map(|mode| {
            let key: Option<Vec<_>> = select(mode.columns(), given).collect();
            Some((mode.keys, key?))
        });
        match keyed {
            Some((keys, key)) if self.status[keys.index()] == Status::Pending => {
                self.tables[keys.index()].insert(&key);
                self.attempting(|this| this.resume(keys))
            }
            _ => self.compute(relation),
        }
    }

    /// Gives a stratum on demand all of its rows.
    #[cold]
    pub(super) fn demand_all(&mut self, stratum: &Stratum) -> Result<(), Stopped> {
        let ids = &self.program.data.relation_ids;
        let keys = &ids[stratum.demand.keys];
        self.tables[keys[0].index()].insert(&[]);
        self.resume(keys[0])?;
        for relation in ids[stratum.relations].iter().chain(keys) {
            self.status[relation.index()] = match self.tables[relation.index()].len {
                0 => Status::Empty,
                _ => Status::Filled,
            };
        }
        Ok(())
    }

    /// Makes the requests of `rule` that read only lower strata, unless they have been made.
    #[inline(always)]
    pub(super) fn request(&mut self, rule: RuleId) -> Result<(), Stopped> {
        let data = &self.program.data;
        let requests = data.rules[rule.0].requests;
        if requests.is_empty() {
            return Ok(());
        }
        let mut by_atom = data.requests[requests].chunk_by(|_, next| next.is_rival.is_set());
        by_atom.try_for_each(|rivals| self.request_least(rivals))
    }

    /// Makes the one of these requests that has the fewest keys.
    #[inline(never)]
    fn request_least(&mut self, rivals: &[Request]) -> Result<(), Stopped> {
        let rules = &self.program.data.rules;
        let found = |request: &Request| rules[request.rule.0].head;
        let marks = [found(&rivals[0]), rivals[0].keys];
        if marks
            .iter()
            .any(|it| self.status[it.index()] != Status::Pending)
        {
            return Ok(());
        }
        for request in rivals {
            self.touched.push(found(request));
            // A request that was stopped has left rows that nothing has passed on.
            if self.tables[found(request).index()].len > 0 {
                self.truncate(found(request), 0);
            }
            self.apply(request.rule, rules[request.rule.0].plan)?;
        }
        let size = |request: &&Request| self.tables[found(request).index()].len;
        if let Some(least) = rivals.iter().min_by_key(size) {
            self.pass_on(found(least), 0, least.keys)?;
        }
        self.status[marks[0].index()] = Status::Filled;
        Ok(())
    }

    /// Runs those of `firings` that have new rows to start from.
    #[inline(always)]
    pub(super) fn fire(&mut self, firings: List<Firing>) -> Result<(), Stopped> {
        for firing in &self.program.data.firings[firings] {
            let delta = &self.tables[firing.delta.index()];
            if delta.fresh < delta.visible {
                self.fire_one(firing)?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn fire_one(&mut self, firing: &Firing) -> Result<(), Stopped> {
        let data = &self.program.data;
        for joined in &data.relation_ids[firing.joins] {
            if self.tables[joined.index()].visible == 0 {
                return Ok(());
            }
        }
        // Nothing is computed for a rule on demand until there is something to join it with.
        if !self.live[firing.serves.index()] {
            if !self.prepare(firing.serves)? {
                return Ok(());
            }
            self.live[firing.serves.index()] = true;
        }
        let trigger = data.triggers[firing.trigger];
        let Some(keys) = firing.passes_to.get() else {
            return self.apply(trigger.rule, trigger.plan);
        };
        if self.status[keys.index()] != Status::Pending {
            return Ok(());
        }
        let found = data.rules[trigger.rule.0].head;
        let before = self.tables[found.index()].len;
        if before == 0 {
            self.touched.push(found);
        }
        self.apply(trigger.rule, trigger.plan)
            .and_then(|()| self.pass_on(found, before, keys))
            .inspect_err(|_| self.truncate(found, before))
    }

    /// Has the stratum of `keys` answer the rows of `found`, from `first` on.
    fn pass_on(&mut self, found: RelationId, first: u32, keys: RelationId) -> Result<(), Stopped> {
        let [from, to] = (self.tables)
            .get_disjoint_mut([found.index(), keys.index()])
            .expect("keys are found in another stratum than they are for");
        let answered = to.len;
        (first..from.len).for_each(|row| _ = to.insert(from.row(row)));
        match to.len > answered {
            true => self.resume(keys),
            false => Ok(()),
        }
    }

    /// Answers the new keys of the stratum of `keys`.
    fn resume(&mut self, keys: RelationId) -> Result<(), Stopped> {
        let data = &self.program.data;
        let id = data.relations[keys.0].stratum;
        let stratum = &data.strata[id];
        let mut progress = match self.demands.progress.entry(id).or_default().take() {
            Some(progress) => progress,
            None => Box::new(self.open(stratum)?),
        };
        let was_empty = progress.passes == 0;
        let outcome = self.catch_up(stratum, &mut progress);
        match outcome {
            Ok(()) => progress.settle(was_empty && progress.passes == 1),
            Err(_) => self.take_back(&mut progress),
        }
        if outcome.is_ok() || !was_empty {
            self.demands.progress.insert(id, Some(progress));
        }
        // One that was tried for values that had not been asked for may have another value now.
        if !self.aggregates.is_empty() {
            self.aggregates.clear();
        }
        outcome
    }

    fn catch_up(&mut self, stratum: &Stratum, progress: &mut Progress) -> Result<(), Stopped> {
        if stratum.demand.asking.is_empty() {
            return self.answer(stratum, progress).map(drop);
        }
        loop {
            while self.next_round(&mut progress.tables, Phase::Asking) {
                self.fire(stratum.demand.asking)?;
            }
            if !self.answer(stratum, progress)? {
                return Ok(());
            }
        }
    }

    fn open(&mut self, stratum: &Stratum) -> Result<Progress, Stopped> {
        let ids = &self.program.data.relation_ids;
        let (members, keys) = (&ids[stratum.relations], &ids[stratum.demand.keys]);
        self.touched.extend(members.iter().chain(keys));
        let rows = |relation: RelationId| self.tables[relation.index()].len;
        let is_given = members.iter().any(|&member| rows(member) > 0);
        let cursor = |(relation, settled)| Cursor {
            relation,
            seen: [0; 2],
            settled,
            in_order: 0,
        };
        let given = members.iter().map(|&member| (member, rows(member)));
        let tables = given.chain(keys.iter().map(|&keys| (keys, 0)));
        let tables = tables.map(cursor).collect();
        // The rewrite knows nothing of rows from outside.
        if is_given {
            self.tables[keys[0].index()].insert(&[]);
        }
        if stratum.states_facts.is_set() || is_given {
            members.iter().try_for_each(|&it| self.state_facts(it))?;
        }
        Ok(Progress {
            tables,
            members: members.len(),
            passes: 0,
        })
    }

    /// Adds the rows that the new keys ask for, and says whether there were such keys.
    fn answer(&mut self, stratum: &Stratum, progress: &mut Progress) -> Result<bool, Stopped> {
        let (members, keys) = progress.tables.split_at_mut(progress.members);
        if !self.next_round(keys, Phase::Answering) {
            return Ok(false);
        }
        // Stated facts come in the first round of rows, along with what the keys alone give.
        for member in &*members {
            let table = &mut self.tables[member.relation.index()];
            table.visible = member.seen[Phase::Answering as usize];
            table.fresh = table.visible;
        }
        self.fire(stratum.demand.answering)?;
        self.next_round(keys, Phase::Answering);

        let keeps_history = progress.passes == 0;
        let mut round = 0;
        while self.next_round(members, Phase::Answering) && !stratum.recursive.is_empty() {
            for member in members.iter().filter(|_| keeps_history) {
                let table = &mut self.tables[member.relation.index()];
                let len = table.len;
                if table.fresh < len {
                    table.history().rounds.push((round, len));
                }
            }
            self.fire(stratum.demand.answering)?;
            round += 1;
        }
        progress.passes += 1;
        Ok(true)
    }

    /// Makes the rows that `phase` has not dealt with the new ones, and says whether there are any.
    #[inline]
    fn next_round(&mut self, cursors: &mut [Cursor], phase: Phase) -> bool {
        let mut any = false;
        for cursor in cursors {
            let table = &mut self.tables[cursor.relation.index()];
            table.fresh = std::mem::replace(&mut cursor.seen[phase as usize], table.len);
            table.visible = table.len;
            any |= table.fresh < table.len;
        }
        any
    }
}

impl Progress {
    /// Notes that every key is answered, and whether that took one pass.
    fn settle(&mut self, is_in_order: bool) {
        for cursor in &mut self.tables {
            cursor.settled = cursor.seen[Phase::Answering as usize];
            if is_in_order {
                cursor.in_order = cursor.settled;
            }
        }
    }
}
