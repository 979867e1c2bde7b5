//! Computes an aggregate for a batch, once for each different key.

use super::host::Host;
use super::pipeline::{Aggregate, BATCH, Fold, Slot};
use super::runner::Runner;
use crate::eval::budget::Halt;
use crate::eval::functions::{arithmetic, identity};
use crate::eval::machine::COSTLY;
use crate::eval::set::{hash, scale};

impl Runner {
    /// Leaves each row its value, and whether it has one.
    pub(super) fn aggregate(
        &mut self,
        aggregate: &Aggregate,
        count: usize,
        host: &mut dyn Host,
    ) -> Result<(), Halt> {
        let Aggregate { fold, firsts, .. } = *aggregate;
        self.find_firsts(aggregate, count);
        let (remembered, mut key) = (&host.database().aggregates, Vec::new());
        let mut unknown = Vec::new();
        for row in 0..count {
            if self.columns[firsts][row] as usize != row {
                continue;
            }
            let known = (!remembered.is_empty())
                .then(|| remembered.get(self.key(aggregate, row, &mut key)))
                .flatten();
            let (value, exists) = match (known, identity(fold.operator)) {
                (Some(known), _) => (known.unwrap_or(0), known.is_some()),
                (None, identity) => (identity.unwrap_or(0), identity.is_none()),
            };
            self.columns[fold.total][row] = value;
            self.columns[fold.exists][row] = exists.into();
            unknown.extend(known.is_none().then_some(row as u32));
        }

        self.parents[..unknown.len()].copy_from_slice(&unknown);
        self.columns[fold.origin][..unknown.len()].copy_from_slice(&unknown);
        self.carry(&aggregate.shared, unknown.len());
        let work = *host.work();
        self.pass(&aggregate.body, unknown.len(), host)?;
        if work.abs_diff(*host.work()) > u64::from(COSTLY) * unknown.len() as u64 {
            for row in unknown.into_iter().map(|row| row as usize) {
                let exists = self.columns[fold.exists][row] == 1;
                let value = exists.then(|| self.columns[fold.total][row]);
                let key = self.key(aggregate, row, &mut key);
                host.database().aggregates.insert(key.into(), value);
            }
        }

        for slot in [fold.total, fold.exists] {
            let [firsts, column] = self.pair(firsts, slot);
            (0..count).for_each(|row| column[row] = column[firsts[row] as usize % BATCH]);
        }
        Ok(())
    }

    pub(super) fn fold(&mut self, fold: &Fold, value: Slot, count: usize) {
        let slots = [fold.origin, value, fold.total, fold.exists];
        let [origins, values, totals, exists] =
            (self.columns.get_disjoint_mut(slots)).expect("each value has a column of its own");
        for (&origin, value) in origins[..count].iter().zip(values) {
            let row = origin as usize % BATCH;
            let total = arithmetic(
                fold.operator,
                totals[row].cast_signed(),
                value.cast_signed(),
            );
            (totals[row], exists[row]) = (total.unwrap_or(0).cast_unsigned(), 1);
        }
    }

    /// Notes for each row the first that has the same key.
    fn find_firsts(&mut self, aggregate: &Aggregate, count: usize) {
        const FREE: u16 = u16::MAX;
        let (columns, later) = self.columns.split_at_mut(aggregate.firsts);
        let key = |row: usize| {
            let columns = &*columns;
            (aggregate.shared.iter()).map(move |&(slot, _)| columns[slot][row])
        };
        let mut rows = vec![FREE; 4 * count];
        for (row, first) in later[0][..count].iter_mut().enumerate() {
            let mut at = scale(hash(key(row)), 3 * count);
            while rows[at] != FREE && key(rows[at].into()).ne(key(row)) {
                at += 1;
            }
            rows[at] = rows[at].min(row as u16);
            *first = rows[at].into();
        }
    }

    /// What the value for `row` is remembered by.
    fn key<'k>(&self, aggregate: &Aggregate, row: usize, key: &'k mut Vec<u32>) -> &'k [u32] {
        key.clear();
        key.extend((aggregate.shared.iter()).map(|&(slot, _)| self.columns[slot][row]));
        key.push(aggregate.literal);
        key
    }
}
