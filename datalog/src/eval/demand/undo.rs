//! Takes back keys that could not be answered, so that only the reader that asked for them fails.

use super::Progress;
use crate::RelationId;
use crate::eval::Database;

impl Database<'_> {
    /// Returns a stratum to where it last came to rest.
    #[cold]
    pub(super) fn take_back(&mut self, progress: &mut Progress) {
        for cursor in &mut progress.tables {
            self.truncate(cursor.relation, cursor.settled);
            (cursor.seen, cursor.in_order) = ([cursor.settled; 2], 0);
        }
    }

    /// Leaves `relation` its first `rows`, and forgets the rounds that they came in.
    #[cold]
    pub(super) fn truncate(&mut self, relation: RelationId, rows: u32) {
        let table = &mut self.tables[relation.index()];
        self.budget.refund_rows(table.len - rows, table.arity);
        let kept: Vec<_> = (0..rows).map(|row| table.row(row).to_vec()).collect();
        let mut history = std::mem::take(table.history());
        history.stated.retain(|&(row, _)| row < rows);
        history.rounds.clear();
        table.clear();
        kept.iter().for_each(|row| _ = table.insert(row));
        table.publish();
        *table.history() = history;
        self.indexes.forget(|other| other == relation);
    }
}
