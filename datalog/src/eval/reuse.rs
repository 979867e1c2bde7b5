//! Passes a database's memory on to the next, as a small module costs less to analyse than a
//! database does to set up.

use super::Database;
use super::fixpoint::Status;
use super::index::Indexes;
use super::proof::Provers;
use super::registers::Registers;
use super::table::Table;
use crate::plan::Catalog;
use crate::{Program, RelationId};

/// The parts of a [`Database`] that do not depend on its input: room for rows, the plans of proofs,
/// and the rows of built-in relations that read no input. It suits only the program it was made for.
pub struct Scaffold {
    pub(super) tables: Vec<Table>,
    pub(super) indexes: Indexes,
    pub(super) catalog: Catalog,
    pub(super) status: Vec<Status>,
    pub(super) registers: Registers,
    pub(super) provers: Provers,
}

impl Scaffold {
    /// One with no rows.
    pub fn new(program: &Program) -> Self {
        let relations = || program.data.relations.iter();
        let status = relations().map(|relation| match relation.is_input() {
            true => Status::Empty,
            false => Status::Pending,
        });
        let mut indexes = Indexes::default();
        indexes.cover(program.code.indexes.len());
        Self {
            tables: relations().map(|it| Table::new(it.columns.len())).collect(),
            indexes,
            catalog: Catalog::default(),
            status: status.collect(),
            registers: Registers::new(program.data.constants.iter().map(|it| it.cell)),
            provers: Provers::default(),
        }
    }
}

impl Database<'_> {
    /// Forgets the input and all that came of it, and gives what is left.
    pub fn dismantle(mut self) -> Scaffold {
        let status = self.first_status;
        let stays = |relation: RelationId| status[relation.index()] == Status::Filled;
        for relation in self.touched {
            let table = &mut self.tables[relation.index()];
            if table.len > 0 && !stays(relation) {
                table.clear();
            }
        }
        self.indexes.clear(stays);
        Scaffold {
            tables: self.tables,
            indexes: self.indexes,
            catalog: self.catalog,
            status,
            registers: self.registers,
            provers: self.provers,
        }
    }
}
