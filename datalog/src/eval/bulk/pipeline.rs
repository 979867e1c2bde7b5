//! A plan as operations on batches of rows. A value has a column where the machine has a register.

use crate::RelationId;
use crate::operator::Operator;
use crate::plan::{Action, Key, Register, Step};

/// The rows of a batch. Its columns stay in the first cache, and share the cost of interpreting.
pub const BATCH: usize = 1 << 10;

pub type Column = [u32; BATCH];

/// The number of a column.
pub type Slot = usize;

pub struct Pipeline {
    /// What has to hold before any row is read. It runs once, on the machine.
    pub prelude: Segment,
    /// The step whose rows are divided into morsels.
    pub driver: Step,
    /// The first takes a batch of one empty row to the rows of a morsel.
    pub operations: Vec<Operation>,
    pub head: RelationId,
    /// The columns that hold one value throughout.
    pub constants: Vec<(Register, Slot)>,
    pub slots: usize,
    pub needs: Vec<Need>,
    /// Whether it only reads tables until it has a row, so that any thread can run it.
    pub is_pure: bool,
}

pub enum Operation {
    Expand(Expand),
    Intersect(Intersect),
    /// Keeps the rows that pass, or else those that fail. Only the `live` columns are moved up.
    Keep {
        test: Test,
        negated: bool,
        live: Vec<Slot>,
    },
    Compute {
        operator: Operator,
        inputs: [Slot; 2],
        out: Slot,
        literal: u32,
    },
    /// Ends the body of [`Test::Exists`].
    Found(Search),
    /// Ends the body of an aggregate, with the value in this column.
    Fold(Fold, Slot),
    Insert(Vec<Slot>),
}

pub enum Test {
    Compare(Action, [Slot; 2]),
    /// Whether a column of a complete relation has the value.
    Member(Need, Slot),
    /// Whether a relation of a lower stratum has the row.
    Row(Need, Vec<Slot>),
    /// Whether any row gets through these operations. The first is one that expands.
    Exists(Search, Vec<Operation>),
    /// Whether it has a value.
    Aggregate(Aggregate),
    /// Has the machine run steps for each row, and takes what they leave in some registers.
    Machine {
        segment: Segment,
        inputs: Vec<(Register, Slot)>,
        outputs: Vec<(Register, Slot)>,
    },
}

/// The columns by which the body of [`Test::Exists`] answers.
#[derive(Clone, Copy)]
pub struct Search {
    /// For each row, which of the tested rows it comes of.
    pub origin: Slot,
    /// For each tested row, 1 once a row that comes of it has got through.
    pub found: Slot,
}

pub struct Aggregate {
    pub literal: u32,
    /// The columns of its key, and those that they are copied to for the body.
    pub shared: Vec<(Slot, Slot)>,
    /// For each row, the first that has the same key.
    pub firsts: Slot,
    pub body: Vec<Operation>,
    /// With the origin of the body's first batch.
    pub fold: Fold,
}

/// The columns by which the body of an aggregate answers.
#[derive(Clone, Copy)]
pub struct Fold {
    pub operator: Operator,
    /// For each row, which of the outer rows it comes of.
    pub origin: Slot,
    /// For each outer row, the value so far, and 1 if that is one.
    pub total: Slot,
    pub exists: Slot,
}

/// Makes a row for each match of each row. What follows has new columns.
pub struct Expand {
    pub source: Source,
    pub relation: RelationId,
    pub old: bool,
    /// Columns to copy from the row to its matches.
    pub carried: Vec<(Slot, Slot)>,
    /// Columns of the relation, and where they go.
    pub loaded: Vec<(usize, Slot)>,
    /// For each row: its next match, where its matches end, and where to stop for now.
    pub cursors: [Slot; 3],
    pub search: Option<Search>,
}

pub enum Source {
    Morsel,
    Scan,
    Lookup(Lookup),
}

pub struct Lookup {
    pub need: Need,
    /// The value for each of the index's columns.
    pub keys: Vec<Slot>,
}

/// Makes a row for each value that two complete relations both have for it. That closes a cycle of
/// a join at the cost of the shorter list.
pub struct Intersect {
    pub sides: [Lookup; 2],
    /// No value is greater.
    pub largest: u32,
    pub carried: Vec<(Slot, Slot)>,
    pub out: Slot,
    /// For each side and row, where its values start and end.
    pub spans: [[Slot; 2]; 2],
}

/// Something that has to be built before an operation can read it.
#[derive(Clone)]
pub struct Need {
    pub relation: RelationId,
    pub index: u32,
    pub kind: Structure,
}

#[derive(Clone)]
pub enum Structure {
    Groups { columns: Vec<u32>, old: bool },
    Members { column: u32 },
    Set,
}

/// Steps that can run on their own.
pub struct Segment {
    pub steps: Vec<Step>,
    pub keys: Vec<Key>,
}
