//! Rows, and the machinery that derives and explains them.

mod access;
mod aggregated;
mod budget;
mod bulk;
mod deferred;
mod demand;
mod equivalence;
mod failure;
mod fixpoint;
mod functions;
mod functors;
mod index;
mod machine;
mod proof;
mod ranges;
mod registers;
mod reuse;
mod set;
mod sort;
mod sums;
mod table;
mod terms;
mod transfer;
mod why_not;
mod zones;

use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::plan::Catalog;
use crate::program::Inputs;
use crate::terms::Terms;
use crate::{
    Diagnostic, Float, Pattern, Primitive, Program, Record, RelationId, RuleId, Symbol, Symbols,
    Value,
};
use budget::Budget;
use equivalence::Equivalence;
use fixpoint::Status;
pub(crate) use functions::arithmetic;
pub use functors::{Functors, Returned};
use index::Indexes;
pub use proof::{Closure, Derivation, Reason};
use registers::Registers;
pub use reuse::Scaffold;
use table::Table;
pub use table::push_row;
pub use transfer::Parcel;
pub use why_not::{Attempt, Obstacle};

/// Why evaluation stopped, at the rule that was running.
pub type Stopped = Box<Diagnostic>;

/// The rows of a program's relations. Each is computed when it is first needed.
pub struct Database<'p> {
    program: &'p Program,
    symbols: Symbols,
    terms: Terms<'p>,
    tables: Vec<Table>,
    /// The relations whose tables may have rows.
    touched: Vec<RelationId>,
    /// Whether rows were given to a relation that the program adds to.
    has_given_rows: bool,
    /// The inputs that have rows or may get them. Rows given to any other relation count as all.
    present: Inputs,
    indexes: Indexes,
    catalog: Catalog,
    equivalences: FxHashMap<RelationId, Equivalence>,
    /// For each relation, whether it has all of its rows.
    status: Vec<Status>,
    /// The same, before any input is given.
    first_status: Vec<Status>,
    /// For each recursive rule, whether every relation below it that it joins has rows.
    live: Vec<bool>,
    registers: Registers,
    /// The values of costly aggregates, by literal and outer variables.
    aggregates: FxHashMap<Box<[u32]>, Option<u32>>,
    /// The values of the sums of floats that are under way.
    addends: Vec<u32>,
    patterns: functions::Patterns,
    functors: functors::Host,
    provers: proof::Provers,
    demands: demand::Demands,
    deferred: Option<deferred::Deferred<'p>>,
    bulk: bulk::Bulk,
    budget: Budget,
    /// The strata that were given up, and why.
    failures: FxHashMap<u32, (Stopped, bool)>,
    /// Whether the last error came of a limit. Each failure keeps its own.
    ran_out: bool,
    costs: Option<Vec<Cost>>,
}

/// One row of one relation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Fact {
    /// The relation.
    pub relation: RelationId,
    /// The row's position in [`Database::rows`].
    pub row: u32,
}

/// What a rule has cost so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// The time in its joins, those for proofs included, and in building the indexes that it was the first to need.
    pub time: Duration,
    /// The steps that its joins took.
    pub work: u64,
    /// The rows that it added.
    pub rows: u64,
}

impl<'p> Database<'p> {
    /// An empty database.
    pub fn new(program: &'p Program) -> Self {
        let symbols = program.symbols().extendable();
        Self::on(Scaffold::new(program), program, symbols)
    }

    /// An empty database on a `scaffold` for `program`. The symbols in the rows that it is given
    /// refer to `symbols`, which must extend [`Program::symbols`].
    pub fn on(scaffold: Scaffold, program: &'p Program, symbols: Symbols) -> Self {
        assert!(
            symbols.extends(program.symbols()),
            "the symbols are not those of this program"
        );
        Self {
            program,
            symbols,
            terms: Terms::new(&program.data.terms),
            addends: Vec::new(),
            tables: scaffold.tables,
            touched: Vec::with_capacity(256),
            has_given_rows: false,
            present: Inputs::default(),
            indexes: scaffold.indexes,
            catalog: scaffold.catalog,
            equivalences: FxHashMap::default(),
            status: scaffold.status.clone(),
            first_status: scaffold.status,
            live: vec![false; program.data.rules.len()],
            registers: scaffold.registers,
            aggregates: FxHashMap::default(),
            patterns: functions::Patterns::default(),
            functors: functors::Host::default(),
            provers: scaffold.provers,
            demands: demand::Demands::default(),
            deferred: None,
            bulk: bulk::Bulk::default(),
            budget: Budget::default(),
            failures: FxHashMap::default(),
            ran_out: false,
            costs: None,
        }
    }

