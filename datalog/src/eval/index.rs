//! Finds the rows of a table that have given values in some columns.

use super::bulk::Groups;
use super::set::{Bits, empty, hash};
use super::table::Table;
use super::zones::Zones;
use crate::RelationId;
use crate::plan::Key;

/// No row. It is past the end of every table.
pub const NONE: u32 = u32::MAX;
/// A table this small is always searched row by row.
pub const SMALL: u32 = 8;
/// Building an index costs about as much as this many searches without one.
const SEARCHES_BEFORE_BUILDING: u32 = 2;
/// The rows that may share a bucket of an ordered index without sharing a key.
const CROWD: u8 = 16;

/// The indexes that steps name by number, each made when a step first needs it.
#[derive(Default)]
pub struct Indexes {
    slots: Vec<Option<Box<Index>>>,
    in_use: Vec<u32>,
}

impl Indexes {
    /// Makes room for `count` in all.
    pub fn cover(&mut self, count: usize) {
        self.slots.resize_with(count, || None);
    }

    #[inline(always)]
    pub fn get(&self, number: u32) -> Option<&Index> {
        self.slots.get(number as usize)?.as_deref()
    }

    /// The index of `relation` that has this number, to be built or extended.
    #[inline]
    pub fn open(&mut self, number: u32, relation: RelationId) -> &mut Index {
        let index = self.slots[number as usize].get_or_insert_default();
        if index.relation.replace(relation).is_none() {
            self.in_use.push(number);
        }
        index
    }

    /// Empties those of the relations that are `gone`.
    pub fn forget(&mut self, gone: impl Fn(RelationId) -> bool) {
        for &number in &self.in_use {
            if let Some(index) = &mut self.slots[number as usize]
                && index.relation.is_some_and(&gone)
            {
                index.clear();
            }
        }
    }

    /// Frees the chains of the index that has this number, if there is one.
    pub fn unchain(&mut self, number: u32) {
        if let Some(Some(index)) = self.slots.get_mut(number as usize) {
            index.unchain();
        }
    }

    /// Frees the groups of every index of `relation`.
    pub fn ungroup(&mut self, relation: RelationId) {
        for &number in &self.in_use {
            if let Some(index) = &mut self.slots[number as usize]
                && index.relation == Some(relation)
            {
                index.groups.clear();
            }
        }
    }

    /// Empties all but those of the relations that `stay`.
    pub fn clear(&mut self, stay: impl Fn(RelationId) -> bool) {
        for number in self.in_use.drain(..) {
            if let Some(index) = &mut self.slots[number as usize]
                && !index.relation.take().is_some_and(&stay)
            {
                index.clear();
            }
        }
    }
}

/// Chains of rows, one for each bucket of keys. Rows of other keys may share a chain.
#[derive(Default)]
pub struct Index {
    /// What it is an index of, while it is in use.
    relation: Option<RelationId>,
    /// The number of rows that are in the chains.
    pub covered: u32,
    /// For each bucket, its last row plus one.
    last: Vec<u32>,
    /// For each row, the next of its chain plus one. The last leads back to the first, so that
    /// chains can grow at the end. A row that is alone has zero, or lies past the end.
    next: Vec<u32>,
    layout: Layout,
    /// The values of the first key column lie between these.
    least: u32,
    most: u32,
    searches: u32,
    /// What serves a large table until the chains are built.
    pub zones: Zones,
    /// The values of a lone key column, for steps that only ask whether one is there.
    pub members: Bits,
    sparse: bool,
    /// The same rows, for large rounds.
    pub groups: Groups,
}

/// How a key leads to its bucket.
#[derive(Clone, Copy)]
enum Layout {
    /// By the first key column alone, less its lowest bits, so that neighbours stay neighbours.
    Ordered { shift: u32 },
    /// By the top bits of a hash.
    Hashed { shift: u32 },
}

impl Default for Layout {
    fn default() -> Self {
        Self::Ordered { shift: 0 }
    }
}

impl Index {
    /// Forgets every row.
    fn clear(&mut self) {
        self.unchain();
        self.members.clear();
        self.sparse = false;
        self.groups.clear();
    }

    fn unchain(&mut self) {
        (self.covered, self.searches) = (0, 0);
        self.layout = Layout::default();
        self.zones.clear();
        empty(&mut self.last);
        empty(&mut self.next);
    }

    /// The first row that may have `key`, whose first value is `lead`.
    #[inline(always)]
    pub fn first(&self, lead: u32, key: impl IntoIterator<Item = u32>) -> u32 {
        if self.last.is_empty() || lead < self.least || lead > self.most {
            return NONE;
        }
        let last = self.last[self.bucket(lead, key)].wrapping_sub(1);
        match self.next.get(last as usize) {
            Some(&first) if first != 0 => first - 1,
            _ => last,
        }
    }

    /// The row after `row` in its chain.
    #[inline(always)]
    pub fn after(&self, row: u32) -> u32 {
        match self.next.get(row as usize) {
            Some(&next) if next > row + 1 => next - 1,
            _ => NONE,
        }
    }

    #[inline(always)]
    fn bucket(&self, lead: u32, key: impl IntoIterator<Item = u32>) -> usize {
        match self.layout {
            Layout::Ordered { shift } => (lead >> shift) as usize & (self.last.len() - 1),
            Layout::Hashed { shift } => (hash(key) >> shift) as usize,
        }
    }

