//! Finds the rows of a table that have given values in some columns.

use super::set::{Bits, SPREAD, hash};
use super::table::Table;
use crate::plan::Key;

/// No row. It is past the end of every table.
pub const NONE: u32 = u32::MAX;
/// A table this small is always searched row by row.
pub const SMALL: u32 = 8;
/// Building an index costs about as much as this many searches without one.
const SEARCHES_BEFORE_BUILDING: u32 = 2;

/// Chains of rows, one for each bucket of keys. Rows of other keys may share a chain.
#[derive(Default)]
pub struct Index {
    /// The number of rows that are in the chains.
    pub covered: u32,
    /// For each bucket, its last row plus one.
    last: Vec<u32>,
    /// For each row, the next of its chain plus one. The last leads back to the first, so that
    /// chains can grow at the end. A row that is alone has zero, or lies past the end.
    next: Vec<u32>,
    /// A bucket is the top bits of a product. If one column's values are dense, these make it
    /// their low bits instead: then no two keys collide, and neighbours stay neighbours.
    multiplier: u64,
    shift: u32,
    /// The values of the first key column lie between these.
    least: u32,
    most: u32,
    searches: u32,
    /// The values of a lone key column, for steps that only ask whether one is there.
    pub members: Option<Bits>,
    sparse: bool,
}

impl Index {
    /// The first row that may have `key`, whose first value is `lead`.
    #[inline(always)]
    pub fn first(&self, lead: u32, key: impl IntoIterator<Item = u32>) -> u32 {
        if lead < self.least || lead > self.most {
            return NONE;
        }
        let last = self.last[self.bucket(key)].wrapping_sub(1);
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
    fn bucket(&self, key: impl IntoIterator<Item = u32>) -> usize {
        (hash(key, self.multiplier) >> self.shift) as usize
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
            let bits = self.members.insert(Bits::up_to(largest));
            values().for_each(|value| _ = bits.insert(value));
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
        let (rows, spread) = (table.len as usize, (self.most - self.least) as usize);
        let needed = if self.multiplier == SPREAD {
            rows
        } else {
            spread
        };
        if needed >= self.last.len() {
            self.clear(
                rows,
                Some(spread).filter(|&spread| keys.len() == 1 && spread < 4 * rows),
            );
        }

        let added = table.cells[self.covered as usize * table.arity..].chunks_exact(table.arity);
        if keys.len() == 1 {
            for (row, cells) in (self.covered..).zip(added) {
                self.link(self.bucket([cells[lead]]), row, rows);
            }
        } else {
            for (row, cells) in (self.covered..).zip(added) {
                self.link(
                    self.bucket(keys.iter().map(|key| cells[key.column as usize])),
                    row,
                    rows,
                );
            }
        }
        self.covered = table.len;
    }

    /// Starts afresh with room for `rows`, addressed directly if their keys have a small `spread`.
    fn clear(&mut self, rows: usize, spread: Option<usize>) {
        // An index that has been outgrown once will be again.
        let headroom = if self.covered == 0 { 1 } else { 2 };
        let buckets =
            (spread.map_or(rows + rows / 2, |spread| spread + 2) * headroom).next_power_of_two();
        self.shift = 64 - buckets.trailing_zeros();
        self.multiplier = if spread.is_some() {
            1 << self.shift
        } else {
            SPREAD
        };
        (self.last, self.next, self.covered) = (vec![0; buckets], Vec::new(), 0);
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
