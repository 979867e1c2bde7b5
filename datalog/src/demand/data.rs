//! What a program stores about demand.

use bytemuck::{CheckedBitPattern, NoUninit};

use crate::program::{Flag, List, RelationData, RelationId, RuleId, records};

/// How much of a relation is computed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u32)]
pub(crate) enum Extent {
    /// All of it, at once.
    #[default]
    Whole,
    /// The rows that have been asked for.
    OnDemand,
    /// It holds keys that have been asked for, and no file declares it.
    Keys,
}

records! {
    /// A set of columns.
    #[derive(Default)]
    struct Columns {
        halves: [u32; 2],
    }

    /// A way to ask for rows: by their values in some columns.
    struct Mode {
        columns: Columns,
        /// The values that have been asked for.
        keys: RelationId,
    }

    /// A rule that finds keys for a lower stratum. They are passed on to `keys`.
    struct Request {
        rule: RuleId,
        keys: RelationId,
        /// Whether it and the one before serve one atom, so that the one with fewer keys will do.
        is_rival: Flag,
    }

    /// A trigger of a rule that demand has added.
    struct Firing {
        trigger: u32,
        /// The relation whose new rows it starts from.
        delta: RelationId,
        /// The growing relations that it joins, none of which may be empty.
        joins: List<RelationId>,
        /// It is of use only if this rule is live.
        serves: RuleId,
        /// Where its rows are passed on to, if it is a request.
        passes_to: Link,
    }

    /// A relation, or none.
    struct Link {
        id: u32,
    }

    #[derive(Default)]
    struct Schedule {
        /// On demand, the relations of keys. The first has no columns, and asks for every row.
        keys: List<RelationId>,
        /// On demand, what finds more keys. Otherwise, the requests that read the stratum's rows.
        asking: List<Firing>,
        /// On demand, what finds rows.
        answering: List<Firing>,
        /// The longest chain of strata on demand that ends at or below this one.
        depth: u32,
    }
}

impl Columns {
    pub fn new(bits: u64) -> Self {
        let halves = [bits as u32, (bits >> 32) as u32];
        Self { halves }
    }

    /// A bit for each column.
    pub fn bits(self) -> u64 {
        u64::from(self.halves[1]) << 32 | u64::from(self.halves[0])
    }
}

impl Mode {
    pub fn new(columns: u64, keys: RelationId) -> Self {
        let columns = Columns::new(columns);
        Self { columns, keys }
    }

    /// A bit for each of its columns.
    pub fn columns(self) -> u64 {
        self.columns.bits()
    }
}

/// The `items` at the positions that have a bit in `columns`.
pub(crate) fn select<T: Copy>(columns: u64, items: &[T]) -> impl Iterator<Item = T> + Clone {
    let chosen = move |(column, &item)| (columns >> column & 1 == 1).then_some(item);
    items.iter().enumerate().filter_map(chosen)
}

impl Link {
    pub fn get(self) -> Option<RelationId> {
        (self.id != u32::MAX).then_some(RelationId(self.id))
    }
}

impl From<Option<RelationId>> for Link {
    fn from(relation: Option<RelationId>) -> Self {
        Self {
            id: relation.map_or(u32::MAX, |relation| relation.0),
        }
    }
}

impl RelationData {
    /// Whether it may gain rows after a rule of a higher stratum has read it.
    pub fn grows(&self) -> bool {
        self.extent != Extent::Whole
    }

    /// Whether its rules leave some columns to its readers, so that it cannot be computed whole.
    pub fn is_given(&self) -> bool {
        self.given.bits() != 0
    }
}
