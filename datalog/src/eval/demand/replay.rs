//! Makes the proofs of rows on demand as shallow as if every row had been computed.
//!
//! A proof goes back through the rounds of a recursion. On demand, a row's round depends on when it
//! was asked for. So before a proof, the stratum answers all the keys that it has by then at once:
//! they cover every way to derive its rows, so each row comes in its true round.

use rustc_hash::FxHashMap;

use super::{Demands, Phase};
use crate::eval::{Database, Fact, Stopped};

/// Where the rows of a table have moved to. A [`Fact`] keeps the number that its row first had.
#[derive(Default)]
pub(super) struct Renumbering {
    rows: Vec<u32>,
    facts: Vec<u32>,
}

impl Demands {
    /// The row of its table that `fact` names.
    #[inline]
    pub fn row_of(&self, fact: Fact) -> u32 {
        self.renumber(fact, |moves| &moves.rows)
    }

    /// The fact that names the row at this place in a table.
    pub fn fact_at(&self, place: Fact) -> Fact {
        let row = self.renumber(place, |moves| &moves.facts);
        Fact { row, ..place }
    }

    #[inline]
    fn renumber(&self, fact: Fact, way: impl Fn(&Renumbering) -> &[u32]) -> u32 {
        let moves = self.renumbered.get(&fact.relation);
        let moved = moves.and_then(|moves| way(moves).get(fact.row as usize));
        moved.copied().unwrap_or(fact.row)
    }
}

impl Database<'_> {
    /// Sees to it that the history of its table tells the true round of `fact`.
    pub(in crate::eval) fn put_in_order(&mut self, fact: Fact) -> Result<(), Stopped> {
        let data = &self.program.data;
        let id = data.relations[fact.relation.0].stratum;
        let (stratum, row) = (&data.strata[id], self.demands.row_of(fact));
        let is_late = self
            .demands
            .progress
            .get(&id)
            .and_then(Option::as_ref)
            .is_some_and(|progress| {
                let mut cursors = progress.tables.iter();
                cursors.any(|it| it.relation == fact.relation && it.in_order <= row)
            });
        if stratum.recursive.is_empty() || !is_late {
            return Ok(());
        }
        let mut progress = self
            .demands
            .progress
            .remove(&id)
            .flatten()
            .expect("it has rows");

        let members = &data.relation_ids[stratum.relations];
        // These rows have been paid for, and the steps to them have come to an end before.
        let budget = self.budget;
        (self.budget.rows, self.budget.work) = (i64::MAX / 2, i64::MAX / 2);
        let mut before = Vec::new();
        for &member in members {
            before.push(self.rows(member).flatten().copied().collect::<Vec<_>>());
            let given = self.tables[member.index()].history().given;
            self.truncate(member, given);
            self.state_facts(member)?;
        }
        progress.passes = 0;
        for cursor in &mut progress.tables {
            cursor.seen[Phase::Answering as usize] = 0;
        }
        let outcome = self.answer(stratum, &mut progress);
        self.budget = budget;
        outcome?;
        progress.settle(true);
        self.demands.progress.insert(id, Some(progress));

        for (&member, before) in members.iter().zip(before) {
            let table = &self.tables[member.index()];
            let now: FxHashMap<_, _> = (0..table.len).map(|row| (table.row(row), row)).collect();
            let moved = |fact: usize| now[&before[fact * table.arity..][..table.arity]];
            let rows: Vec<_> = (0..table.len as usize).map(moved).collect();
            let mut facts = vec![0; rows.len()];
            (0..)
                .zip(&rows)
                .for_each(|(fact, &row)| facts[row as usize] = fact);
            let moves = Renumbering { rows, facts };
            self.demands.renumbered.insert(member, moves);
        }
        Ok(())
    }
}
