//! The instructions of the machine.
//!
//! A plan is a list of steps over registers. A step that succeeds passes to the next. One that
//! fails goes `back` to an earlier step that may have another row to offer.

use bytemuck::{CheckedBitPattern, NoUninit, Pod, Zeroable};
use rustc_hash::FxHashMap;

use crate::Program;
use crate::operator::Operator;
use crate::program::{Flag, List, Pool, RelationId, Shelf, pools, records};

pools! {
    struct Code {
        steps: Shelf<Step>,
        keys: Pool<Key>,
        /// What each of the indexes that steps name is an index of.
        indexes: Pool<IndexSpecification>,
    }
}

records! {
    struct Step {
        action: Action,
        /// Where to go on failure. Past the end of the plan, that ends it.
        back: u32,
        /// Where a result goes. A row's number goes there, and its cells after it.
        out: Register,
        inputs: [Register; 3],
        operator: Operator,
        relation: RelationId,
        /// For a lookup, the index that serves it. For a scan, that of its sieve, if it is in range.
        /// For `Begin`, the position of its `End`.
        index: u32,
        /// For a lookup by one column or a sieve, that column. For an operator, its literal.
        detail: u32,
        keys: List<Key>,
        negated: Flag,
        /// Whether to leave out the rows of the last round.
        old: Flag,
        /// For an atom outside aggregates, its position in the body.
        place: u32,
    }

    /// A column, and the register that holds its value.
    struct Key {
        column: u32,
        register: Register,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u32)]
pub(crate) enum Action {
    /// Offers every row.
    Scan,
    /// Offers the rows of the last round.
    Delta,
    /// Offers the rows that have `inputs[0]` in one column.
    ProbeOne,
    /// Offers the rows that match `keys`.
    Probe,
    /// Looks a whole row up in the set that keeps a derived relation free of duplicates.
    Find,
    /// Tests whether a column of a complete relation holds `inputs[0]`.
    Member,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Arithmetic,
    /// An operator or a constraint on symbols.
    Text,
    /// Loads the fields of the term `inputs[0]`, if its constructor is `inputs[1]`.
    Unpack,
    /// Makes the term of the constructor `inputs[0]` and the fields `keys`.
    Pack,
    /// Like `Pack`, but fails if there is no such term yet.
    Seek,
    /// Offers the values of the range `keys`, or the terms that have a given field.
    Generate,
    /// Tests whether the range `keys` has `inputs[0]`.
    Within,
    /// Starts an aggregate, whose value depends only on `keys`.
    Begin,
    /// Folds `inputs[0]` into the aggregate, then fails so as to get the next.
    Fold,
    /// Fails if a `min` or a `max` saw no row.
    End,
    /// Adds the row `keys`, then fails so as to get the next.
    Insert,
    /// Like `Insert`, for an equivalence relation.
    Merge,
}

impl Action {
    pub fn reads_table(self) -> bool {
        self.is_lookup() || matches!(self, Self::Scan | Self::Delta)
    }

    pub fn is_comparison(self) -> bool {
        matches!(
            self,
            Self::Equal | Self::NotEqual | Self::Less | Self::LessOrEqual
        )
    }

    /// Whether it seeks rows by `keys`.
    pub fn is_lookup(self) -> bool {
        matches!(
            self,
            Self::ProbeOne | Self::Probe | Self::Find | Self::Member
        )
    }
}

/// A cell of the machine's memory. The program's constants come first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Register(pub u32);

impl Register {
    /// The first that holds no constant, however many the program comes to have.
    pub const FIRST_FREE: Self = Self(crate::limits::CONSTANTS as u32);

    /// The limits keep registers below 2¹⁶. Saying so here spares every bounds check.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as u16 as usize
    }

    /// The register for a column of the row whose number is in this one.
    pub fn cell(self, column: usize) -> Self {
        Self(self.0 + 1 + column as u32)
    }
}

/// A row is copied to the registers in one move of this many cells, if it has no more.
pub(crate) const SHORT_ROW: usize = 4;

impl Step {
    /// Where a probe notes whether its chain goes on, so that a unique key is not looked up twice.
    #[inline(always)]
    pub fn more(&self) -> Register {
        Register(self.out.0 - 1)
    }

    pub fn new(action: Action) -> Self {
        let (out, inputs, relation, detail, keys, negated, old) = Default::default();
        Self {
            action,
            back: u32::MAX,
            out,
            inputs,
            operator: Operator::Equal,
            relation,
            index: u32::MAX,
            detail,
            keys,
            negated,
            old,
            place: 0,
        }
    }
}

/// A relation, and the bits of a set of its columns.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct IndexSpecification(RelationId, [u32; 2]);

impl IndexSpecification {
    /// The relation, and the first of the columns.
    pub fn lead(self) -> (RelationId, u32) {
        let [low, high] = self.1.map(u64::from);
        (self.0, (high << 32 | low).trailing_zeros())
    }
}

/// Numbers the indexes that a program does not have yet, so that steps with the same key share one.
#[derive(Default)]
pub(crate) struct Catalog(FxHashMap<IndexSpecification, usize>);

impl Catalog {
    /// The number of indexes, with those of `program`.
    pub fn len(&self, program: &Program) -> usize {
        program.code.indexes.len() + self.0.len()
    }

    pub fn index(&mut self, program: &Program, relation: RelationId, keys: &[Key]) -> u32 {
        let columns: u64 = keys.iter().map(|key| 1 << key.column).sum();
        let wanted = IndexSpecification(relation, [columns as u32, (columns >> 32) as u32]);
        let stored = program.code.indexes.iter().position(|&it| it == wanted);
        let next = self.len(program);
        stored.unwrap_or_else(|| *self.0.entry(wanted).or_insert(next)) as u32
    }

    pub fn into_specifications(self) -> impl Iterator<Item = IndexSpecification> {
        let mut added: Vec<_> = self.0.into_iter().collect();
        added.sort_by_key(|&(_, index)| index);
        added.into_iter().map(|(specification, _)| specification)
    }
}