    /// Counts a search, and says whether the index has been wanted often enough to be built.
    pub fn is_due(&mut self) -> bool {
        self.searches = self.searches.saturating_add(1);
        self.searches > SEARCHES_BEFORE_BUILDING
    }

    /// Builds `members` from a complete table, unless its values are too far apart.
    pub fn collect_members(&mut self, table: &Table, column: u32) {
        if self.sparse {
            return;
        }
        let values = || {
            table
                .cells
                .chunks_exact(table.arity)
                .map(|row| row[column as usize])
        };
        let largest = values().fold(0, u32::max);
        self.sparse = !Bits::suit(largest, table.len);
        if !self.sparse {
            self.members.cover(largest);
            values().for_each(|value| _ = self.members.insert(value));
        }
    }

    /// Adds the rows that the table has gained.
    pub fn extend(&mut self, table: &Table, keys: &[Key]) {
        let lead = keys[0].column as usize;
        let added = table.cells[self.covered as usize * table.arity..].chunks_exact(table.arity);
        let range = if self.covered == 0 {
            (u32::MAX, 0)
        } else {
            (self.least, self.most)
        };
        (self.least, self.most) = added.fold(range, |(least, most), row| {
            (least.min(row[lead]), most.max(row[lead]))
        });
        let rows = table.len as usize;
        let fits = match self.layout {
            Layout::Ordered { shift } => {
                shift == 0 && keys.len() == 1 && self.spread() < self.last.len()
            }
            Layout::Hashed { .. } => rows < self.last.len(),
        };
        if !fits {
            self.lay_out(table, keys);
        }

        let added = table.cells[self.covered as usize * table.arity..].chunks_exact(table.arity);
        for (row, cells) in (self.covered..).zip(added) {
            let key = keys.iter().map(|key| cells[key.column as usize]);
            self.link(self.bucket(cells[lead], key), row, rows);
        }
        self.covered = table.len;
    }

    fn spread(&self) -> usize {
        (self.most - self.least) as usize
    }

    /// Starts afresh, with the layout that suits the rows so far.
    fn lay_out(&mut self, table: &Table, keys: &[Key]) {
        let (rows, spread) = (table.len as usize, self.spread());
        // An index that has been outgrown once will be again.
        let growing = self.covered > 0;
        let room = |count: usize| (count << u32::from(growing)).next_power_of_two();
        let shift = (spread / (4 * rows) + 1)
            .next_power_of_two()
            .trailing_zeros();
        let mut buckets = room((spread >> shift) + 2);
        let exact = keys.len() == 1 && shift == 0;
        self.layout = Layout::Ordered { shift };
        if !exact && (growing || is_crowded(table, keys[0].column, shift, buckets)) {
            buckets = room(rows + rows / 2);
            self.layout = Layout::Hashed {
                shift: 64 - buckets.trailing_zeros(),
            };
        }
        self.covered = 0;
        empty(&mut self.next);
        empty(&mut self.last);
        self.last.resize(buckets, 0);
    }

    #[inline(always)]
    fn link(&mut self, bucket: usize, row: u32, rows: usize) {
        let last = std::mem::replace(&mut self.last[bucket], row + 1);
        if last != 0 {
            if self.next.len() <= row as usize {
                self.next.resize(rows, 0);
            }
            let first = std::mem::replace(&mut self.next[last as usize - 1], row + 1);
            self.next[row as usize] = if first == 0 { last } else { first };
        }
    }
}

/// Whether an ordered index would have a long chain, or many that are not short.
fn is_crowded(table: &Table, column: u32, shift: u32, buckets: usize) -> bool {
    let (mut counts, mut neighbours) = (vec![0; buckets], 0);
    let long = table.cells.chunks_exact(table.arity).any(|row| {
        let count = &mut counts[(row[column as usize] >> shift) as usize & (buckets - 1)];
        neighbours += usize::from(*count);
        *count += 1;
        *count > CROWD
    });
    long || neighbours > 3 * table.len as usize
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::plan::Register;

    proptest! {
        /// The gaps between values choose the layout, and growing changes it.
        #[test]
        fn a_chain_holds_the_rows_of_its_key_in_order(
            batches in prop::collection::vec(prop::collection::vec((0..60u32, 0..3u32), 1..80), 1..4),
            gap in prop::sample::select(&[0, 1, 9, 1000, 70_000_000][..]),
            columns in 1..=2u32,
        ) {
            let keys: Vec<_> = (0..columns).map(|column| Key { column, register: Register(0) }).collect();
            let (mut table, mut index) = (Table::new(2), Index::default());
            for (round, batch) in (1..).zip(batches) {
                batch.iter().for_each(|&(a, b)| table.push(&[(a * gap).wrapping_mul(round), b]));
                index.extend(&table, &keys);
                for key in (0..table.len).map(|row| &table.row(row)[..keys.len()]) {
                    let matches = |row: &u32| table.row(*row).starts_with(key);
                    let chain = std::iter::successors(Some(index.first(key[0], key.iter().copied())), |&row| Some(index.after(row)));
                    let found: Vec<_> = chain.take_while(|&row| row != NONE).filter(matches).collect();
                    prop_assert_eq!(found, (0..table.len).filter(matches).collect::<Vec<_>>());
                }
            }
        }
    }
}
