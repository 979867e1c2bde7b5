//! The rows of one relation.

use std::ops::Range;

use super::set::{CHUNK, RowSet, empty};

/// Rows in the order that they were added. None is ever removed, so a row's number is its name,
/// and the rows of a round are a range.
pub struct Table {
    pub cells: Vec<u32>,
    pub arity: usize,
    pub len: u32,
    /// Joins see the rows before this one.
    pub visible: u32,
    /// The rows from this one to `visible` are new since the last round.
    pub fresh: u32,
    pub set: RowSet,
    pub history: Option<Box<History>>,
}

/// What proofs need to know about where rows came from.
#[derive(Default)]
pub struct History {
    /// The number of rows that were given as input.
    pub given: u32,
    /// The rows that the program states, each with the index of its fact.
    pub stated: Vec<(u32, u32)>,
    /// The rounds that added rows, each with the number of rows at its end.
    pub rounds: Vec<(u32, u32)>,
}

impl Table {
    pub fn new(arity: usize) -> Self {
        Self {
            cells: Vec::new(),
            arity,
            len: 0,
            visible: 0,
            fresh: 0,
            set: RowSet::default(),
            history: None,
        }
    }

    pub fn adopt(&mut self, cells: Vec<u32>) {
        self.len = (cells.len() / self.arity) as u32;
        self.cells = cells;
        self.set.release();
        self.publish();
    }

    /// Removes every row.
    pub fn clear(&mut self) {
        empty(&mut self.cells);
        (self.len, self.visible, self.fresh) = (0, 0, 0);
        self.set.clear();
        if let Some(history) = &mut self.history {
            history.given = 0;
            empty(&mut history.stated);
            empty(&mut history.rounds);
        }
    }

    /// Lets joins see every row.
    pub fn publish(&mut self) {
        (self.fresh, self.visible) = (self.len, self.len);
    }

    /// The first row that a join does not see.
    #[inline(always)]
    pub fn end(&self, old: bool) -> u32 {
        if old { self.fresh } else { self.visible }
    }

    #[inline(always)]
    pub fn row(&self, row: u32) -> &[u32] {
        &self.cells[row as usize * self.arity..][..self.arity]
    }

    #[inline(always)]
    pub fn cell(&self, row: u32, column: u32) -> u32 {
        self.cells[row as usize * self.arity + column as usize]
    }

    /// The first of `rows` that has `value` in `column`.
    #[inline(always)]
    pub fn seek(&self, rows: Range<u32>, column: u32, value: u32) -> Option<u32> {
        let cells = &self.cells[..rows.end as usize * self.arity];
        let (mut row, mut at) = (
            rows.start,
            rows.start as usize * self.arity + column as usize,
        );
        while *cells.get(at)? != value {
            (row, at) = (row + 1, at + self.arity);
        }
        Some(row)
    }

    /// Adds `row` if it is new. Inlined, so that each length of row gets its own code.
    #[inline(always)]
    pub fn insert(&mut self, row: &[u32]) -> bool {
        let new = self.set.insert(&self.cells, self.len, row);
        if new {
            self.push(row);
        }
        new
    }

    /// Adds those of `rows` that are new, in their order, and counts them. Leaves `rows` in disorder.
    pub fn insert_all(&mut self, rows: &mut [u32]) -> usize {
        for chunk in rows.chunks_mut(CHUNK * self.arity) {
            self.set.insert_all(&mut self.cells, chunk, self.arity);
        }
        let len = (self.cells.len() / self.arity) as u32;
        (len - std::mem::replace(&mut self.len, len)) as usize
    }

    /// Says for each of `rows` whether the set has it.
    pub fn test_all(&self, rows: &[u32], answers: &mut [bool]) {
        self.set.test_all(&self.cells, rows, self.arity, answers);
    }

    /// The number of `row`, which has several columns.
    #[inline(always)]
    pub fn find(&mut self, row: &[u32]) -> Option<u32> {
        self.set.find(&self.cells, row)
    }

    /// Adds a row that is known to be new, without telling the set.
    #[inline(always)]
    pub fn push(&mut self, row: &[u32]) {
        push_row(&mut self.cells, row);
        self.len += 1;
    }

    pub fn history(&mut self) -> &mut History {
        self.history.get_or_insert_default()
    }

    pub fn duplicate(&self) -> Option<&[u32]> {
        let mut seen = Self::new(self.arity);
        self.cells
            .chunks_exact(self.arity)
            .find(|row| !seen.insert(row))
    }
}

/// Appends `row` to the `cells` of a table.
#[inline(always)]
pub fn push_row(cells: &mut Vec<u32>, row: &[u32]) {
    if cells.capacity() - cells.len() < row.len() {
        make_room(cells);
    }
    cells.extend_from_slice(row);
}

/// Small tables grow faster, as moving costs them more than room does.
#[cold]
fn make_room(cells: &mut Vec<u32>) {
    cells.reserve(cells.len().max((3 * cells.len()).clamp(64, 1 << 12)));
}
