//! What a pipeline reads from, and gives its rows to.

use super::pipeline::{Need, Structure};
use crate::RelationId;
use crate::eval::Database;
use crate::eval::budget::Halt;
use crate::eval::index::Index;
use crate::eval::table::Table;

/// An operation on this many rows counts as one step of the machine.
const ROWS_PER_STEP: usize = 2;

pub trait Host<'p> {
    fn table(&self, relation: RelationId) -> &Table;

    /// The index that has been provided for `need`.
    fn index(&self, need: &Need) -> &Index;

    fn provide(&mut self, need: &Need);

    /// The steps that are left.
    fn work(&mut self) -> &mut i64;

    /// Takes `rows` for the head, and leaves them in disorder.
    fn insert(&mut self, rows: &mut [u32]) -> Result<(), Halt>;

    /// For a pipeline that is not pure.
    fn database(&mut self) -> &mut Database<'p>;

    /// Pays for an operation on this many `rows`.
    fn spend(&mut self, rows: usize) -> Result<(), Halt> {
        let work = self.work();
        *work -= rows.div_ceil(ROWS_PER_STEP) as i64;
        if *work < 0 { Err(Halt::Work) } else { Ok(()) }
    }
}

/// The thread that has the database, which adds rows as they come.
pub struct Owner<'a, 'p> {
    pub database: &'a mut Database<'p>,
    pub head: RelationId,
}

impl<'p> Host<'p> for Owner<'_, 'p> {
    fn table(&self, relation: RelationId) -> &Table {
        &self.database.tables[relation.index()]
    }

    fn index(&self, need: &Need) -> &Index {
        (self.database.indexes.get(need.index)).expect("it has been provided")
    }

    fn provide(&mut self, need: &Need) {
        self.database.provide(need);
    }

    fn work(&mut self) -> &mut i64 {
        &mut self.database.budget.work
    }

    fn insert(&mut self, rows: &mut [u32]) -> Result<(), Halt> {
        let table = &mut self.database.tables[self.head.index()];
        let added = table.insert_all(rows);
        self.database.budget.spend_rows(added, table.arity)
    }

    fn database(&mut self) -> &mut Database<'p> {
        self.database
    }
}

impl Database<'_> {
    /// Builds what is needed, or brings it up to date.
    pub(super) fn provide(&mut self, need: &Need) {
        let table = &mut self.tables[need.relation.index()];
        match &need.kind {
            Structure::Set => table.set.build(&table.cells, table.arity),
            Structure::Groups { columns, old } => {
                let index = self.indexes.open(need.index, need.relation);
                index.groups.cover(table, columns, *old);
            }
            Structure::Members { column } => {
                let index = self.indexes.open(need.index, need.relation);
                if index.members.is_blank() {
                    index.collect_members(table, *column);
                }
            }
        }
    }
}
