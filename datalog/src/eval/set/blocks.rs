//! A bit for each row, where rows come in clusters.
//!
//! Closures, points-to sets and liveness have many rows that differ only a little in one column.
//! Up to 64 of those share an entry, so the set is small enough to stay in the cache.

use std::hint::black_box;

use super::{Bits, CACHED, CHUNK, for_arity, hash, scale};

/// The bits of a value that tell the rows of a block apart.
const WITHIN: u32 = 63;

/// Open addressing. An entry is a row with [`WITHIN`] set in one column, then two words of bits.
pub struct Blocks {
    entries: Box<[u32]>,
    column: usize,
    capacity: usize,
    /// The blocks that it takes.
    room: usize,
    count: usize,
}

impl Blocks {
    /// One that has the rows in `cells`, if they cluster enough in some column.
    pub fn of(cells: &[u32], arity: usize) -> Option<Self> {
        let rows = cells.len() / arity;
        let (mut best, mut fewest) = (None, affordable(rows, arity));
        for column in (0..arity).rev() {
            if let Some(count) = for_arity!(arity, |arity| estimate(cells, arity, column, fewest)) {
                (best, fewest) = (Some(column), count);
            }
        }
        let mut this = Self::with_room(fewest, arity, best?);
        let mut copy = Vec::new();
        for chunk in cells.chunks(CHUNK * arity) {
            if this.is_full() {
                this = this.enlarged(arity);
            }
            chunk.clone_into(&mut copy);
            this.admit(&mut copy, arity);
        }
        Some(this)
    }

    fn with_room(count: usize, arity: usize, column: usize) -> Self {
        // A fuller table is slower, which is the lesser evil once it is much of the memory.
        let (capacity, room) = match count + 4 * CHUNK {
            count @ ..0x1_0000 => (3 * count, count / 5 * 9),
            count => (count / 5 * 11, count / 3 * 5),
        };
        Self {
            entries: vec![0; capacity * (arity + 2)].into(),
            column,
            capacity,
            room,
            count: 0,
        }
    }

    /// Until it is, it takes another [`CHUNK`] of rows.
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.count > self.room
    }

    /// Whether it should go on holding what has come to be this many `rows`.
    pub fn pays(&self, rows: usize, arity: usize) -> bool {
        self.count <= affordable(rows, arity)
    }

    pub fn enlarged(&self, arity: usize) -> Self {
        let mut larger = Self::with_room(self.count, arity, self.column);
        let entries = self.entries.chunks_exact(arity + 2);
        for entry in entries.filter(|entry| entry[self.column] != 0) {
            let (Ok(start) | Err(start)) = larger.search(&entry[..arity]);
            larger.entries[start..][..entry.len()].copy_from_slice(entry);
        }
        larger.count = self.count;
        larger
    }

    /// Brings the entries of `rows` into the cache.
    #[inline(always)]
    pub fn fetch(&self, rows: &[u32], arity: usize) {
        if self.entries.len() > CACHED {
            let homes = rows.chunks_exact(arity).map(|row| self.home(row));
            black_box(homes.fold(0, |all, start| all ^ self.entries[start]));
        }
    }

    #[inline(always)]
    pub fn contains(&self, row: &[u32]) -> bool {
        let (word, bit) = self.bit(row);
        self.search(row)
            .is_ok_and(|start| self.entries[start + word] & bit != 0)
    }

    /// Whether `row` was new.
    #[inline(always)]
    pub fn insert(&mut self, row: &[u32]) -> bool {
        let start = self.search(row).unwrap_or_else(|start| {
            let entry = &mut self.entries[start..][..row.len()];
            entry.copy_from_slice(row);
            entry[self.column] |= WITHIN;
            self.count += 1;
            start
        });
        let (word, bit) = self.bit(row);
        let word = &mut self.entries[start + word];
        std::mem::replace(word, *word | bit) & bit == 0
    }

    /// Adds a [`CHUNK`] of `rows`, moves the new ones to the front, and counts their cells.
    pub fn admit(&mut self, rows: &mut [u32], arity: usize) -> usize {
        for_arity!(arity, |arity| {
            self.fetch(rows, arity);
            let mut kept = 0;
            for start in (0..rows.len() / arity).map(|row| row * arity) {
                // Whether a row is new cannot be predicted, so nothing branches on it.
                let new = self.insert(&rows[start..][..arity]);
                rows.copy_within(start..start + arity, kept);
                kept += usize::from(new) * arity;
            }
            kept
        })
    }

    /// The word of its entry that has the bit of `row`, and that bit.
    #[inline(always)]
    fn bit(&self, row: &[u32]) -> (usize, u32) {
        let value = row[self.column];
        (row.len() + (value as usize / 32) % 2, 1 << (value % 32))
    }

    #[inline(always)]
    fn home(&self, row: &[u32]) -> usize {
        scale(hash(key(row, self.column)), self.capacity) * (row.len() + 2)
    }

    /// Where the entry of `row` starts, or else where it would.
    #[inline(always)]
    fn search(&self, row: &[u32]) -> Result<usize, usize> {
        let mut start = self.home(row);
        loop {
            let entry = &self.entries[start..][..row.len()];
            let pairs = entry.iter().zip(key(row, self.column));
            if pairs.fold(0, |differ, (a, b)| differ | (a ^ b)) == 0 {
                return Ok(start);
            }
            if entry[self.column] == 0 {
                return Err(start);
            }
            start += row.len() + 2;
            if start == self.entries.len() {
                start = 0;
            }
        }
    }
}

#[inline(always)]
fn key(row: &[u32], column: usize) -> impl Iterator<Item = u32> {
    let cells = row.iter().enumerate();
    cells.map(move |(index, &cell)| cell | (u32::from(index == column) * WITHIN))
}

/// The most blocks that take little more memory than slots would for `rows`.
fn affordable(rows: usize, arity: usize) -> usize {
    ((2 * rows + (1 << 19)) / (3 * (arity + 2))).min(rows / 2)
}

/// About how many blocks the rows in `cells` make by `column`, unless that is more than `most`.
#[inline(always)]
fn estimate(cells: &[u32], arity: usize, column: usize, most: usize) -> Option<usize> {
    let (mut seen, size, mut count) = (Bits::default(), 8 * most + 1, 0);
    seen.cover(size as u32);
    for row in cells.chunks_exact(arity) {
        let bit = scale(hash(key(row, column)), size) as u32;
        count += usize::from(seen.insert(bit) == Some(true));
        if count > most {
            return None;
        }
    }
    Some(count)
}
