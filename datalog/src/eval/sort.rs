//! Puts the facts of a relation in order, for output.

use super::{Database, Fact};
use crate::RelationId;

impl Database<'_> {
    /// The facts that `relation` has so far, in the order of their cells as signed numbers.
    pub fn sorted_facts(&self, relation: RelationId) -> impl Iterator<Item = Fact> + use<> {
        let mut keys: Vec<_> = self.facts(relation).map(|it| u64::from(it.row)).collect();
        self.sort_from(0, relation, &mut keys);
        let rows = keys.into_iter().map(|key| key as u32);
        rows.map(move |row| Fact { relation, row })
    }

    /// Sorts rows that agree before `column`. A key is a cell above the row's number, so that
    /// comparing needs no look at the table.
    fn sort_from(&self, column: usize, relation: RelationId, keys: &mut [u64]) {
        if keys.len() < 2 {
            return;
        }
        for key in &mut *keys {
            let row = *key as u32;
            let cell = self.cells(Fact { relation, row })[column] ^ 1 << 31;
            *key = u64::from(cell) << 32 | u64::from(row);
        }
        keys.sort_unstable();
        for ties in keys.chunk_by_mut(|a, b| a >> 32 == b >> 32) {
            self.sort_from(column + 1, relation, ties);
        }
    }
}