    /// The program that it runs.
    pub fn program(&self) -> &'p Program {
        self.program
    }

    /// Sets how many more rows rules may derive. The limits on their work and on the symbols
    /// that they make are in proportion.
    pub fn set_row_limit(&mut self, rows: u32) {
        self.budget = Budget::new(rows);
    }

    /// Starts to record what each rule costs.
    pub fn record_costs(&mut self) {
        self.costs = Some(vec![Cost::default(); self.program.data.rules.len()]);
    }

    /// The rules that have run since [`Database::record_costs`], with what they cost.
    pub fn costs(&self) -> impl Iterator<Item = (RuleId, Cost)> {
        let all = (0..).map(RuleId).zip(self.costs.iter().flatten().copied());
        all.filter(|(_, cost)| !cost.time.is_zero())
    }

    /// Moves in the rows of `relation`, one after another, before anything is computed. No two
    /// may be equal.
    #[inline]
    pub fn load(&mut self, relation: RelationId, cells: Vec<u32>) {
        if cells.is_empty() {
            return;
        }
        let table = &mut self.tables[relation.index()];
        if self.program.data.relations[relation.0].is_input() && table.len == 0 {
            table.adopt(cells);
            self.present = self.present.with(relation);
            self.status[relation.index()] = Status::Filled;
            self.touched.push(relation);
            if cfg!(debug_assertions)
                && let Some(row) = table.duplicate()
            {
                panic!(
                    "`{}` was given the row {row:?} twice",
                    self.program.relation(relation).name()
                );
            }
        } else {
            // Rows beyond the limit stop its computation instead.
            _ = cells
                .chunks_exact(table.arity)
                .try_for_each(|row| self.add(relation, row));
        }
    }

    /// Adds one row before anything is computed, unless `relation` has it already. A relation
    /// cannot take both this and [`Database::load`].
    pub fn add(&mut self, relation: RelationId, row: &[u32]) -> Result<(), Stopped> {
        if self.tables[relation.index()].len == 0 {
            self.touched.push(relation);
        }
        if self.program.data.relations[relation.0].is_input() {
            self.status[relation.index()] = Status::Filled;
            self.present = self.present.with(relation);
        } else {
            (self.has_given_rows, self.present) = (true, Inputs::ALL);
        }
        self.put(relation, row)
            .inspect_err(|reason| self.abandon(relation, reason))
    }

    /// Adds rows, one after another, before anything is computed. They may repeat. A relation
    /// cannot take [`Database::add`] after this.
    pub fn add_all(&mut self, relation: RelationId, mut cells: Vec<u32>) -> Result<(), Stopped> {
        let table = &mut self.tables[relation.index()];
        if !self.program.data.relations[relation.0].is_input() {
            let mut rows = cells.chunks_exact(table.arity);
            return rows.try_for_each(|row| self.add(relation, row));
        }
        cells.splice(..0, table.cells.iter().copied());
        table.clear();
        set::remove_repeats(&mut cells, table.arity);
        self.load(relation, cells);
        Ok(())
    }

    fn put(&mut self, relation: RelationId, row: &[u32]) -> Result<(), Stopped> {
        let data = &self.program.data.relations[relation.0];
        if !data.equivalence.is_set() {
            self.tables[relation.index()].insert(row);
        } else if let Err(excess) = self.merge(relation, row[0], row[1]) {
            let reason = self
                .budget
                .explain(excess, self.program, relation, data.span);
            self.ran_out = true;
            return Err(reason.into());
        }
        self.tables[relation.index()].publish();
        Ok(())
    }

    /// The rows that `relation` has so far: all of them after [`Database::compute`].
    pub fn rows(&self, relation: RelationId) -> impl ExactSizeIterator<Item = &[u32]> + Clone {
        let table = &self.tables[relation.index()];
        (0..table.len).map(move |row| table.row(self.demands.row_of(Fact { relation, row })))
    }

    /// The facts that `relation` has so far.
    pub fn facts(&self, relation: RelationId) -> impl ExactSizeIterator<Item = Fact> + use<> {
        (0..self.tables[relation.index()].len).map(move |row| Fact { relation, row })
    }

    /// The cells of `fact`.
    pub fn cells(&self, fact: Fact) -> &[u32] {
        self.tables[fact.relation.index()].row(self.demands.row_of(fact))
    }

    /// The facts that match `pattern`, computing its relation if need be.
    pub fn matching(&mut self, pattern: &Pattern) -> Result<Vec<Fact>, Stopped> {
        self.compute_for(pattern.relation, &pattern.cells)?;
        let matches = |fact: &Fact| pattern.matches(self.cells(*fact));
        Ok(self.facts(pattern.relation).filter(matches).collect())
    }

    /// What `cell` stands for in a column of this kind.
    pub fn value(&self, primitive: Primitive, cell: u32) -> Value<'_> {
        match primitive {
            Primitive::Number => Value::Number(cell.cast_signed()),
            Primitive::Symbol => Value::Symbol(self.symbols.text(Symbol(cell))),
            Primitive::Unsigned => Value::Unsigned(cell),
            Primitive::Float => Value::Float(Float(f32::from_bits(cell))),
            Primitive::Record => Value::Record(Record {
                database: self,
                cell,
            }),
        }
    }

    /// What the cells of `fact` stand for.
    pub fn values(&self, fact: Fact) -> impl Iterator<Item = Value<'_>> {
        let data = &self.program.data;
        let columns = &data.columns[data.relations[fact.relation.0].columns];
        let cells = columns.iter().zip(self.cells(fact));
        cells.map(|(column, &cell)| self.value(data.types[column.of.0].primitive, cell))
    }

    /// The symbols of the input, of the program, and those that its rules have made.
    pub fn symbols(&self) -> &Symbols {
        &self.symbols
    }

    /// The symbol for `text`.
    pub fn intern(&mut self, text: &str) -> Symbol {
        self.symbols.intern(text)
    }
}
