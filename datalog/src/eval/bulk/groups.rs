//! An index for large joins: the rows of a key lie side by side.
//!
//! It is a few runs, each made at once by a counting sort and never changed. New rows make a new
//! run, and runs of like size are merged, so a row is sorted a logarithmic number of times.

use std::ops::Range;

use crate::eval::set::{for_arity, hash, range, scale};
use crate::eval::table::Table;

/// A run is merged with all that follow, unless it is this many times as long as they are.
const RATIO: usize = 2;

#[derive(Default)]
pub struct Groups {
    runs: Vec<Run>,
}

/// A range of a table's rows, in buckets.
pub struct Run {
    rows: Range<u32>,
    pub layout: Layout,
    /// Where each bucket starts among the entries, then an empty bucket, and where that ends.
    starts: Vec<u32>,
    pub entries: Vec<u32>,
    /// Whether the entries of each bucket ascend.
    sorted: bool,
}

/// How a key leads to its bucket, and what the entries are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// A bucket for each value of one column, from this one on. An entry is the only other cell.
    Values { least: u32 },
    /// The same buckets. An entry is a row's number.
    Rows { least: u32 },
    /// Keys may share a bucket. An entry is a row's number.
    Hashed,
}

impl Groups {
    pub fn clear(&mut self) {
        self.runs.clear();
    }

    /// The runs that hold the rows before `end`.
    pub fn before(&self, end: u32) -> &[Run] {
        &self.runs[..self.runs.partition_point(|run| run.rows.start < end)]
    }

    pub fn run(&self, number: usize) -> &Run {
        &self.runs[number]
    }

    /// Drops the runs that are due to be merged, or that a join would see only a part of.
    pub fn align(&mut self, table: &Table) {
        let is_cut = |run: &Run| {
            let within = run.rows.start + 1..run.rows.end;
            within.contains(&table.fresh) || within.contains(&table.visible)
        };
        if let Some(first) = self.runs.iter().position(is_cut) {
            self.runs.truncate(first);
        }
        if self.covered() > table.fresh {
            return;
        }
        let is_short = |run: &Run| run.rows.len() < RATIO * (table.fresh - run.rows.end) as usize;
        if let Some(first) = self.runs.iter().position(is_short) {
            self.runs.truncate(first);
        }
    }

    /// Adds runs for the rows that a join sees, which are only the `old` ones or all. Those of the
    /// last round stay apart, so that other joins can leave them out.
    pub fn cover(&mut self, table: &Table, columns: &[u32], old: bool) {
        for end in [table.fresh, table.end(old)] {
            if self.covered() < end {
                self.runs.push(Run::of(table, self.covered()..end, columns));
            }
        }
    }

    fn covered(&self) -> u32 {
        self.runs.last().map_or(0, |run| run.rows.end)
    }

    /// The only run of a complete table, with its values in order, if it holds values.
    pub fn sorted(&mut self) -> Option<&Run> {
        let [run] = &mut self.runs[..] else {
            return None;
        };
        if !matches!(run.layout, Layout::Values { .. }) {
            return None;
        }
        if !std::mem::replace(&mut run.sorted, true) {
            for bucket in run.starts.windows(2) {
                run.entries[bucket[0] as usize..bucket[1] as usize].sort_unstable();
            }
        }
        Some(run)
    }
}

impl Run {
    fn of(table: &Table, rows: Range<u32>, columns: &[u32]) -> Self {
        let (arity, count, lead) = (table.arity, rows.len(), columns[0] as usize);
        let cells = &table.cells[rows.start as usize * arity..rows.end as usize * arity];
        let spread = || {
            let (least, spread) = range(cells.chunks_exact(arity).map(|row| row[lead]));
            (least, spread as usize)
        };
        let (layout, buckets) = match (columns.len() == 1).then(spread) {
            Some((least, spread)) if spread < (16 * count + 64).min(2 * count + (1 << 18)) => {
                match arity {
                    2 => (Layout::Values { least }, spread + 1),
                    _ => (Layout::Rows { least }, spread + 1),
                }
            }
            _ => (Layout::Hashed, count),
        };
        let mut run = Self {
            starts: vec![0; buckets + 2],
            entries: vec![0; count],
            rows,
            layout,
            sorted: false,
        };
        let direct = |least: u32| move |row: &[u32]| row[lead].wrapping_sub(least) as usize;
        let number = |number, _: &[u32]| number;
        match layout {
            Layout::Values { least } => run.fill(cells, 2, direct(least), |_, row| row[1 - lead]),
            Layout::Rows { least } => run.fill(cells, arity, direct(least), number),
            Layout::Hashed => for_arity!(columns.len(), |width| {
                let key = |row: &[u32]| hash(columns[..width].iter().map(|&it| row[it as usize]));
                run.fill(cells, arity, |row| scale(key(row), buckets), number);
            }),
        }
        run
    }

    /// A counting sort, which keeps the rows of a bucket in their order.
    #[inline(always)]
    fn fill(
        &mut self,
        cells: &[u32],
        arity: usize,
        bucket: impl Fn(&[u32]) -> usize,
        entry: impl Fn(u32, &[u32]) -> u32,
    ) {
        for row in cells.chunks_exact(arity) {
            self.starts[bucket(row)] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        for (row, number) in cells.chunks_exact(arity).zip(self.rows.clone()).rev() {
            let start = &mut self.starts[bucket(row)];
            *start -= 1;
            self.entries[*start as usize] = entry(number, row);
        }
    }

    /// The entries for a `value` of the only key column, where buckets start at `least`.
    #[inline(always)]
    pub fn direct(&self, value: u32, least: u32) -> (u32, u32) {
        self.bucket((value.wrapping_sub(least) as usize).min(self.starts.len() - 2))
    }

    /// The entries that may have the key with this `hash`.
    #[inline(always)]
    pub fn hashed(&self, hash: u64) -> (u32, u32) {
        self.bucket(scale(hash, self.starts.len() - 2))
    }

    #[inline(always)]
    fn bucket(&self, bucket: usize) -> (u32, u32) {
        (self.starts[bucket], self.starts[bucket + 1])
    }
}
